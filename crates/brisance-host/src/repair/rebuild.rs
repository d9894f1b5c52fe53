//! The steps from a welded soup to one closed solid, in order.

use brisance::math::Aabb;

use super::bvh::Bvh;
use super::classify::{self, Part, Role};
use super::soup::{Scale, Soup};
use super::{Account, Diagnosis, offset, shell, stitch, twins, unite};
use crate::model::Point;

/// How thick a sheet becomes, as a share of the model's size.
const SHEET_THICKNESS: f64 = 0.01;
/// The most, as a share of its own size, so that a leaf does not become a block.
const MOST_OF_OWN_SIZE: f64 = 0.05;
/// Above this many triangles, shells that do not meet are not searched for covers that cross them.
const MAX_RECHECKED: usize = 20_000;

pub(super) fn solid(
    mut soup: Soup,
    thickness: Option<f64>,
    scale: Scale,
    account: &mut Account,
) -> Soup {
    // Twins go first as well as last: until then, they hide each other's open edges.
    account.triangles_dropped = twins::merge(&mut soup);
    account.cracks_closed = stitch::weld_near(&mut soup, scale.tolerance);
    if account.cracks_closed > 0 {
        account.triangles_dropped += twins::merge(&mut soup);
    }
    account.triangles_dropped += twins::drop_inner_walls(&mut soup);
    account.cracks_closed += stitch::split_at_junctions(&mut soup, scale.tolerance);

    let parts = classify::parts(shell::split(&soup), scale);
    drop(soup);
    account.triangles_turned = parts.iter().map(|part| part.shell.turned).sum();
    match thickness {
        Some(thickness) => walls(&parts, thickness, scale, account),
        None => filled(&parts, scale, account),
    }
}

fn walls(parts: &[Part], thickness: f64, scale: Scale, account: &mut Account) -> Soup {
    let mut bodies = Soup::default();
    parts.iter().for_each(|part| bodies.append(&slab(part, thickness, scale)));
    account.sheets_thickened = parts.len();
    united(bodies, parts.len(), scale, account)
}

fn slab(part: &Part, thickness: f64, scale: Scale) -> Soup {
    let ahead = if part.grows_both_ways() { thickness / 2.0 } else { 0.0 };
    offset::thicken(&part.shell.soup, part.covers(), ahead, thickness - ahead, scale)
}

fn thickness_for(sheet: &Soup, scale: Scale) -> f64 {
    let size =
        Aabb::around(sheet.points.iter().copied()).map_or(0.0, |bounds| bounds.size().length());
    (SHEET_THICKNESS * scale.size).min(MOST_OF_OWN_SIZE * size).max(10.0 * scale.tolerance)
}

fn filled(parts: &[Part], scale: Scale, account: &mut Account) -> Soup {
    let (sheets, solids): (Vec<&Part>, Vec<&Part>) =
        parts.iter().partition(|part| part.role == Role::Sheet);
    let mut bodies = Soup::default();
    solids.iter().for_each(|part| bodies.append(&part.closed));
    account.holes_filled = solids.iter().map(|part| part.holes.len()).sum();
    let area: f64 = parts.iter().map(|part| part.area).sum();
    account.may_be_hollow =
        solids.iter().any(|part| part.area > 0.7 * area && part.is_like_a_vessel());

    let is_plain = account.holes_filled == 0 || bodies.triangles.len() > MAX_RECHECKED;
    if sheets.is_empty() && is_plain && Diagnosis::of_view(bodies.view(), scale).is_clean() {
        return bodies;
    }
    let shown = unburied(sheets, &bodies, scale);
    for part in &shown {
        // A pit and its rim add to the outline on every side, so they get less.
        let share = if part.is_sunken() { 0.5 } else { 1.0 };
        bodies.append(&slab(part, share * thickness_for(&part.shell.soup, scale), scale));
    }
    account.sheets_thickened = shown.len();
    let mut solid = united(bodies, solids.len() + shown.len(), scale, account);

    let bare = if account.union_failed { Vec::new() } else { bare_patches(&solids, &solid, scale) };
    if !bare.is_empty() {
        let mut patched = solid.clone();
        for patch in &bare {
            let mut slab = offset::thicken(patch, &[], 0.0, thickness_for(patch, scale), scale);
            offset::grow(&mut slab, scale);
            patched.append(&slab);
        }
        if let Some(whole) = unite::union(&patched, scale) {
            account.sheets_thickened += bare.len();
            solid = whole;
        }
    }
    solid
}

/// The union of closed bodies, or the bodies as they are if it cannot be had.
fn united(mut bodies: Soup, count: usize, scale: Scale, account: &mut Account) -> Soup {
    if count > 1 {
        offset::grow(&mut bodies, scale);
    }
    let union = unite::union(&bodies, scale);
    account.union_failed = union.is_none();
    account.shells_united = if count > 1 && union.is_some() { count } else { 0 };
    union.unwrap_or(bodies)
}

/// The sheets that do not have solid on both sides all over.
fn unburied<'a>(mut sheets: Vec<&'a Part>, solids: &Soup, scale: Scale) -> Vec<&'a Part> {
    if sheets.is_empty() || solids.triangles.is_empty() {
        return sheets;
    }
    let tree = Bvh::of_triangles(solids.view(), |_| 0);
    sheets.retain(|part| {
        let view = part.shell.soup.view();
        let middles =
            view.all().map(|t| (view.centroid(t), view.vector(t).normalized().unwrap_or_default()));
        !middles.chain(classify::samples(view)).all(|(point, normal)| {
            let depths = [-2.0, 2.0].map(|side| side * scale.tolerance);
            depths
                .into_iter()
                .all(|depth| tree.winding(solids.view(), point + normal * depth, None) > 0)
        })
    });
    sheets
}

/// The stretches of the parts' own surface that ended up with material on neither side: where a
/// cover lies on the shell, as under a brim, or passes through it.
fn bare_patches(parts: &[&Part], solid: &Soup, scale: Scale) -> Vec<Soup> {
    let open: Vec<_> = parts.iter().filter(|part| !part.holes.is_empty()).collect();
    if open.is_empty() {
        return Vec::new();
    }
    let tree = Bvh::of_triangles(solid.view(), |_| 0);
    let is_bare = |point: Point, normal: Point| {
        let depths = [-4.0, 4.0].map(|side| side * scale.tolerance);
        depths
            .into_iter()
            .all(|depth| tree.winding(solid.view(), point + normal * depth, None) <= 0)
    };
    let mut patches = Vec::new();
    for part in open {
        let view = part.shell.soup.view();
        let bare: Vec<u32> = view
            .all()
            .filter(|&triangle| {
                view.vector(triangle)
                    .normalized()
                    .is_some_and(|normal| is_bare(view.centroid(triangle), normal))
            })
            .collect();
        patches
            .extend(shell::split(&part.shell.soup.part(&bare)).into_iter().map(|patch| patch.soup));
    }
    // Smaller ones are the knife edges of sound solids.
    let least = SHEET_THICKNESS * scale.size;
    patches.retain(|patch| patch.measure().area > least * least);
    patches
}
