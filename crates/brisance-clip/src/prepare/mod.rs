//! From a mesh to a solid: weld, order, pair the edges, split the fans, inset, box, and check.

mod inset;
mod inside_out;
mod pairing;
mod weld;

use brisance_arena::le::{F32, I32, U32};
use brisance_arena::{Arena, Full, Slots, bytes_for_words, words_in};
use brisance_math::exact::{self, Point};
use brisance_math::kd::{self, Item, Node};
use brisance_math::{Aabb, Grid, Vec3};

use crate::solid::format::{self, Counts, Header, Sections, SectionsMut};
use crate::solid::{six_volumes, tree};
use crate::{Error, Mesh, Solid};
use inside_out::{simple, star};

/// The welded triangles in the solid's order, wound outwards.
struct Surface<'a> {
    /// Each of the mesh's vertices on the grid.
    points: &'a [Point],
    /// Of vertices in one place, each corner names the first.
    corners: &'a [[u32; 3]],
    origins: &'a [u32],
    turned: bool,
}

impl Surface<'_> {
    /// The vertex at which an edge, named `4 * triangle + corner`, starts.
    #[inline(always)]
    fn start(&self, edge: u32) -> u32 {
        self.corners.as_flattened().at(edge - edge / 4) // `3 * triangle + corner`
    }

    #[cfg_attr(not(small), inline(always))]
    fn points(&self, triangle: u32) -> [Point; 3] {
        let [a, b, c] = self.corners.at(triangle);
        [self.points.at(a), self.points.at(b), self.points.at(c)]
    }

    /// The mesh's own vertices at a triangle's corners.
    fn unwelded(&self, mesh: &Mesh<'_>, triangle: u32) -> [u32; 3] {
        wound(mesh.triangles.at(self.origins.at(triangle)), self.turned)
    }
}

/// The edge that follows `edge` round its triangle.
#[inline(always)]
fn next(edge: u32) -> u32 {
    if edge % 4 == 2 { edge - 2 } else { edge + 1 }
}

fn wound([a, b, c]: [u32; 3], turned: bool) -> [u32; 3] {
    if turned { [a, c, b] } else { [a, b, c] }
}

impl Mesh<'_> {
    /// The size of the buffer that [`Solid::prepare`] needs, on every target: about 125 bytes a
    /// triangle and 24 a vertex, and their attributes. Over half is scratch.
    pub fn prepare_bytes(&self) -> usize {
        Self::bytes_to_prepare(self.positions.len(), &self.most())
    }

    /// [`Mesh::prepare_bytes`] for a mesh of bare triangles.
    pub fn prepare_bytes_for(vertices: usize, triangles: usize) -> usize {
        let most = Counts {
            triangles,
            vertices: triangles.saturating_add(triangles / 2),
            ..Mesh::new(&[], &[]).most()
        };
        Self::bytes_to_prepare(vertices, &most)
    }

    fn bytes_to_prepare(vertices: usize, most: &Counts) -> usize {
        let words = vertices.saturating_mul(6).saturating_add(most.triangles.saturating_mul(14));
        most.bytes().saturating_add(bytes_for_words(words.saturating_add(2)))
    }

    /// The largest solid that it can make: at least two triangles meet at each vertex.
    fn most(&self) -> Counts {
        let (triangles, attributes) = (self.triangles.len(), self.attributes());
        let attribute_vertices = if attributes.floats() > 0 { self.positions.len() } else { 0 };
        Counts { triangles, vertices: triangles + triangles / 2, attributes, attribute_vertices }
    }
}

impl<'a> Solid<'a> {
    /// Prepares a closed mesh, writing the solid at the front of `buffer`, which may have any
    /// alignment and needs [`Mesh::prepare_bytes`].
    ///
    /// Vertices with equal positions are welded, and an inside-out mesh is turned. It may have
    /// many shells, cavities, and edges or vertices where parts touch. Shells that overlap are
    /// accepted, and are cut as if each were alone.
    ///
    /// A mesh with a region that is inside out is refused: a turned shell that is not wholly within
    /// the solid, cavities that overlap, or a surface that passes through itself and comes out back
    /// to front. A region thinner than 16 grid steps (one or two millionths of the mesh's size) or
    /// four `f32` gaps is taken for rounding, and a fracture may drop it.
    ///
    /// The solid is the start of the buffer, so [`Solid::open`] finds it there again. To have the
    /// rest back, split the buffer at the length of [`Solid::as_bytes`] and open the front.
    ///
    /// # Errors
    ///
    /// [`Error::BufferTooSmall`], or one that names the fault in the mesh:
    /// [`Error::NotClosed`], [`Error::NotFinite`], [`Error::IndexOutOfRange`],
    /// [`Error::ShellInsideOut`], [`Error::NoVolume`], [`Error::ScaleOutOfRange`],
    /// [`Error::MeshTooLarge`], or [`Error::InvalidArgument`] for attributes of the wrong length.
    pub fn prepare(mesh: &Mesh<'_>, buffer: &'a mut [u8]) -> Result<Self, Error> {
        Self::build(mesh, buffer, true, inside_out::check, format::checksum)
    }

