//! The load solver: against theory and a float64 solve, in collapses, and in steps.

mod collapse;
mod free;
mod reference;
mod shot;
mod steps;
mod theory;

use brisance::bake::Options;
use brisance::body::load::{Load, Settled, Solver, Stress};
use brisance::body::{Asset, Body};
use brisance::math::Aabb;
use brisance_tests::Shape;
use brisance_tests::bodies::{bake_within, body, sites};

const DENSITY: f32 = 2400.0;
/// The weight of a unit of volume.
const WEIGHT: f32 = DENSITY * 9.81;
const UNBREAKABLE: Load<'static> = Load::new().strength(f32::INFINITY);

fn stone() -> Options<'static> {
    Options::new().density(DENSITY).positions_only(true).hull_vertices(4)
}

/// Stone that is anchored where it meets the planes at these values of x.
fn clamped_at(planes: &[f32]) -> Options<'static> {
    let boxes = planes.iter().map(|&x| Aabb::new([x, -1e6, -1e6], [x, 1e6, 1e6]));
    stone().anchor_boxes(boxes.collect::<Vec<_>>().leak())
}

fn standing() -> Options<'static> {
    stone().anchor_below(0.0)
}

fn cut_at(shape: &Shape, sites: &[[f32; 3]], options: Options<'_>) -> Asset<'static> {
    let room = (1 << 18) + 4096 * sites.len();
    let (bytes, _) = bake_within(&shape.solid(), sites, options, [room; 2]).unwrap();
    Asset::open(bytes.leak()).unwrap()
}

/// A whole body of uniform cells.
fn voronoi(shape: &Shape, cells: usize, seed: u64, options: Options<'_>) -> Body<'static> {
    body(cut_at(shape, &sites(&shape.solid(), cells, seed), options))
}

/// A whole box of equal bricks, this many along each axis.
fn bricks(size: [f32; 3], counts: [u32; 3], options: Options<'_>) -> Body<'static> {
    let site = |index: u32| {
        let place =
            [index % counts[0], index / counts[0] % counts[1], index / counts[0] / counts[1]];
        [0, 1, 2].map(|axis| (place[axis] as f32 + 0.5) * size[axis] / counts[axis] as f32)
    };
    let sites: Vec<_> = (0..counts.iter().product()).map(site).collect();
    body(cut_at(&Shape::block(size), &sites, options))
}

fn wall(seed: u64) -> Body<'static> {
    voronoi(&Shape::block([4.0, 3.0, 0.25]), 100, seed, standing())
}

/// A solver in exactly the workspace that it asks for, which is neither zeroed nor aligned.
fn solver(body: &Body<'_>, load: &Load<'_>) -> Solver<'static> {
    let workspace = vec![0xff; Solver::workspace_bytes(body) + 1].leak();
    Solver::new(body, load, &mut workspace[1..]).unwrap()
}

#[track_caller]
fn settle(body: &mut Body<'_>, load: &Load<'_>) -> Settled {
    stresses(body, load).0
}

/// Settles the body, and gives the stresses of each bond that is left.
#[track_caller]
fn stresses(body: &mut Body<'_>, load: &Load<'_>) -> (Settled, Vec<Option<Stress>>) {
    let mut solver = solver(body, load);
    let settled = solver.settle(body).unwrap();
    assert!(settled.has_converged(), "{settled:?}");
    let mut found = vec![None; body.view().bond_count() as usize];
    solver.stresses(body).for_each(|(bond, stress)| found[bond.index() as usize] = Some(stress));
    (settled, found)
}

/// The share of the body's mass that is still anchored.
fn standing_share(body: &mut Body<'_>) -> f32 {
    while body.split().is_some() {}
    let mass = |anchored| -> f32 {
        body.groups().filter(|it| it.is_anchored() == anchored).map(|it| it.mass().mass()).sum()
    };
    mass(true) / (mass(true) + mass(false))
}

#[track_caller]
fn assert_within(value: f32, [low, high]: [f32; 2], what: impl std::fmt::Debug) {
    assert!((low..=high).contains(&value), "{what:?}: {value} is not within {low} to {high}");
}
