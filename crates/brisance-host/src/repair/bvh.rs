//! A tree of boxes, and the searches that repair makes in it.

use std::ops::ControlFlow;

use brisance::math::Aabb;

use super::soup::View;
use super::topology::NONE;
use crate::model::{Point, triangle_vector};

const LEAF_ITEMS: usize = 4;
/// Along no axis or diagonal, so that it misses the edges of modelled shapes.
const ODD_DIRECTION: Point = Point::new(0.316_912_650_057, 0.834_626_841_674, 0.450_509_731_293);

pub(super) struct Bvh {
    nodes: Vec<Node>,
    items: Vec<Item>,
}

#[derive(Clone, Copy)]
struct Item {
    bounds: Aabb<f64>,
    index: u32,
    group: u32,
}

struct Node {
    bounds: Aabb<f64>,
    items: std::ops::Range<u32>,
    /// The first child is the next node. A leaf has [`NONE`].
    second_child: u32,
    /// The group of all its items, or [`NONE`] if they differ.
    group: u32,
}

pub(super) fn box_of<const N: usize>(points: [Point; N]) -> Aabb<f64> {
    points.into_iter().fold(Aabb::new(points[0], points[0]), Aabb::including)
}

pub(super) fn padded(bounds: Aabb<f64>, margin: f64) -> Aabb<f64> {
    let margin = Point::new(margin, margin, margin);
    Aabb::new(bounds.min - margin, bounds.max + margin)
}

impl Bvh {
    /// Over boxes, each in a group. Searches name them by their places in this list.
    pub(super) fn new(boxes: impl Iterator<Item = (Aabb<f64>, u32)>) -> Self {
        let items = boxes.zip(0..).map(|((bounds, group), index)| Item { bounds, index, group });
        let mut tree = Self { nodes: Vec::new(), items: items.collect() };
        if !tree.items.is_empty() {
            tree.build(0, tree.items.len());
        }
        tree
    }

    pub(super) fn of_triangles(view: View, group: impl Fn(u32) -> u32) -> Self {
        Self::new(view.all().map(|triangle| (box_of(view.corners(triangle)), group(triangle))))
    }

    /// Halving at the median keeps the recursion under 32 deep.
    fn build(&mut self, start: usize, end: usize) {
        let items = &mut self.items[start..end];
        let (mut bounds, mut group) = (items[0].bounds, items[0].group);
        for item in items.iter() {
            bounds = Aabb::new(bounds.min.min(item.bounds.min), bounds.max.max(item.bounds.max));
            group = if item.group == group { group } else { NONE };
        }
        let node = self.nodes.len();
        self.nodes.push(Node {
            bounds,
            items: start as u32..end as u32,
            second_child: NONE,
            group,
        });
        if items.len() <= LEAF_ITEMS {
            return;
        }
        let size = bounds.size().to_array();
        let axis = (1..3).fold(0, |best, axis| if size[axis] > size[best] { axis } else { best });
        let key = |item: &Item| item.bounds.min.to_array()[axis] + item.bounds.max.to_array()[axis];
        let half = items.len() / 2;
        items.select_nth_unstable_by(half, |a, b| {
            key(a).total_cmp(&key(b)).then(a.index.cmp(&b.index))
        });
        // The selection leaves an order that may change with the standard library.
        for leaf in <[_; 2]>::from(items.split_at_mut(half)) {
            if leaf.len() <= LEAF_ITEMS {
                leaf.sort_unstable_by_key(|item| item.index);
            }
        }
        self.build(start, start + half);
        self.nodes[node].second_child = self.nodes.len() as u32;
        self.build(start + half, end);
    }

    fn items_of(&self, node: &Node) -> &[Item] {
        &self.items[node.items.start as usize..node.items.end as usize]
    }

