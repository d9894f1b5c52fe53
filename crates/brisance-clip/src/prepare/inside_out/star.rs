//! A quick proof for boxes, cones, rocks and heaps of them.
//!
//! A shell's winding number is the sum of those of the tetrahedra from any one point to its
//! triangles. If none of them is inside out, neither is the sum.

use brisance_arena::{Arena, Full, Slots, sets};
use brisance_math::Grid;
use brisance_math::exact::{self, Point};

use super::Surface;
use crate::Solid;

/// The number of each vertex's shell, and how many shells there are.
pub fn shells<'a>(solid: &Solid<'_>, arena: &mut Arena<'a>) -> Result<(&'a [u32], u32), Full> {
    let shell_of = arena.take::<u32>(solid.sections.vertices.len())?;
    sets::separate(shell_of);
    for [a, b, c] in (0..solid.sections.corners.count()).map(|triangle| solid.vertices(triangle)) {
        sets::join_three(shell_of, a, b, c);
    }
    let count = sets::number(shell_of);
    Ok((shell_of, count))
}

/// Whether no triangle faces the mean of its shell's vertices.
#[inline(never)]
pub fn all_shells_are_stars(
    solid: &Solid<'_>,
    surface: &Surface<'_>,
    arena: &mut Arena<'_>,
) -> Result<bool, Full> {
    let (mut triangles, vertices) = (0..surface.corners.count(), solid.sections.vertices);
    let (shell_of, shells) = shells(solid, arena)?;
    // Any point makes a sound proof, so floats will do.
    let sums = arena.filled(shells as usize, [0f32; 4])?;
    for (vertex, &shell) in vertices.iter().zip(shell_of.iter()) {
        let ([x, y, z], [sum_x, sum_y, sum_z, count]) = (vertex.point(), sums.at(shell));
        sums.set(shell, [sum_x + x as f32, sum_y + y as f32, sum_z + z as f32, count + 1.0]);
    }
    let centres = arena.take::<Point>(sums.len())?;
    for (centre, &[x, y, z, count]) in centres.iter_mut().zip(sums.iter()) {
        *centre = [x, y, z].map(|sum| ((sum / count) as i32).clamp(-Grid::REACH, Grid::REACH));
    }
    Ok(triangles.all(|triangle| {
        let [a, b, c] = surface.points(triangle);
        exact::orientation([a, b, c, centres.at(shell_of.at(solid.vertices(triangle)[0]))]).is_le()
    }))
}
