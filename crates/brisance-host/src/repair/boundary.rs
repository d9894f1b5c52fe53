//! From labelled regions to the closed surface between solid and air.

use super::arrangement::{Arrangement, OUTSIDE};
use super::soup::{Origin, Soup};
use super::topology::Sets;
use crate::model::triangle_vector;

/// Voids under this share of the volume are gaps between parts, not cavities that were meant.
const SMALL_VOID: f64 = 1e-3;

/// Makes small voids solid, with what lies loose in them.
pub(super) fn fill_small_voids(walls: &Arrangement, is_solid: &mut [bool]) {
    let (mut spaces, mut volumes) = (Sets::new(walls.region_count), vec![0.0; walls.region_count]);
    for &[ahead, behind] in &walls.regions {
        if !is_solid[ahead as usize] && !is_solid[behind as usize] {
            spaces.join(ahead, behind);
        }
    }
    let mut solid = 0.0;
    for (&regions, wall) in walls.regions.iter().zip(0..) {
        let corners = walls.view().corners(wall);
        let cone = corners[0].dot(triangle_vector(corners)) / 3.0;
        for (region, volume) in regions.into_iter().zip([-cone, cone]) {
            volumes[spaces.root(region) as usize] += volume;
            solid += if is_solid[region as usize] { volume } else { 0.0 };
        }
    }
    for (is_solid, region) in is_solid.iter_mut().zip(0..) {
        let space = spaces.root(region);
        *is_solid |= space != OUTSIDE && volumes[space as usize] < SMALL_VOID * solid;
    }
}

/// The walls between solid and air, facing the air. Each looks like the best of its layers: a front
/// before a back and a back before a cover, and then that of the smallest shell.
pub(super) fn surface(walls: &Arrangement, origins: &[Origin], is_solid: &[bool]) -> Soup {
    let mut surface = Soup { points: walls.view().points.to_vec(), ..Soup::default() };
    for (regions, wall) in walls.regions.iter().zip(0..) {
        let [turns, is_solid_behind] = regions.map(|region| is_solid[region as usize]);
        if turns == is_solid_behind {
            continue;
        }
        let layers = walls.layers(wall).iter();
        let looks = layers
            .map(|layer| origins[layer.triangle as usize].turned_if(layer.is_opposed != turns));
        let best = looks.max_by(|a, b| {
            let rank = |origin: &Origin| (origin.shows_front(), origin.kind);
            rank(a).cmp(&rank(b)).then(b.shell_area.total_cmp(&a.shell_area))
        });
        let [a, b, c] = walls.view().triangles[wall as usize];
        best.into_iter()
            .for_each(|origin| surface.push(if turns { [a, c, b] } else { [a, b, c] }, origin));
    }
    surface
}