    /// Visits the items whose boxes pass `meets`, but for those in the group `except`.
    pub(super) fn search(
        &self,
        meets: impl Fn(&Aabb<f64>) -> bool,
        except: Option<u32>,
        mut visit: impl FnMut(u32),
    ) {
        let mut pending = [0; 34];
        let mut count = usize::from(!self.nodes.is_empty());
        while count > 0 {
            count -= 1;
            let index = pending[count];
            let node = &self.nodes[index as usize];
            if Some(node.group) == except || !meets(&node.bounds) {
                continue;
            }
            if node.second_child == NONE {
                let items = self.items_of(node).iter().filter(|item| Some(item.group) != except);
                items.filter(|item| meets(&item.bounds)).for_each(|item| visit(item.index));
            } else {
                pending[count..count + 2].copy_from_slice(&[node.second_child, index + 1]);
                count += 2;
            }
        }
    }

    /// Visits each pair of items of different groups whose boxes come within `reach`.
    pub(super) fn pairs(&self, reach: f64, mut visit: impl FnMut(u32, u32) -> ControlFlow<()>) {
        let mut pending = if self.nodes.is_empty() { Vec::new() } else { vec![(0, 0)] };
        while let Some((first, second)) = pending.pop() {
            let (a, b) = (&self.nodes[first as usize], &self.nodes[second as usize]);
            if (a.group == b.group && a.group != NONE)
                || !padded(a.bounds, reach).overlaps(&b.bounds)
            {
                continue;
            }
            if a.second_child == NONE && b.second_child == NONE {
                for (k, one) in self.items_of(a).iter().enumerate() {
                    let around = padded(one.bounds, reach);
                    for other in &self.items_of(b)[if first == second { k + 1 } else { 0 }..] {
                        let near = one.group != other.group && around.overlaps(&other.bounds);
                        if near && visit(one.index, other.index).is_break() {
                            return;
                        }
                    }
                }
            } else if first == second {
                let (left, right) = (first + 1, a.second_child);
                pending.extend([(left, left), (left, right), (right, right)]);
            } else if a.items.len() > b.items.len() {
                pending.extend([(first + 1, second), (a.second_child, second)]);
            } else {
                pending.extend([(first, second + 1), (first, b.second_child)]);
            }
        }
    }

    /// Visits each triangle that a ray crosses within `reach` times its direction, with that
    /// multiple, and 1 if it passes from behind the triangle or -1 if from in front.
    pub(super) fn cast(
        &self,
        view: View,
        (origin, direction, reach): (Point, Point, f64),
        except: Option<u32>,
        mut visit: impl FnMut(f64, i32),
    ) {
        let (start, inverse) = (origin.to_array(), direction.to_array().map(f64::recip));
        let meets = |bounds: &Aabb<f64>| {
            let (low, high) = (bounds.min.to_array(), bounds.max.to_array());
            let (mut enter, mut leave) = (0.0_f64, reach);
            for axis in 0..3 {
                let [a, b] = [low, high].map(|side| (side[axis] - start[axis]) * inverse[axis]);
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            }
            enter <= leave * (1.0 + 1e-9)
        };
        self.search(meets, except, |triangle| {
            let [a, b, c] = view.corners(triangle).map(|corner| corner - origin);
            // Two triangles get exactly opposite values at the edge that they share, so no ray
            // slips between them.
            let sides = [a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(direction));
            let sign = i32::from(sides.iter().all(|&side| side >= 0.0))
                - i32::from(sides.iter().all(|&side| side < 0.0));
            if sign != 0 {
                let normal = triangle_vector([a, b, c]);
                let along = a.dot(normal) / direction.dot(normal);
                if along > 0.0 && along <= reach {
                    visit(along, sign);
                }
            }
        });
    }

    /// How many times closed triangles, but for the group `except`, wrap around a point.
    pub(super) fn winding(&self, view: View, point: Point, except: Option<u32>) -> i32 {
        let mut winding = 0;
        self.cast(view, (point, ODD_DIRECTION, f64::MAX), except, |_, sign| winding += sign);
        winding
    }
}
