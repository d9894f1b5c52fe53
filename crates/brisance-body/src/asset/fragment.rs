//! One rigid piece of an asset or of a body.

use brisance_arena::le::U32;
use brisance_math::Vec3;

use super::{Asset, Hull, Mesh, Stored};
use crate::format::{Cutting, FragmentHead, FragmentRecord, Info, load};
use crate::pool::{BARE, Origin, Shard};
use crate::reach::max;
use crate::{Interior, Mass, Vertex};

/// One rigid piece, where it lies in the unbroken object. It was baked, or a shot made it.
#[derive(Clone, Copy)]
pub struct Fragment<'a> {
    index: u32,
    /// The baked fragment that it is, or is part of.
    baked: Stored<'a>,
    shard: Option<Shard<'a>>,
    info: &'a Info,
    cutting: &'a Cutting,
    meshes: &'a [u8],
    hulls: &'a [u8],
}

impl<'a> Fragment<'a> {
    #[inline]
    pub(super) fn new(asset: &Asset<'a>, index: u32, baked: Stored<'a>) -> Self {
        let &Asset { info, cutting, meshes, hulls, .. } = asset;
        Self { index, baked, shard: None, info, cutting, meshes, hulls }
    }

    pub(crate) fn of_shard(asset: &Asset<'a>, index: u32, shard: Shard<'a>) -> Option<Self> {
        Some(Self { index, shard: Some(shard), ..asset.fragment(shard.baked())? })
    }

