//! Bakes the pieces of a [`Job`](crate::job::Job) into an asset, through the writer that a device
//! uses, and makes hulls for other formats.

mod hulls;

use brisance::bake::Options;
use brisance::bake::writer::{self, Contents, Corner, Fault, Link, Writer};
use brisance::math::{MassProperties, Vec3};
use brisance::{Error, Solid};

use crate::job::{INTERIOR, Piece, Pieces};
pub use hulls::{Hull, hulls};

/// The bytes of an asset that has a fragment for each piece that was cut from `solid`, in order.
///
/// Where no pieces were merged and no parts bonded by nearness, they are the bytes that
/// [`Baker`](brisance::bake::Baker) makes. Cut faces keep the UVs that the job gave them.
///
/// It is in the solid's coordinates. Where a model has an origin, cut its
/// [`placed`](crate::job::Subject::placed) subject for an asset in the model's.
///
/// # Errors
///
/// [`Error::InvalidArgument`] for an option out of range, a model that reaches beyond ±10⁹, or an
/// asset of 4 GiB or more.
pub fn asset(solid: &Solid<'_>, pieces: &Pieces, options: &Options<'_>) -> Result<Vec<u8>, Error> {
    let contents = pieces.list().first().map_or(Contents::default(), |piece| {
        let surface = piece.surface();
        Contents {
            normals: true,
            colours: !surface.colours.is_empty(),
            tangents: !surface.tangents.is_empty(),
            uv_sets: surface.uvs.len() as u32,
        }
    });
    let narrow = |vector: [f64; 3]| Vec3::from(vector).cast::<f32>().into();
    let mut links: Vec<_> = (pieces.bonds().iter())
        .map(|bond| Link {
            fragments: bond.fragments,
            area: bond.area as f32,
            centroid: narrow(bond.centroid),
            normal: narrow(bond.normal),
        })
        .collect();
    links.sort_by_key(|link| link.fragments);

    let [mut room, workspace] =
        writer::room_for(options, contents, pieces.list().iter(), links.len());
    let mut workspace = vec![0; workspace];
    let mut write = |room: usize| {
        let mut output = vec![0; room];
        let mut writer =
            Writer::new(options, contents, solid.bounds(), &mut output, &mut workspace)?;
        pieces.list().iter().try_for_each(|piece| writer.add(piece).map(drop))?;
        let length = writer.finish(&links)?.0.as_bytes().len();
        output.truncate(length);
        output.shrink_to_fit();
        Ok(output)
    };
    // The bound allows for no shared vertex, which for a large model is far too much to ask for.
    if room > 64 << 20 {
        room /= 4;
    }
    loop {
        match write(room) {
            Err(Fault::Output) => room *= 2,
            result => return Ok(result?),
        }
    }
}

impl writer::Piece for Piece {
    fn cell(&self) -> u32 {
        self.cells().first().copied().unwrap_or_default()
    }

    fn mass(&self) -> MassProperties {
        self.mass_properties()
    }

    fn positions(&self) -> &[[f32; 3]] {
        self.positions()
    }

    fn triangle_count(&self) -> u32 {
        self.surface().triangles.len() as u32
    }

    fn material(&self, triangle: u32) -> Option<u32> {
        Some(self.surface().material_ids[triangle as usize]).filter(|&id| id != INTERIOR)
    }

    fn corners(&self, triangle: u32, _: bool, corners: &mut [Corner; 3]) {
        let surface = self.surface();
        for (corner, vertex) in corners.iter_mut().zip(surface.triangles[triangle as usize]) {
            let vertex = vertex as usize;
            corner.position = surface.positions[vertex];
            corner.normal = surface.normals[vertex];
            corner.colour = surface.colours.get(vertex).copied().unwrap_or_default();
            corner.tangent = surface.tangents.get(vertex).copied().unwrap_or_default();
            corner.uvs.iter_mut().zip(&surface.uvs).for_each(|(uv, set)| *uv = set[vertex]);
        }
    }
}
