//! The bonds of a fragment's parts.
//!
//! Those between the parts come from the cut. Each of the fragment's own is shared out by clipping
//! its face with each cell, which works whether or not the other side has been cut before.

use brisance_arena::le::{F32, U32};
use brisance_arena::{Arena, Full, Slots, Stack};
use brisance_body::format::{area_of, load, polygon_words, polygons_in};
use brisance_body::pool::{Editor, NewBond};
use brisance_math::{Area, Polygon, Vec3};

use super::division::{Halt, POOL_FULL};
use super::part::Part;
use crate::Fragment;

/// Bonds a part to an earlier one, across one of its contacts.
#[inline(never)]
pub(super) fn join(
    editor: &mut Editor<'_, '_>,
    fragment: &Fragment<'_>,
    contact: u32,
    parts: [Part; 2],
    arena: &mut Arena<'_>,
) -> Result<(), Halt> {
    let polygons = arena.collect(|words| {
        let mut triangles =
            fragment.triangles_of_contact(contact).map(|at| fragment.triangles().at(at));
        if parts.iter().any(|part| part.is_doomed != 0) {
            return Ok(());
        }
        triangles.try_for_each(|triangle| push(words, &fragment.corners(triangle).map(Vec3::from)))
    })?;
    let contact = fragment.contacts().at(contact);
    let (area, centroid, normal) =
        (contact.area(), contact.centroid().into(), contact.normal().into());
    let fragments = parts.map(|part| part.index);
    let bond = NewBond { fragments, area, centroid, normal, polygons, part_of: None };
    stage(editor, bond, area, arena)
}

/// Shares out each whole bond of the parent among its parts, which are in the order of their cells.
#[inline(never)]
pub(super) fn inherit(
    editor: &mut Editor<'_, '_>,
    sites: &[[f32; 3]],
    parts: &[Part],
    arena: &mut Arena<'_>,
) -> Result<(), Halt> {
    let parent = editor.parent().ok_or(POOL_FULL)?.index();
    let bonds =
        arena.collect(|bonds| editor.parents_bonds().try_for_each(|bond| bonds.push(bond)))?;
    // A restored body lists them in another order, and must go on alike.
    brisance_arena::sort::words(bonds);
    for &index in bonds.iter() {
        let Some(old) = editor.view().bond(index) else { continue };
        let [first, second] = old.fragments();
        let (other, side) = if first == parent { (second, 1.0) } else { (first, -1.0) };
        let (centroid, normal) = (old.centroid().into(), Vec3::from(old.normal()) * side);
        let (area, part_of) = (old.area(), Some(index));
        let whole =
            NewBond { fragments: [parent, other], area, centroid, normal, polygons: &[], part_of };
        arena.scope(|arena| share_out(editor, whole, (sites, parts), arena))?;
    }
    Ok(())
}

fn share_out(
    editor: &mut Editor<'_, '_>,
    whole: NewBond<'_>,
    (sites, parts): (&[[f32; 3]], &[Part]),
    arena: &mut Arena<'_>,
) -> Result<(), Halt> {
    let polygons = &*arena.collect(|words| {
        let mut pushed = Ok::<_, Full>(());
        let mut add = |polygon: &mut Polygon| {
            pushed = pushed.and(match polygon.corners() {
                corners if corners.len() <= Polygon::FEW_CORNERS => push(words, corners),
                _ => polygon.triangles().try_for_each(|triangle| push(words, &triangle)),
            });
        };
        whole.part_of.inspect(|&bond| editor.view().bond_polygons(bond, &mut add));
        pushed
    })?;
    let (total, tolerance) = (area_of(polygons).size(), editor.view().asset().tolerance());
    let mut is_shared = false;
    for part in parts {
        arena.scope(|arena| {
            let own = arena.collect(|words| {
                polygons_in(polygons).try_for_each(|corners| {
                    let mut polygon = Polygon::new(corners.iter().map(|&corner| load(corner)));
                    let is_own = keep_on((&mut polygon, corners), editor, part, (sites, parts));
                    if is_own { push(words, polygon.corners()) } else { Ok(()) }
                })
            })?;
            let measured = area_of(own);
            if measured.size() <= tolerance * tolerance {
                return Ok(());
            }
            // Only a face that is not flat gives its parts other normals.
            let facing =
                measured.normal().map(|normal| normal * 1f32.copysign(normal.dot(whole.normal)));
            let bond = NewBond {
                fragments: [part.index, whole.fragments[1]],
                area: whole.area * (measured.size() / total),
                centroid: measured.centroid(),
                normal: facing
                    .filter(|normal| normal.dot(whole.normal) < 0.99)
                    .unwrap_or(whole.normal),
                polygons: if part.is_doomed == 0 { own } else { &[] },
                ..whole
            };
            is_shared = true;
            stage(editor, bond, measured.size(), arena)
        })?;
    }
    // A bond across a gap has no face to share.
    let distance = |part: &&Part| {
        (Vec3::from(sites.at(part.cell)) - whole.centroid).length_squared().to_bits()
    };
    let cell = parts.iter().filter(|_| !is_shared).min_by_key(distance).map(|part| part.cell);
    match nearest(editor, parts.iter().filter(|part| Some(part.cell) == cell), whole.centroid) {
        Some(part) => {
            let bond = NewBond { fragments: [part, whole.fragments[1]], polygons, ..whole };
            editor.stage_bond(&bond).map_err(|_| POOL_FULL)
        }
        None => Ok(()),
    }
}

