//! A bounding volume hierarchy: a tree of boxes, searched for places and for pairs.

use std::ops::Range;

use brisance::math::{Aabb, Vec3};
use brisance_arena::NONE;

use super::budget::Budget;
use super::soup::View;
use crate::model::Point;

const LEAF_ITEMS: usize = 4;
/// From this depth on, items are halved by count, which ends within 32 levels more.
const SPLIT_BY_PLACE: usize = 30;
const MAX_DEPTH: usize = SPLIT_BY_PLACE + 34;

pub struct Bvh<'a> {
    nodes: Vec<Node>,
    items: Vec<Item>,
    budget: &'a Budget,
}

#[derive(Clone, Copy)]
struct Item {
    bounds: Aabb,
    index: u32,
    group: u32,
}

struct Node {
    bounds: Aabb,
    items: Range<u32>,
    /// The first child is the next node. A leaf has [`NONE`].
    second_child: u32,
    /// The group of all its items, or [`NONE`] if they differ.
    group: u32,
}

pub fn box_of<const N: usize>(points: [Point; N]) -> Aabb<f64> {
    points.into_iter().fold(Aabb::new(points[0], points[0]), Aabb::including)
}

pub fn padded(bounds: Aabb<f64>, margin: f64) -> Aabb<f64> {
    let margin = Point::new(margin, margin, margin);
    Aabb::new(bounds.min - margin, bounds.max + margin)
}

/// The smallest box of `f32`s around a box.
fn narrowed(bounds: Aabb<f64>) -> Aabb {
    let down = |x: f64| if f64::from(x as f32) > x { (x as f32).next_down() } else { x as f32 };
    let down = |point: Point| Vec3::new(down(point.x), down(point.y), down(point.z));
    Aabb::new(down(bounds.min), -down(-bounds.max))
}

fn widened(bounds: &Aabb) -> Aabb<f64> {
    Aabb::new(bounds.min.cast(), bounds.max.cast())
}

/// Whether the gap between two boxes is at most `reach` along every axis.
#[inline]
fn are_near(a: &Aabb, b: &Aabb, reach: f32) -> bool {
    let is_small = |gap: Vec3| (gap.x <= reach) & (gap.y <= reach) & (gap.z <= reach);
    is_small(a.min - b.max) & is_small(b.min - a.max)
}

fn girth(bounds: &Aabb) -> f32 {
    let size = bounds.size();
    size.x + size.y + size.z
}

impl<'a> Bvh<'a> {
    /// Over boxes, each in a group. Searches name them by their places in this list.
    pub fn new(boxes: impl Iterator<Item = (Aabb<f64>, u32)>, budget: &'a Budget) -> Self {
        let item = |((bounds, group), index)| Item { bounds: narrowed(bounds), index, group };
        let mut tree =
            Self { nodes: Vec::new(), items: boxes.zip(0..).map(item).collect(), budget };
        if !tree.items.is_empty() {
            tree.build(0..tree.items.len(), 0);
        }
        tree
    }

    /// Over a view's triangles, each in a group.
    pub fn grouped(view: View, groups: impl IntoIterator<Item = u32>, budget: &'a Budget) -> Self {
        Self::new(view.all().map(|triangle| box_of(view.corners(triangle))).zip(groups), budget)
    }

    /// Over triangles, each in a group of its own.
    pub fn of_triangles(view: View, budget: &'a Budget) -> Self {
        Self::grouped(view, view.all(), budget)
    }

    fn build(&mut self, range: Range<usize>, depth: usize) {
        let (node, items) = (self.nodes.len(), &mut self.items[range.clone()]);
        let Item { mut bounds, mut group, .. } = items[0];
        let span = range.start as u32..range.end as u32;
        self.nodes.push(Node { bounds, items: span, second_child: NONE, group });
        let mut include = |other: &Aabb, other_group: u32| {
            bounds = Aabb::new(bounds.min.min(other.min), bounds.max.max(other.max));
            group = if other_group == group { group } else { NONE };
        };
        if items.len() <= LEAF_ITEMS {
            items.iter().for_each(|item| include(&item.bounds, item.group));
        } else {
            let middle = range.start + split(items, depth);
            self.build(range.start..middle, depth + 1);
            let second = self.nodes.len();
            self.build(middle..range.end, depth + 1);
            self.nodes[node].second_child = second as u32;
            for child in [node + 1, second] {
                include(&self.nodes[child].bounds, self.nodes[child].group);
            }
        }
        (self.nodes[node].bounds, self.nodes[node].group) = (bounds, group);
    }

