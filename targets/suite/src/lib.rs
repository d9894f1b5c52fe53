//! The cases that every target runs. Each gives a digest and a byte count, which must be the
//! host's and those in `targets/pins.json`.
#![no_std]
#![forbid(unsafe_code)]

mod bodies;
mod cuts;
mod geometry;
mod hash;
mod loads;
pub mod patterns;
pub mod shapes;

/// One piece of work that starts from nothing but memory.
pub struct Case {
    /// Its key in the logs and the pins.
    pub name: &'static str,
    /// A board with less free RAM than this leaves the case out.
    pub kib: usize,
    /// A board whose flash cannot hold the whole suite runs one image for each part.
    pub part: Part,
    /// Does the work in the memory given, whatever that holds.
    pub run: fn(&mut [u8]) -> Result<Outcome, Failure>,
}

/// Cases that share their code, and fit 256 KiB of flash together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Part {
    Cuts,
    Rough,
    Hits,
    Bakes,
    Loads,
    Shots,
}

/// Fits the micro:bit.
const SMALL: usize = 11;
/// Fits every other board.
const LARGE: usize = 55;
/// Fits those with 128 KiB.
const ROOMY: usize = 96;

/// All the cases.
pub const CASES: &[Case] = &[
    Case { name: "box", kib: SMALL, part: Part::Cuts, run: cuts::box_in_sixteen },
    Case { name: "lattice", kib: SMALL, part: Part::Cuts, run: cuts::lattice },
    Case { name: "hollow", kib: SMALL, part: Part::Cuts, run: cuts::hollow },
    Case { name: "tiny", kib: SMALL, part: Part::Cuts, run: cuts::tiny },
    Case { name: "far", kib: SMALL, part: Part::Cuts, run: cuts::far },
    Case { name: "again", kib: SMALL, part: Part::Cuts, run: cuts::fragment_again },
    Case { name: "retry", kib: SMALL, part: Part::Cuts, run: cuts::retry_with_fewer_sites },
    Case { name: "attributes", kib: SMALL, part: Part::Cuts, run: cuts::attributes_and_bonds },
    Case { name: "ring", kib: LARGE, part: Part::Cuts, run: cuts::ring },
    Case { name: "rough", kib: ROOMY, part: Part::Rough, run: cuts::rough },
    Case { name: "patterns", kib: SMALL, part: Part::Cuts, run: patterns::single },
    Case { name: "masonry", kib: SMALL, part: Part::Cuts, run: patterns::masonry },
    Case { name: "distances", kib: SMALL, part: Part::Cuts, run: geometry::distances },
    Case { name: "diagram", kib: SMALL, part: Part::Cuts, run: geometry::diagram },
    Case { name: "fight", kib: SMALL, part: Part::Hits, run: bodies::fight_from_flash },
    Case { name: "bake", kib: LARGE, part: Part::Bakes, run: bodies::bake_and_check },
    Case { name: "shots", kib: LARGE, part: Part::Shots, run: bodies::shots },
    Case { name: "push", kib: SMALL, part: Part::Hits, run: loads::column_from_flash },
    Case { name: "load", kib: LARGE, part: Part::Loads, run: loads::wall },
    Case { name: "hulls", kib: LARGE, part: Part::Loads, run: bodies::concave },
];

/// What a case came to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    /// A hash of all its results.
    pub digest: u64,
    /// The workspace that it needed.
    pub bytes: usize,
}

/// Why a case did not finish.
#[derive(Debug, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[allow(missing_docs)]
pub enum Failure {
    #[error("it is not so that {0}")]
    Untrue(&'static str),
    #[error(transparent)]
    Cutter(#[from] brisance::Error),
    #[error(transparent)]
    Body(#[from] brisance::body::Error),
    #[error(transparent)]
    Delaunay(#[from] brisance_delaunay::Error),
    #[error(transparent)]
    Voronoi(#[from] brisance_voronoi::Error),
}

/// An assertion that fails the case and not the firmware.
pub fn expect(holds: bool, claim: &'static str) -> Result<(), Failure> {
    if holds { Ok(()) } else { Err(Failure::Untrue(claim)) }
}

/// Splits `count` items off the front of `memory`, so that cases keep nothing large on the stack.
fn take<'a, T: bytemuck::Pod>(
    memory: &mut &'a mut [u8],
    count: usize,
) -> Result<&'a mut [T], Failure> {
    let padding = memory.as_ptr().align_offset(align_of::<T>());
    let taken = memory.split_off_mut(..padding + count * size_of::<T>());
    let taken = taken.ok_or(Failure::Untrue("the case fits in memory"))?;
    Ok(bytemuck::cast_slice_mut(&mut taken[padding..]))
}
