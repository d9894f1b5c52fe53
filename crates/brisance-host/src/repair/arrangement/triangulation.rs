//! A constrained Delaunay triangulation of points and segments in one plane. Segments may cross.
//!
//! Points go in by Lawson's flips, and segments by flipping the edges in their way, as in Sloan, "A
//! Fast Algorithm for Generating Constrained Delaunay Triangulations" (1993). Every turn is exact.
//! Circles are not: they only make the triangles plump, so that rounding harms few of them.

use std::cmp::Ordering;
use std::collections::VecDeque;

use brisance_arena::NONE;

use super::exact::{Flat, Plane, Points, ROUNDING, Rational, sure_turn};
use crate::model::main_axis;
use crate::repair::budget::Budget;
use crate::repair::topology::mix;

/// One side of an edge. The other is the half-edge whose index differs in the lowest bit.
#[derive(Clone, Copy)]
struct Half {
    start: u32,
    /// The next one anticlockwise round its triangle.
    next: u32,
    /// The line that it must stay on, or [`NONE`] if it may be flipped.
    line: u32,
}

pub struct Triangulation<'a> {
    points: &'a mut Points,
    budget: &'a Budget,
    plane: Plane,
    axis: usize,
    vertices: Vec<Flat>,
    /// A half-edge that starts at each vertex.
    leaving: Vec<u32>,
    halves: Vec<Half>,
    /// Each is where this plane meets another.
    lines: Vec<Plane>,
    unchecked: Vec<u32>,
}

impl<'a> Triangulation<'a> {
    /// Of distinct points on a plane. Vertex `k` is the `k`th of them.
    pub fn new(plane: Plane, indices: &[u32], points: &'a mut Points, budget: &'a Budget) -> Self {
        let axis = main_axis(plane.normal);
        let mut vertices: Vec<Flat> =
            indices.iter().map(|&index| points.flat(index, axis)).collect();

        // It starts as one triangle around them all.
        let values = |k: usize| vertices.iter().map(move |vertex| vertex.at[k]);
        let [x, y] = [0, 1].map(|k| values(k).fold(f64::MAX, f64::min).floor());
        let size =
            values(0).map(|u| u - x).chain(values(1).map(|v| v - y)).fold(0.0, f64::max).ceil()
                + 1.0;
        let frame = [[-1.0, -1.0], [5.0, -1.0], [-1.0, 5.0]];
        vertices.extend(frame.map(|[u, v]| Flat { at: [x + u * size, y + v * size], index: NONE }));
        let count = indices.len() as u32;
        let mut halves = Vec::with_capacity(6 * vertices.len());
        for k in 0..3 {
            halves.push(Half { start: count + k, next: 2 * ((k + 1) % 3), line: 0 });
            halves.push(Half { start: count + (k + 1) % 3, next: 2 * ((k + 2) % 3) + 1, line: 0 });
        }
        let leaving = (0..count).map(|_| NONE).chain([0, 2, 4]).collect();
        let (lines, unchecked) = (vec![plane], Vec::new());
        let mut made =
            Self { points, budget, plane, axis, vertices, leaving, halves, lines, unchecked };

        let mut near = 0;
        for vertex in made.insertion_order(count, [x, y], size) {
            made.insert(vertex, near);
            near = made.leaving[vertex as usize];
        }
        made
    }

    /// In random rounds that double in size, which keeps flips few, each along a Z curve, which
    /// keeps walks short.
    fn insertion_order(&self, count: u32, low: [f64; 2], size: f64) -> Vec<u32> {
        let mut order: Vec<u32> = (0..count).collect();
        if count > 16 {
            order.sort_by_cached_key(|&vertex| {
                let at = self.vertices[vertex as usize].at;
                let [u, v] = [0, 1].map(|k| ((at[k] - low[k]) / size * 65_536.0) as u32);
                let place = (0..16).fold(0, |code, bit| {
                    code | (u >> bit & 1) << (2 * bit) | (v >> bit & 1) << (2 * bit + 1)
                });
                (64 - mix(vertex.into()).leading_zeros(), place)
            });
        }
        order
    }

    fn start(&self, half: u32) -> u32 {
        self.halves[half as usize].start
    }

    fn next(&self, half: u32) -> u32 {
        self.halves[half as usize].next
    }

    /// The third corner of the half-edge's triangle.
    fn apex(&self, half: u32) -> u32 {
        self.start(self.next(self.next(half)))
    }

    /// The next half-edge anticlockwise round the same start.
    fn swing(&self, half: u32) -> u32 {
        self.next(self.next(half)) ^ 1
    }

    fn sides(&self, half: u32) -> [u32; 3] {
        [half, self.next(half), self.next(self.next(half))]
    }

    fn triangle(&self, half: u32) -> [u32; 3] {
        self.sides(half).map(|side| self.start(side))
    }

