//! Shapes, and the bake that a device would run.

use std::collections::BTreeSet;

use brisance::bake::{Baker, Options};
use brisance::body::{Asset, Body, Hit};
use brisance::math::Vec3;
use brisance::{Error, Fracture, Mesh, Pattern, Solid};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

pub type Point = [f32; 3];

pub struct Shape {
    pub positions: Vec<Point>,
    pub triangles: Vec<[u32; 3]>,
}

impl Shape {
    /// The surface of some cells of a grid, each of this size.
    pub fn voxels(cells: impl IntoIterator<Item = [i32; 3]>, size: Point) -> Self {
        let cells: BTreeSet<_> = cells.into_iter().collect();
        let (mut positions, mut triangles) = (Vec::new(), Vec::new());
        for (&cell, side) in cells.iter().flat_map(|cell| (0..6).map(move |side| (cell, side))) {
            let (axis, high) = (side / 2, side as i32 % 2);
            let mut beside = cell;
            beside[axis] += 2 * high - 1;
            if cells.contains(&beside) {
                continue;
            }
            let first = positions.len() as u32;
            triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
            for [u, v] in [[0, 0], [high, 1 - high], [1, 1], [1 - high, high]] {
                let mut corner = cell;
                corner[axis] += high;
                corner[(axis + 1) % 3] += u;
                corner[(axis + 2) % 3] += v;
                positions.push(std::array::from_fn(|axis| corner[axis] as f32 * size[axis]));
            }
        }
        Self { positions, triangles }
    }

    /// A box from the origin.
    pub fn block(size: Point) -> Self {
        Self::voxels([[0; 3]], size)
    }

    /// A square of three units with a hole of one through it along z.
    pub fn ring() -> Self {
        Self::voxels((0..9).filter(|&at| at != 4).map(|at| [at % 3, at / 3, 0]), [1.0; 3])
    }

    /// A back with six teeth, so that a cell holds several lumps and concave ones.
    pub fn comb() -> Self {
        let cells = (0..11).flat_map(|x| (0..6).map(move |y| [x, y, 0]));
        Self::voxels(cells.filter(|[x, y, _]| x % 2 == 0 || *y == 0), [0.25, 0.5, 1.0])
    }

    pub fn moved(mut self, change: impl Fn(Vec3) -> Vec3) -> Self {
        self.positions.iter_mut().for_each(|point| *point = change((*point).into()).into());
        self
    }

    pub fn mesh(&self) -> Mesh<'_> {
        Mesh::new(&self.positions, &self.triangles)
    }

    pub fn solid(&self) -> Solid<'static> {
        prepare(&self.mesh())
    }

    /// The asset of this many uniform cells.
    pub fn baked(&self, cells: usize, seed: u64, options: Options<'_>) -> Asset<'static> {
        let solid = self.solid();
        bake(&solid, &sites(&solid, cells, seed), options)
    }
}

pub fn prepare(mesh: &Mesh<'_>) -> Solid<'static> {
    Solid::prepare(mesh, vec![0; mesh.prepare_bytes()].leak()).unwrap()
}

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

pub fn bake(solid: &Solid<'_>, sites: &[Point], options: Options<'_>) -> Asset<'static> {
    Asset::open(bake_within(solid, sites, options, [1 << 21; 2]).unwrap().0.leak()).unwrap()
}

pub fn body(asset: Asset<'static>) -> Body<'static> {
    Body::new(asset, vec![0xa5; Body::state_bytes(&asset)].leak()).unwrap()
}

/// Lands the hit, and returns the fragments of each group that is reported.
pub fn strike(body: &mut Body<'_>, hit: Hit) -> Vec<Vec<u32>> {
    body.hit(&hit).unwrap();
    std::iter::from_fn(|| Some(body.split()?.fragments().collect())).collect()
}

pub struct Random(pub Pcg32);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, 7))
    }

    pub fn below(&mut self, bound: u32) -> u32 {
        self.0.next_u32() % bound
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.below(1 << 24) as f32 / (1 << 24) as f32
    }

    pub fn point(&mut self, low: f32, high: f32) -> Point {
        [(); 3].map(|()| self.between(low, high))
    }
}

pub fn wide(point: Point) -> Vec3<f64> {
    Vec3::from(point).cast()
}
