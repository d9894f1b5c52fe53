//! What is wrong with a surface, if anything.

use std::fmt;

use brisance::Solid;
use serde::Serialize;

use super::account::{counted, place_text};
use super::budget::Budget;
use super::bvh::Bvh;
use super::grid::Grid;
use super::rays::Target;
use super::soup::{Measure, Soup, View};
use super::topology::{Edges, Groups};
use super::{Error, NEARNESS, crossing, proximity};
use crate::model::{Model, Point, Surface, narrow};

/// A closed shell is flat if it is thinner on average than twice this share of the model's size,
/// which is about as much as preparing a solid may move its two sides.
const FLAT: f64 = 5e-7;

/// Whether a shell is so thick that no rounding could have it called flat. `solid` is its own.
pub(crate) fn is_far_from_flat(shell: &Surface, solid: &Solid<'_>) -> bool {
    let area = (0..shell.triangles.len()).map(|triangle| shell.area_of(triangle)).sum();
    let size = solid.bounds().size().cast::<f64>().length();
    !Measure { area, volume: solid.volume() }.is_thinner_than(4.0 * FLAT * size)
}

/// What stands between a surface and a clean solid. It displays as a phrase that completes "the
/// model is", and serialises as the counts behind it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Diagnosis {
    clean: bool,
    #[serde(skip)]
    bounds: [[f32; 3]; 2],
    /// Only a clean solid has one.
    volume: Option<f64>,
    shells: usize,
    degenerate_triangles: usize,
    /// Edges that lack a triangle.
    open_edges: usize,
    /// Edges whose two triangles are wound against each other.
    flipped_edges: usize,
    /// Edges with over two triangles.
    crowded_edges: usize,
    /// The ends of the first open or flipped edge.
    first_bad_edge: Option<[[f64; 3]; 2]>,
    /// Looked for only in a closed surface.
    shells_touch: Option<bool>,
    /// These three are looked for only where shells do not touch.
    flat_shells: Option<usize>,
    buried_shells: Option<usize>,
    inside_out_shells: Option<usize>,
    /// Looked for only where nothing else is wrong.
    crosses_itself: Option<bool>,
    #[serde(skip)]
    pub(super) parts: usize,
    #[serde(skip)]
    pub(super) has_near_parts: bool,
}

impl Diagnosis {
    /// Examines a surface.
    ///
    /// # Errors
    ///
    /// If it breaks the rules of [`Surface`], or no triangle has three distinct corners.
    /// [`Error::TooCrowded`] if very many shells lie in one place.
    pub fn of(surface: &Surface) -> Result<Self, Error> {
        Ok(Self::with_welding(surface, Point::ZERO)?.0)
    }

    /// The same for a model's surface, with places in the model's coordinates.
    ///
    /// # Errors
    ///
    /// As [`of`](Self::of).
    pub fn of_model(model: &Model) -> Result<Self, Error> {
        Ok(Self::with_welding(&model.surface, model.origin.into())?.0)
    }

    /// Whether the surface is closed once equal positions are welded, and its shells neither touch,
    /// overlap nor cross themselves, and are wound as their nesting needs. It may be inside out as
    /// a whole.
    pub fn is_clean(&self) -> bool {
        self.clean
    }

    /// The lowest and highest corners of the box around the triangles.
    pub fn bounds(&self) -> [[f32; 3]; 2] {
        self.bounds
    }

    pub(crate) fn require_clean(self) -> Result<(), Error> {
        if self.clean { Ok(()) } else { Err(Error::NotClean(Box::new(self))) }
    }

    pub(super) fn with_welding(surface: &Surface, origin: Point) -> Result<(Self, Soup), Error> {
        let welded = Soup::welded(surface)?;
        let bounds = welded.bounds();
        let mut found = Self {
            bounds: [bounds.min, bounds.max].map(narrow),
            degenerate_triangles: surface.triangles.len() - welded.triangles.len(),
            ..Self::default()
        };
        let view = welded.view();
        let mut crowded = Vec::new();
        let edges = Edges::of(view.triangles);
        for edge in edges.iter() {
            let (sides, is_bad) = (edge.sides().len(), edge.balance() != 0);
            found.open_edges += usize::from(is_bad && sides != 2);
            found.flipped_edges += usize::from(is_bad && sides == 2);
            found.crowded_edges += usize::from(sides > 2);
            crowded.extend(edge.sides().filter(|_| sides > 2).map(|side| side / 3));
            if is_bad && found.first_bad_edge.is_none() {
                let place = |end: u32| (view.points[end as usize] + origin).to_array();
                found.first_bad_edge = Some(edge.ends.map(place));
            }
        }
        let mates = edges.mates();
        drop(edges);
        let shells = Groups::of_mates(&mates);
        found.shells = shells.count();
        if found.first_bad_edge.is_none() {
            found.examine_shells(view, Grid::around(bounds), &shells, &crowded)?;
            found.volume = found.clean.then(|| view.measure(view.all()).volume.abs());
        }
        Ok((found, welded))
    }

