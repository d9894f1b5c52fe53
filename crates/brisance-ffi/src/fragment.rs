//! What a fragment is made of.

use core::ops::Range;

use brisance::{Digest, Fragment};

use crate::fracture::{BrisanceFracture, Job};
use crate::handle::{self, Handle, Packed};
use crate::pointer::span_of;
use crate::status::{BRISANCE_ERROR_NOT_OPEN, BrisanceStatus, Failure, call, found, give};

/// Stands for an index or a material where there is none.
pub const BRISANCE_NONE: u32 = 0xFFFF_FFFF;
const _: () = assert!(BRISANCE_NONE == brisance::Mesh::INTERIOR);

/// One closed lump of the solid within one cell. It and its arrays last until the fracture is next
/// advanced or begun; calls then give BRISANCE_ERROR_NOT_OPEN. They look at the fracture's handle
/// to know, so that must outlive it.
///
/// To fracture its bare shape again, prepare a mesh of its positions and triangles. To keep its
/// looks as well, give each triangle the three vertices and the material of its BrisanceTriangle.
#[repr(C)]
pub struct BrisanceFragment {
    opaque_tag: u64,
    opaque: [usize; 32],
    /// The index of its site. A cell may have several fragments, or none.
    pub cell: u32,
    pub vertex_count: u32,
    pub triangle_count: u32,
    pub contact_count: u32,
    /// Three floats a vertex, in the model's coordinates.
    pub positions: *const f32,
    /// Three indices a triangle, anticlockwise seen from outside: the surface's, then the cuts'.
    pub triangles: *const u32,
    pub volume: f64,
}

/// Which fragment of which fracture. It holds no reference, which could outlive the workspace.
#[derive(Clone, Copy)]
pub(crate) struct Loan {
    lender: *const BrisanceFracture,
    generation: u64,
}

impl Handle for BrisanceFragment {
    type Value = Packed<Loan>;
    const NAME: &'static str = "fragment";
    const TAG: [u8; 8] = *b"BrFragmt";
}

const _: () = assert!(8 + size_of::<Loan>() <= core::mem::offset_of!(BrisanceFragment, cell));

pub(crate) unsafe fn write(
    to: *mut BrisanceFragment,
    from: Fragment<'static>,
    lender: *const BrisanceFracture,
    generation: u64,
) -> Result<(), Failure> {
    to.write(BrisanceFragment {
        opaque_tag: 0,
        opaque: [0; _],
        cell: from.cell(),
        vertex_count: from.positions().len() as u32,
        triangle_count: from.triangles().len() as u32,
        contact_count: from.contacts().len() as u32,
        positions: from.positions().as_ptr().cast(),
        triangles: from.triangles().as_ptr().cast(),
        volume: from.volume(),
    });
    handle::open(to, |_| Ok(Packed(Loan { lender, generation })))
}

/// The fragment if it is its fracture's latest, and the addresses of all that it is read from.
pub(crate) unsafe fn read(
    from: *const BrisanceFragment,
) -> Result<(Fragment<'static>, [Range<usize>; 4]), Failure> {
    let Loan { lender, generation } = handle::copy(from)?;
    let job = handle::get(lender).ok().filter(|job| job.generation == generation);
    let read = |job: &Job| {
        let [workspace, solid] = job.buffers.clone();
        Some((job.latest?, [workspace, solid, span_of(lender), span_of(from)]))
    };
    job.and_then(read).ok_or(Failure::about(BRISANCE_ERROR_NOT_OPEN, BrisanceFragment::NAME))
}

/// A fragment's volume, its centre of mass, and its inertia about that centre at a density of one.
#[repr(C)]
pub struct BrisanceMassProperties {
    pub volume: f64,
    pub centroid: [f64; 3],
    /// The tensor. Entries off the diagonal carry their minus sign: `[0][1]` is -sum(m x y).
    pub inertia: [[f64; 3]; 3],
}

/// One patch of a fragment's cut against another cell. The unit normal points out of the fragment.
/// With default options the patch is flat.
#[repr(C)]
pub struct BrisanceContact {
    /// The cell on the other side.
    pub neighbour: u32,
    /// Tells it from the other patches between the same two cells.
    pub patch: u32,
    /// Zero if rounding left it none.
    pub area: f32,
    pub centroid: [f32; 3],
    pub normal: [f32; 3],
}

/// Weighs a fragment.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_fragment_mass_properties(
    fragment: *const BrisanceFragment,
    properties: *mut BrisanceMassProperties,
) -> BrisanceStatus {
    give(properties, || {
        let mass = read(fragment)?.0.mass_properties();
        let (volume, centroid, inertia) = (mass.volume(), mass.centroid(), mass.inertia());
        Ok(BrisanceMassProperties { volume, centroid, inertia })
    })
}

/// One of a fragment's contacts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_fragment_contact(
    fragment: *const BrisanceFragment,
    index: u32,
    contact: *mut BrisanceContact,
) -> BrisanceStatus {
    give(contact, || {
        let contact = found(read(fragment)?.0.contacts().get(index as usize))?;
        Ok(BrisanceContact {
            neighbour: contact.neighbour(),
            patch: contact.patch(),
            area: contact.area(),
            centroid: contact.centroid(),
            normal: contact.normal(),
        })
    })
}

/// A hash of fragments in order. One release gives the same on every target, and it is the
/// `digest` of the command's report.
#[repr(C)]
pub struct BrisanceDigest {
    opaque_tag: u64,
    opaque: [usize; 8],
}

impl Handle for BrisanceDigest {
    type Value = Digest;
    const NAME: &'static str = "digest";
    const TAG: [u8; 8] = *b"BrDigest";
}

/// Starts a digest of no fragments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_digest_begin(digest: *mut BrisanceDigest) -> BrisanceStatus {
    call(|| handle::open(digest, |_| Ok(Digest::new())))
}

/// Takes in the next fragment.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_digest_add(
    digest: *mut BrisanceDigest,
    fragment: *const BrisanceFragment,
) -> BrisanceStatus {
    call(|| {
        handle::get_mut(digest)?.add(&read(fragment)?.0);
        Ok(())
    })
}

/// The hash so far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_digest_value(
    digest: *const BrisanceDigest,
    value: *mut u64,
) -> BrisanceStatus {
    give(value, || Ok(handle::get(digest)?.value()))
}
