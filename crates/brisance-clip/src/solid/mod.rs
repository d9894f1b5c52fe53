//! A closed mesh, prepared for cutting and read in place.

pub(crate) mod format;
pub(crate) mod ray;
pub(crate) mod tree;
mod validate;

use brisance_arena::Slots;
use brisance_arena::le::F32;
use brisance_math::exact::Point;
use brisance_math::{Aabb, Grid, ratio};

use crate::{Attributes, Error, Mesh};
use format::{Counts, FIRST_USE, Header, Sections};
use tree::{Bounds, Search};

/// A closed mesh that is ready to be fractured any number of times.
///
/// It is a view of plain bytes with no pointers in them, the same on every target, so they can be
/// prepared on a desktop and read from flash. Vertices are rounded to a grid and moved inwards by a
/// few steps; the surface strays at most about 1e-6 of the model's size.
///
/// ```
/// # use brisance_clip::{Error, Mesh, Solid};
/// let positions = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
/// let mesh = Mesh::new(&positions, &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]);
/// let mut buffer = vec![0; mesh.prepare_bytes()];
/// let stored = Solid::prepare(&mesh, &mut buffer)?.as_bytes().to_vec();
///
/// // Later, on any target:
/// let solid = Solid::open(&stored)?;
/// assert!(solid.contains([0.1, 0.1, 0.1]) && (solid.volume() - 1.0 / 6.0).abs() < 1e-5);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Solid<'a> {
    bytes: &'a [u8],
    pub(crate) sections: Sections<'a>,
    pub(crate) grid: Grid,
    pub(crate) extent: Bounds,
    attributes: Attributes,
    pub(crate) six_volumes: i128,
}

