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

use brisance_arena::{NONE, sets};
use exact::{Plane, Points, Rational};
use meeting::{End, Meeting, meet};
use triangulation::Triangulation;

use super::Error;
use super::budget::Budget;
use super::bvh::Bvh;
use super::rays::Target;
use super::soup::{Look, Soup, View};
use super::topology::{Groups, singletons};
use crate::model::{Point, main_axis};

/// The largest coordinate of a corner.
pub const REACH: f64 = (1 << 25) as f64;
/// The region around everything.
pub const OUTSIDE: u32 = 0;

/// One of the triangles that a wall lies on.
#[derive(Clone, Copy)]
pub struct Layer {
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

pub struct Arrangement<'a> {
    points: Vec<Point>,
    walls: Walls,
    /// Those of the triangles that were cut.
    looks: &'a [Look],
    tree: Bvh<'a>,
    /// Each wall's unit normal, which is exact however thin the wall is, and its area.
    pub normals: Vec<Point>,
    pub areas: Vec<f64>,
    /// The sides that look into each region: `2 w` is ahead of wall `w`, and `2 w + 1` behind it.
    /// Both sides of a loose sheet look into the same one.
    pub sides: Groups,
    /// Which connected set of walls each is in.
    pub components: Vec<u32>,
}

impl<'a> Arrangement<'a> {
    /// Of triangles whose corners are whole numbers within [`REACH`]. Those on a line are left out.
    pub fn of(soup: &'a Soup, budget: &'a Budget) -> Result<Self, Error> {
        let (view, (mut points, indices)) = (soup.view(), Points::on_grid(&soup.points));
        let triangles: Vec<_> =
            soup.triangles.iter().map(|t| t.map(|k| indices[k as usize])).collect();
        let walls = cut(&mut points, &triangles, budget)?;
        let normal = |wall: u32| Plane::of(view.corners(walls.layers(wall)[0].triangle)).normal;
        let mut normals: Vec<Point> = (0..walls.triangles.len() as u32).map(normal).collect();
        let (mut cells, components) = regions::cells(&points, &walls.triangles, &normals);
        normals.iter_mut().for_each(|normal| *normal = normal.normalized().unwrap_or_default());

        let points = points.rounded;
        let view = View { points: &points, triangles: &walls.triangles };
        let areas: Vec<f64> = view.all().map(|wall| view.area(wall)).collect();
        let tree = Bvh::of_triangles(view, budget);
        let target = Target { view, tree: &tree };
        let sides = regions::nest(&mut cells, &components, target, &normals, &areas);
        budget.check()?;
        let (looks, components) = (&soup.looks, components.of_member);
        Ok(Self { points, walls, looks, tree, normals, areas, sides, components })
    }

    pub fn view(&self) -> View<'_> {
        View { points: &self.points, triangles: &self.walls.triangles }
    }

    pub fn target(&self) -> Target<'_> {
        Target { view: self.view(), tree: &self.tree }
    }

    pub fn layers(&self, wall: u32) -> &[Layer] {
        self.walls.layers(wall)
    }

    /// The look of each triangle that lies on a side's wall, as seen from that side.
    pub fn looks(&self, side: u32) -> impl Iterator<Item = Look> {
        self.layers(side / 2).iter().map(move |layer| {
            let look = self.looks[layer.triangle as usize];
            if layer.is_opposed == (side % 2 == 1) { look } else { look.turned() }
        })
    }

    /// The regions ahead of each wall and behind it.
    pub fn regions(&self) -> &[[u32; 2]] {
        self.sides.of_member.as_chunks().0
    }

    pub fn region(&self, side: u32) -> u32 {
        self.sides.of_member[side as usize]
    }
}

/// A tree in which to look for the pairs of triangles that [meet](do_meet).
pub fn pair_tree<'a>(view: View, budget: &'a Budget) -> Bvh<'a> {
    Bvh::grouped(view, fans::groups(view), budget)
}

/// Whether two triangles, with corners as for an [`Arrangement`], meet elsewhere than at the
/// corners and the edge that they share.
pub fn do_meet(view: View, a: u32, b: u32) -> bool {
    let (first, second) = (view.triangles[a as usize], view.triangles[b as usize]);
    has_area(view, a)
        && has_area(view, b)
        && !matches!(meet(view.points, first, second), Meeting::Apart)
}

fn has_area(view: View, triangle: u32) -> bool {
    view.vector(triangle) != Point::ZERO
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
    pair_tree(view, budget).pairs(view, 0.0, |a, b| {
        if do_meet(view, a, b) {
            pairs.push([a, b]);
            budget.spend_crossing();
        }
    });
    budget.check()?;

    // Triangles that overlap in one plane are cut together, so that they share their walls.
    let (mut sheets, mut marks) = (singletons(triangles.len()), Vec::new());
    for [a, b] in pairs {
        let (first, second) = (triangles[a as usize], triangles[b as usize]);
        let Meeting::Between(ends) = meet(view.points, first, second) else {
            sets::join(&mut sheets, a, b);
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
    let sheets = Groups::of_sets(sheets);
    let sheet_of = |mark: &Mark| sheets.of_member[mark.triangle as usize];
    marks.sort_by_key(sheet_of);

    let (mut walls, mut runs) =
        (Walls::default(), marks.chunk_by(|a, b| sheet_of(a) == sheet_of(b)).peekable());
    for (members, sheet) in sheets.iter().zip(0..) {
        let marks = runs.next_if(|run| sheet_of(&run[0]) == sheet).unwrap_or_default();
        match (members, marks) {
            (&[triangle], []) if !has_area(view, triangle) => {}
            (&[triangle], []) => {
                walls.push(triangles[triangle as usize], [Layer { triangle, is_opposed: false }])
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
    let mut indices: Vec<u32> = members.iter().flat_map(corners_of).collect();
    indices.extend(marks.iter().flat_map(|mark| mark.ends));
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
        let layer = |triangle| Layer { triangle, is_opposed: faces_up(triangle) != is_up };
        let corners = wound(triangulation.corners(layers[0].0), is_up);
        walls.push(corners, layers.iter().map(|&(_, triangle)| layer(triangle)));
    }
    Ok(())
}
