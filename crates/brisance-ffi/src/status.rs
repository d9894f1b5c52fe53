//! Status codes, and the details of a failure.

use core::ffi::c_char;

use brisance::{Error, body};

/// The release that this header belongs to, as major * 1000000 + minor * 1000 + patch.
pub const BRISANCE_VERSION: u32 = 1000;

/// What a call came to. Later releases may add failures.
pub type BrisanceStatus = i32;

/// The call did what was asked.
pub const BRISANCE_OK: BrisanceStatus = 0;
/// There is nothing more to give.
pub const BRISANCE_DONE: BrisanceStatus = 1;
/// There is nothing yet: step again.
pub const BRISANCE_WORKING: BrisanceStatus = 2;
/// A pointer is null that may not be. The error's `detail` names it.
pub const BRISANCE_ERROR_NULL: BrisanceStatus = -1;
/// A pointer is not aligned for its type. The error's `detail` names it.
pub const BRISANCE_ERROR_MISALIGNED: BrisanceStatus = -2;
/// A buffer overlaps something else that is in use. The error's `detail` names it.
pub const BRISANCE_ERROR_OVERLAP: BrisanceStatus = -3;
/// A handle is zeroed, failed to open, is finished or was moved when it may not be, or a fragment
/// is no longer its fracture's latest.
pub const BRISANCE_ERROR_NOT_OPEN: BrisanceStatus = -4;
/// An argument is out of range. The error's `detail` names it, and says what it must be.
pub const BRISANCE_ERROR_INVALID_ARGUMENT: BrisanceStatus = -5;
/// A buffer is short. The error's `needed` is the size that will do, if that is known.
pub const BRISANCE_ERROR_BUFFER_TOO_SMALL: BrisanceStatus = -6;
/// A fracture's workspace ran out.
pub const BRISANCE_ERROR_WORKSPACE_TOO_SMALL: BrisanceStatus = -7;
/// An index is past the last. The error's `index` is the triangle, for a mesh.
pub const BRISANCE_ERROR_INDEX_OUT_OF_RANGE: BrisanceStatus = -8;
/// A value is a NaN or an infinity. The error's `index` is the vertex or the site.
pub const BRISANCE_ERROR_NOT_FINITE: BrisanceStatus = -9;
/// The mesh has a hole or a turned face. The error's `index` is a triangle at the open edge.
pub const BRISANCE_ERROR_NOT_CLOSED: BrisanceStatus = -10;
/// Part of the mesh is inside out. The error's `index` is a triangle that bounds that part.
pub const BRISANCE_ERROR_SHELL_INSIDE_OUT: BrisanceStatus = -11;
/// The mesh is empty, or on average thinner than a millionth of its size.
pub const BRISANCE_ERROR_NO_VOLUME: BrisanceStatus = -12;
/// The mesh's longest side is outside about 1e-10 to 7e16.
pub const BRISANCE_ERROR_SCALE_OUT_OF_RANGE: BrisanceStatus = -13;
/// The mesh has over 2^26 triangles, or three times as many vertices.
pub const BRISANCE_ERROR_MESH_TOO_LARGE: BrisanceStatus = -14;
/// A site is over 1,000 model sizes away. The error's `index` is the site.
pub const BRISANCE_ERROR_SITE_TOO_FAR: BrisanceStatus = -15;
/// Stored bytes are of another kind, cut short or damaged. The error's `detail` says which.
pub const BRISANCE_ERROR_CORRUPT: BrisanceStatus = -16;
/// Stored bytes need a later release.
pub const BRISANCE_ERROR_TOO_NEW: BrisanceStatus = -17;
/// A state or a saved body belongs to another asset.
pub const BRISANCE_ERROR_WRONG_ASSET: BrisanceStatus = -18;
/// A baker's workspace ran out.
pub const BRISANCE_ERROR_BAKER_WORKSPACE_TOO_SMALL: BrisanceStatus = -19;
/// This build gives wrong results on this target. The error's `detail` says where to look.
pub const BRISANCE_ERROR_SELF_TEST: BrisanceStatus = -20;

/// The details of a failure.
#[repr(C)]
pub struct BrisanceError {
    pub status: BrisanceStatus,
    /// The place, for a status that says it has one. Otherwise zero.
    pub index: u32,
    /// The size that a buffer needs, in the units that the call takes it in, or zero.
    pub needed: usize,
    /// What was wrong, such as "radius: finite and above 0" with what it must be. It may be empty.
    pub detail: [c_char; 112],
}

/// The BRISANCE_VERSION of the library that is linked.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_version() -> u32 {
    BRISANCE_VERSION
}

