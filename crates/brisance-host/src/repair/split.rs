//! Finds the parts of a model as it was read: each brick, plank or pane.
//!
//! Faces are joined across their edges into shells. Where parts touch, more than two faces meet, and
//! each is joined to the next one across the solid behind it. Two kinds of shell are no part alone: a
//! cavity goes with the shell around it, and a sheet with one that it touches.

use brisance::math::Aabb;
use brisance_arena::sets;

use super::budget::Budget;
use super::bvh::{Bvh, padded};
use super::soup::View;
use super::topology::{Edge, Edges, Groups, side_ends, singletons};
use super::{Error, NEARNESS, proximity};
use crate::model::Point;

/// With more faces than this at one edge, they are all joined.
const MOST_PAIRED: usize = 32;
/// Faces whose normals are nearer to opposite than this lie on each other.
const OPPOSED: f64 = -0.9999;
/// A shell is flat if its area, seen from one side, is this share of all its area.
const FLAT: f64 = 0.9;

/// What is known of each triangle beside its shape.
#[derive(Clone, Copy)]
pub struct Tag {
    /// Triangles of different classes are never in one part.
    pub class: u32,
    /// Whether its class is split into parts, or is one.
    pub is_apart: bool,
    pub node: Option<usize>,
}

/// The triangles of each part, in the order of their first. `holds_nothing` tells whether an open
/// shell is a mere sheet.
pub fn parts(
    view: View,
    tags: &[Tag],
    holds_nothing: impl Fn(&[u32]) -> bool,
) -> Result<Groups, Error> {
    let mut parents = singletons(tags.len());
    let mut firsts = rustc_hash::FxHashMap::default();
    for (tag, triangle) in tags.iter().zip(0..).filter(|(tag, _)| !tag.is_apart) {
        sets::join(&mut parents, *firsts.entry(tag.class).or_insert(triangle), triangle);
    }
    for edge in Edges::of(view.triangles).iter() {
        join_across(view, tags, &edge, &mut parents);
    }
    let shells = Groups::of_sets(parents.clone());
    join_cavities(view, tags, &shells, &mut parents);
    let is_sheet = |shell: &[u32]| {
        let is_open = || {
            let triangles: Vec<_> = shell.iter().map(|&at| view.triangles[at as usize]).collect();
            has_border(&triangles)
        };
        let is_flat = is_flat(view, shell);
        tags[shell[0] as usize].is_apart && (is_flat || is_open() && holds_nothing(shell))
    };
    let are_sheets: Vec<bool> = shells.iter().map(is_sheet).collect();
    if are_sheets.contains(&true) {
        join_sheets(view, tags, (&shells, &are_sheets), &mut parents)?;
    }
    Ok(Groups::of_sets(parents))
}

fn is_flat(view: View, shell: &[u32]) -> bool {
    let facing = shell.iter().fold(Point::ZERO, |sum, &triangle| sum + view.vector(triangle));
    facing.length() >= FLAT * view.measure(shell.iter().copied()).area
}

/// Unlike [`Edges`], this costs nothing for the vertices of other shells.
fn has_border(triangles: &[[u32; 3]]) -> bool {
    let sorted = |ends: fn([u32; 2]) -> [u32; 2]| {
        let sides = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let mut sides: Vec<_> = sides.map(ends).collect();
        sides.sort_unstable();
        sides
    };
    sorted(|ends| ends) != sorted(|[from, to]| [to, from])
}

fn join_across(view: View, tags: &[Tag], edge: &Edge, parents: &mut [u32]) {
    let tag = |side: u32| tags[side as usize / 3];
    let mut sides: Vec<u32> = edge.sides().filter(|&side| tag(side).is_apart).collect();
    sides.sort_by_key(|&side| tag(side).class);
    for sides in sides.chunk_by(|&a, &b| tag(a).class == tag(b).class) {
        // Two parts that lack their backs meet so, and share no solid.
        let are_face_to_face =
            |a: u32, b: u32| view.normal(a / 3).dot(view.normal(b / 3)) < OPPOSED;
        if matches!(sides, &[a, b] if are_face_to_face(a, b)) {
            continue;
        }
        if sides.len() <= 2 || sides.len() > MOST_PAIRED {
            sides.iter().for_each(|side| _ = sets::join(parents, sides[0] / 3, side / 3));
            continue;
        }
        let start = |side: u32| side_ends(view.triangles, side)[0];
        let mut pairs = Vec::new();
        for &up in sides.iter().filter(|&&side| start(side) == edge.ends[0]) {
            for &down in sides.iter().filter(|&&side| start(side) != edge.ends[0]) {
                let is_foreign = tag(up).node != tag(down).node;
                pairs.push((is_foreign, wedge(view, up, down), up.abs_diff(down), [up, down]));
            }
        }
        pairs.retain(|&(.., [up, down])| !are_face_to_face(up, down));
        pairs.sort_unstable();
        let mut taken = Vec::new();
        for (.., pair) in pairs {
            if !pair.iter().any(|side| taken.contains(side)) {
                sets::join(parents, pair[0] / 3, pair[1] / 3);
                taken.extend(pair);
            }
        }
    }
}