impl<'a> Solid<'a> {
    /// Checks bytes that [`Solid::as_bytes`] gave, in this release or an earlier one, and reads
    /// them in place. They may have any alignment, and any that follow the solid are ignored. It
    /// takes time in proportion to the solid's length.
    ///
    /// # Errors
    ///
    /// [`Error::NotASolid`], [`Error::NewerSolid`], [`Error::TruncatedSolid`] or
    /// [`Error::DamagedSolid`]. No bytes that pass can make a fracture panic or hang.
    pub fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        let solid = Self::open_fragment(bytes)?;
        (solid.checksum() == format::checksum(solid.bytes))
            .then_some(solid)
            .ok_or(Error::DamagedSolid)
    }

    /// As [`Solid::open`] with every check but the checksum, which [`Solid::prepare_fragment`] does
    /// not write: on a device it costs more than the rest.
    ///
    /// # Errors
    ///
    /// Those of [`Solid::open`].
    #[inline(never)]
    pub fn open_fragment(bytes: &'a [u8]) -> Result<Self, Error> {
        if bytes.first_chunk() != Some(&format::MAGIC) {
            return Err(Error::NotASolid);
        }
        let header = Header::of(bytes).ok_or(Error::TruncatedSolid)?;
        let version = header.version.get();
        if version > format::VERSION {
            return Err(Error::NewerSolid { version });
        }
        let counts = Counts {
            triangles: header.triangles.get() as usize,
            vertices: header.vertices.get() as usize,
            attributes: Attributes::from_bits(header.attributes.get())
                .ok_or(Error::DamagedSolid)?,
            attribute_vertices: header.attribute_vertices.get() as usize,
        };
        let (sections, bytes) = Sections::new(bytes, &counts).ok_or(Error::TruncatedSolid)?;
        let open = || {
            let [x, y, z] = &header.origin;
            let grid = Grid::from_parts([x.get(), y.get(), z.get()], header.exponent.get())?;
            let is_sound = version == format::VERSION
                && (1..=Mesh::MAX_TRIANGLES).contains(&counts.triangles)
                && validate::is_sound(&sections, counts.attribute_vertices);
            is_sound.then(|| Self::from_sound(bytes, sections, grid, counts.attributes))
        };
        open().filter(|solid| solid.six_volumes > 0).ok_or(Error::DamagedSolid)
    }

    pub(crate) fn from_sound(
        bytes: &'a [u8],
        sections: Sections<'a>,
        grid: Grid,
        attributes: Attributes,
    ) -> Self {
        let extent = tree::around(sections.vertices.iter().map(|vertex| vertex.point()));
        let mut solid = Self { bytes, sections, grid, extent, attributes, six_volumes: 0 };
        solid.six_volumes =
            (0..sections.corners.count()).map(|triangle| six_volumes(solid.points(triangle))).sum();
        solid
    }

    /// The bytes to store, for [`Solid::open`], without any that followed the solid.
    pub fn as_bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// Copies it to the start of `buffer`, which costs far less than opening a copy of its bytes.
    ///
    /// # Errors
    ///
    /// [`Error::BufferTooSmall`] if `buffer` is shorter than [`Solid::as_bytes`].
    pub fn copy_to<'b>(&self, buffer: &'b mut [u8]) -> Result<Solid<'b>, Error> {
        let Self { bytes, sections, grid, extent, attributes, six_volumes } = *self;
        let too_small = Error::BufferTooSmall { needed: bytes.len() };
        let copy = buffer.get_mut(..bytes.len()).ok_or(too_small)?;
        copy.iter_mut().zip(bytes).for_each(|(to, from)| *to = *from);
        let counts = Counts {
            triangles: sections.corners.len(),
            vertices: sections.vertices.len(),
            attributes,
            attribute_vertices: sections.values.len() / attributes.floats().max(1),
        };
        let (sections, bytes) = Sections::new(copy, &counts).ok_or(too_small)?;
        Ok(Solid { bytes, sections, grid, extent, attributes, six_volumes })
    }

    /// The stored checksum, which tells one solid from another.
    pub fn checksum(&self) -> u32 {
        Header::of(self.bytes).map_or(0, |header| header.checksum.get())
    }

    /// The smallest box that holds it.
    #[cfg_attr(not(small), inline)]
    #[cfg_attr(small, inline(never))]
    pub fn bounds(&self) -> Aabb {
        Aabb::new(self.grid.position(self.extent[0]), self.grid.position(self.extent[1]))
    }

    /// Its volume, which is positive.
    pub fn volume(&self) -> f64 {
        volume(self.six_volumes, &self.grid)
    }

    /// What its surface carries.
    pub fn attributes(&self) -> Attributes {
        self.attributes
    }

    /// The number of its triangles: the mesh's, less those with two corners in one place.
    pub fn triangle_count(&self) -> usize {
        self.sections.corners.len()
    }

    /// A triangle's corners, anticlockwise seen from outside, or `None` past the last.
    /// The order of the triangles is not the mesh's.
    pub fn triangle(&self, index: usize) -> Option<[[f32; 3]; 3]> {
        (index < self.triangle_count())
            .then(|| self.points(index as u32).map(|point| self.grid.position(point)))
    }

    /// Whether the grid point nearest to `point` is inside. A point on the surface may go either
    /// way, but does so on every target. One that is not finite is outside.
    pub fn contains(&self, point: [f32; 3]) -> bool {
        let rounded = self.grid.round(point);
        point.iter().all(|value| value.is_finite())
            && tree::overlap(self.extent, [rounded; 2])
            && self.winding(rounded) > 0
    }

    /// What [`Solid::contains`] says of every point of a box, if the surface stays clear of it.
    /// `None` if the surface passes through it or near it, or if it is empty or not finite.
    pub fn contains_throughout(&self, bounds: &Aabb) -> Option<bool> {
        if !(bounds.min.is_finite() && bounds.max.is_finite() && bounds.overlaps(bounds)) {
            return None;
        }
        // All beyond the solid's box is outside, so one step of that stands for the rest.
        let [low, high] = tree::grown(self.extent, 1);
        let rounded = [bounds.min, bounds.max].map(|corner| {
            let point = self.grid.round(corner.to_array());
            [0, 1, 2].map(|axis| point.at(axis).max(low.at(axis)).min(high.at(axis)))
        });
        (!self.may_meet(rounded)).then(|| self.winding(rounded[0]) > 0)
    }

    /// A triangle's vertices.
    #[inline(always)]
    pub(crate) fn vertices(&self, triangle: u32) -> [u32; 3] {
        let [a, b, c] = self.sections.corners.at(triangle);
        [a.get() & !FIRST_USE, b.get() & !FIRST_USE, c.get() & !FIRST_USE]
    }

    /// A triangle's corners on the grid.
    #[cfg_attr(not(small), inline)]
    #[cfg_attr(small, inline(never))]
    pub(crate) fn points(&self, triangle: u32) -> [Point; 3] {
        let ([a, b, c], vertices) = (self.vertices(triangle), self.sections.vertices);
        [vertices.at(a).point(), vertices.at(b).point(), vertices.at(c).point()]
    }

    #[inline(always)]
    pub(crate) fn search(&self, tests: u32) -> Search<'a> {
        Search::new(self.sections.boxes, self.sections.corners.count(), tests)
    }

    /// The gap between neighbouring `f32` values at its farthest corner, in steps: 1 to 2^15.
    #[cfg_attr(not(small), inline)]
    pub(crate) fn float_gap(&self) -> i32 {
        1 << self.log2_float_gap().clamp(0, 15)
    }

    /// The binary logarithm of that gap, without its limits.
    #[inline(always)]
    pub(crate) fn log2_float_gap(&self) -> i32 {
        let Aabb { min, max } = self.bounds();
        let corners = [min.to_array(), max.to_array()];
        let farthest =
            corners.as_flattened().iter().fold(0, |most, value| value.abs().to_bits().max(most));
        // The float's exponent, less its bias and its 23 bits of fraction.
        (farthest >> 23) as i32 - 127 - 23 - self.grid.to_parts().1
    }
}

