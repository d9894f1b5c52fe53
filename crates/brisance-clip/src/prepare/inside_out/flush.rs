//! Finds the walls of no thickness that a cavity leaves where it is flush with another shell.
//!
//! The inset would turn such a wall inside out, and its negative volume would cancel any small
//! lump that hangs on it. So its two sides move outwards instead.

use brisance_arena::le::U32;
use brisance_arena::{Arena, Slots, sets};
use brisance_math::exact::{self, Point};
use brisance_math::{Vec3, ratio};

use super::{Budget, Opposed, Surface};
use crate::Error;
use crate::solid::six_volumes;

/// Set on a triangle that is one side of such a wall.
pub const FLUSH: u32 = 1 << 31;
/// The inset can use up a wall of this many steps.
const THIN: i32 = 16;

/// For each triangle, the number of its shell, and [`FLUSH`] if it is so.
#[inline(never)]
pub fn find<'a>(
    surface: &Surface<'_>,
    opposites: &[[U32; 3]],
    arena: &mut Arena<'a>,
) -> Result<&'a [u32], Error> {
    let shell_of = arena.take::<u32>(opposites.len())?;
    sets::separate(shell_of);
    for (&[a, b, c], triangle) in opposites.iter().zip(0..) {
        let [a, b, c] = [a.get() / 4, b.get() / 4, c.get() / 4];
        sets::join_three(shell_of, triangle, a, b);
        sets::join_three(shell_of, triangle, c, c);
    }
    let shells = sets::number(shell_of) as usize;
    if shells == 1 {
        return Ok(shell_of);
    }
    arena.scope(|arena| {
        let volumes = arena.take::<f32>(shells)?;
        arena.scope(|arena| measure(surface, shell_of, volumes, arena))?;
        if volumes.iter().all(|&volume| volume >= 0.0) {
            return Ok(());
        }
        let budget = Budget::new(0);
        budget.refill(shell_of.count());
        Opposed::new(surface, opposites, THIN / 2, arena)?.others(&budget, &mut |one, other| {
            let (shell, other_shell) = (shell_of.at(one) & !FLUSH, shell_of.at(other) & !FLUSH);
            let (a, b) = (volumes.at(shell), volumes.at(other_shell));
            // A solid that is no larger than the cavity lies in it, with air between the two.
            let is_wall = if a < 0.0 { b < 0.0 || b > -a } else { b < 0.0 && a > -b };
            let (first, second) = (surface.points(one), surface.points(other));
            if is_wall && shell != other_shell && (lies_on(first, second) || lies_on(second, first))
            {
                shell_of.set(one, shell | FLUSH);
                shell_of.set(other, other_shell | FLUSH);
            }
            Ok(())
        })
    })?;
    Ok(shell_of)
}

/// Six times the volume of each shell. The terms cancel, so they are summed exactly.
fn measure(
    surface: &Surface<'_>,
    shell_of: &[u32],
    volumes: &mut [f32],
    arena: &mut Arena<'_>,
) -> Result<(), Error> {
    let sums = arena.filled(volumes.len(), [0u32; 4])?;
    for (&shell, triangle) in shell_of.iter().zip(0..) {
        let sum = bytemuck::cast::<_, i128>(sums.at(shell)) + six_volumes(surface.points(triangle));
        sums.set(shell, bytemuck::cast(sum));
    }
    for (volume, &sum) in volumes.iter_mut().zip(sums.iter()) {
        *volume = ratio::to_f64(bytemuck::cast(sum)) as f32;
    }
    Ok(())
}

/// Whether all of a triangle is within [`THIN`] of the plane of `base`.
fn lies_on(triangle: [Point; 3], base: [Point; 3]) -> bool {
    let normal = exact::normal(base);
    let reach = f64::from(THIN) * Vec3::from(normal.map(|value| value as f64)).length();
    let height = |&corner: &Point| exact::triple(normal, exact::difference(corner, base[0]));
    triangle.iter().all(|corner| ratio::to_f64(height(corner)).abs() <= reach)
}