/// The angle behind one face to another on the same edge, in hundredths of a radian. Faces that lie
/// on each other are a whole turn apart.
fn wedge(view: View, from: u32, to: u32) -> u32 {
    let [start, end] = side_ends(view.triangles, from).map(|vertex| view.points[vertex as usize]);
    let normal = view.normal(from / 3);
    let inwards = normal.cross(end - start).normalized().unwrap_or_default();
    let other = view.centroid(to / 3) - start;
    let angle = (100.0 * libm::atan2(-other.dot(normal), other.dot(inwards))).round();
    (if angle > 0.0 { angle } else { angle + 628.0 }) as u32
}

/// Whether `inner` lies within `outer`.
pub fn holds(outer: &Aabb<f64>, inner: &Aabb<f64>) -> bool {
    outer.contains(inner.min) && outer.contains(inner.max)
}

fn join_cavities(view: View, tags: &[Tag], shells: &Groups, parents: &mut [u32]) {
    let boxes: Vec<_> = shells.iter().map(|shell| view.bounds(shell.iter().copied())).collect();
    let volumes: Vec<f64> = shells
        .iter()
        .zip(&boxes)
        .map(|(shell, bounds)| {
            let cone = |&at: &u32| (view.centroid(at) - bounds.centre()).dot(view.vector(at));
            shell.iter().map(cone).sum()
        })
        .collect();
    let budget = Budget::unlimited();
    let tree = Bvh::new(boxes.iter().copied().zip(0..), &budget);
    let first = |shell: u32| shells.members(shell)[0];
    for cavity in (0..shells.count() as u32).filter(|&shell| volumes[shell as usize] < 0.0) {
        let (own, mut around) = (&boxes[cavity as usize], Vec::new());
        tree.search(|bounds| bounds.overlaps(own), |shell| around.push(shell));
        let class = |shell: u32| tags[first(shell) as usize].class;
        around.retain(|&shell| {
            let is_solid = volumes[shell as usize] > 0.0 && class(shell) == class(cavity);
            is_solid && holds(&padded(boxes[shell as usize], NEARNESS * own.size().length()), own)
        });
        let by_volume = |&a: &u32, &b: &u32| volumes[a as usize].total_cmp(&volumes[b as usize]);
        if let Some(host) = around.into_iter().min_by(by_volume) {
            sets::join(parents, first(host), first(cavity));
        }
    }
}

/// Sheets that touch each other go together, and then with one other shell that they touch. A curved
/// one may be a cup on a table, so it goes only with a shell of its own node.
fn join_sheets(
    view: View,
    tags: &[Tag],
    (shells, are_sheets): (&Groups, &[bool]),
    parents: &mut [u32],
) -> Result<(), Error> {
    let is_sheet = |triangle: u32| are_sheets[shells.of_member[triangle as usize] as usize];
    let reach = NEARNESS * view.bounds(view.all()).size().length();
    let budget = Budget::for_triangles(tags.len());
    let groups =
        view.all().map(|at| if is_sheet(at) { 1 + shells.of_member[at as usize] } else { 0 });
    let (mut sheets, mut rests) = (singletons(tags.len()), Vec::new());
    let first = |triangle: u32| shells.members(shells.of_member[triangle as usize])[0];
    Bvh::grouped(view, groups, &budget).pairs(view, reach, |a, b| {
        let is_alike = tags[a as usize].class == tags[b as usize].class;
        if is_alike && proximity::within(view.corners(a), view.corners(b), reach).is_some() {
            match (is_sheet(a), is_sheet(b)) {
                (true, true) => {
                    sets::join(&mut sheets, first(a), first(b));
                    sets::join(parents, a, b);
                }
                (true, false) => rests.push([a, b]),
                (false, _) => rests.push([b, a]),
            }
        }
    });
    let are_flat: Vec<bool> = shells.iter().map(|shell| is_flat(view, shell)).collect();
    rests.retain(|&[sheet, host]| {
        let is_at_home = tags[sheet as usize].node == tags[host as usize].node;
        is_at_home || are_flat[shells.of_member[sheet as usize] as usize]
    });
    rests.sort_unstable_by_key(|&[sheet, host]| {
        (tags[sheet as usize].node != tags[host as usize].node, sheet.abs_diff(host), sheet, host)
    });
    let mut has_host = vec![false; tags.len()];
    for [sheet, host] in rests {
        if !std::mem::replace(&mut has_host[sets::root(&mut sheets, first(sheet)) as usize], true) {
            sets::join(parents, sheet, host);
        }
    }
    budget.check()
}
