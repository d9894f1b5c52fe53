//! The self-test.

use core::ffi::c_void;

use brisance::self_test::{self, Error};

use crate::pointer::many_mut;
use crate::status::{BRISANCE_ERROR_SELF_TEST, BrisanceError, BrisanceStatus, Failure, explain};

/// The least workspace for `brisance_self_test`.
pub const BRISANCE_SELF_TEST_BYTES: usize = 8192;

const _: () = assert!(BRISANCE_SELF_TEST_BYTES == self_test::WORKSPACE_BYTES);

/// Checks the target's arithmetic, and then prepares and fractures a small solid, against known
/// answers. Call it once at start-up on a new target, and do not use Brisance there if it gives
/// BRISANCE_ERROR_SELF_TEST.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_self_test(
    workspace: *mut c_void,
    workspace_bytes: usize,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || {
        let workspace = many_mut(workspace.cast(), workspace_bytes, "workspace", &[])?;
        let wrong = |detail| Failure::about(BRISANCE_ERROR_SELF_TEST, detail);
        self_test::run(workspace).map_err(|error| match error {
            Error::WorkspaceTooSmall => Failure::short(BRISANCE_SELF_TEST_BYTES),
            Error::Arithmetic => {
                wrong("arithmetic: round to nearest, and link exact soft-float routines")
            }
            _ => wrong("fracture: check the compiler's flags and the target's description"),
        })
    })
}