impl core::fmt::Debug for Solid<'_> {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let mut fields = formatter.debug_struct("Solid");
        fields
            .field("triangles", &self.triangle_count())
            .field("bytes", &self.bytes.len())
            .finish_non_exhaustive()
    }
}

/// What a triangle adds to six times the volume of a closed mesh: the prism between it and z = 0.
#[cfg_attr(not(small), inline)]
#[cfg_attr(small, inline(never))]
pub(crate) fn six_volumes([a, b, c]: [Point; 3]) -> i128 {
    let projected_area = i64::from(b[0] - a[0]) * i64::from(c[1] - a[1])
        - i64::from(b[1] - a[1]) * i64::from(c[0] - a[0]);
    i128::from(projected_area) * i128::from(a[2] + b[2] + c[2])
}

/// A volume in the model's units.
pub(crate) fn volume(six_volumes: i128, grid: &Grid) -> f64 {
    let step = f64::from(grid.step());
    ratio::to_f64(six_volumes) * (step * step * step) / 6.0
}

/// One of a solid's triangles with what it carries, for the layer that interpolates attributes.
#[derive(Clone, Copy, Debug)]
pub struct SurfaceTriangle<'a> {
    /// Its index in the mesh that was prepared, or what that mesh gave in its place.
    pub origin: crate::Origin,
    /// Its material, or zero.
    pub material: u32,
    /// Its corners on the grid.
    pub points: [Point; 3],
    /// For each corner: normal, tangent, colour and UVs, as far as the solid has them.
    pub values: [&'a [F32]; 3],
    /// The grid.
    pub grid: Grid,
    /// How many steps a fragment's vertex may lie from where it belongs on the triangle.
    pub tolerance: i32,
}

impl<'a> SurfaceTriangle<'a> {
    /// Triangle `index` of `solid`, if there is one.
    #[cfg_attr(not(small), inline(always))]
    pub fn of(solid: &Solid<'a>, index: u32) -> Option<Self> {
        let (sections, floats) = (&solid.sections, solid.attributes.floats());
        let corners = sections.attribute_corners.get(index as usize).copied().unwrap_or_default();
        Some(Self {
            origin: crate::Origin(sections.origins.get(index as usize)?.get()),
            material: sections.materials.get(index as usize).map_or(0, |material| material.get()),
            points: solid.points(index),
            values: corners.map(|vertex| {
                let start = vertex.get() as usize * floats;
                sections.values.get(start..start + floats).unwrap_or_default()
            }),
            grid: solid.grid,
            tolerance: 12 + 3 * solid.float_gap(),
        })
    }
}
