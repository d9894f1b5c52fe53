//! Brisance's side of `cargo xtask bench`, apart from xtask so that it alone is built for release.
//!
//! Like each of `../peers`, it takes a task and a folder. The folder holds `positions.f32`,
//! `triangles.u32` and `sites.f64`: little-endian numbers in threes. It repeats the task for a
//! quarter of a second, and prints JSON with the best `seconds` and the `volumes` that it found,
//! which are compared with the others'. Ours adds the `bytes` of memory that the task needs.
//!
//! With a third argument, `once`, ours, Manifold and Voro++ do not repeat the task.
//!
//! Times on one thread are processor times, on which other programs have little effect.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use brisance::body::load::{Load, Solver};
use brisance::body::{Asset, Body};
use brisance::math::{Aabb, Vec3};
use brisance::{Mesh, Rough, Solid};
use brisance_delaunay::{Delaunay, Grid};
use brisance_host::cut::Cutter;
use brisance_voronoi::Diagram;
use cpu_time::ProcessTime;

struct Timing {
    seconds: f64,
    volumes: Vec<f64>,
    bytes: usize,
}

#[derive(Clone, Copy)]
enum Clock {
    Processor,
    Wall,
}

/// The least time of `work`, and its last result.
fn best_seconds<T>(clock: Clock, mut work: impl FnMut() -> Result<T>) -> Result<(f64, T)> {
    let (began, mut best) = (ProcessTime::now(), f64::INFINITY);
    let is_once = std::env::args().nth(3).is_some_and(|argument| argument == "once");
    loop {
        let (processor, wall) = (ProcessTime::now(), Instant::now());
        let result = work()?;
        let taken = match clock {
            Clock::Processor => processor.elapsed(),
            Clock::Wall => wall.elapsed(),
        };
        best = best.min(taken.as_secs_f64());
        if is_once || began.elapsed().as_millis() >= 250 {
            return Ok((best, result));
        }
    }
}