    /// The four half-edges round the two triangles of an edge.
    fn ring(&self, half: u32) -> [u32; 4] {
        let ([_, a, b], [_, c, d]) = (self.sides(half), self.sides(half ^ 1));
        [a, b, c, d]
    }

    fn turn(&self, corners: [u32; 3]) -> Ordering {
        self.budget.spend(2);
        self.points.turn(corners.map(|vertex| &self.vertices[vertex as usize]), self.axis)
    }

    fn add_edge(&mut self, from: u32, to: u32, line: u32) -> u32 {
        self.halves.extend([from, to].map(|start| Half { start, next: NONE, line }));
        self.halves.len() as u32 - 2
    }

    fn link(&mut self, triangle: [u32; 3]) {
        for k in 0..3 {
            let half = &mut self.halves[triangle[k] as usize];
            half.next = triangle[(k + 1) % 3];
            self.leaving[half.start as usize] = triangle[k];
        }
    }

    fn insert(&mut self, vertex: u32, mut half: u32) {
        // A walk that takes its turns at random cannot go round in circles.
        for step in 0.. {
            let mut sides = self.sides(half);
            sides.rotate_left((mix(step) % 3) as usize);
            let mut lies_on = None;
            let exit = sides.into_iter().find(|&side| {
                let turn = self.turn([self.start(side), self.start(side ^ 1), vertex]);
                lies_on = if turn.is_eq() { Some(side) } else { lies_on };
                turn.is_lt()
            });
            match (exit, lies_on) {
                (Some(side), _) => half = side ^ 1,
                (None, Some(side)) => return self.split_edge(side, vertex),
                (None, None) => {
                    let spokes = sides.map(|side| self.add_edge(vertex, self.start(side), NONE));
                    return self.fan(&sides, &spokes);
                }
            }
        }
    }

    fn split_edge(&mut self, half: u32, vertex: u32) {
        let ring = self.ring(half);
        let line = self.halves[half as usize].line;
        self.halves[half as usize].start = vertex;
        let spokes = [1, 2, 3]
            .map(|k| self.add_edge(vertex, self.start(ring[k]), if k == 2 { line } else { NONE }));
        self.fan(&ring, &[half, spokes[0], spokes[1], spokes[2]]);
    }

    /// Fills a ring with triangles round a new vertex, given the edge from it to each side's start.
    fn fan(&mut self, ring: &[u32], spokes: &[u32]) {
        for k in 0..ring.len() {
            self.link([spokes[k], ring[k], spokes[(k + 1) % ring.len()] ^ 1]);
        }
        self.unchecked.extend(ring);
        self.make_delaunay();
    }

    /// Makes an edge the other diagonal of its two triangles, and returns its ring.
    fn flip(&mut self, half: u32) -> [u32; 4] {
        let ring = self.ring(half);
        self.halves[half as usize].start = self.start(ring[3]);
        self.halves[half as usize ^ 1].start = self.start(ring[1]);
        self.link([half, ring[1], ring[2]]);
        self.link([half ^ 1, ring[3], ring[0]]);
        ring
    }

    fn make_delaunay(&mut self) {
        while let Some(half) = self.unchecked.pop() {
            self.budget.spend(2);
            if self.halves[half as usize].line == NONE && self.is_surely_in_circle(half) {
                let ring = self.flip(half);
                self.unchecked.extend(ring);
            }
        }
    }

    /// Whether the corner across an edge is in its triangle's circle by more than rounding
    /// explains.
    fn is_surely_in_circle(&self, half: u32) -> bool {
        let far = self.vertices[self.apex(half ^ 1) as usize].at;
        let arms = self
            .triangle(half)
            .map(|vertex| [0, 1].map(|k| self.vertices[vertex as usize].at[k] - far[k]));
        let term = |k: usize| {
            let [a, b, c] = [k, k + 1, k + 2].map(|k| arms[k % 3]);
            (a[0] * a[0] + a[1] * a[1]) * (b[0] * c[1] - b[1] * c[0])
        };
        let longest =
            arms.as_flattened().iter().fold(ROUNDING, |most, value| most.max(value.abs()));
        term(0) + term(1) + term(2) > 1024.0 * ROUNDING * longest * longest * longest
    }

    /// Makes edges of the segment between two vertices, which lies on the plane `across` too.
    pub fn add_segment(&mut self, [mut from, to]: [u32; 2], across: Plane) {
        let line = self.lines.len() as u32;
        self.lines.push(across);
        let mut goal = to;
        while from != to && !self.budget.is_spent() {
            match self.way(from, goal) {
                Ok((reached, crossed)) => {
                    self.clear_way([from, reached], crossed, line);
                    from = reached;
                    goal = if from == goal { to } else { goal };
                }
                Err(barrier) => goal = self.cross(barrier, line),
            }
        }
    }

