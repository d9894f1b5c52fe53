//! From labelled regions to the closed surface between solid and air.

use brisance_arena::sets;

use super::arrangement::{Arrangement, OUTSIDE};
use super::sight::Label;
use super::soup::{Look, Soup};
use super::topology::singletons;
use crate::model::triangle_vector;

/// Voids under this share of the volume are gaps between parts, not cavities that were meant.
const SMALL_VOID: f64 = 1e-3;

/// Makes small voids solid, with what lies loose in them.
pub fn fill_small_voids(walls: &Arrangement, labels: &mut [Label]) {
    let (spaces, mut volumes) = (&mut singletons(labels.len()), vec![0.0; labels.len()]);
    let is_solid = |region: u32| labels[region as usize] == Label::Solid;
    for &[ahead, behind] in walls.regions() {
        if !is_solid(ahead) && !is_solid(behind) {
            sets::join(spaces, ahead, behind);
        }
    }
    let mut solid = 0.0;
    for (&regions, wall) in walls.regions().iter().zip(0..) {
        let corners = walls.view().corners(wall);
        let cone = corners[0].dot(triangle_vector(corners)) / 3.0;
        for (region, volume) in regions.into_iter().zip([-cone, cone]) {
            volumes[sets::root(spaces, region) as usize] += volume;
            solid += if is_solid(region) { volume } else { 0.0 };
        }
    }
    for (label, region) in labels.iter_mut().zip(0..) {
        let space = sets::root(spaces, region);
        if space != OUTSIDE && volumes[space as usize] < SMALL_VOID * solid {
            *label = Label::Solid;
        }
    }
}

/// The walls between solid and air, facing the air. Each looks like the best of its layers: a front
/// before a back and a back before a cover, and then that of the smallest shell.
pub fn surface(walls: &Arrangement, labels: &[Label]) -> Soup {
    let mut surface = Soup { points: walls.view().points.to_vec(), ..Soup::default() };
    for (regions, wall) in walls.regions().iter().zip(0..) {
        let [turns, is_solid_behind] =
            regions.map(|region| labels[region as usize] == Label::Solid);
        if turns == is_solid_behind {
            continue;
        }
        let best = walls.looks(2 * wall + u32::from(turns)).max_by(|a, b| {
            let rank = |look: &Look| (look.shows_front(), look.kind);
            rank(a).cmp(&rank(b)).then(b.shell_area.total_cmp(&a.shell_area))
        });
        let [a, b, c] = walls.view().triangles[wall as usize];
        surface.triangles.push(if turns { [a, c, b] } else { [a, b, c] });
        surface.looks.extend(best);
    }
    surface
}
