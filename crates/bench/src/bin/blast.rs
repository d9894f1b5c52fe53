//! NVIDIA Blast's stress solver as a peer, on the `asset.brisance` in the folder that it is given.
//!
//! Its answer is the peak of its own stress formula, without the bonds under a tenth of the mean
//! area, on which that formula is far too high. The time is that of setting up and of the fewest
//! iterations after which the answer stays within 5% of the converged one.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use blast_stress_solver::Vec3;
use blast_stress_solver::bond_stress::compute_bond_stress;
use blast_stress_solver::stress_processor::*;
use brisance::body::{Asset, Body};
use cpu_time::ProcessTime;

/// Far more than it takes to converge.
const ITERATIONS: u32 = 3000;

struct Problem {
    /// The fragments, and then the ground, which has no mass.
    nodes: Vec<StressNodeDesc>,
    bonds: Vec<StressBondDesc>,
    areas: Vec<f32>,
}

fn vector([x, y, z]: [f32; 3]) -> Vec3 {
    Vec3::new(x, y, z)
}

impl Problem {
    fn of(asset: Asset<'_>) -> Result<Self> {
        let mut state = vec![0; Body::state_bytes(&asset)];
        let body = Body::new(asset, &mut state)?;
        let node = |mass: brisance::body::Mass| {
            let inertia = (0..3).map(|axis| mass.inertia()[axis][axis]).sum::<f32>() / 3.0;
            StressNodeDesc { com: vector(mass.centroid()), mass: mass.mass(), inertia }
        };
        let mut nodes: Vec<_> = asset.fragments().map(|fragment| node(fragment.mass())).collect();
        let mut bonds = Vec::new();
        for bond in body.view().bonds() {
            let centroid = vector(bond.centroid());
            let [node0, mut node1] = bond.fragments();
            if node1 == brisance::body::Bond::GROUND {
                // Its formula takes the normal from the centres, so the ground is a mirror image.
                let com = centroid + (centroid - nodes[node0 as usize].com);
                node1 = nodes.len() as u32;
                nodes.push(StressNodeDesc { com, mass: 0.0, inertia: 0.0 });
            }
            bonds.push(StressBondDesc { centroid, node0, node1 });
        }
        Ok(Self { nodes, bonds, areas: body.view().bonds().map(|bond| bond.area()).collect() })
    }

    /// Sets it up as Blast's own `ExtStressSolver` does, and iterates in batches.
    fn solve(
        &self,
        batches: u32,
        each: u32,
        mut visit: impl FnMut(&[StressImpulse]),
    ) -> Result<()> {
        let data = StressDataParams { equalize_masses: true, center_bonds: true };
        let mut solver =
            StressProcessor::new(&self.nodes, &self.bonds, data).context("no solver")?;
        let fall = |node: &StressNodeDesc| StressVelocity {
            lin: Vec3::new(0.0, if node.mass > 0.0 { -9.81 } else { 0.0 }, 0.0),
            ang: Vec3::ZERO,
        };
        let velocities: Vec<_> = self.nodes.iter().map(fall).collect();
        let mut impulses = vec![StressImpulse::default(); self.bonds.len()];
        for batch in 0..batches {
            let is_resumed = batch > 0;
            let settings = StressSolverParams {
                max_iterations: each,
                tolerance: 1e-6,
                warm_start: is_resumed,
            };
            // It reports running out of iterations as an error.
            let _ = solver.solve(&mut impulses, &velocities, settings, is_resumed);
            visit(&impulses);
        }
        Ok(())
    }

    fn peak(&self, impulses: &[StressImpulse]) -> f32 {
        let least = 0.1 * self.areas.iter().sum::<f32>() / self.areas.len() as f32;
        let bonds = self.bonds.iter().zip(impulses).zip(&self.areas);
        let stresses = bonds
            .filter(|&(_, &area)| area >= least)
            .map(|((bond, impulse), &area)| compute_bond_stress(bond, impulse, &self.nodes, area));
        stresses.map(|stress| stress.tension.max(stress.compression)).fold(0.0, f32::max)
    }
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [_, folder] = &arguments[..] else { bail!("run `cargo xtask bench`") };
    let bytes = std::fs::read(Path::new(folder).join("asset.brisance"))?;
    let asset = Asset::open(&bytes)?;
    let problem = Problem::of(asset)?;

    let mut peaks = Vec::new();
    problem.solve(ITERATIONS, 1, |impulses| peaks.push(problem.peak(impulses)))?;
    let converged = peaks[peaks.len() - 1];
    let is_off = |peak: f32, share: f32| (peak - converged).abs() > share * converged;
    let is_steady = !peaks[peaks.len() / 2..].iter().any(|&peak| is_off(peak, 0.005));
    ensure!(converged > 0.0 && is_steady, "Blast has not converged");
    let last_off = peaks.iter().rposition(|&peak| is_off(peak, 0.05));
    let needed = last_off.ok_or(anyhow!("Blast was right at once"))? as u32 + 2;

    let (began, mut seconds) = (ProcessTime::now(), f64::INFINITY);
    while began.elapsed().as_millis() < 250 {
        let (start, mut peak) = (ProcessTime::now(), 0.0);
        problem.solve(1, needed, |impulses| peak = problem.peak(impulses))?;
        seconds = seconds.min(start.elapsed().as_secs_f64());
        ensure!(!is_off(peak, 0.05), "Blast's timed answer is {peak}, and not {converged}");
    }
    let volumes: Vec<_> = asset.fragments().map(|fragment| fragment.mass().volume()).collect();
    println!(r#"{{"seconds": {seconds}, "iterations": {needed}, "volumes": {volumes:?}}}"#);
    Ok(())
}
