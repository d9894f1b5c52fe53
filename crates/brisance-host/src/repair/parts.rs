//! Repairs a model into closed parts that touch at most, in place of one solid.

use std::collections::BTreeSet;
use std::ops::Range;

use brisance::math::MassProperties;
use brisance_arena::sets;
use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::carve::{self, Closed};
use super::context::Context;
use super::grid::Grid;
use super::rebuild::SEAM;
use super::soup::Soup;
use super::split::{self, Tag};
use super::topology::{Edges, Groups, singletons};
use super::{Account, Diagnosis, Error, Repair, Repaired, marks, stitch, strays};
use crate::model::{Model, NodeRun, Surface, triangle_vector, widen};

/// A part of a repaired surface.
pub(crate) struct Found {
    pub triangles: Range<usize>,
    /// The largest of the triangles that it was made from, in the surface as it was read.
    pub source: usize,
}

/// With less than this share of the whole model's volume, the parts have missed some of it.
const ENOUGH: f64 = 0.99;

/// How the triangles of one class become parts.
#[derive(Clone, Copy)]
pub(crate) struct Rule {
    /// Whether they are split into parts, or are one.
    pub is_apart: bool,
    /// Whether a part may take space that only the whole model closes. A bottle may not.
    pub may_fill: bool,
}

/// The parts end to end. Triangles of different `classes` are in different parts, and each class has
/// one of the `rules`. With no `repair`, each part must be a clean solid.
pub(crate) fn repair(
    model: &Model,
    (classes, rules): (&[u32], &[Rule]),
    repair: Option<&Repair>,
) -> Result<(Repaired, Vec<Found>), Error> {
    let surface = &model.surface;
    let mut soup = Soup::welded(surface)?;
    let mut account =
        Account { thickness: repair.and_then(|it| it.thickness), ..Account::default() };
    if repair.is_some() {
        account.strays_dropped = strays::drop(&mut soup).0;
    }
    if repair.is_some() && rules.iter().any(|rule| rule.is_apart) {
        close_seams(&mut soup)?;
    }
    let source = |triangle: u32| soup.looks[triangle as usize].source as usize;
    let tag = |triangle: u32| {
        let class = classes[source(triangle)];
        Tag {
            class,
            is_apart: rules[class as usize].is_apart,
            node: model.node_index(source(triangle)),
        }
    };
    let tags: Vec<Tag> = soup.view().all().map(tag).collect();
    let area = soup.view().measure(soup.view().all()).area;

    // Closing a seam can split a triangle.
    let sources_of =
        |members: &[u32]| members.iter().map(|&at| source(at)).collect::<BTreeSet<_>>();
    let context = Context::of(model);
    let is_sheet = |members: &[u32]| {
        let part = || excerpt(model, sources_of(members).iter().copied());
        repair.is_some() && context.is_only_thickened(&part())
    };

    let (mut closed, mut sources) = (Vec::new(), Vec::new());
    for members in split::parts(soup.view(), &tags, is_sheet)?.iter() {
        let triangles = sources_of(members);
        let triangles = triangles.iter().copied();
        let by_area = |&a: &usize, &b: &usize| surface.area_of(a).total_cmp(&surface.area_of(b));
        let largest = triangles.clone().max_by(by_area).unwrap_or(0);
        let rule = rules[tags[members[0] as usize].class as usize];
        let context = Some(&context).filter(|_| rule.is_apart);
        let repaired = match repair_part(excerpt(model, triangles), repair, context) {
            Err(Error::NoVolume) => {
                account.specks_dropped += 1;
                continue;
            }
            repaired => repaired?,
        };
        let (part, own) = closed_part(repaired);
        account.add(own, soup.view().measure(members.iter().copied()).area / area);
        closed.push(Closed { is_open: part.is_open && rule.may_fill, ..part });
        sources.push(largest);
    }
    if closed.len() > 1 {
        account.parts_trimmed = carve::trim(&mut closed, None)?;
        // A wall of a given thickness is meant to be hollow.
        if account.thickness.is_none() {
            fill(&mut closed, &context)?;
        }
    }
    account.reshaped |= account.parts_trimmed + account.strays_dropped + account.specks_dropped > 0;

    let (mut whole, mut found) = (Surface::default(), Vec::new());
    for (part, source) in closed.iter().zip(sources).filter(|(part, _)| !part.marks.is_empty()) {
        let start = whole.triangles.len();
        whole.append(&part.surface);
        account.marks.colours.extend(&part.marks);
        found.push(Found { triangles: start..whole.triangles.len(), source });
    }
    if found.is_empty() {
        return Err(Error::NoVolume);
    }
    Ok((Repaired { surface: whole, account }, found))
}

/// The surface as a part, and the rest of its account.
fn closed_part(Repaired { surface, mut account }: Repaired) -> (Closed, Account) {
    let mut marks = std::mem::take(&mut account.marks.colours);
    marks.resize(surface.triangles.len(), marks::GREY);
    let is_open = account.sheets_thickened + account.holes_filled > 0;
    (Closed { surface: facing_outwards(surface), marks, is_open }, account)
}

