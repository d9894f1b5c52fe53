//! Parts a pane from a frame that it is welded to, where the two are modelled as one shell.
//!
//! Such a pane is two patches of glass, back to back, whose borders match corner for corner. A rim
//! between the borders closes the pane, and the same rim turned over closes the frame.

use std::collections::BTreeMap;

use brisance_arena::NONE;

use super::soup::{Kind, Look, Soup, View};
use super::topology::{Edges, Groups, side_ends};
use super::{Error, paint};
use crate::model::{Model, NodeRun, Point};

/// A pane is under this share as thick as the root of its area.
const THIN: f64 = 0.25;
/// Every corner is compared with every other, so a model with more border is left as it is.
const MOST_SIDES: usize = 1 << 13;

/// Connected faces of glass.
struct Patch {
    /// Its normal, with the length of its area.
    vector: Point,
    /// By their ends, its sides that are welded to the frame.
    border: BTreeMap<[u32; 2], u32>,
}

/// Adds the rims to the model's surface.
pub(crate) fn add_rims(model: &mut Model, is_glass: impl Fn(u32) -> bool) -> Result<(), Error> {
    let soup = Soup::welded(&model.surface)?;
    let view = soup.view();
    let source = |side: u32| soup.looks[side as usize / 3].source as usize;
    let on_glass = |side: u32| is_glass(model.surface.material_ids[source(side)]);
    let mates = Edges::of(view.triangles).mates();
    let is_seam = |side: u32| {
        let mate = mates[side as usize];
        mate != NONE && on_glass(side) != on_glass(mate)
    };
    let inner = mates.iter().zip(0..).map(|(&mate, side)| if is_seam(side) { NONE } else { mate });
    let groups = Groups::of_mates(&inner.collect::<Vec<_>>());
    let patch = |triangles: &[u32]| {
        let sides = triangles.iter().flat_map(|&triangle| 3 * triangle..3 * triangle + 3);
        let seams = sides.filter(|&side| is_seam(side));
        Patch {
            vector: triangles.iter().fold(Point::ZERO, |sum, &at| sum + view.vector(at)),
            border: seams.map(|side| (side_ends(view.triangles, side), side)).collect(),
        }
    };
    let glass = groups.iter().filter(|triangles| on_glass(3 * triangles[0]));
    let patches: Vec<Patch> = glass.map(patch).filter(|patch| !patch.border.is_empty()).collect();
    if patches.iter().map(|patch| patch.border.len()).sum::<usize>() > MOST_SIDES {
        return Ok(());
    }

    let mut rims = Soup { points: soup.points.clone(), ..Soup::default() };
    let mut is_closed = vec![false; patches.len()];
    for (index, front) in patches.iter().enumerate() {
        let open = (index + 1..patches.len()).filter(|&back| !is_closed[index] && !is_closed[back]);
        let found = open.filter_map(|back| Some((back, front.partners(&patches[back], view)?)));
        let Some((back, (_, behind))) = found.min_by(|a, b| a.1.0.total_cmp(&b.1.0)) else {
            continue;
        };
        is_closed[back] = true;
        for (&[a, b], &side) in &front.border {
            let [pane, frame] =
                [side, mates[side as usize]].map(|side| soup.looks[side as usize / 3]);
            for [p, q, r] in [[b, a, behind[&a]], [b, behind[&a], behind[&b]]] {
                rims.push([p, q, r], pane.added(Kind::Cover));
                rims.push([p, r, q], frame.added(Kind::Cover));
            }
        }
    }
    if rims.triangles.is_empty() {
        return Ok(());
    }
    let first = model.surface.triangles.len();
    let unnamed = NodeRun { end: first, node: None, branch: None };
    let run = |(look, end): (&Look, usize)| NodeRun {
        end,
        ..model.node_run(look.source as usize).unwrap_or(unnamed)
    };
    let runs: Vec<_> = rims.looks.iter().zip(first + 1..).map(run).collect();
    model.node_runs.push(unnamed);
    model.node_runs.extend(runs);
    model.surface.append(&paint::paint(&rims, &model.surface));
    Ok(())
}

impl Patch {
    /// If `back` is its other side: how thick the pane is, and the corner behind each of its own.
    fn partners(&self, back: &Self, view: View) -> Option<(f64, BTreeMap<u32, u32>)> {
        let normal = self.vector.normalized()?;
        if self.border.len() != back.border.len() || normal.dot(back.vector.normalized()?) > -0.9 {
            return None;
        }
        let (mut behind, mut thickness) = (BTreeMap::new(), 0.0_f64);
        for &[corner, _] in self.border.keys() {
            let way = |other: u32| view.points[other as usize] - view.points[corner as usize];
            let by_distance = |&a: &u32, &b: &u32| way(a).length().total_cmp(&way(b).length());
            let nearest = back.border.keys().map(|&[other, _]| other).min_by(by_distance)?;
            thickness = thickness.max(way(nearest).length());
            let is_behind = -way(nearest).dot(normal) > 0.5 * way(nearest).length();
            if !is_behind || thickness > THIN * self.vector.length().sqrt() {
                return None;
            }
            behind.insert(corner, nearest);
        }
        let has_twin = |[a, b]: &[u32; 2]| {
            behind.get(b).is_some_and(|&end| back.border.contains_key(&[end, behind[a]]))
        };
        self.border.keys().all(has_twin).then_some((thickness, behind))
    }
}
