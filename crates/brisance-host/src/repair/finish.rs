//! From a closed soup to a surface: dropping specks, and rounding.

use super::Account;
use super::bvh::Bvh;
use super::paint::paint;
use super::soup::{Measure, Scale, Soup};
use super::topology::{self, Edges, has_three_corners};
use crate::model::{Surface, narrow, widen};

/// Voids under this share of the volume are gaps between parts, not cavities that were meant.
const SMALL_VOID: f64 = 1e-3;

/// `None` if no volume is left.
pub(super) fn surface(
    mut solid: Soup,
    model: &Surface,
    scale: Scale,
    account: &mut Account,
) -> Option<Surface> {
    drop_specks(&mut solid, scale, account);
    round(&mut solid);
    if solid.triangles.is_empty()
        || solid.measure().volume <= 0.0
        || !solid.measure().volume.is_finite()
    {
        return None;
    }
    Some(paint(&solid, model))
}

fn drop_specks(solid: &mut Soup, scale: Scale, account: &mut Account) {
    let view = solid.view();
    let shells = Edges::of(&solid.triangles).connected();
    let measures: Vec<Measure> =
        shells.iter().map(|shell| view.measure(shell.iter().copied())).collect();
    let least_void = SMALL_VOID * measures.iter().map(|shell| shell.volume).sum::<f64>();
    let is_speck = |shell: &Measure| {
        shell.is_thinner_than(2.0 * scale.tolerance) || (-least_void..0.0).contains(&shell.volume)
    };
    let mut is_dropped: Vec<bool> = measures.iter().map(is_speck).collect();

    // What lay loose in a void that is now filled goes too.
    let voids: Vec<u32> = (shells.iter().zip(&measures))
        .filter(|(_, measure)| measure.volume < 0.0 && is_speck(measure))
        .flat_map(|(shell, _)| shell.iter().copied())
        .collect();
    let voids = solid.part(&voids);
    let tree = Bvh::of_triangles(voids.view(), |_| 0);
    for (shell, dropped) in shells.iter().zip(&mut is_dropped).filter(|(_, dropped)| !**dropped) {
        *dropped = !account.union_failed
            && shell.iter().all(|&t| tree.winding(voids.view(), view.centroid(t), None) < 0);
    }
    let kept = measures.iter().zip(&is_dropped).filter(|&(_, &dropped)| !dropped);
    account.parts = kept.filter(|(shell, _)| shell.volume > 0.0).count();
    account.specks_dropped = is_dropped.iter().filter(|&&dropped| dropped).count();
    solid.retain(|triangle, _| !is_dropped[shells.of_member[triangle as usize] as usize]);
}

/// Rounds to `f32` and welds. Merging vertices cannot open a closed mesh, but it can fold a sliver
/// into two triangles back to back, which cancel.
fn round(solid: &mut Soup) {
    let (positions, places) =
        topology::weld(&solid.points.iter().map(|&point| narrow(point)).collect::<Vec<_>>());
    solid.points = positions.into_iter().map(widen).collect();
    solid.triangles.iter_mut().flatten().for_each(|vertex| *vertex = places[*vertex as usize]);
    solid.retain(|_, corners| has_three_corners(corners));

    let mut is_cancelled = vec![false; solid.triangles.len()];
    for edge in Edges::of(&solid.triangles).iter() {
        let mut waiting: Vec<(u32, u32, usize)> = Vec::new();
        for side in edge.sides().map(|side| side as usize).take(16) {
            let (triangle, corners) = (side / 3, solid.triangles[side / 3]);
            let (start, apex) = (corners[side % 3], corners[(side + 2) % 3]);
            let opposes = |&(other_start, other_apex, other): &(u32, u32, usize)| {
                other_apex == apex && other_start != start && !is_cancelled[other]
            };
            match waiting.iter().find(|other| opposes(other)) {
                _ if is_cancelled[triangle] => {}
                Some(&(.., other)) => (is_cancelled[other], is_cancelled[triangle]) = (true, true),
                None => waiting.push((start, apex, triangle)),
            }
        }
    }
    solid.retain(|triangle, _| !is_cancelled[triangle as usize]);
}
