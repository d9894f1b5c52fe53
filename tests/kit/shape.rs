//! Closed meshes to test with.

use std::collections::BTreeSet;
use std::f32::consts::TAU;

use crate::check::{self, Rigour};
use brisance::math::{Aabb, Vec3};
use brisance::{Error, Mesh, Rough, Solid};
use brisance_host::cut::{Cut, Cutter};

/// A mesh without attributes. The faces that are made here have their own corners.
#[derive(Clone, Debug, Default)]
pub struct Shape {
    /// The vertices.
    pub positions: Vec<[f32; 3]>,
    /// Anticlockwise seen from outside.
    pub triangles: Vec<[u32; 3]>,
}

impl Shape {
    /// Adds a convex face.
    pub fn add_face(&mut self, corners: &[[f32; 3]]) {
        let first = self.positions.len() as u32;
        self.positions.extend(corners);
        self.triangles
            .extend((2..corners.len() as u32).map(|last| [first, first + last - 1, first + last]));
    }

    /// The unit cubes, among `size` of them from the origin, that `is_solid` picks.
    pub fn voxels(size: [i32; 3], is_solid: impl Fn([i32; 3]) -> bool) -> Self {
        let is_solid = |voxel: [i32; 3]| {
            (0..3).all(|axis| (0..size[axis]).contains(&voxel[axis])) && is_solid(voxel)
        };
        let mut shape = Self::default();
        for index in 0..size[0] * size[1] * size[2] {
            let voxel = [index % size[0], index / size[0] % size[1], index / size[0] / size[1]];
            for (axis, side) in (0..3).flat_map(|axis| [(axis, 0), (axis, 1)]) {
                let mut beyond = voxel;
                beyond[axis] += 2 * side - 1;
                if is_solid(voxel) && !is_solid(beyond) {
                    shape.add_face(&[(0, 0), (side, 1 - side), (1, 1), (1 - side, side)].map(
                        |(u, v)| {
                            let mut corner = voxel;
                            corner[axis] += side;
                            corner[(axis + 1) % 3] += u;
                            corner[(axis + 2) % 3] += v;
                            corner.map(|value| value as f32)
                        },
                    ));
                }
            }
        }
        shape
    }

    /// These cells of a grid from the origin, each of this size.
    pub fn cells(cells: impl IntoIterator<Item = [i32; 3]>, size: [f32; 3]) -> Self {
        let cells: BTreeSet<_> = cells.into_iter().collect();
        assert!(cells.iter().flatten().all(|&index| index >= 0));
        let counts =
            [0, 1, 2].map(|axis| cells.iter().map(|cell| cell[axis] + 1).max().unwrap_or(0));
        Self::voxels(counts, |cell| cells.contains(&cell))
            .moved(|corner| std::array::from_fn(|axis| corner[axis] * size[axis]))
    }

    /// A box from the origin.
    pub fn block(size: [f32; 3]) -> Self {
        Self::cuboid([0.0; 3], size)
    }

    /// A square of three units with a hole of one through it along z.
    pub fn ring() -> Self {
        Self::voxels([3, 3, 1], |cell| cell != [1, 1, 0])
    }

    /// A back with six teeth, so that a cell holds several lumps and concave ones.
    pub fn comb() -> Self {
        Self::voxels([11, 6, 1], |[x, y, _]| x % 2 == 0 || y == 0)
            .moved(|[x, y, z]| [x / 4.0, y / 2.0, z])
    }

    /// A box.
    pub fn cuboid(low: [f32; 3], high: [f32; 3]) -> Self {
        Self::voxels([1; 3], |_| true).moved(|corner| {
            std::array::from_fn(|axis| if corner[axis] == 0.0 { low[axis] } else { high[axis] })
        })
    }

    /// A tube round the z axis, `around` by `across` quads, whose thickness `radius` gives for each
    /// vertex. It must stay under 2, the radius of the ring.
    pub fn torus(around: u32, across: u32, radius: impl Fn(u32, u32) -> f32) -> Self {
        let point = |u: u32, v: u32| {
            let (u, v) = (u % around, v % across);
            let (ring, tube) = (TAU * u as f32 / around as f32, TAU * v as f32 / across as f32);
            let reach = 2.0 + radius(u, v) * tube.cos();
            [reach * ring.cos(), reach * ring.sin(), radius(u, v) * tube.sin()]
        };
        let mut shape = Self::default();
        for (u, v) in (0..around).flat_map(|u| (0..across).map(move |v| (u, v))) {
            shape.add_face(&[point(u, v), point(u + 1, v), point(u + 1, v + 1), point(u, v + 1)]);
        }
        shape
    }

    /// Each vertex where `place` puts it.
    pub fn moved(mut self, place: impl Fn([f32; 3]) -> [f32; 3]) -> Self {
        self.positions.iter_mut().for_each(|position| *position = place(*position));
        self
    }

    /// As [`moved`](Self::moved), in vectors.
    pub fn transformed(self, place: impl Fn(Vec3) -> Vec3) -> Self {
        self.moved(|position| place(position.into()).into())
    }

    /// Inside out.
    pub fn turned(mut self) -> Self {
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        self
    }

    /// Both meshes as one.
    pub fn and(mut self, other: Self) -> Self {
        let first = self.positions.len() as u32;
        self.triangles
            .extend(other.triangles.iter().map(|triangle| triangle.map(|vertex| vertex + first)));
        self.positions.extend(other.positions);
        self
    }

    /// The box around it.
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.positions.iter().copied()).unwrap_or(Aabb::new([0.0; 3], [0.0; 3]))
    }

    /// As the product takes it.
    pub fn mesh(&self) -> Mesh<'_> {
        Mesh::new(&self.positions, &self.triangles)
    }

    /// Prepares it in `storage`, which is first filled with rubbish.
    pub fn prepare<'a>(&self, storage: &'a mut Vec<u8>) -> Result<Solid<'a>, Error> {
        *storage = vec![0xA5; self.mesh().prepare_bytes()];
        Solid::prepare(&self.mesh(), storage)
    }

    /// Prepares it, fractures it, and holds the result to the invariants.
    pub fn fracture<'a>(
        &self,
        sites: &[[f32; 3]],
        rigour: Rigour,
        storage: &'a mut Vec<u8>,
    ) -> Result<Cut<'a>, String> {
        self.fracture_rough(sites, Rough::default(), rigour, storage)
    }

    /// The same, with cuts that may be rough.
    pub fn fracture_rough<'a>(
        &self,
        sites: &[[f32; 3]],
        rough: Rough,
        rigour: Rigour,
        storage: &'a mut Vec<u8>,
    ) -> Result<Cut<'a>, String> {
        let solid = self.prepare(storage).map_err(|error| error.to_string())?;
        let cut = Cutter::new()
            .threads(1)
            .rough(rough)
            .cut(&solid, sites)
            .map_err(|error| error.to_string())?;
        check::fracture(&self.positions, &self.triangles, &cut, rigour)?;
        Ok(cut)
    }
}