/// A static English message for any status.
#[unsafe(no_mangle)]
pub extern "C" fn brisance_status_message(status: BrisanceStatus) -> *const c_char {
    let message = match status {
        BRISANCE_OK => c"success",
        BRISANCE_DONE => c"there is nothing more",
        BRISANCE_WORKING => c"there is nothing yet: step again",
        BRISANCE_ERROR_NULL => c"a pointer is null",
        BRISANCE_ERROR_MISALIGNED => c"a pointer is not aligned for its type",
        BRISANCE_ERROR_OVERLAP => c"a buffer that is written overlaps something else in use",
        BRISANCE_ERROR_NOT_OPEN => c"the handle is unopened, finished, moved or out of date",
        BRISANCE_ERROR_INVALID_ARGUMENT => c"an argument is out of range: see the error's detail",
        BRISANCE_ERROR_BUFFER_TOO_SMALL => c"a buffer is too small: give a larger one",
        BRISANCE_ERROR_WORKSPACE_TOO_SMALL => {
            c"the workspace is too small: give more, or fewer sites"
        }
        BRISANCE_ERROR_INDEX_OUT_OF_RANGE => c"an index is past the last: indices count from 0",
        BRISANCE_ERROR_NOT_FINITE => c"a value is not a finite number: correct or remove it",
        BRISANCE_ERROR_NOT_CLOSED => c"the mesh is not closed: let `brisance prepare` repair it",
        BRISANCE_ERROR_SHELL_INSIDE_OUT => c"part of the mesh is inside out: turn or uncross it",
        BRISANCE_ERROR_NO_VOLUME => c"the mesh encloses no volume: give it a thickness",
        BRISANCE_ERROR_SCALE_OUT_OF_RANGE => c"the mesh is too small or too large: rescale it",
        BRISANCE_ERROR_MESH_TOO_LARGE => {
            c"the mesh has too many triangles or vertices: simplify it"
        }
        BRISANCE_ERROR_SITE_TOO_FAR => c"a site is far from the model: use the model's coordinates",
        BRISANCE_ERROR_CORRUPT => {
            c"the bytes are of another kind, cut short or damaged: make them again"
        }
        BRISANCE_ERROR_TOO_NEW => c"the bytes are from a later release: update Brisance",
        BRISANCE_ERROR_WRONG_ASSET => c"the state is not that of a body of this asset",
        BRISANCE_ERROR_BAKER_WORKSPACE_TOO_SMALL => {
            c"the baker's workspace is too small: give more"
        }
        BRISANCE_ERROR_SELF_TEST => c"this build gives wrong results: see the error's detail",
        _ => c"unknown status",
    };
    message.as_ptr()
}

#[derive(Clone, Copy)]
pub(crate) struct Failure {
    status: BrisanceStatus,
    index: u32,
    needed: usize,
    name: &'static str,
    expected: &'static str,
}

impl Failure {
    pub fn about(status: BrisanceStatus, name: &'static str) -> Self {
        Self { status, index: 0, needed: 0, name, expected: "" }
    }

    pub fn invalid(name: &'static str, expected: &'static str) -> Self {
        Self { expected, ..Self::about(BRISANCE_ERROR_INVALID_ARGUMENT, name) }
    }

    pub fn short(needed: usize) -> Self {
        Self { needed, ..Self::about(BRISANCE_ERROR_BUFFER_TOO_SMALL, "") }
    }

    fn at(status: BrisanceStatus, name: &'static str, index: u32) -> Self {
        Self { index, ..Self::about(status, name) }
    }

    fn describe(self) -> BrisanceError {
        let separator = if self.expected.is_empty() { "" } else { ": " };
        let text = self.name.bytes().chain(separator.bytes()).chain(self.expected.bytes());
        let mut detail = [0; 112];
        // The last stays zero.
        let [room @ .., _] = &mut detail;
        room.iter_mut().zip(text).for_each(|(slot, byte)| *slot = byte as c_char);
        BrisanceError { status: self.status, index: self.index, needed: self.needed, detail }
    }
}

/// The item at an index, if there is one.
pub(crate) fn found<T>(item: Option<T>) -> Result<T, Failure> {
    item.ok_or(Failure::about(BRISANCE_ERROR_INDEX_OUT_OF_RANGE, ""))
}

/// Something that a call gives when it does not fail.
pub(crate) trait Success {
    fn status(self) -> BrisanceStatus;
}

impl Success for BrisanceStatus {
    fn status(self) -> BrisanceStatus {
        self
    }
}

impl Success for () {
    fn status(self) -> BrisanceStatus {
        BRISANCE_OK
    }
}

/// Runs the body of a function.
pub(crate) fn call<S: Success>(body: impl FnOnce() -> Result<S, Failure>) -> BrisanceStatus {
    body().map_or_else(|failure| failure.status, S::status)
}

