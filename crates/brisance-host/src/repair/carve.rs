//! Gives the space that closed parts share to the smallest of them, as a joiner would: a leg keeps
//! its tenon, a pane its edge, and a ship its place in the bottle.
//!
//! Space that only the whole model closes goes to the open part that lies most about it.

use std::collections::{BTreeMap, BTreeSet};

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
    /// Whether it may hold more than repair could see in it alone.
    pub is_open: bool,
}

impl Closed {
    pub fn volume(&self) -> f64 {
        MassProperties::of_triangles(self.surface.corners()).volume()
    }
}

/// A region whose volume is under its area times this many tolerances lies between two roundings of
/// one face.
const SLIVER: f64 = 2.0;

/// Trims the parts, and tells how many lost space to another. One may be left with no triangle.
/// With the `whole` model as one solid, the open ones also share out what only that holds.
pub fn trim(parts: &mut [Closed], whole: Option<&Closed>) -> Result<usize, Error> {
    let (mut soup, mut part_of) = (Soup::default(), Vec::new());
    for (part, index) in parts.iter().chain(whole).zip(0..) {
        if !part.marks.is_empty() {
            soup.append(&Soup::welded(&part.surface)?);
        }
        part_of.resize(soup.triangles.len(), index);
    }
    let grid = Grid::around(soup.bounds());
    soup.points = grid.place(&soup.points);
    let budget = Budget::for_triangles(soup.triangles.len());
    let walls = Arrangement::of(&soup, &budget)?;

    let volumes: Vec<f64> = parts.iter().map(Closed::volume).collect();
    let by_size = |a: &usize, b: &usize| volumes[*a].total_cmp(&volumes[*b]).then(a.cmp(b));
    let mut trimmed: Vec<Option<Soup>> = vec![None; parts.len()];
    let mut owners = Vec::new();
    let mut is_in_whole = Vec::new();
    for mut claims in claims(&walls, &part_of) {
        is_in_whole.push(claims.contains(&parts.len()));
        claims.retain(|&part| part < parts.len());
        let owner = claims.iter().copied().min_by(by_size);
        for &loser in claims.iter().filter(|&&part| Some(part) != owner) {
            trimmed[loser] = Some(Soup::default());
        }
        owners.push(owner);
    }

    let count = trimmed.iter().flatten().count();

    if whole.is_some() {
        let sliver = SLIVER * grid.scale.tolerance;
        for heir in bequeath(&walls, &mut owners, &is_in_whole, parts, sliver) {
            trimmed[heir] = Some(Soup::default());
        }
    }

    let covers: Vec<Look> = parts.iter().map(|part| cover(&part.surface)).collect();
    for side in 0..2 * walls.regions().len() as u32 {
        let [ahead, behind] = [side, side ^ 1].map(|side| owners[walls.region(side) as usize]);
        let Some(part) = behind.filter(|_| ahead != behind) else { continue };
        let Some(rest) = &mut trimmed[part] else { continue };
        let look_of = |holder: usize| {
            let mut layers = walls.layers(side / 2).iter().zip(walls.looks(side));
            let found = layers.find(|(layer, look)| {
                part_of[layer.triangle as usize] == holder && !look.is_turned
            });
            found.map(|(_, look)| look)
        };
        // The whole's triangles are numbered on from the part's own.
        let first = parts[part].surface.triangles.len() as u32;
        let after = |look: Look| Look {
            source: first + look.source,
            reverse: first + look.reverse,
            ..look
        };
        let look = look_of(part).or_else(|| look_of(parts.len()).map(after));
        let [a, b, c] = walls.view().corners(side / 2);
        let first = rest.points.len() as u32;
        rest.points.extend(if side % 2 == 0 { [a, b, c] } else { [a, c, b] });
        rest.push([first, first + 1, first + 2], look.unwrap_or(covers[part]));
    }

    for (part, rest) in parts.iter_mut().zip(trimmed) {
        let Some(mut rest) = rest else { continue };
        finish::round(&mut rest, |point| grid.in_model(point));
        finish::drop_specks(&mut rest, 2.0 * grid.scale.tolerance * grid.step);
        let is_borrowed = |look: &Look| look.source as usize >= part.marks.len();
        if let Some(whole) = whole.filter(|_| rest.looks.iter().any(is_borrowed)) {
            part.surface.append(&whole.surface);
            part.marks.extend(&whole.marks);
        }
        let mark = |look: &Look| match look.kind {
            Kind::Cover => marks::colour(look),
            _ => part.marks[look.source as usize],
        };
        let marks = rest.looks.iter().map(mark).collect();
        *part = Closed { surface: paint::paint(&rest, &part.surface), marks, ..*part };
    }
    Ok(count)
}

/// Gives open parts the regions that only the whole holds, and tells which parts took any. They give
/// up what the whole does not hold: the thickness that their faces got for lack of a solid.
fn bequeath(
    walls: &Arrangement,
    owners: &mut [Option<usize>],
    is_in_whole: &[bool],
    parts: &[Closed],
    sliver: f64,
) -> BTreeSet<usize> {
    let before = owners.to_vec();
    let regions = || (0..before.len()).filter(|&region| region != OUTSIDE as usize);
    let is_deep = |&region: &usize| mean_depth(walls, region as u32) > sliver;
    let mut heirs = BTreeSet::new();
    for region in regions().filter(|&at| is_in_whole[at] && before[at].is_none()).filter(is_deep) {
        let heir = main_neighbour(walls, &before, region as u32);
        owners[region] = heir.filter(|&part| parts[part].is_open);
        heirs.extend(owners[region]);
    }
    let is_of_heir = |region: usize| before[region].is_some_and(|part| heirs.contains(&part));
    for region in regions().filter(|&at| !is_in_whole[at] && is_of_heir(at)).filter(is_deep) {
        owners[region] = None;
    }
    heirs
}

/// The part that has the most area on a region's walls.
fn main_neighbour(walls: &Arrangement, owners: &[Option<usize>], region: u32) -> Option<usize> {
    let mut areas = BTreeMap::<usize, f64>::new();
    for &side in walls.sides.members(region) {
        if let Some(part) = owners[walls.region(side ^ 1) as usize] {
            *areas.entry(part).or_default() += walls.areas[side as usize / 2];
        }
    }
    areas.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(part, _)| part)
}

/// A region's volume over its area.
fn mean_depth(walls: &Arrangement, region: u32) -> f64 {
    let (view, sides) = (walls.view(), walls.sides.members(region));
    let apex = view.centroid(sides[0] / 2);
    let cone = |&side: &u32| {
        let wall = side / 2;
        let height = (view.centroid(wall) - apex).dot(walls.normals[wall as usize]);
        walls.areas[wall as usize] * if side % 2 == 0 { height } else { -height } / 3.0
    };
    let area: f64 = sides.iter().map(|&side| walls.areas[side as usize / 2]).sum();
    sides.iter().map(cone).sum::<f64>().abs() / area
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