    #[inline]
    pub(crate) fn record(&self) -> Stored<'a> {
        self.shard.map_or(self.baked, |shard| Stored::Whole(shard.record()))
    }

    #[inline]
    pub(crate) fn head(&self) -> &'a FragmentHead {
        self.record().head()
    }

    /// Its place among the fragments of its asset or its body.
    pub fn index(&self) -> u32 {
        self.index
    }

    /// The asset's fragment that it is, or that shots cut it from.
    pub fn baked_index(&self) -> u32 {
        self.shard.map_or(self.index, |shard| shard.baked())
    }

    /// The site whose cell it was cut from: the first of them, if fragments were merged.
    pub fn cell(&self) -> u32 {
        self.record().whole(&mut None).cell.get()
    }

    /// Whether it had an anchor when it was made. [`Group::is_anchored`](crate::Group::is_anchored)
    /// tells what still stands.
    pub fn is_anchored(&self) -> bool {
        self.record().has(FragmentRecord::ANCHORED)
    }

    /// Whether it was baked so that no shot cuts it.
    pub fn is_unbreakable(&self) -> bool {
        self.baked.has(FragmentRecord::UNBREAKABLE)
    }

    /// The material with which to draw its cut faces, if it was baked with one, as glass is.
    pub fn cut_material(&self) -> Option<u32> {
        (self.baked.flags() >> FragmentRecord::CUT_MATERIAL_SHIFT).checked_sub(1)
    }

    /// Its mass, volume, centre of mass and inertia.
    pub fn mass(&self) -> Mass {
        Mass::of(self.head())
    }

    /// The radius of a sphere about its centre of mass that holds it.
    pub fn radius(&self) -> f32 {
        self.head().radius.get()
    }

    /// What to draw. A fragment that a shot made keeps only positions and materials here:
    /// [`Fragment::triangle_vertices`] has the rest.
    #[inline]
    pub fn mesh(&self) -> Mesh<'a> {
        let (info, meshes) = self.shard.map_or((self.info, self.meshes), |at| (&BARE, at.bytes()));
        Mesh::read(info, self.record().whole(&mut None), meshes)
            .map_or(Mesh::empty(info), |(mesh, _)| mesh)
    }

    /// What to collide with: one hull, or for a concave fragment several that follow its shape.
    /// They are clear of those that this gives for any other fragment.
    pub fn hulls(&self) -> impl Iterator<Item = Hull<'a>> + Clone + use<'a> {
        let (section, (whole, end)) = (self.hull_bytes(), self.hull_and_end());
        let parts = Hull::read_parts(self.record().flags(), section, end);
        let only = (parts.len() == 0).then_some(whole);
        only.into_iter().chain(parts.map_while(|part| Some(part?.0)))
    }

    /// One hull for the whole, where [`Fragment::hulls`] would cost too much. It spans any hollow,
    /// and is cut back to be clear of that which this gives for any other fragment.
    pub fn hull(&self) -> Hull<'a> {
        self.hull_and_end().0
    }

    #[inline(never)]
    fn hull_and_end(&self) -> (Hull<'a>, usize) {
        let (mesh, spare) = (self.mesh(), &mut None);
        let record = self.record().whole(spare);
        if record.hull_vertex_count.get() == 0 {
            return (Hull::of_convex(&mesh, load(record.centre)), usize::MAX);
        }
        Hull::read(record, &mesh, self.hull_bytes()).unwrap_or_default()
    }

    fn hull_bytes(&self) -> &'a [u8] {
        self.shard.map_or(self.hulls, |shard| shard.bytes())
    }

    #[inline(never)]
    pub(crate) fn baked_triangles(&self) -> u32 {
        self.baked.whole(&mut None).triangle_count.get()
    }

    /// What a triangle of its mesh is part of, or `None` past the last.
    pub fn origin(&self, triangle: u32) -> Option<Origin> {
        match self.shard {
            Some(shard) => {
                shard.origins().get(triangle as usize).copied().map(U32::get).map(Origin)
            }
            None => (triangle < self.baked_triangles()).then_some(Origin(triangle)),
        }
    }

    /// A triangle's corners with all that the asset's vertices hold, or `None` past the last.
    ///
    /// After any number of shots they are interpolated within the baked triangle, so nothing drifts.
    /// New cuts are textured as the baked ones are.
    pub fn triangle_vertices(&self, triangle: u32) -> Option<[Vertex; 3]> {
        let corners = self.mesh().corners(triangle)?;
        let mut vertices = corners.map(Vertex::at);
        let origin = self.origin(triangle)?;
        if let Some(normal) = origin.cut_normal() {
            let mut slots = vertices.iter_mut();
            Interior::of(self.cutting).each_vertex(&corners, normal.into(), |vertex| {
                slots.next().into_iter().for_each(|slot| *slot = *vertex);
            });
            return Some(vertices);
        }
        let (mesh, _) = Mesh::read(self.info, self.baked.whole(&mut None), self.meshes)?;
        let (indices, [a, b, c]) = (mesh.triangle(origin.0)?, mesh.triangle_at(origin.0)?);
        for vertex in &mut vertices {
            vertex.colour = [0.0; 4];
            let weights = weights_of(vertex.position.into(), [a, b, c]);
            for (index, weight) in indices.into_iter().zip(weights) {
                let mut corner = mesh.full_vertex(index)?;
                let parts = corner.values_mut().into_iter().flatten();
                let sums = vertex.values_mut().into_iter().flatten();
                sums.zip(parts).for_each(|(sum, part)| *sum += *part * weight);
            }
            vertex.normalize(|| (b - a).cross(c - a));
        }
        Some(vertices)
    }
}

/// The share of each corner in a point of their triangle. At a corner, it has it all.
fn weights_of(point: Vec3, [a, b, c]: [Vec3; 3]) -> [f32; 3] {
    let normal = (b - a).cross(c - a).normalized().unwrap_or_default();
    let weight = |p: Vec3, q: Vec3| max(0.0, (p - point).cross(q - point).dot(normal));
    let (u, v, w) = (weight(b, c), weight(c, a), weight(a, b));
    if u + v + w > 0.0 {
        return [u, v, w].map(|weight| weight / (u + v + w));
    }
    if point == b {
        [0.0, 1.0, 0.0]
    } else if point == c {
        [0.0, 0.0, 1.0]
    } else {
        [1.0, 0.0, 0.0]
    }
}

impl core::fmt::Debug for Fragment<'_> {
    fn fmt(&self, out: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        out.debug_struct("Fragment").field("index", &self.index).finish_non_exhaustive()
    }
}