/// Keeps what a part has of a convex polygon on the parent's surface, and tells if there is any.
#[inline(never)]
fn keep_on(
    (polygon, whole): (&mut Polygon, &[[F32; 3]]),
    editor: &Editor<'_, '_>,
    part: &Part,
    (sites, parts): (&[[f32; 3]], &[Part]),
) -> bool {
    let (own, tolerance) = (Vec3::from(sites.at(part.cell)), editor.view().asset().tolerance());
    let mut is_in_bisector = false;
    for (&other, cell) in sites.iter().zip(0..).filter(|&(_, cell)| cell != part.cell) {
        let away = Vec3::from(other) - own;
        // From the lower site, so that both cells have the same plane.
        let middle =
            if part.cell < cell { own + away * 0.5 } else { Vec3::from(other) - away * 0.5 };
        let is_level =
            |corner: Vec3| (corner - middle).dot(away).abs() <= tolerance * away.max_abs();
        if whole.iter().map(|&corner| load(corner)).all(is_level) {
            is_in_bisector = true;
        } else if !polygon.keep_behind(middle, away) {
            return false;
        }
    }
    // What is left is convex, so it lies on just one of the lumps that it may be on.
    let lumps = parts.iter().filter(|other| other.cell == part.cell || is_in_bisector);
    let count = polygon.corners().len() as f32;
    let middle = polygon.corners().iter().fold(Vec3::ZERO, |sum, &corner| sum + corner) / count;
    nearest(editor, lumps, middle) == Some(part.index)
}

fn nearest<'p>(
    editor: &Editor<'_, '_>,
    parts: impl Iterator<Item = &'p Part> + Clone,
    to: Vec3,
) -> Option<u32> {
    let has_rivals = parts.clone().nth(1).is_some();
    let distance = |&index: &u32| if has_rivals { editor.distance(to, index).to_bits() } else { 0 };
    parts.map(|part| part.index).min_by_key(distance)
}

fn push(words: &mut Stack<'_, U32>, corners: &[Vec3]) -> Result<(), Full> {
    polygon_words(corners).try_for_each(|word| words.push(U32::new(word)))
}

/// Stages a bond whose polygons have this area, with their outline in their place if that is convex.
fn stage(
    editor: &mut Editor<'_, '_>,
    bond: NewBond<'_>,
    area: f32,
    arena: &mut Arena<'_>,
) -> Result<(), Halt> {
    let slack = editor.view().asset().tolerance() / 8.0;
    let polygons = convex_outline(&bond, area, slack, arena)?.unwrap_or(bond.polygons);
    editor.stage_bond(&NewBond { polygons, ..bond }).map_err(|_| POOL_FULL)
}

#[inline(never)]
fn convex_outline<'a>(
    bond: &NewBond<'_>,
    area: f32,
    slack: f32,
    arena: &mut Arena<'a>,
) -> Result<Option<&'a [U32]>, Full> {
    let points = arena.collect(|points| {
        let mut corners = polygons_in(bond.polygons).flatten().map(|&corner| load(corner).into());
        // Neighbouring triangles share most of theirs.
        corners.try_for_each(|corner: [f32; 3]| {
            if points.iter().rev().take(8).any(|&known| known == corner) {
                Ok(())
            } else {
                points.push(corner)
            }
        })
    })?;
    let height = |&point: &[f32; 3]| (Vec3::from(point) - bond.centroid).dot(bond.normal).abs();
    if !points.iter().all(|point| height(point) <= 8.0 * slack) {
        return Ok(None);
    }
    let Some(outline) = &Polygon::around(points, bond.normal, slack) else { return Ok(None) };
    let length = outline.corners().iter().map(|&at| (at - bond.centroid).max_abs()).sum::<f32>();
    if (Area::of(outline.triangles()).size() - area).abs() <= slack * length {
        return Ok(Some(arena.collect(|words| push(words, outline.corners()))?));
    }
    Ok(None)
}
