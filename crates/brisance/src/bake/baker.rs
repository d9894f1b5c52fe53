//! Feeds the writer with fragments as they are cut, or with the pieces of a graph.

use brisance_body::Asset;

use super::Options;
use super::writer::{self, BondFace, Extras, Writer};
use crate::graph::Pairing;
use crate::{Error, Fragment, Graph, Piece, Solid};

/// Bakes an asset from fragments as they are cut. Its bonds are those that
/// [`Bonds`](crate::Bonds) would find.
///
/// The asset grows in `output`. The `workspace` holds about `20 · hull_vertices + 92` bytes for each
/// hull and 56 for each patch that two share, with some scratch, and is free again afterwards.
#[derive(Debug)]
pub struct Baker<'a, 'w> {
    writer: Writer<'a, 'w>,
    pairing: Pairing,
    solid_checksum: u32,
    /// The mark of the fragment that was added last.
    last: Option<[u32; 3]>,
}

/// A finished bake.
#[derive(Clone, Copy, Debug)]
pub struct Baked<'a> {
    pub(super) asset: Asset<'a>,
    pub(super) workspace_bytes: usize,
}

impl<'a, 'w> Baker<'a, 'w> {
    /// Starts an asset for the fragments of `solid`. The buffers may have any alignment.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidArgument`] for an option out of range or a solid that reaches beyond ±10⁹,
    /// [`Error::OutputTooSmall`] or [`Error::BakerWorkspaceTooSmall`].
    pub fn new(
        solid: &Solid<'_>,
        options: &Options<'w>,
        output: &'a mut [u8],
        workspace: &'w mut [u8],
    ) -> Result<Self, Error> {
        Ok(Self {
            writer: Writer::new(options, solid, output, workspace)?,
            pairing: Pairing::default(),
            solid_checksum: solid.checksum(),
            last: None,
        })
    }

    /// Adds a fragment, and returns its index in the asset. Those count up from zero.
    ///
    /// Add the fragments of one fracture of the baker's solid, each at most once, in the order
    /// that it gives them. Any may be left out: the others then have no bond with it.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidArgument`] for a fragment of another solid, of a lower cell than the last
    /// one, or that is the last one again, and after a [step](Baker::step). Nothing is changed then. A mix of two fractures of one
    /// solid is not seen, nor is the repeat of an earlier fragment of the last one's cell.
    ///
    /// [`Error::OutputTooSmall`], [`Error::BakerWorkspaceTooSmall`], or [`Error::InvalidArgument`]
    /// if the density takes its inertia beyond an `f32`. The bake cannot go on after these.
    pub fn add(&mut self, fragment: &Fragment<'_>) -> Result<u32, Error> {
        fragment.check_follows(self.solid_checksum, self.last)?;
        self.add_faces(fragment)?;
        let index = self.writer.add(&Piece::lone(fragment))?;
        self.last = Some(fragment.mark());
        Ok(index)
    }

    // Out of line, so that its locals are off the stack while the mesh is written.
    #[inline(never)]
    fn add_faces(&mut self, fragment: &Fragment<'_>) -> Result<(), Error> {
        let faces = self.writer.grow_faces(Pairing::begun_by(fragment))?;
        // A lone fragment's cut triangles keep their indices in the asset.
        self.pairing.add(fragment, faces, &mut [], |face, contact| {
            BondFace::new(face, fragment.triangles_of_contact(contact))
        });
        Ok(())
    }

    /// Does a small part of [`Baker::finish`], and tells whether all is done, so that that costs next
    /// to nothing. No fragment can be added afterwards. The asset is the same.
    ///
    /// # Errors
    ///
    /// Those of [`Baker::finish`].
    pub fn step(&mut self) -> Result<bool, Error> {
        self.step_named(&mut self.writer.options.material_names.iter().copied())
    }

    /// As [`Baker::step`], for [`Baker::finish_named`]. Give every call all the names.
    ///
    /// # Errors
    ///
    /// Those of [`Baker::finish`].
    pub fn step_named(&mut self, names: &mut dyn Iterator<Item = &str>) -> Result<bool, Error> {
        Ok(self.writer.step(&mut Extras { names, chunks: &[], polygons: &|_, _| {} })?)
    }

    /// Parts the hulls and completes the asset. [`Baker::step`] spreads that over frames.
    ///
    /// # Errors
    ///
    /// Those of [`Baker::add`], and [`Error::InvalidArgument`] if no fragment was added.
    pub fn finish(self) -> Result<Baked<'a>, Error> {
        let mut names = self.writer.options.material_names.iter().copied();
        self.finish_named(&mut names)
    }

    /// As [`Baker::finish`], with these names of materials in place of the options', for a caller
    /// that has no slice of them.
    ///
    /// # Errors
    ///
    /// Those of [`Baker::finish`].
    pub fn finish_named(self, names: &mut dyn Iterator<Item = &str>) -> Result<Baked<'a>, Error> {
        let (asset, workspace_bytes) =
            self.writer.finish(Extras { names, chunks: &[], polygons: &|_, _| {} })?;
        Ok(Baked { asset, workspace_bytes })
    }
}

/// Bakes an asset whose fragments are the graph's pieces, and whose bonds are the graph's.
///
/// With nothing merged and no gaps, the bytes are those that a [`Baker`] makes.
///
/// # Errors
///
/// Those of [`Baker::new`] and [`Baker::finish`].
pub fn graph<'a>(
    graph: &Graph<'_>,
    options: &Options<'_>,
    output: &'a mut [u8],
    workspace: &mut [u8],
) -> Result<Baked<'a>, Error> {
    let solid = graph.solid().ok_or(writer::NO_FRAGMENTS)?;
    let mut baker = Baker::new(solid, options, output, workspace)?;
    for piece in graph.pieces() {
        // The mesh is stored with its cut triangles last, in the piece's order.
        let surface: u32 = piece.fragments().map(|part| part.triangles_of_contact(0).start).sum();
        piece.upward_faces(&mut |face, cuts| {
            baker.writer.add_face(BondFace::new(face, surface + cuts.start..surface + cuts.end))
        })?;
        baker.writer.add(&piece)?;
    }
    graph.gaps().try_for_each(|gap| baker.writer.add_face(BondFace::new(gap, 0..0)))?;
    baker.finish()
}

/// Bytes of output and of workspace that are enough for [`graph()`]. The output is far more than
/// it takes, as it allows for no shared vertex, and both allow for every piece to spend its
/// budget of hulls.
pub fn graph_bytes(graph: &Graph<'_>, options: &Options<'_>) -> [usize; 2] {
    writer::room_for(graph, options)
}

impl<'a> Baked<'a> {
    /// The asset. Its bytes are the start of the output, and no fewer would have held it.
    pub fn asset(&self) -> Asset<'a> {
        self.asset
    }

    /// The smallest workspace in which this bake succeeds, on every target.
    pub fn workspace_bytes(&self) -> usize {
        self.workspace_bytes
    }
}