/// Runs the body of a function that gives one result.
pub(crate) unsafe fn give<T>(
    result: *mut T,
    body: impl FnOnce() -> Result<T, Failure>,
) -> BrisanceStatus {
    call(|| put(result, body))
}

/// As [`give`], for a function that also takes an `error`.
pub(crate) unsafe fn give_or_explain<T>(
    result: *mut T,
    error: *mut BrisanceError,
    body: impl FnOnce() -> Result<T, Failure>,
) -> BrisanceStatus {
    explain(error, || put(result, body))
}

unsafe fn put<T>(result: *mut T, body: impl FnOnce() -> Result<T, Failure>) -> Result<(), Failure> {
    crate::pointer::result(result, "result")?.write(body()?);
    Ok(())
}

/// Runs the body of a function that takes an `error`.
pub(crate) unsafe fn explain<S: Success>(
    error: *mut BrisanceError,
    body: impl FnOnce() -> Result<S, Failure>,
) -> BrisanceStatus {
    call(|| {
        let error = crate::pointer::optional_result(error, "error")?;
        let outcome = body();
        if let (Err(failure), Some(error)) = (&outcome, error) {
            error.write(failure.describe());
        }
        outcome
    })
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let plain = |status| Self::about(status, "");
        match error {
            Error::WorkspaceTooSmall => plain(BRISANCE_ERROR_WORKSPACE_TOO_SMALL),
            Error::BakerWorkspaceTooSmall { .. } => plain(BRISANCE_ERROR_BAKER_WORKSPACE_TOO_SMALL),
            Error::OutputTooSmall { .. } => Self::about(BRISANCE_ERROR_BUFFER_TOO_SMALL, "output"),
            Error::BufferTooSmall { needed, .. } => Self::short(needed),
            Error::InvalidArgument { name, expected, .. } => Self::invalid(name, expected),
            Error::MeshTooLarge => plain(BRISANCE_ERROR_MESH_TOO_LARGE),
            Error::IndexOutOfRange { triangle, .. } => {
                Self::at(BRISANCE_ERROR_INDEX_OUT_OF_RANGE, "triangle", triangle)
            }
            Error::NotFinite { vertex, .. } => {
                Self::at(BRISANCE_ERROR_NOT_FINITE, "vertex", vertex)
            }
            Error::NotClosed { triangle, .. } => {
                Self::at(BRISANCE_ERROR_NOT_CLOSED, "triangle", triangle)
            }
            Error::ShellInsideOut { triangle, .. } => {
                Self::at(BRISANCE_ERROR_SHELL_INSIDE_OUT, "triangle", triangle)
            }
            Error::NoVolume => plain(BRISANCE_ERROR_NO_VOLUME),
            Error::ScaleOutOfRange => plain(BRISANCE_ERROR_SCALE_OUT_OF_RANGE),
            Error::NotASolid => Self::about(BRISANCE_ERROR_CORRUPT, "not a solid"),
            Error::TruncatedSolid { .. } => Self::about(BRISANCE_ERROR_CORRUPT, "cut short"),
            Error::DamagedSolid => Self::about(BRISANCE_ERROR_CORRUPT, "damaged"),
            Error::NewerSolid { .. } => plain(BRISANCE_ERROR_TOO_NEW),
            Error::SiteCount => Self::invalid("site_count", "from 1 to 2^24 - 4"),
            Error::SiteNotFinite { site, .. } => Self::at(BRISANCE_ERROR_NOT_FINITE, "site", site),
            Error::SiteTooFar { site, .. } => Self::at(BRISANCE_ERROR_SITE_TOO_FAR, "site", site),
            _ => plain(BRISANCE_ERROR_INVALID_ARGUMENT),
        }
    }
}

impl From<body::Error> for Failure {
    fn from(error: body::Error) -> Self {
        use body::Error::*;
        let damaged = |name| Self::about(BRISANCE_ERROR_CORRUPT, name);
        match error {
            NotAnAsset => damaged("not an asset"),
            NotASavedBody => damaged("not a saved body"),
            Checksum => damaged("checksum"),
            Truncated { needed, .. } => Self { needed, ..damaged("cut short") },
            Malformed { part, index, .. } => Self::at(BRISANCE_ERROR_CORRUPT, part, index),
            Unsupported => Self::about(BRISANCE_ERROR_TOO_NEW, ""),
            WrongAsset => Self::about(BRISANCE_ERROR_WRONG_ASSET, ""),
            BufferTooSmall { needed, .. } => Self::short(needed),
            InvalidArgument { name, expected, .. } => Self::invalid(name, expected),
            _ => Self::about(BRISANCE_ERROR_INVALID_ARGUMENT, ""),
        }
    }
}
