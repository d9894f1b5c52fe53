//! Uniting the slabs of thickened sheets with the solid, so that no slab comes out through a face.

use super::arrangement::{Arrangement, Layer, OUTSIDE};
use super::budget::Budget;
use super::sheets::Slabs;
use super::sight::Label;
use super::soup::{Kind, Soup};
use super::{Error, boundary};

/// The surface of the solid and of as much of the slabs as can be reached from behind their faces
/// without passing through another face. All points must be on the grid.
pub fn with_slabs(mut soup: Soup, slabs: &Slabs, budget: &Budget) -> Result<Soup, Error> {
    let first_slab = soup.triangles.len();
    soup.append(&slabs.soup);
    let walls = Arrangement::of(&soup, budget)?;
    let sides = &walls.sides;
    let of_slab = |triangle: u32| (triangle as usize).checked_sub(first_slab);

    // How many times the solid and the slabs wrap each region.
    let mut windings = vec![None; sides.count()];
    windings[OUTSIDE as usize] = Some([0, 0]);
    let mut pending = vec![(OUTSIDE, [0, 0])];
    while let Some((region, here)) = pending.pop() {
        for &side in sides.members(region) {
            let beyond = walls.region(side ^ 1);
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

    let is_face = |&Layer { triangle, .. }: &Layer| {
        of_slab(triangle)
            .map_or(soup.looks[triangle as usize].kind != Kind::Cover, |k| slabs.is_shown[k])
    };
    let is_shown = |layer: &&Layer| of_slab(layer.triangle).is_some_and(|k| slabs.is_shown[k]);
    let mut pending = Vec::new();
    for wall in walls.view().all() {
        let shown = walls.layers(wall).iter().filter(is_shown);
        pending.extend(shown.map(|layer| walls.region(2 * wall + u32::from(!layer.is_opposed))));
    }
    let is_open = |&&side: &&u32| !walls.layers(side / 2).iter().any(is_face);
    let mut is_reached = vec![false; sides.count()];
    while let Some(region) = pending.pop() {
        let is_in_slab = windings[region as usize][1] != 0;
        if is_in_slab && !std::mem::replace(&mut is_reached[region as usize], true) {
            let open = sides.members(region).iter().filter(is_open);
            pending.extend(open.map(|&side| walls.region(side ^ 1)));
        }
    }
    let label = |([solid, _], is_reached): ([i32; 2], bool)| {
        if solid > 0 || is_reached { Label::Solid } else { Label::Air }
    };
    let mut labels: Vec<Label> = windings.into_iter().zip(is_reached).map(label).collect();
    boundary::fill_small_voids(&walls, &mut labels);
    Ok(boundary::surface(&walls, &labels))
}