    /// As [`Solid::prepare`], for a fragment of a solid, at a fraction of the cost. It does not look
    /// for inside-out regions, and only [`Solid::open_fragment`] opens it again.
    ///
    /// Its vertices stay where they are unless it is to be `inset`. That is needed only if a bisector
    /// may lie along one of its faces, which would otherwise leave a flap of no thickness.
    ///
    /// # Errors
    ///
    /// Those of [`Solid::prepare`].
    pub fn prepare_fragment(
        mesh: &Mesh<'_>,
        buffer: &'a mut [u8],
        inset: bool,
    ) -> Result<Self, Error> {
        Self::build(mesh, buffer, inset, |_, _, _| Ok(()), |_| 0)
    }

    /// As [`Solid::prepare`], but only for a mesh that is quickly proved to be one shell that nowhere
    /// touches or crosses itself, once it is rounded to the grid. Such a mesh needs no repair.
    ///
    /// `None` tells nothing: the mesh may be faulty, or only have slivers or crowded triangles.
    pub fn prepare_simple(mesh: &Mesh<'_>, buffer: &'a mut [u8]) -> Option<Self> {
        let check = |solid: &Solid<'_>, surface: &Surface<'_>, arena: &mut Arena<'_>| {
            let is_one =
                arena.scope(|arena| star::shells(solid, arena).map(|(_, count)| count == 1));
            (is_one? && simple::is_simple(solid, surface, arena))
                .then_some(())
                .ok_or(Error::NoVolume)
        };
        Self::build(mesh, buffer, true, check, format::checksum).ok()
    }

    fn build(
        mesh: &Mesh<'_>,
        buffer: &'a mut [u8],
        inset: bool,
        check: fn(&Solid<'_>, &Surface<'_>, &mut Arena<'_>) -> Result<(), Error>,
        checksum: fn(&[u8]) -> u32,
    ) -> Result<Self, Error> {
        mesh.check()?;
        let needed = mesh.prepare_bytes();
        let parts = buffer
            .get_mut(..needed)
            .and_then(|buffer| buffer.split_at_mut_checked(mesh.most().bytes()));
        let (bytes, scratch) = parts.ok_or(Error::BufferTooSmall { needed })?;
        let arena = &mut Arena::new(words_in(scratch));

        let grid = grid_of(mesh)?;
        let surface = arrange(mesh, &grid, arena)?;
        let mut counts = Counts { triangles: surface.corners.len(), ..mesh.most() };
        let mut sections = SectionsMut::new(bytes, &counts).ok_or(Full)?;
        pairing::pair_edges(mesh, &surface, sections.opposites, arena)?;
        counts.vertices = inset::place_vertices(&surface, inset, &mut sections, arena)?;
        write_boxes(&mut sections);
        write_attributes(mesh, &surface, &mut sections);

        let bytes = bytes.get_mut(..counts.bytes()).ok_or(Full)?;
        write_header(bytes, &counts, &grid, checksum).ok_or(Full)?;
        let solid = Self::from_sound(
            bytes,
            Sections::new(bytes, &counts).ok_or(Full)?.0,
            grid,
            counts.attributes,
        );
        // First, since a region that is inside out may cancel the volume of the rest.
        check(&solid, &surface, arena)?;
        if solid.six_volumes <= 0 {
            return Err(Error::NoVolume);
        }
        Ok(solid)
    }
}

/// The grid of the vertices that triangles use.
fn grid_of(mesh: &Mesh<'_>) -> Result<Grid, Error> {
    let used = mesh.triangles.as_flattened().iter().map(|&vertex| mesh.positions.at(vertex));
    let bounds = Aabb::<f32>::around(used).filter(|bounds| bounds.min != bounds.max);
    Grid::around(&bounds.ok_or(Error::NoVolume)?).ok_or(Error::ScaleOutOfRange)
}

