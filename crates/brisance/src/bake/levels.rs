//! Bakes a body whose fragments have been divided, so that those become chunks.

use brisance_arena::{Arena, Slots, bytes_for_words, words_in};
use brisance_body::format::MAX_LEVELS;
use brisance_body::{self as body, View};

use super::writer::{BondFace, Extras, Fault, Writer, require};
use super::{Baked, Options};
use crate::{Bond, Error, Solid};

/// Bakes an asset with levels, from a body of an asset of `solid` whose fragments were
/// [divided](crate::shot::divide), and those again.
///
/// `order` lists the body's fragments as the asset is to have them. `chunks` has each one's chunk at
/// level 0, then at level 1 and so on, for up to four levels. Anchors come from `options`.
///
/// # Errors
///
/// Those of [`graph`](super::graph()), and [`Error::InvalidArgument`] unless `order` has each
/// fragment once and `chunks` the same number for each.
pub fn levels<'a>(
    (solid, body): (&Solid<'_>, View<'_>),
    (order, chunks): (&[u32], &[u32]),
    options: &Options<'_>,
    output: &'a mut [u8],
    mut workspace: &mut [u8],
) -> Result<Baked<'a>, Error> {
    let is_even = (0..=MAX_LEVELS as usize).any(|levels| levels * order.len() == chunks.len());
    require(is_even, "chunks", "up to four for each fragment")?;
    let kept = bytes_for_words(body.fragment_count() as usize);
    let places = workspace.split_off_mut(..kept).ok_or(Fault::Workspace)?;
    let places = Arena::new(words_in(places)).filled(body.fragment_count() as usize, u32::MAX)?;
    for (&index, place) in order.iter().zip(0..) {
        places.get_mut(index as usize).into_iter().for_each(|slot| *slot = place);
    }
    let has_each = body.fragments().all(|fragment| places.at(fragment.index()) != u32::MAX);
    require(has_each && body.fragments().count() == order.len(), "order", "each fragment once")?;

    let mut writer = Writer::new(&options.bond_touching(false), solid, output, workspace)?;
    for fragment in order.iter().filter_map(|&index| body.fragment(index)) {
        writer.add_divided(&fragment)?;
    }
    for bond in body.bonds().filter(|bond| bond.fragments()[1] != body::Bond::GROUND) {
        let ends @ [first, second] = bond.fragments().map(|index| places.at(index));
        let own = Bond::new(ends, bond.area(), bond.centroid(), bond.normal());
        let upwards = if first < second { own } else { own.reversed() };
        writer.add_face(BondFace::of_polygons(upwards, bond.index()))?;
    }
    let names = &mut options.material_names.iter().copied();
    let polygons = &|bond, visit: &mut dyn FnMut(&mut _)| body.bond_polygons(bond, visit);
    let (asset, workspace_bytes) = writer.finish(Extras { names, chunks, polygons })?;
    Ok(Baked { asset, workspace_bytes: workspace_bytes + kept })
}