fn read<T: bytemuck::Pod>(folder: &Path, name: &str) -> Result<Vec<T>> {
    let bytes = std::fs::read(folder.join(name)).with_context(|| format!("cannot read {name}"))?;
    Ok(bytemuck::pod_collect_to_vec(&bytes))
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [task, folder, ..] = &arguments[..] else { bail!("run `cargo xtask bench`") };
    let folder = Path::new(folder);
    let (positions, triangles) = (read(folder, "positions.f32")?, read(folder, "triangles.u32")?);
    let (mesh, sites) = (Mesh::new(&positions, &triangles), read(folder, "sites.f64")?);
    let cutter = Cutter::new().threads(1);
    let Timing { seconds, volumes, bytes } = match task.as_str() {
        "prepare" => prepare(&mesh)?,
        "fracture" => fracture(&mesh, &sites, cutter, Clock::Processor)?,
        "rough" => fracture(&mesh, &sites, cutter.rough(Rough::new(1.0)), Clock::Processor)?,
        "one-thread" => fracture(&mesh, &sites, cutter, Clock::Wall)?,
        "two-threads" => fracture(&mesh, &sites, cutter.threads(2), Clock::Wall)?,
        "delaunay" => delaunay(&sites)?,
        "cells" => cells(&sites)?,
        "stress" => stress(&read(folder, "asset.brisance")?, false)?,
        "rough-stress" => stress(&read(folder, "asset.brisance")?, true)?,
        _ => bail!("there is no task `{task}`"),
    };
    println!(r#"{{"seconds": {seconds}, "bytes": {bytes}, "volumes": {volumes:?}}}"#);
    Ok(())
}

// The peers allocate while they are timed, so every task here makes its buffers within the time.

fn prepare(mesh: &Mesh<'_>) -> Result<Timing> {
    let (seconds, volume) = best_seconds(Clock::Processor, || {
        Ok(Solid::prepare(mesh, &mut vec![0; mesh.prepare_bytes()])?.volume())
    })?;
    Ok(Timing { seconds, volumes: vec![volume], bytes: mesh.prepare_bytes() })
}

fn fracture(
    mesh: &Mesh<'_>,
    sites: &[[f64; 3]],
    cutter: Cutter<'_>,
    clock: Clock,
) -> Result<Timing> {
    let mut buffer = vec![0; mesh.prepare_bytes()];
    let solid = Solid::prepare(mesh, &mut buffer)?;
    let sites: Vec<_> = sites.iter().map(|site| site.map(|value| value as f32)).collect();
    let (seconds, cut) = best_seconds(clock, || Ok(cutter.cut(&solid, &sites)?))?;
    let mut volumes = vec![0.0; sites.len()];
    cut.fragments().for_each(|fragment| volumes[fragment.cell() as usize] += fragment.volume());
    Ok(Timing { seconds, volumes, bytes: cut.workspace_bytes() })
}

/// A solve from the start. If it `is_rough`, it stops as the peer does: as soon as its peak stress
/// stays within 5% of the converged one.
fn stress(asset: &[u8], is_rough: bool) -> Result<Timing> {
    let asset = Asset::open(asset)?;
    let mut state = vec![0; Body::state_bytes(&asset)];
    let mut body = Body::new(asset, &mut state)?;
    let bytes = Solver::workspace_bytes(&body);
    let mut peak = |tolerance: f32| {
        let load = Load::new().strength(f32::INFINITY).tolerance(tolerance);
        let settled = Solver::new(&body, &load, &mut vec![0; bytes])?.settle(&mut body)?;
        ensure!(settled.has_converged(), "the solve has not converged");
        Ok(settled.peak_stress())
    };
    let mut tolerance = Load::DEFAULT_TOLERANCE;
    if is_rough {
        let converged = peak(tolerance)?;
        while tolerance < 0.5 && (peak(1.5 * tolerance)? / converged - 1.0).abs() <= 0.05 {
            tolerance *= 1.5;
        }
    }
    let (seconds, found) = best_seconds(Clock::Processor, || peak(tolerance))?;
    let theory = 3.0 * 9.81 * 8.0 * 8.0;
    ensure!((0.9..1.3).contains(&(found / theory)), "beam theory gives {theory}, and not {found}");
    let volumes = asset.fragments().map(|fragment| fragment.mass().volume().into()).collect();
    Ok(Timing { seconds, volumes, bytes })
}

fn unit_box() -> Aabb<f64> {
    Aabb::new([0.0; 3], [1.0; 3])
}

fn workspace_for(sites: &[[f64; 3]]) -> Vec<u8> {
    vec![0; 65_536 + 300 * sites.len()]
}

fn delaunay(sites: &[[f64; 3]]) -> Result<Timing> {
    let rounded = || {
        let grid = Grid::around(&unit_box()).context("no grid")?;
        anyhow::Ok(sites.iter().map(|&site| grid.round(site)).collect::<Vec<_>>())
    };
    let (seconds, bytes) = best_seconds(Clock::Processor, || {
        Ok(Delaunay::new(&rounded()?, &mut workspace_for(sites))?.workspace_bytes())
    })?;
    // Each point's share of the tetrahedra around it, which changes if any tetrahedron does.
    let mut volumes = vec![0.0; sites.len()];
    for corners in Delaunay::new(&rounded()?, &mut workspace_for(sites))?.tetrahedra() {
        let [a, b, c, d] = corners.map(|corner| Vec3::from(sites[corner as usize]));
        let quarter = (b - a).cross(c - a).dot(d - a) / 24.0;
        corners.iter().for_each(|&corner| volumes[corner as usize] += quarter);
    }
    Ok(Timing { seconds, volumes, bytes })
}

fn cells(sites: &[[f64; 3]]) -> Result<Timing> {
    let (seconds, (volumes, bytes)) = best_seconds(Clock::Processor, || {
        let (mut workspace, mut scratch) = (workspace_for(sites), vec![0; 65_536]);
        let diagram = Diagram::new(sites, &unit_box(), &mut workspace)?;
        let mut volumes = vec![0.0; sites.len()];
        // Voro++ too goes block by block.
        for site in diagram.spatial_order() {
            volumes[site as usize] = diagram.cell(site, &unit_box(), &mut scratch)?.volume();
        }
        Ok((volumes, diagram.workspace_bytes()))
    })?;
    Ok(Timing { seconds, volumes, bytes })
}
