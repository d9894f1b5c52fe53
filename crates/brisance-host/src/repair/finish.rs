//! Rounding a closed soup, and dropping the specks that are left.

use super::soup::Soup;
use super::topology::{self, Edges, Groups, has_three_corners};
use crate::model::{Point, narrow, widen};

/// Drops the closed shells that are thinner on average than `thickness`, even those that hang on by
/// an edge. Returns how many those were, and how many solids are left.
pub(super) fn drop_specks(solid: &mut Soup, thickness: f64) -> (usize, usize) {
    let mut dropped = 0;
    let mut drop_thin = |solid: &mut Soup, shells: Groups| {
        let view = solid.view();
        let measures: Vec<_> =
            shells.iter().map(|shell| view.measure(shell.iter().copied())).collect();
        let is_closed = |shell: &[u32]| {
            Edges::of(&solid.part(shell.iter().copied()).0.triangles).border().is_empty()
        };
        let is_speck: Vec<bool> = (shells.iter().zip(&measures))
            .map(|(shell, measure)| measure.is_thinner_than(thickness / 2.0) && is_closed(shell))
            .collect();
        dropped += is_speck.iter().filter(|&&is_speck| is_speck).count();
        solid.retain(|triangle, _| !is_speck[shells.of_member[triangle as usize] as usize]);
        measures
            .iter()
            .zip(is_speck)
            .filter(|&(measure, is_speck)| !is_speck && measure.volume > 0.0)
            .count()
    };
    drop_thin(solid, Groups::of_mates(&Edges::of(&solid.triangles).mates()));
    let solids = drop_thin(solid, Edges::of(&solid.triangles).connected());
    (dropped, solids)
}

/// Moves each point, rounds it to `f32` and welds. Merging vertices cannot open a closed mesh, but
/// it can fold a sliver into two triangles back to back, which cancel.
pub(super) fn round(solid: &mut Soup, moved: impl Fn(Point) -> Point) {
    let (positions, places) =
        topology::weld(&solid.points.iter().map(|&point| narrow(moved(point))).collect::<Vec<_>>());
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
