//! Cuts triangles along each other, so that they become the walls between regions of space.
//!
//! This is the mesh arrangement of Zhou, Grinspun, Zorin and Jacobson, "Mesh Arrangements for Solid
//! Geometry" (2016). The triangles may be open, cross, touch or lie on each other. Their corners
//! are on a grid, and all that follows from them is exact, so the walls between any choice of
//! regions and the rest are closed.

mod exact;
mod fans;
mod meeting;
mod regions;
mod triangulation;

use std::ops::ControlFlow;

use exact::{Plane, Points, Rational};
use meeting::{End, Meeting, meet};
use triangulation::Triangulation;

use super::Error;
use super::budget::Budget;
use super::bvh::{Bvh, box_of};
use super::rays::Target;
use super::soup::View;
use super::topology::{NONE, Sets};
use crate::model::{Point, main_axis};

/// The largest coordinate of a corner.
pub(super) const REACH: f64 = (1 << 25) as f64;
/// The region around everything.
pub(super) const OUTSIDE: u32 = 0;

/// One of the triangles that a wall lies on.
#[derive(Clone, Copy)]
pub(super) struct Layer {
    pub triangle: u32,
    /// Whether it faces against the wall.
    pub is_opposed: bool,
}

/// Triangles that meet only at whole edges and corners.
#[derive(Default)]
struct Walls {
    triangles: Vec<[u32; 3]>,
    /// Where each wall's layers end. It faces as the first does.
    layer_ends: Vec<u32>,
    layers: Vec<Layer>,
}

impl Walls {
    fn push(&mut self, corners: [u32; 3], layers: impl IntoIterator<Item = Layer>) {
        self.triangles.push(corners);
        self.layers.extend(layers);
        self.layer_ends.push(self.layers.len() as u32);
    }

    fn layers(&self, wall: u32) -> &[Layer] {
        let start = wall.checked_sub(1).map_or(0, |before| self.layer_ends[before as usize]);
        &self.layers[start as usize..self.layer_ends[wall as usize] as usize]
    }
}

pub(super) struct Arrangement<'a> {
    points: Vec<Point>,
    walls: Walls,
    tree: Bvh<'a>,
    /// Each wall's unit normal, which is exact however thin the wall is, and its area.
    pub normals: Vec<Point>,
    pub areas: Vec<f64>,
    /// The regions ahead of each wall and behind it. They are the same beside a loose sheet.
    pub regions: Vec<[u32; 2]>,
    pub region_count: usize,
    /// Which connected set of walls each is in.
    pub components: Vec<u32>,
}

impl<'a> Arrangement<'a> {
    /// Of triangles whose corners are whole numbers within [`REACH`]. Those on a line are left out.
    pub(super) fn of(view: View, budget: &'a Budget) -> Result<Self, Error> {
        let (mut points, triangles) = welded(view);
        let walls = cut(&mut points, &triangles, budget)?;
        let normal = |wall: u32| Plane::of(view.corners(walls.layers(wall)[0].triangle)).normal;
        let mut normals: Vec<Point> = (0..walls.triangles.len() as u32).map(normal).collect();
        let (cells, components) = regions::cells(&points, &walls.triangles, &normals);
        normals.iter_mut().for_each(|normal| *normal = normal.normalized().unwrap_or_default());

        let points = points.into_rounded();
        let view = View { points: &points, triangles: &walls.triangles };
        let areas: Vec<f64> = view.all().map(|wall| view.vector(wall).length()).collect();
        let tree = Bvh::of_triangles(view, budget);
        let (regions, region_count) =
            regions::nest(cells, &components, Target { view, tree: &tree }, &normals, &areas);
        budget.check()?;
        Ok(Self { points, walls, tree, normals, areas, regions, region_count, components })
    }

    pub(super) fn view(&self) -> View<'_> {
        View { points: &self.points, triangles: &self.walls.triangles }
    }

    pub(super) fn target(&self) -> Target<'_> {
        Target { view: self.view(), tree: &self.tree }
    }

    pub(super) fn layers(&self, wall: u32) -> &[Layer] {
        self.walls.layers(wall)
    }
}

/// A tree in which to look for the pairs of triangles that [meet](do_meet).
pub(super) fn pair_tree<'a>(view: View, budget: &'a Budget) -> Bvh<'a> {
    Bvh::new(
        view.all().map(|triangle| box_of(view.corners(triangle))).zip(fans::groups(view)),
        budget,
    )
}

/// Whether two triangles, with corners as for an [`Arrangement`], meet elsewhere than at the
/// corners and the edge that they share.
pub(super) fn do_meet(view: View, a: u32, b: u32) -> bool {
    let has_area = |triangle: u32| Plane::of(view.corners(triangle)).normal != Point::ZERO;
    let (first, second) = (view.triangles[a as usize], view.triangles[b as usize]);
    has_area(a) && has_area(b) && !matches!(meet(view.points, first, second), Meeting::Apart)
}

