//! Bakes the pieces of a [`Job`](crate::job::Job) into an asset, as a device would bake its graph,
//! and makes hulls for other formats.

mod levels;

use brisance::bake::{self, Baked, Options, Shape, Substance};
use brisance::{Error, Solid};

use crate::job::Pieces;
pub use levels::levels;

/// The bytes of an asset that has a fragment for each piece that was cut from `solid`, in order.
///
/// Where no pieces were merged and no parts bonded by nearness, they are the bytes that
/// [`Baker`](brisance::bake::Baker) makes. Cut faces keep the UVs that the job gave them.
/// A part's own density and strength take the place of those in `options`.
///
/// It is in the solid's coordinates. Where a model has an origin, cut its
/// [`placed`](crate::job::Subject::placed) subject for an asset in the model's.
///
/// # Errors
///
/// [`Error::InvalidArgument`] for an option out of range, a model that reaches beyond ±10⁹, an
/// asset of 4 GiB or more, or a solid that the pieces were not cut from.
pub fn asset(solid: &Solid<'_>, pieces: &Pieces, options: &Options<'_>) -> Result<Vec<u8>, Error> {
    // The graph has the gaps that the job found, with a tree.
    let (options, substances) = made_of(pieces, options.bond_touching(false));
    let options = options.substances(&substances);
    pieces.read_graph(solid, |graph| {
        let [most, plain] = [options, options.max_hulls(1)].map(|it| bake::graph_bytes(graph, &it));
        grown([0, 1].map(|at| first_size(most[at], plain[at])), |output, workspace| {
            bake::graph(graph, &options, output, workspace)
        })
    })
}

/// `most` allows for every piece to spend its budget of hulls, and `plain` for none. Of many
/// pieces, few do.
fn first_size(most: usize, plain: usize) -> usize {
    most.min(plain.max(32 << 20))
}

/// The options with what holds for all the pieces, and what is left to tell of each.
fn made_of<'a>(pieces: &Pieces, options: Options<'a>) -> (Options<'a>, Vec<Substance>) {
    let (mut options, mut substances) = (options.interior(pieces.interior()), pieces.substances());
    let volumes = pieces.outlines().iter().map(|piece| piece.mass_properties().volume().max(0.0));
    let masses = substances.iter().zip(volumes.clone());
    let mass: Option<f64> =
        masses.map(|(own, volume)| Some(f64::from(own.density?) * volume)).sum();
    let first = substances[0];
    if substances.iter().all(|own| own.density == first.density) {
        options = first.density.into_iter().fold(options, Options::density);
    } else if let Some(mass) = mass.filter(|&mass| mass > 0.0) {
        options = options.density((mass / volumes.sum::<f64>()) as f32);
    }
    if substances.iter().all(|own| own.strength == first.strength) {
        options = first.strength.into_iter().fold(options, Options::strength);
        substances.iter_mut().for_each(|own| own.strength = None);
    }
    (options, substances)
}

/// The asset's bytes, from an output and a workspace that start at these sizes and grow.
fn grown(
    [mut room, workspace]: [usize; 2],
    bake: impl for<'a> Fn(&'a mut [u8], &mut [u8]) -> Result<Baked<'a>, Error>,
) -> Result<Vec<u8>, Error> {
    let mut workspace = vec![0; workspace];
    // A bound allows for no shared vertex, which for a large model is far too much to ask for.
    if room > 64 << 20 {
        room /= 4;
    }
    loop {
        let mut output = vec![0; room];
        match bake(&mut output, &mut workspace) {
            Err(Error::OutputTooSmall { .. }) => room *= 2,
            Err(Error::BakerWorkspaceTooSmall { .. }) => workspace.resize(2 * workspace.len(), 0),
            baked => {
                let length = baked?.asset().as_bytes().len();
                output.truncate(length);
                output.shrink_to_fit();
                return Ok(output);
            }
        }
    }
}

/// A convex shape that stands for a piece in a physics engine. It always has volume.
#[derive(Clone, Debug, PartialEq)]
pub struct Hull {
    vertices: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
    may_overlap: bool,
}

impl Hull {
    /// The corners.
    pub fn vertices(&self) -> &[[f32; 3]] {
        &self.vertices
    }

    /// The faces, anticlockwise seen from outside.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// As [`brisance::body::Hull::may_overlap`].
    pub fn may_overlap(&self) -> bool {
        self.may_overlap
    }
}

/// A hull of at most `max_vertices` for each set of points, trimmed so that no two overlap.
///
/// # Errors
///
/// [`Error::InvalidArgument`] unless `max_vertices` is from 4 to 255, and each set has a point and
/// lies within ±10⁹.
pub fn hulls(pieces: &[&[[f32; 3]]], max_vertices: u32) -> Result<Vec<Hull>, Error> {
    let shapes: Vec<_> = pieces.iter().map(|points| Shape::new(points, &[])).collect();
    let hulls = fitted(&shapes, &Options::new().hull_vertices(max_vertices).max_hulls(1))?;
    Ok(hulls.into_iter().flatten().collect())
}

/// Each shape's hulls, as [`bake::hulls`] makes them.
pub(crate) fn fitted(shapes: &[Shape<'_>], options: &Options<'_>) -> Result<Vec<Vec<Hull>>, Error> {
    let [most, plain] = [*options, options.max_hulls(1)].map(|it| bake::hulls_bytes(shapes, &it));
    let mut size = first_size(most, plain);
    loop {
        let mut buffer = vec![0; size];
        let made = bake::hulls(shapes, options, &mut buffer);
        if matches!(made, Err(Error::BakerWorkspaceTooSmall { .. })) {
            size *= 2;
            continue;
        }
        let mut hulls: Vec<_> = shapes.iter().map(|_| Vec::with_capacity(1)).collect();
        for hull in made? {
            hulls[hull.shape() as usize].push(Hull {
                vertices: hull.vertices().to_vec(),
                triangles: hull.triangles().map(|triangle| triangle.map(u32::from)).collect(),
                may_overlap: hull.may_overlap(),
            });
        }
        return Ok(hulls);
    }
}