    /// The first vertex on the way from one to another, and the edges that cross the way until
    /// then. Or else the first of those edges that may not be flipped.
    fn way(&self, from: u32, goal: u32) -> Result<(u32, VecDeque<u32>), u32> {
        let side_of = |vertex: u32| {
            if vertex == goal { Ordering::Equal } else { self.turn([from, goal, vertex]) }
        };
        let mut crossed = VecDeque::new();
        let mut half = self.leaving[from as usize];
        let mut right = side_of(self.start(half ^ 1));
        loop {
            let left = side_of(self.apex(half));
            match (right, left) {
                (Ordering::Equal, Ordering::Greater) => return Ok((self.start(half ^ 1), crossed)),
                (Ordering::Less, Ordering::Equal) => return Ok((self.apex(half), crossed)),
                (Ordering::Less, Ordering::Greater) => break,
                _ => (half, right) = (self.swing(half), left),
            }
        }
        // Each runs from the right of the way to its left.
        let mut edge = self.next(half);
        while self.halves[edge as usize].line == NONE {
            crossed.push_back(edge);
            let (beyond, apex) = (self.next(edge ^ 1), self.apex(edge ^ 1));
            edge = match side_of(apex) {
                Ordering::Equal => return Ok((apex, crossed)),
                Ordering::Greater => beyond,
                Ordering::Less => self.next(beyond),
            };
        }
        Err(edge)
    }

    /// Adds the vertex at which a line crosses a fixed edge.
    fn cross(&mut self, barrier: u32, line: u32) -> u32 {
        let [first, second] =
            [self.halves[barrier as usize].line, line].map(|line| &self.lines[line as usize]);
        let index = self.points.insert(Rational::on_planes([&self.plane, first, second]));
        self.budget.spend_crossing();
        self.vertices.push(self.points.flat(index, self.axis));
        self.leaving.push(NONE);
        let vertex = self.vertices.len() as u32 - 1;
        self.split_edge(barrier, vertex);
        vertex
    }

    /// Flips the edges that cross the way until one edge runs along it, and fixes that.
    fn clear_way(&mut self, [from, to]: [u32; 2], mut crossed: VecDeque<u32>, line: u32) {
        let are_opposite = |a: Ordering, b: Ordering| a.is_ne() && a == b.reverse();
        while let Some(half) = crossed.pop_front() {
            let (left, right) = (self.apex(half), self.apex(half ^ 1));
            let [a, b] = [half, half ^ 1].map(|side| self.turn([left, right, self.start(side)]));
            if self.budget.is_spent() {
                return;
            }
            if !are_opposite(a, b) {
                crossed.push_back(half);
                continue;
            }
            self.flip(half);
            let is_at_end = [left, right].iter().any(|end| [from, to].contains(end));
            if !is_at_end && are_opposite(self.turn([from, to, left]), self.turn([from, to, right]))
            {
                crossed.push_back(half);
            } else {
                self.unchecked.push(half);
            }
        }
        let mut half = self.leaving[from as usize];
        while self.start(half ^ 1) != to {
            half = self.swing(half);
        }
        self.halves[half as usize].line = line;
        self.halves[half as usize ^ 1].line = line;
        self.make_delaunay();
    }

    /// Names the triangles within one whose edges were added as segments, given anticlockwise.
    pub fn triangles_within(&self, corners: [u32; 3], seen: &mut Vec<u32>, stamp: u32) -> Vec<u32> {
        seen.resize(self.halves.len(), NONE);
        let name = |half: u32| half.min(self.next(half)).min(self.next(self.next(half)));
        let mut first = self.leaving[corners[0] as usize];
        while !self.is_within(first, corners) {
            first = self.swing(first);
        }
        let mut found = vec![name(first)];
        seen[name(first) as usize] = stamp;
        let mut done = 0;
        while let Some(&half) = found.get(done) {
            for side in self.sides(half) {
                let other = name(side ^ 1);
                let is_new = std::mem::replace(&mut seen[other as usize], stamp) != stamp;
                let is_free = self.halves[side as usize].line == NONE;
                if is_new && (is_free || self.is_within(other, corners)) {
                    found.push(other);
                }
            }
            done += 1;
        }
        self.budget.spend(16 * found.len());
        found
    }

    /// Whether a half-edge's triangle, which crosses no edge of the other, lies inside it.
    fn is_within(&self, half: u32, corners: [u32; 3]) -> bool {
        let own = self.triangle(half);
        let at = |vertex: u32| self.vertices[vertex as usize].at;
        let middle = [0, 1].map(|k| own.iter().map(|&vertex| at(vertex)[k]).sum::<f64>() / 3.0);
        (0..3).all(|k| {
            let [from, to] = [corners[k], corners[(k + 1) % 3]];
            let exactly = || own.iter().all(|&vertex| self.turn([from, to, vertex]).is_ge());
            sure_turn([at(from), at(to), middle]).map_or_else(exactly, Ordering::is_gt)
        })
    }

    /// The points at the corners of a named triangle, anticlockwise.
    pub fn corners(&self, triangle: u32) -> [u32; 3] {
        self.triangle(triangle).map(|vertex| self.vertices[vertex as usize].index)
    }
}