/// A hull that only its deck closes is hollow alone, and a blade is thinner than on its handle.
fn fill(parts: &mut [Closed], context: &Context<'_>) -> Result<(), Error> {
    if parts.iter().any(|part| part.is_open)
        && let Some(whole) = context.whole()
    {
        let (whole, _) = closed_part(whole.clone());
        if parts.iter().map(Closed::volume).sum::<f64>() < ENOUGH * whole.volume() {
            carve::trim(parts, Some(&whole))?;
        }
    }
    Ok(())
}

/// So that cracks do not cut a part up. It only tells what belongs together, and moves no part.
fn close_seams(soup: &mut Soup) -> Result<(), Error> {
    let grid = Grid::around(soup.bounds());
    let (tolerance, budget) = (grid.scale.tolerance, Budget::for_triangles(soup.triangles.len()));
    let seam = (SEAM * grid.scale.size).max(tolerance);
    soup.points = grid.place(&soup.points);
    for reach in [tolerance, seam] {
        stitch::weld(soup, tolerance, reach, &budget);
    }
    stitch::split_at_junctions(soup, tolerance, seam, &budget);
    budget.check()
}

/// Some triangles of a model, with what messages about them need.
fn excerpt(model: &Model, triangles: impl Iterator<Item = usize> + Clone) -> Model {
    let mut part =
        Model { origin: model.origin, ..Model::new("", model.surface.pick(triangles.clone())) };
    for (triangle, end) in triangles.zip(1..) {
        let name = model.node_of(triangle);
        match part.node_runs.last_mut() {
            Some(run) if run.node.map(|node| &*part.nodes[node]) == name => run.end = end,
            _ => {
                let node = name.map(|_| part.nodes.len());
                part.node_runs.push(NodeRun { end, node, branch: None });
                part.nodes.extend(name.map(str::to_owned));
            }
        }
    }
    part
}

fn repair_part(
    part: Model,
    repair: Option<&Repair>,
    context: Option<&Context<'_>>,
) -> Result<Repaired, Error> {
    let Some(repair) = repair else {
        let diagnosis = Diagnosis::of_model(&part)?;
        let account = Account::of(&diagnosis, None);
        return diagnosis.require_clean().map(|()| Repaired { surface: part.surface, account });
    };
    let repaired = match context {
        Some(context) => context.repair(&part, repair),
        None => repair.run_in(part.surface.clone(), &part),
    };
    match repaired {
        // A part that is smaller than the wall is thick is solid.
        Err(Error::Thickness { given, most, .. }) if given > most && given.is_finite() => {
            Repair::new().run_in(part.surface.clone(), &part)
        }
        repaired => repaired,
    }
}

/// Repair passes a clean solid that is inside out as a whole, which only alone can be prepared.
fn facing_outwards(mut surface: Surface) -> Surface {
    if MassProperties::of_triangles(surface.corners()).volume() >= 0.0 {
        return surface;
    }
    surface.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
    let agreement = |(corners, triangle): ([[f32; 3]; 3], &[u32; 3])| {
        let normal = surface.normals.get(triangle[0] as usize)?;
        Some(triangle_vector(corners.map(widen)).dot(widen(*normal)))
    };
    if surface.corners().zip(&surface.triangles).filter_map(agreement).sum::<f64>() < 0.0 {
        surface.normals.as_flattened_mut().iter_mut().for_each(|value| *value = -*value);
        surface.tangents.iter_mut().for_each(|tangent| tangent[3] = -tangent[3]);
    }
    surface
}

/// Labels below `count` that meet at an edge all become the lowest of them.
pub(crate) fn unite_labels(
    surface: &Surface,
    labels: &mut [u32],
    count: usize,
) -> Result<(), Error> {
    let (soup, mut parents) = (Soup::welded(surface)?, singletons(count));
    for edge in Edges::of(&soup.triangles).iter() {
        let all = edge.sides().map(|side| labels[soup.looks[side as usize / 3].source as usize]);
        all.filter(|&label| (label as usize) < count).reduce(|first, other| {
            sets::join(&mut parents, first, other);
            first
        });
    }
    for label in labels.iter_mut().filter(|label| (**label as usize) < count) {
        *label = sets::root(&mut parents, *label);
    }
    Ok(())
}

/// Gives all of a shell the label that most of its area has. One that may hold another, as a jar
/// with a lid does, keeps its labels if `spares_vessels`.
pub(crate) fn level_shells(
    surface: &Surface,
    labels: &mut [u32],
    spares_vessels: bool,
) -> Result<(), Error> {
    let soup = Soup::welded(surface)?;
    let view = soup.view();
    let shells = Groups::of_mates(&Edges::of(view.triangles).mates());
    let boxes: Vec<_> = shells.iter().map(|shell| view.bounds(shell.iter().copied())).collect();
    let source = |triangle: u32| soup.looks[triangle as usize].source as usize;
    for (shell, own) in shells.iter().zip(&boxes) {
        let mut areas = FxHashMap::<u32, f64>::default();
        shell.iter().for_each(|&at| *areas.entry(labels[source(at)]).or_default() += view.area(at));
        let is_inside = |other| other != own && split::holds(own, other);
        if areas.len() == 1 || spares_vessels && boxes.iter().any(is_inside) {
            continue;
        }
        let most = areas.into_iter().max_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
        shell.iter().for_each(|&at| labels[source(at)] = most.map_or(0, |(label, _)| label));
    }
    Ok(())
}
