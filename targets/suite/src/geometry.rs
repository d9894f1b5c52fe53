//! Cases for distances and diagrams.

use brisance::math::Aabb;
use brisance::math::distance::{Linear, closest};
use brisance_delaunay::Delaunay;
use brisance_voronoi::Diagram;

use crate::cuts::{prepare_box, scatter};
use crate::hash::Hash;
use crate::{Failure, Outcome, expect, take};

/// Every pair of kinds, skew and nearly parallel, at three scales.
pub fn distances(_: &mut [u8]) -> Result<Outcome, Failure> {
    let mut hash = Hash::new();
    for scale in [1e-6, 1.0, 1e6] {
        let shape = |kind, origin: [f32; 3], other: [f32; 3]| {
            let (origin, other) = (origin.map(|x| x * scale), other.map(|x| x * scale));
            match kind {
                0 => Linear::point(origin),
                1 => Linear::segment(origin, other),
                2 => Linear::ray(origin, other),
                _ => Linear::line(origin, other),
            }
        };
        for heading in [[-0.4, 0.9, 0.3], [1.1, 0.700_01, -0.2]] {
            for pair in 0..16 {
                let first = shape(pair / 4, [0.1, 0.2, 0.3], [1.1, 0.7, -0.2]);
                let second = shape(pair % 4, [0.9, -1.3, 0.8], heading);
                let approach = closest(&first, &second).ok_or(Failure::Untrue("they approach"))?;
                hash.floats(&approach.parameters());
                hash.floats(approach.points().map(|point| point.to_array()).as_flattened());
                hash.floats(&[approach.distance()]);
            }
        }
    }
    Ok(Outcome { digest: hash.0, bytes: 0 })
}

/// The Delaunay and Voronoi crates by themselves.
pub fn diagram(mut memory: &mut [u8]) -> Result<Outcome, Failure> {
    let (bounds, mut hash) = (Aabb::new([0.0; 3], [1.0; 3]), Hash::new());
    let sites = scatter(&prepare_box([0.0; 3], [1.0; 3], &mut memory)?, 10, &mut memory)?;
    let points = take(&mut memory, sites.len())?;
    for (point, site) in points.iter_mut().zip(sites) {
        *point = site.map(|value| (value * 16_000_000.0) as i32);
    }
    let delaunay = Delaunay::new(points, memory)?;
    delaunay.tetrahedra().for_each(|corners| hash.indices(&corners));
    delaunay.hull().for_each(|corners| hash.indices(&corners));
    hash.word(delaunay.workspace_bytes() as u64);

    let (workspace, scratch) = memory.split_at_mut(memory.len() / 2);
    let (diagram, mut volume) = (Diagram::new(sites, &bounds, workspace)?, 0.0);
    for site in 0..sites.len() as u32 {
        let cell = diagram.cell(site, &bounds, scratch)?;
        volume += cell.volume();
        hash.doubles(&[cell.volume()]);
        cell.vertices().for_each(|vertex| hash.doubles(&vertex));
        cell.neighbours().for_each(|neighbour| hash.word(neighbour.into()));
    }
    expect((volume - 1.0).abs() < 1e-6, "the cells fill the box")?;
    Ok(Outcome { digest: hash.0, bytes: diagram.workspace_bytes() })
}