#[inline(never)]
fn arrange<'a>(mesh: &Mesh<'_>, grid: &Grid, arena: &mut Arena<'a>) -> Result<Surface<'a>, Full> {
    let points = arena.take::<Point>(mesh.positions.len())?;
    points
        .iter_mut()
        .zip(mesh.positions)
        .for_each(|(point, &position)| *point = grid.round(position));
    let mut corners = arena.stack(mesh.triangles.len())?;
    let mut origins = arena.stack(mesh.triangles.len())?;
    let turned = arena.scope(|arena| {
        let firsts = weld::first_in_place(mesh.positions, arena)?;
        let welded = |triangle| mesh.triangles.at(triangle).map(|vertex| firsts.at(vertex));
        let (mut items, mut volume) = (arena.stack(mesh.triangles.len())?, 0);
        for index in 0..mesh.triangles.count() {
            let [a, b, c] = welded(index);
            if a != b && b != c && c != a {
                let [a, b, c] = [a, b, c].map(|vertex| points.at(vertex));
                volume += six_volumes([a, b, c]);
                items.push(Item {
                    point: [0, 1, 2].map(|axis| a.at(axis) + b.at(axis) + c.at(axis)),
                    index,
                })?;
            }
        }
        kd::sort(&mut items, tree::LEAF as usize);
        for item in items.iter() {
            corners.push(wound(welded(item.index), volume < 0))?;
            origins.push(item.index)?;
        }
        Ok(volume < 0)
    })?;
    Ok(Surface { points, corners: corners.into_slice(), origins: origins.into_slice(), turned })
}

fn write_boxes(sections: &mut SectionsMut<'_>) {
    let leaves = sections
        .corners
        .chunks(tree::LEAF as usize)
        .map(|leaf| tree::leaf_box(leaf, sections.vertices));
    sections.boxes.chunks_mut(2).zip(leaves).for_each(|(pair, leaf)| pair.set(0, leaf));
    Node::bottom_up(sections.corners.count().div_ceil(tree::LEAF), &mut |parent, left, right| {
        let boxes = &mut *sections.boxes;
        boxes.set(parent, tree::parent_box(boxes, [left, right]));
    });
}

fn write_attributes(mesh: &Mesh<'_>, surface: &Surface<'_>, sections: &mut SectionsMut<'_>) {
    for (stored, &origin) in sections.origins.iter_mut().zip(surface.origins) {
        *stored = U32::new(mesh.origins.get(origin as usize).map_or(origin, |given| given.0));
    }
    for (stored, &origin) in sections.materials.iter_mut().zip(surface.origins) {
        *stored = U32::new(mesh.materials.at(origin));
    }
    for (stored, triangle) in sections.attribute_corners.iter_mut().zip(0..) {
        *stored = surface.unwelded(mesh, triangle).map(U32::new);
    }
    let (turn, attributes) = (surface.turned && normals_point_in(mesh, surface), mesh.attributes());
    for (vertex, stored) in sections.values.chunks_mut(attributes.floats().max(1)).enumerate() {
        for (slot, (stored, value)) in stored.iter_mut().zip(mesh.values(vertex)).enumerate() {
            // A turned normal turns the bitangent too, unless the tangent's sign changes with it.
            let is_turned = turn && (slot < 3 || slot == 6 && attributes.has_tangents());
            // Subnormal numbers would read differently where flush-to-zero is set.
            let value = if value.is_normal() { value } else { 0.0 };
            *stored = F32::new(if is_turned { -value } else { value });
        }
    }
}

/// Whether most normals followed the winding of an inside-out mesh.
fn normals_point_in(mesh: &Mesh<'_>, surface: &Surface<'_>) -> bool {
    let inward = (0..surface.corners.count()).filter(|&triangle| {
        let face = Vec3::from(exact::normal(surface.points(triangle)).map(|value| value as f32));
        let normal = mesh.normals.get(surface.unwelded(mesh, triangle)[0] as usize);
        normal.is_some_and(|&normal| face.dot(normal.into()) <= -1.0)
    });
    inward.count() > surface.corners.len() / 2
}

fn write_header(
    bytes: &mut [u8],
    counts: &Counts,
    grid: &Grid,
    checksum: fn(&[u8]) -> u32,
) -> Option<()> {
    let (origin, exponent) = grid.to_parts();
    let mut header = Header {
        magic: format::MAGIC,
        version: U32::new(format::VERSION),
        checksum: U32::new(0),
        origin: origin.map(F32::new),
        exponent: I32::new(exponent),
        triangles: U32::new(counts.triangles as u32),
        vertices: U32::new(counts.vertices as u32),
        attributes: U32::new(counts.attributes.bits()),
        attribute_vertices: U32::new(counts.attribute_vertices as u32),
    };
    *bytes.first_chunk_mut::<{ size_of::<Header>() }>()? = bytemuck::cast(header);
    header.checksum = U32::new(checksum(bytes));
    *bytes.first_chunk_mut::<{ size_of::<Header>() }>()? = bytemuck::cast(header);
    Some(())
}