    fn items_of(&self, node: &Node) -> &[Item] {
        &self.items[node.items.start as usize..node.items.end as usize]
    }

    /// Visits the items whose boxes pass `meets`.
    pub fn search(&self, meets: impl Fn(&Aabb<f64>) -> bool, mut visit: impl FnMut(u32)) {
        self.search_below(0, NONE, meets, |item| visit(item.index));
    }

    /// The same within one node, passing over nodes that hold only the group `except`.
    fn search_below(
        &self,
        top: u32,
        except: u32,
        meets: impl Fn(&Aabb<f64>) -> bool,
        mut visit: impl FnMut(&Item),
    ) {
        let mut pending = [top; MAX_DEPTH];
        let mut count = usize::from(!self.nodes.is_empty() && !self.budget.is_spent());
        while count > 0 {
            count -= 1;
            let index = pending[count];
            let node = &self.nodes[index as usize];
            self.budget.spend(3);
            if (node.group == except && except != NONE) || !meets(&widened(&node.bounds)) {
                continue;
            }
            if node.second_child == NONE {
                self.budget.spend(3 * node.items.len());
                let items = self.items_of(node).iter();
                items.filter(|item| meets(&widened(&item.bounds))).for_each(&mut visit);
            } else {
                pending[count..count + 2].copy_from_slice(&[node.second_child, index + 1]);
                count += 2;
            }
        }
    }

    /// Visits the items of the leaves that a line passes between `range.start` and `range.end`
    /// times its direction, roughly from near to far. Each visit returns the end from then on.
    pub fn along(
        &self,
        origin: Point,
        direction: Point,
        mut range: Range<f64>,
        mut visit: impl FnMut(u32) -> f64,
    ) {
        // Finite, so that no product with zero is NaN.
        let inverse = direction.to_array().map(|x| x.recip().clamp(-1e200, 1e200));
        let entry = |bounds: &Aabb, range: &Range<f64>| {
            let (low, high) = (bounds.min.cast() - origin, bounds.max.cast() - origin);
            let (mut enter, mut leave) = (range.start, range.end);
            let [x, y, z] = inverse;
            let slabs = [(low.x * x, high.x * x), (low.y * y, high.y * y), (low.z * z, high.z * z)];
            for (a, b) in slabs {
                let (near, far) = if a < b { (a, b) } else { (b, a) };
                enter = if near > enter { near } else { enter };
                leave = if far < leave { far } else { leave };
            }
            if enter <= leave + 1e-12 * leave.abs() { enter } else { f64::INFINITY }
        };
        let mut pending = [(range.start, 0); MAX_DEPTH];
        let mut count = usize::from(!self.nodes.is_empty() && !self.budget.is_spent());
        let mut steps = 0;
        while count > 0 {
            count -= 1;
            let (enter, index) = pending[count];
            let node = &self.nodes[index as usize];
            if enter > range.end {
                continue;
            }
            steps += 2;
            if node.second_child == NONE {
                self.items_of(node).iter().for_each(|item| range.end = visit(item.index));
                continue;
            }
            let enter = |child: u32| (entry(&self.nodes[child as usize].bounds, &range), child);
            let (a, b) = (enter(index + 1), enter(node.second_child));
            for child in if a.0 < b.0 { [b, a] } else { [a, b] } {
                pending[count] = child;
                count += usize::from(child.0 < f64::INFINITY);
            }
        }
        self.budget.spend(steps);
    }

    /// Visits each pair of triangles of different groups that may come within `reach`.
    pub fn pairs(&self, view: View, reach: f64, mut visit: impl FnMut(u32, u32)) {
        self.any_pair(view, reach, |a, b| {
            visit(a, b);
            false
        });
    }

