//! Uniting the slabs of thickened sheets with the solid, so that no slab comes out through a face.

use super::arrangement::{Arrangement, OUTSIDE};
use super::budget::Budget;
use super::sheets::Slabs;
use super::soup::{Kind, Soup};
use super::topology::Groups;
use super::{Error, boundary};

/// The surface of the solid and of as much of the slabs as can be reached from behind their faces
/// without passing through another face. All points must be on the grid.
pub(super) fn with_slabs(mut soup: Soup, slabs: &Slabs, budget: &Budget) -> Result<Soup, Error> {
    let first_slab = soup.triangles.len();
    soup.append(&slabs.soup);
    let walls = Arrangement::of(soup.view(), budget)?;
    let regions = walls.regions.as_flattened();
    let sides = Groups::numbered(regions.to_vec(), walls.region_count);
    let of_slab = |triangle: u32| (triangle as usize).checked_sub(first_slab);

    // How many times the solid and the slabs wrap each region.
    let mut windings = vec![None; walls.region_count];
    windings[OUTSIDE as usize] = Some([0, 0]);
    let mut pending = vec![(OUTSIDE, [0, 0])];
    while let Some((region, here)) = pending.pop() {
        for &side in sides.members(region) {
            let beyond = regions[side as usize ^ 1];
            if windings[beyond as usize].is_none() {
                let mut there: [i32; 2] = here;
                for layer in walls.layers(side / 2) {
                    let enters = layer.is_opposed == (side % 2 == 1);
                    there[usize::from(of_slab(layer.triangle).is_some())] +=
                        if enters { 1 } else { -1 };
                }
                windings[beyond as usize] = Some(there);
                pending.push((beyond, there));
            }
        }
    }
    let windings: Vec<[i32; 2]> = windings.into_iter().map(Option::unwrap_or_default).collect();

    let is_face = |triangle: u32| {
        of_slab(triangle)
            .map_or(soup.origins[triangle as usize].kind != Kind::Cover, |k| slabs.is_shown[k])
    };
    let mut pending = Vec::new();
    for (wall_regions, wall) in walls.regions.iter().zip(0..) {
        let shown = walls
            .layers(wall)
            .iter()
            .filter(|layer| of_slab(layer.triangle).is_some() && is_face(layer.triangle));
        pending.extend(shown.map(|layer| wall_regions[usize::from(!layer.is_opposed)]));
    }
    let mut is_reached = vec![false; walls.region_count];
    while let Some(region) = pending.pop() {
        if windings[region as usize][1] != 0
            && !std::mem::replace(&mut is_reached[region as usize], true)
        {
            let is_open =
                |&&side: &&u32| !walls.layers(side / 2).iter().any(|layer| is_face(layer.triangle));
            pending.extend(
                sides
                    .members(region)
                    .iter()
                    .filter(is_open)
                    .map(|&side| regions[side as usize ^ 1]),
            );
        }
    }
    let mut is_solid: Vec<bool> = windings
        .iter()
        .zip(is_reached)
        .map(|(&[solid, _], is_reached)| solid > 0 || is_reached)
        .collect();
    boundary::fill_small_voids(&walls, &mut is_solid);
    Ok(boundary::surface(&walls, &soup.origins, &is_solid))
}
