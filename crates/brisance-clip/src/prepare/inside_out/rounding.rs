//! How thick an inside-out region can be that only rounding has made.

use brisance_arena::Slots;

use super::Surface;
use crate::Solid;

/// Half of what rounding and the inset can turn inside out, in steps of the grid that did it.
const STEPS: i32 = 8;
/// Vertices on a coarser lattice than this were put there on purpose.
const COARSEST_PITCH: i32 = 64;

/// The radius, in steps, of a ball that no such region holds.
pub fn radius(solid: &Solid<'_>, surface: &Surface<'_>) -> i32 {
    // The limit keeps a moved face in the range of the exact predicates.
    let two_float_gaps = 2 << solid.log2_float_gap().clamp(0, 21);
    (STEPS * earlier_step(surface).unwrap_or(1)).max(two_float_gaps)
}

/// The step of a grid that the mesh was rounded to before, in steps of its own. A fragment has the
/// faults of its parent's grid, and all its vertices still lie on that.
fn earlier_step(surface: &Surface<'_>) -> Option<i32> {
    let corners = surface.corners.as_flattened();
    let (first, mut changed_bits) = (surface.points.at(*corners.first()?), 0);
    for &vertex in corners {
        let [x, y, z] = surface.points.at(vertex);
        changed_bits |= (x ^ first[0]) | (y ^ first[1]) | (z ^ first[2]);
        if changed_bits & 1 == 1 {
            break;
        }
    }
    // The lowest bit in which any two vertices differ.
    Some(changed_bits & changed_bits.wrapping_neg())
        .filter(|pitch| (1..=COARSEST_PITCH).contains(pitch))
}
