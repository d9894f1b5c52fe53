//! Rounding a closed soup, and dropping the specks that are left.

use super::soup::Soup;
use super::topology::{self, Edges, Groups};
use crate::model::{Point, narrow};

/// Drops the closed shells that are thinner on average than `thickness`, even those that hang on by
/// an edge. Returns how many those were, and how many solids are left.
pub fn drop_specks(solid: &mut Soup, thickness: f64) -> (usize, usize) {
    let edges = Edges::of(&solid.triangles);
    let (shells, mut lumps) = (Groups::of_mates(&edges.mates()), edges.connected());
    let (hanging, _) = drop_thin(solid, &shells, thickness);
    if hanging > 0 {
        lumps = Edges::of(&solid.triangles).connected();
    }
    let (loose, solids) = drop_thin(solid, &lumps, thickness);
    (hanging + loose, solids)
}

/// The same for these groups of triangles.
fn drop_thin(solid: &mut Soup, groups: &Groups, thickness: f64) -> (usize, usize) {
    let (mut is_speck, mut solids) = (Vec::new(), 0);
    for group in groups.iter().map(|group| group.iter().copied()) {
        let measure = solid.view().measure(group.clone());
        let is_closed = || Edges::of(&solid.part(group).0.triangles).border().is_empty();
        let goes = measure.is_thinner_than(thickness / 2.0) && is_closed();
        is_speck.push(goes);
        solids += usize::from(!goes && measure.volume > 0.0);
    }
    solid.retain(|triangle| !is_speck[groups.of_member[triangle as usize] as usize]);
    (is_speck.iter().filter(|&&goes| goes).count(), solids)
}

/// Moves each point, rounds it to `f32` and welds. Merging vertices cannot open a closed mesh, but
/// it can fold a sliver into two triangles back to back, which cancel.
pub fn round(solid: &mut Soup, moved: impl Fn(Point) -> Point) {
    let (points, places) = topology::weld(solid.points.iter().map(|&point| narrow(moved(point))));
    solid.points = points;
    solid.merge_vertices(|vertex| places[vertex as usize]);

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
    solid.retain(|triangle| !is_cancelled[triangle as usize]);
}
