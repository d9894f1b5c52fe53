//! The bake that a device would run, and bodies to strike. Buffers are leaked, to keep tests short.

use brisance::bake::{Baker, Options};
use brisance::body::{Asset, Body, Hit};
use brisance::math::Vec3;
use brisance::shot::{self, Report, Shot};
use brisance::{Error, Fracture, Mesh, Pattern, Solid};

use crate::Shape;

/// A position or a direction.
pub type Point = [f32; 3];

impl Shape {
    /// It, prepared.
    pub fn solid(&self) -> Solid<'static> {
        prepare(&self.mesh())
    }

    /// The asset of this many uniform cells.
    pub fn baked(&self, cells: usize, seed: u64, options: Options<'_>) -> Asset<'static> {
        let solid = self.solid();
        bake(&solid, &sites(&solid, cells, seed), options)
    }
}

/// The solid of a mesh that must be closed.
pub fn prepare(mesh: &Mesh<'_>) -> Solid<'static> {
    Solid::prepare(mesh, vec![0; mesh.prepare_bytes()].leak()).unwrap()
}

/// Uniform sites.
pub fn sites(solid: &Solid<'_>, count: usize, seed: u64) -> Vec<Point> {
    Pattern::uniform().seed(seed).scatter(solid, &mut vec![[0.0; 3]; count]).unwrap().to_vec()
}

/// The asset's bytes and the workspace that it needed, from buffers of these sizes.
pub fn bake_within(
    solid: &Solid<'_>,
    sites: &[Point],
    options: Options<'_>,
    sizes: [usize; 2],
) -> Result<(Vec<u8>, usize), Error> {
    // Neither zeroed nor aligned.
    let [mut output, mut baking] = sizes.map(|size| vec![0xa5; size + 1]);
    let mut cutting = vec![0; 4096 * (sites.len() + 16)];
    let mut fracture = Fracture::new(solid, sites, &mut cutting)?;
    let mut baker = Baker::new(solid, &options, &mut output[1..], &mut baking[1..])?;
    while let Some(fragment) = fracture.next_fragment()? {
        baker.add(&fragment)?;
    }
    let baked = baker.finish()?;
    Ok((baked.asset().as_bytes().to_vec(), baked.workspace_bytes()))
}

/// The asset, from ample buffers.
pub fn bake(solid: &Solid<'_>, sites: &[Point], options: Options<'_>) -> Asset<'static> {
    Asset::open(bake_within(solid, sites, options, [1 << 21; 2]).unwrap().0.leak()).unwrap()
}

/// A whole body.
pub fn body(asset: Asset<'static>) -> Body<'static> {
    Body::new(asset, vec![0xa5; Body::state_bytes(&asset)].leak()).unwrap()
}

/// A whole body with a pool of this many bytes.
pub fn pooled(asset: Asset<'static>, pool: usize) -> Body<'static> {
    Body::with_pool(asset, vec![0xa5; Body::state_bytes(&asset) + pool].leak()).unwrap()
}

/// Fires the shot, with ample workspace.
pub fn shoot(body: &mut Body<'_>, shot: Shot) -> Report {
    shot::fire(body, &shot, &mut vec![0xa5; 1 << 19]).unwrap()
}

/// Lands the hit, and returns the fragments of each group that is reported.
pub fn strike(body: &mut Body<'_>, hit: Hit) -> Vec<Vec<u32>> {
    body.hit(&hit).unwrap();
    std::iter::from_fn(|| Some(body.split()?.fragments().collect())).collect()
}

/// The same point in `f64`.
pub fn wide(point: Point) -> Vec3<f64> {
    Vec3::from(point).cast()
}