    /// Whether `test` holds for any of those pairs.
    pub fn any_pair(&self, view: View, reach: f64, mut test: impl FnMut(u32, u32) -> bool) -> bool {
        let node = |index: u32| &self.nodes[index as usize];
        let gap = if reach > 0.0 { (reach as f32).next_up() } else { 0.0 };
        let mut pending = if self.nodes.is_empty() { Vec::new() } else { vec![(0, 0)] };
        let mut is_found = false;
        while !is_found && !self.budget.is_spent() {
            let Some((first, second)) = pending.pop() else { break };
            let (a, b) = (node(first), node(second));
            self.budget.spend(1);
            if a.group == b.group && a.group != NONE {
                continue;
            }
            let mut offer = |one: &Item, other: &Item| {
                if one.group != other.group && !is_found {
                    self.budget.spend(5);
                    is_found = test(one.index, other.index);
                }
            };
            let mut follow = |first: u32, second: u32| {
                if are_near(&node(first).bounds, &node(second).bounds, gap) {
                    pending.push((first, second));
                }
            };
            let ((first, a), (second, b)) = match girth(&a.bounds) < girth(&b.bounds) {
                true => ((second, b), (first, a)),
                false => ((first, a), (second, b)),
            };
            if a.second_child == NONE && b.second_child == NONE {
                for (k, one) in self.items_of(a).iter().enumerate() {
                    let others = &self.items_of(b)[if first == second { k + 1 } else { 0 }..];
                    let near =
                        others.iter().filter(|other| are_near(&one.bounds, &other.bounds, gap));
                    near.for_each(|other| offer(one, other));
                }
            } else if first == second {
                let (left, right) = (first + 1, a.second_child);
                follow(left, left);
                follow(left, right);
                follow(right, right);
            } else if a.second_child != NONE {
                follow(first + 1, second);
                follow(a.second_child, second);
            } else {
                // A long triangle's box holds many small ones that the triangle itself is far from.
                let is_near = |one: &&Item| are_near(&one.bounds, &b.bounds, gap);
                for one in self.items_of(a).iter().filter(is_near) {
                    let meets = near_triangle(view.corners(one.index), reach);
                    self.search_below(second, one.group, meets, |other| offer(one, other));
                }
            }
        }
        is_found
    }
}

/// Puts first the items that are low in whichever of their six bounds varies most, and returns how
/// many those are. Unlike a split by middles, that parts long items from short ones.
fn split(items: &mut [Item], depth: usize) -> usize {
    let sides = |item: &Item| {
        let Aabb { min, max } = item.bounds;
        [min.x, min.y, min.z, max.x, max.y, max.z]
    };
    let (mut low, mut high) = (sides(&items[0]), sides(&items[0]));
    for values in items.iter().map(sides) {
        for (k, value) in values.into_iter().enumerate() {
            low[k] = if value < low[k] { value } else { low[k] };
            high[k] = if value > high[k] { value } else { high[k] };
        }
    }
    let spread = |k: usize| high[k] - low[k];
    let side = (1..6).fold(0, |best, k| if spread(k) > spread(best) { k } else { best });
    let plane = low[side] + spread(side) / 2.0;
    let key = |item: &Item| sides(item)[side];
    let mut count = 0;
    for index in 0..items.len() {
        let is_low = key(&items[index]) < plane;
        items.swap(count, index);
        count += usize::from(is_low);
    }
    if depth < SPLIT_BY_PLACE && (1..items.len()).contains(&count) {
        return count;
    }
    items.sort_unstable_by(|a, b| key(a).total_cmp(&key(b)).then(a.index.cmp(&b.index)));
    items.len() / 2
}

/// A test of whether a box may come within `reach` of a triangle: it must do so along the axes, the
/// triangle's normal, and the way out through each edge.
fn near_triangle([a, b, c]: [Point; 3], reach: f64) -> impl Fn(&Aabb<f64>) -> bool {
    let bounds = box_of([a, b, c]);
    // The margin allows for rounding.
    let reach = reach + 1e-9 * bounds.size().max_abs();
    let (around, normal) = (padded(bounds, reach), (b - a).cross(c - a));
    let outward = |from: Point, to: Point| (from, (to - from).cross(normal));
    let sides = [(a, normal), (a, -normal), outward(a, b), outward(b, c), outward(c, a)];
    let sides = sides.map(|(on, out)| (on, out, Point::from(out.to_array().map(f64::abs))));
    move |other| {
        let (centre, half) = (other.centre(), padded(*other, reach).size() * 0.5);
        around.overlaps(other)
            && sides.iter().all(|&(on, out, size)| (centre - on).dot(out) <= half.dot(size))
    }
}
