//! Gives the space that closed parts share to the smallest of them, as a joiner would: a leg keeps
//! its tenon, a pane its edge, and a ship its place in the bottle.

use brisance::math::MassProperties;

use super::arrangement::{Arrangement, OUTSIDE};
use super::budget::Budget;
use super::grid::Grid;
use super::soup::{Kind, Look, Soup};
use super::{Error, finish, marks, paint};
use crate::model::Surface;

/// A closed part that faces outwards.
pub struct Closed {
    pub surface: Surface,
    /// The colour of each triangle in a picture of the repair.
    pub marks: Vec<[f32; 4]>,
}

/// Trims the parts, and tells how many it changed. One may be left with no triangle.
pub fn trim(parts: &mut [Closed]) -> Result<usize, Error> {
    let (mut soup, mut part_of) = (Soup::default(), Vec::new());
    for (part, index) in parts.iter().zip(0..) {
        soup.append(&Soup::welded(&part.surface)?);
        part_of.resize(soup.triangles.len(), index);
    }
    let grid = Grid::around(soup.bounds());
    soup.points = grid.place(&soup.points);
    let budget = Budget::for_triangles(soup.triangles.len());
    let walls = Arrangement::of(&soup, &budget)?;

    let volume = |part: &Closed| MassProperties::of_triangles(part.surface.corners()).volume();
    let volumes: Vec<f64> = parts.iter().map(volume).collect();
    let by_size = |a: &usize, b: &usize| volumes[*a].total_cmp(&volumes[*b]).then(a.cmp(b));
    let mut trimmed: Vec<Option<Soup>> = vec![None; parts.len()];
    let mut owners = Vec::new();
    for claims in claims(&walls, &part_of) {
        let owner = claims.iter().copied().min_by(by_size);
        for &loser in claims.iter().filter(|&&part| Some(part) != owner) {
            trimmed[loser] = Some(Soup::default());
        }
        owners.push(owner);
    }

    let covers: Vec<Look> = parts.iter().map(|part| cover(&part.surface)).collect();
    for side in 0..2 * walls.regions().len() as u32 {
        let [ahead, behind] = [side, side ^ 1].map(|side| owners[walls.region(side) as usize]);
        let Some(part) = behind.filter(|_| ahead != behind) else { continue };
        let Some(rest) = &mut trimmed[part] else { continue };
        let mut layers = walls.layers(side / 2).iter().zip(walls.looks(side));
        let own = layers
            .find(|(layer, look)| part_of[layer.triangle as usize] == part && !look.is_turned);
        let [a, b, c] = walls.view().corners(side / 2);
        let first = rest.points.len() as u32;
        rest.points.extend(if side % 2 == 0 { [a, b, c] } else { [a, c, b] });
        rest.push([first, first + 1, first + 2], own.map_or(covers[part], |(_, look)| look));
    }

    let count = trimmed.iter().flatten().count();
    for (part, rest) in parts.iter_mut().zip(trimmed) {
        let Some(mut rest) = rest else { continue };
        finish::round(&mut rest, |point| grid.in_model(point));
        finish::drop_specks(&mut rest, 2.0 * grid.scale.tolerance * grid.step);
        let mark = |look: &Look| match look.kind {
            Kind::Cover => marks::colour(look),
            _ => part.marks[look.source as usize],
        };
        let marks = rest.looks.iter().map(mark).collect();
        *part = Closed { surface: paint::paint(&rest, &part.surface), marks };
    }
    Ok(count)
}

/// The parts that hold each region.
fn claims(walls: &Arrangement, part_of: &[usize]) -> Vec<Vec<usize>> {
    // Each part about a region, with how often it wraps it.
    let mut windings: Vec<Option<Vec<(usize, i32)>>> = vec![None; walls.sides.count()];
    windings[OUTSIDE as usize] = Some(Vec::new());
    let mut pending = vec![OUTSIDE];
    while let Some(region) = pending.pop() {
        for &side in walls.sides.members(region) {
            let beyond = walls.region(side ^ 1);
            if windings[beyond as usize].is_some() {
                continue;
            }
            let mut there = windings[region as usize].clone().unwrap_or_default();
            for layer in walls.layers(side / 2) {
                let part = part_of[layer.triangle as usize];
                let turn = if layer.is_opposed == (side % 2 == 1) { 1 } else { -1 };
                match there.iter_mut().find(|(known, _)| *known == part) {
                    Some((_, winding)) => *winding += turn,
                    None => there.push((part, turn)),
                }
            }
            there.retain(|&(_, winding)| winding != 0);
            windings[beyond as usize] = Some(there);
            pending.push(beyond);
        }
    }
    let holders = |windings: Option<Vec<(usize, i32)>>| {
        windings
            .into_iter()
            .flatten()
            .filter(|&(_, winding)| winding > 0)
            .map(|(part, _)| part)
            .collect()
    };
    windings.into_iter().map(holders).collect()
}

/// The look of a part's new faces: that of its largest.
fn cover(surface: &Surface) -> Look {
    let by_area = |&a: &usize, &b: &usize| surface.area_of(a).total_cmp(&surface.area_of(b));
    let source = (0..surface.triangles.len()).max_by(by_area).unwrap_or(0) as u32;
    Look { source, reverse: source, ..Look::default() }.added(Kind::Cover)
}