    fn examine_shells(
        &mut self,
        view: View,
        grid: Grid,
        shells: &Groups,
        crowded: &[u32],
    ) -> Result<(), Error> {
        let view = View { points: &grid.place(view.points), ..view };
        let (scale, budget) = (grid.scale, &Budget::for_triangles(view.triangles.len()));
        // In the order of the triangles, which is kinder to the cache than that of the search.
        let measures: Vec<Measure> = match shells.count() {
            1 => vec![view.measure(view.all())],
            _ => shells.iter().map(|shell| view.measure(shell.iter().copied())).collect(),
        };
        let volume: f64 = measures.iter().map(|shell| shell.volume).sum();
        let side = if volume < 0.0 { -1.0 } else { 1.0 };
        let volumes: Vec<f64> = measures.iter().map(|shell| shell.volume * side).collect();
        self.parts = volumes.iter().filter(|&&volume| volume > 0.0).count();

        self.shells_touch = Some(false);
        let (mut buried, mut against_the_rest) = (0, 0);
        if shells.count() > 1 {
            let tree = &Bvh::grouped(view, shells.of_member.iter().copied(), budget);
            let are_near =
                |a, b, reach| proximity::within(view.corners(a), view.corners(b), reach).is_some();
            if tree.any_pair(view, scale.tolerance, |a, b| are_near(a, b, scale.tolerance)) {
                self.shells_touch = Some(true);
                return budget.check();
            }
            // A cavity that is near the outside, or near another cavity, has only a thin wall.
            let reach = NEARNESS * scale.size;
            let face_a_gap = |a: u32, b: u32| {
                let [p, q] = [a, b].map(|t| volumes[shells.of_member[t as usize] as usize]);
                (if p.abs() < q.abs() { p } else { q }) > 0.0 && are_near(a, b, reach)
            };
            self.has_near_parts = self.parts > 1 && tree.any_pair(view, reach, face_a_gap);
            for (shell, index) in shells.iter().zip(0..) {
                let is_other = |triangle: u32| shells.of_member[triangle as usize] != index;
                let point = view.centroid(shell[0]);
                let around = side as i32 * Target { view, tree }.winding(point, is_other);
                let is_solid = volumes[index as usize] > 0.0;
                buried += usize::from(is_solid && around != 0);
                against_the_rest += usize::from(!is_solid && around != 1);
            }
        }
        let flat = measures.iter().filter(|m| m.is_thinner_than(FLAT * scale.size)).count();
        let inside_out =
            if side < 0.0 { shells.count() - against_the_rest } else { against_the_rest };
        (self.flat_shells, self.buried_shells) = (Some(flat), Some(buried));
        self.inside_out_shells = Some(inside_out);
        // Preparing a solid turns one that is inside out as a whole.
        if flat + buried + against_the_rest == 0 {
            self.crosses_itself =
                Some(crossing::crosses_itself(view, side as i32, crowded, scale, budget));
        }
        self.clean = self.crosses_itself == Some(false);
        budget.check()
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shells = counted(self.shells, "shell");
        if let Some(volume) = self.volume {
            write!(out, "a clean solid of {shells}, with a volume of {}", volume as f32)?;
            let is_turned = self.inside_out_shells > Some(0);
            return out.write_str(if is_turned { ", but inside out, so it is turned" } else { "" });
        }
        let faults = [
            (self.open_edges, "open edge", ""),
            (self.flipped_edges, "edge", " where the winding flips"),
            (self.crowded_edges, "edge", " with over two faces"),
            (self.flat_shells.unwrap_or(0), "shell", " of no thickness"),
            (self.buried_shells.unwrap_or(0), "shell", " inside another"),
            (self.inside_out_shells.unwrap_or(0), "shell", " inside out"),
        ];
        let faults = faults.into_iter().filter(|&(count, ..)| count > 0);
        let faults = faults.map(|(count, noun, rest)| counted(count, noun) + rest);
        let touching = self.shells_touch.filter(|&so| so).map(|_| "shells that touch or overlap");
        let crossing = self.crosses_itself.filter(|&so| so).map(|_| "a shell that crosses itself");
        let others = touching.into_iter().chain(crossing).map(str::to_owned);
        let faults = faults.chain(others).collect::<Vec<_>>().join(", ");
        match self.first_bad_edge {
            Some([from, to]) => {
                let [from, to] = [from, to].map(place_text);
                write!(out, "not closed: {shells} with {faults} (as from {from} to {to})")
            }
            None => write!(out, "closed, but not a clean solid: it has {faults}"),
        }
    }
}
