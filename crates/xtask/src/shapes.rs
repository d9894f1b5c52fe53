//! The meshes that the boards and the benchmarks cut.

use std::path::{Path, PathBuf};

use anyhow::Result;
use brisance::{Pattern, Solid};
use brisance_host::job::Subject;
use brisance_host::repair::Repair;
pub use brisance_tests::Shape;

use crate::setup::require;
use crate::shell::{Run, command, scratch};

pub fn cube() -> Shape {
    cuboid([0.0; 3], [1.0; 3])
}

/// A torus of `2 * around * across` triangles.
pub fn torus(around: u32, across: u32) -> Shape {
    let (positions, pairs): (_, Vec<_>) = suite::shapes::torus(around, across).unzip();
    Shape { positions, triangles: pairs.into_flattened() }
}

/// A unit cube with cavities, every one of which the plane z = 0.5 opens.
pub fn honeycomb(cavities: u32) -> Shape {
    let side = (cavities - 1).isqrt() + 1;
    (0..cavities).fold(cube(), |shape, cavity| {
        let corner = |inset: f32, z| {
            let [x, y] = [cavity % side, cavity / side].map(|i| (i as f32 + inset) / side as f32);
            [x, y, z]
        };
        // With its corners swapped, a box is inside out.
        shape.and(cuboid(corner(0.75, 0.75), corner(0.25, 0.25)))
    })
}

/// One of the meshes in Debian's `libcgal-demo`, such as `elephant`.
pub fn from_cgal(name: &str) -> Result<Shape> {
    let model = brisance_host::read::model(cgal_mesh(name)?)?;
    Ok(Shape { positions: model.surface.positions, triangles: model.surface.triangles })
}

/// The box of the boards' suite, whose faces share their corners.
pub fn cuboid(low: [f32; 3], high: [f32; 3]) -> Shape {
    let positions = suite::shapes::box_corners(low, high).into_iter().collect();
    Shape { positions, triangles: suite::shapes::BOX.to_vec() }
}

/// Unpacks one of the meshes in Debian's `libcgal-demo`.
pub fn cgal_mesh(name: &str) -> Result<PathBuf> {
    const ARCHIVE: &str = "/usr/share/doc/libcgal-dev/data.tar.gz";
    let (folder, member) = (scratch("bench")?, format!("data/meshes/{name}.off"));
    if !folder.join(&member).exists() {
        require(&[ARCHIVE])?;
        command("tar -xzf").args([ARCHIVE, &member]).current_dir(&folder).run()?;
    }
    Ok(folder.join(member))
}

/// Reads, repairs and prepares a model as `brisance fracture` does.
pub fn load(path: &Path) -> Result<Subject> {
    Ok(Subject::new(brisance_host::read::model(path)?, Some(&Repair::new()))?)
}

/// The sites of `brisance fracture --cells CELLS --seed SEED`.
pub fn scatter(solid: &Solid<'_>, cells: usize, seed: u64) -> Result<Vec<[f32; 3]>> {
    Ok(Pattern::uniform().seed(seed).scatter(solid, &mut vec![[0.0; 3]; cells])?.to_vec())
}
