//! What is measured, and what it has to reach.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use brisance::bake::Options;
use brisance::math::Aabb;
use brisance_tests::bodies::bake_within;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::command::WHOLE;
use super::worker::{Job, Program};
use crate::shapes::{self, Shape, scatter};
use crate::shell::scratch;
use Input::{Cantilever, Halved, Points, Scattered};
use Model::{Cgal, Cube, Honeycomb, Torus};

pub const SEED: u64 = 1;

#[derive(Clone, Copy, Debug)]
pub enum Model {
    Cube,
    Cgal(&'static str),
    Torus(u32, u32),
    Honeycomb(u32),
}

impl Model {
    pub fn shape(self) -> Result<Shape> {
        Ok(match self {
            Cube => shapes::cube(),
            Cgal(name) => shapes::from_cgal(name)?,
            Torus(around, across) => shapes::torus(around, across),
            Honeycomb(cavities) => shapes::honeycomb(cavities),
        })
    }

    /// As an OFF file: the one that it came in, if any.
    fn write(self, shape: &Shape, path: &Path) -> Result<()> {
        if let Cgal(name) = self {
            return Ok(fs::write(path, fs::read(shapes::cgal_mesh(name)?)?)?);
        }
        let head = format!("OFF\n{} {} 0\n", shape.positions.len(), shape.triangles.len());
        let vertices = shape.positions.iter().map(|[x, y, z]| format!("{x} {y} {z}\n"));
        let faces = shape.triangles.iter().map(|[a, b, c]| format!("3 {a} {b} {c}\n"));
        Ok(fs::write(path, head + &vertices.chain(faces).collect::<String>())?)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Input {
    /// A model and a number of uniform sites in it.
    Scattered(Model, usize),
    /// A model and two sites that part it at z = 0.5.
    Halved(Model),
    /// Uniform points in the unit cube.
    Points(usize),
    /// A beam of 8 × 1 × 1 in this many uniform cells, baked with one end anchored.
    Cantilever(usize),
}

impl Input {
    /// Writes the folder that the workers read.
    pub fn write(self) -> Result<PathBuf> {
        let name = format!("{self:?}").replace(|c: char| !c.is_alphanumeric(), "_");
        let folder = scratch(format!("bench/{name}"))?;
        let (shape, sites) = match self {
            Cantilever(cells) => {
                let shape = Shape::block([8.0, 1.0, 1.0]);
                let sites = scatter(&shape.solid(), cells, SEED)?;
                let end = [Aabb::new([0.0; 3], [0.0, 1.0, 1.0])];
                let options = Options::new().hull_vertices(4).anchor_boxes(&end);
                let (asset, _) = bake_within(&shape.solid(), &sites, options, [1 << 26; 2])?;
                fs::write(folder.join("asset.brisance"), asset)?;
                (shape, sites)
            }
            Scattered(model, cells) => {
                let shape = model.shape()?;
                let sites = scatter(&shape.prepare(&mut Vec::new())?, cells, SEED)?;
                (shape, sites)
            }
            Halved(model) => (model.shape()?, vec![[0.5, 0.5, 0.25], [0.5, 0.5, 0.75]]),
            Points(count) => {
                // Odd multiples of 2^-20: off the walls, and unmoved by rounding to our grid.
                let mut random = Pcg32::new(SEED, 0);
                let mut next = || (random.next_u32() >> 12 | 1) as f32 / (1 << 20) as f32;
                (Shape::default(), (0..count).map(|_| [next(), next(), next()]).collect())
            }
        };
        if let Scattered(model, _) = self {
            model.write(&shape, &folder.join("model.off"))?;
        }
        let positions = shape.positions.as_flattened().iter().flat_map(|x| x.to_le_bytes());
        let triangles = shape.triangles.as_flattened().iter().flat_map(|x| x.to_le_bytes());
        let sites = sites.as_flattened().iter().flat_map(|&x| f64::from(x).to_le_bytes());
        fs::write(folder.join("positions.f32"), positions.collect::<Vec<_>>())?;
        fs::write(folder.join("triangles.u32"), triangles.collect::<Vec<_>>())?;
        fs::write(folder.join("sites.f64"), sites.collect::<Vec<_>>())?;
        Ok(folder)
    }
}

const fn ours(task: &'static str) -> Job {
    Job { program: Program::Brisance, task, label: "Brisance" }
}

const MANIFOLD: &[Job] = &[
    Job { program: Program::Manifold, task: "each", label: "Manifold, cell by cell" },
    Job { program: Program::Manifold, task: "grouped", label: "Manifold, cells grouped" },
];
const LOAD: &[Job] = &[Job { program: Program::Manifold, task: "load", label: "Manifold's load" }];
const CGAL: &[Job] = &[Job { program: Program::Cgal, task: "delaunay", label: "CGAL" }];
const VORO: &[Job] = &[Job { program: Program::Voro, task: "cells", label: "Voro++" }];
const BLAST: &[Job] = &[Job { program: Program::Blast, task: "stress", label: "Blast" }];
const PINATA: &[Job] = &[Job { program: Program::Pinata, task: "pinata", label: "three-pinata" }];
const PACKAGE: Job = Job { program: Program::Package, ..ours("brisance") };
const ONE_THREAD: &[Job] = &[Job { label: "one thread", ..ours("one-thread") }];

/// Brisance against the fastest of some rivals.
pub struct Race {
    pub name: &'static str,
    pub input: Input,
    pub ours: Job,
    pub rivals: &'static [Job],
    pub must_reach: Option<f64>,
    pub goal: Option<f64>,
}

const fn race(
    name: &'static str,
    input: Input,
    (task, rivals): (&'static str, &'static [Job]),
    must_reach: f64,
    goal: Option<f64>,
) -> Race {
    Race { name, input, ours: ours(task), rivals, must_reach: Some(must_reach), goal }
}

/// The command against a peer, each on its first run in a process. `figures` are the
/// one that it must reach and the goal.
const fn first(
    name: &'static str,
    (model, cells): (Model, usize),
    (task, rivals): (&'static str, &'static [Job]),
    figures: Option<[f64; 2]>,
) -> Race {
    let ours = Job { program: Program::Command, ..ours(task) };
    let (must_reach, goal) = match figures {
        Some([must_reach, goal]) => (Some(must_reach), Some(goal)),
        None => (None, None),
    };
    Race { name, input: Scattered(model, cells), ours, rivals, must_reach, goal }
}

const ARMADILLO: Model = Cgal("armadillo");
pub const ELEPHANT: Model = Cgal("elephant");
/// The task whose cells are not the peer's, though their sum is.
pub const ROUGH: &str = "rough";
const BUNNY: Model = Cgal("bunny00");
const CUT: (&str, &[Job]) = ("cut", MANIFOLD);
const TO_GLB: (&str, &[Job]) = (WHOLE, MANIFOLD);

#[rustfmt::skip]
pub const RACES: &[Race] = &[
    first("cube × 100", (Cube, 100), CUT, Some([25.0, 50.0])),
    first("cube × 1,000", (Cube, 1000), CUT, Some([25.0, 50.0])),
    first("cube × 100, beside its cells alone", (Cube, 100), ("cut", VORO), None),
    first("cube × 1,000, beside its cells alone", (Cube, 1000), ("cut", VORO), Some([2.0, 4.0])),
    first("elephant × 100", (ELEPHANT, 100), CUT, Some([50.0, 100.0])),
    first("armadillo × 100", (ARMADILLO, 100), CUT, Some([90.0, 150.0])),
    first("bunny00 × 1,000", (BUNNY, 1000), CUT, Some([65.0, 100.0])),
    first("cube × 1,000, file to GLB", (Cube, 1000), (WHOLE, VORO), None),
    first("elephant × 100, file to GLB", (ELEPHANT, 100), TO_GLB, None),
    first("armadillo × 100, file to GLB", (ARMADILLO, 100), TO_GLB, Some([8.0, 20.0])),
    first("bunny00 × 1,000, file to GLB", (BUNNY, 1000), TO_GLB, None),
    Race { ours: PACKAGE, ..race("elephant × 100 in three.js, under Node", Scattered(ELEPHANT, 100), ("", PINATA), 10.0, None) },
    race("rough elephant × 100, beside a flat cut", Scattered(ELEPHANT, 100), (ROUGH, MANIFOLD), 1.0, None),
    race("prepare armadillo", Scattered(ARMADILLO, 1), ("prepare", LOAD), 1.0, None),
    race("two threads, armadillo × 1,000", Scattered(ARMADILLO, 1000), ("two-threads", ONE_THREAD), 1.6, None),
    race("Delaunay of 1,000 points", Points(1000), ("delaunay", CGAL), 1.3, Some(2.0)),
    race("Delaunay of 100,000 points", Points(100_000), ("delaunay", CGAL), 1.3, Some(2.0)),
    race("Voronoi cells of 1,000 points", Points(1000), ("cells", VORO), 2.0, Some(4.0)),
    race("Voronoi cells of 100,000 points", Points(100_000), ("cells", VORO), 2.0, Some(4.0)),
    race("load on a cantilever × 1,000, to 5%", Cantilever(1000), ("rough-stress", BLAST), 5.0, None),
];

/// One job on an input and on ten times that input.
pub struct Scaling {
    pub name: &'static str,
    pub job: Job,
    pub small: Input,
    pub large: Input,
    /// The most that its time and its memory may grow by.
    pub at_most: f64,
}

const fn scaling(name: &'static str, task: &'static str, small: Input, large: Input) -> Scaling {
    Scaling { name, job: ours(task), small, large, at_most: 12.0 }
}

const COARSE: Input = Scattered(Torus(125, 80), 100);
const FINE: Input = Scattered(Torus(400, 250), 100);

#[rustfmt::skip]
pub const SCALINGS: &[Scaling] = &[
    scaling("sites: 3,000 to 30,000 in a cube", "fracture", Scattered(Cube, 3000), Scattered(Cube, 30_000)),
    scaling("triangles: 20,000 to 200,000, torus × 100", "fracture", COARSE, FINE),
    scaling("triangles: 20,000 to 200,000, prepared", "prepare", COARSE, FINE),
    scaling("holes in one cap: 400 to 4,000", "fracture", Halved(Honeycomb(400)), Halved(Honeycomb(4000))),
    Scaling { at_most: 25.0, ..scaling("fragments under load: 1,000 to 10,000", "stress", Cantilever(1000), Cantilever(10_000)) },
];