fn welded(view: View) -> (Points, Vec<[u32; 3]>) {
    let (points, indices) = Points::on_grid(view.points);
    (points, view.triangles.iter().map(|corners| corners.map(|k| indices[k as usize])).collect())
}

/// Where another triangle meets one: a segment, or a point.
struct Mark {
    triangle: u32,
    ends: [u32; 2],
    other: u32,
}

fn cut(points: &mut Points, triangles: &[[u32; 3]], budget: &Budget) -> Result<Walls, Error> {
    let grid_points = points.rounded.clone();
    let view = View { points: &grid_points, triangles };
    // All are counted before any is worked out, so that a refusal comes soon.
    let mut pairs = Vec::new();
    pair_tree(view, budget).pairs(
        |triangle| view.corners(triangle),
        0.0,
        |a, b| {
            if do_meet(view, a, b) {
                pairs.push([a, b]);
                budget.spend_crossing();
            }
            ControlFlow::Continue(())
        },
    );
    budget.check()?;

    // Triangles that overlap in one plane are cut together, so that they share their walls.
    let (mut sheets, mut marks) = (Sets::new(triangles.len()), Vec::new());
    for [a, b] in pairs {
        let Meeting::Between(ends) =
            meet(view.points, triangles[a as usize], triangles[b as usize])
        else {
            sheets.join(a, b);
            continue;
        };
        let ends = ends.map(|End { edge, is_at_vertex, is_of_second, .. }| {
            if is_at_vertex {
                return edge[1];
            }
            let plane = Plane::of(view.corners(if is_of_second { a } else { b }));
            points.insert(Rational::piercing(edge.map(|end| view.points[end as usize]), &plane))
        });
        for (triangle, other) in [(a, b), (b, a)] {
            if !ends.iter().all(|end| triangles[triangle as usize].contains(end)) {
                marks.push(Mark { triangle, ends, other });
            }
        }
    }
    let sheets = sheets.into_groups();
    marks.sort_by_key(|mark| sheets.of_member[mark.triangle as usize]);

    let (mut walls, mut rest) = (Walls::default(), &marks[..]);
    for (members, sheet) in sheets.iter().zip(0..) {
        let count = rest
            .iter()
            .take_while(|mark| sheets.of_member[mark.triangle as usize] == sheet)
            .count();
        let marks;
        (marks, rest) = rest.split_at(count);
        match *members {
            [triangle] if marks.is_empty() => {
                if Plane::of(view.corners(triangle)).normal != Point::ZERO {
                    walls.push(
                        triangles[triangle as usize],
                        [Layer { triangle, is_opposed: false }],
                    );
                }
            }
            _ => cut_sheet(view, members, marks, points, budget, &mut walls)?,
        }
    }
    Ok(walls)
}

/// Cuts triangles of one plane along their marks and each other's edges.
fn cut_sheet(
    view: View,
    members: &[u32],
    marks: &[Mark],
    points: &mut Points,
    budget: &Budget,
    walls: &mut Walls,
) -> Result<(), Error> {
    let corners_of = |&triangle: &u32| view.triangles[triangle as usize];
    let mut indices: Vec<u32> = members
        .iter()
        .flat_map(corners_of)
        .chain(marks.iter().flat_map(|mark| mark.ends))
        .collect();
    indices.sort_unstable();
    indices.dedup();
    let vertex = |index: u32| indices.binary_search(&index).map_or(NONE, |place| place as u32);

    let plane = Plane::of(view.corners(members[0]));
    let axis = main_axis(plane.normal);
    let mut triangulation = Triangulation::new(plane, &indices, points, budget);
    let up = Point::from([0, 1, 2].map(|k| f64::from(k == axis)));
    for [a, b, c] in members.iter().map(corners_of) {
        for ends in [[a, b], [b, c], [c, a]] {
            let [from, to] = ends.map(|end| view.points[end as usize]);
            triangulation.add_segment(ends.map(vertex), Plane::of([from, to, from + up]));
        }
    }
    for mark in marks {
        triangulation.add_segment(mark.ends.map(vertex), Plane::of(view.corners(mark.other)));
    }
    budget.check()?;

    let faces_up = |triangle: u32| Plane::of(view.corners(triangle)).normal.dot(up) > 0.0;
    let wound = |[a, b, c]: [u32; 3], is_up: bool| if is_up { [a, b, c] } else { [a, c, b] };
    let (mut covered, mut seen) = (Vec::new(), Vec::new());
    for &triangle in members {
        let corners = wound(corners_of(&triangle), faces_up(triangle)).map(vertex);
        let within = triangulation.triangles_within(corners, &mut seen, triangle);
        covered.extend(within.into_iter().map(|piece| (piece, triangle)));
        budget.check()?;
    }
    covered.sort_unstable();
    for layers in covered.chunk_by(|a, b| a.0 == b.0) {
        let is_up = faces_up(layers[0].1);
        let layer = |&(_, triangle): &(u32, u32)| Layer {
            triangle,
            is_opposed: faces_up(triangle) != is_up,
        };
        walls.push(wound(triangulation.corners(layers[0].0), is_up), layers.iter().map(layer));
    }
    Ok(())
}
