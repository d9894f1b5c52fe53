//! Baking a wall whose half bricks are joined.

use core::ffi::c_void;
use core::ops::Range;
use core::slice::from_raw_parts_mut;

use brisance::{Error, Fragment, Graph, Solid, bake};

use crate::asset::BrisanceAsset;
use crate::bake::{BrisanceBakeOptions, read_name, read_options, read_texts};
use crate::fracture::{BrisanceFracture, Job};
use crate::pointer::{apart, many_mut, span, span_of};
use crate::solid::BrisanceSolid;
use crate::status::{BrisanceError, BrisanceStatus, explain};
use crate::{handle, options};

const FULL: Error = Error::BAKER_WORKSPACE_TOO_SMALL;

/// Runs a fracture of `solid` to its end, joins cells `2k` and `2k + 1` where they touch, and bakes
/// the bricks into an asset at the start of `output`. The fracture was begun with the sites of
/// BRISANCE_PATTERN_MASONRY. The workspace is not the fracture's. It holds every half brick as well as
/// what a baker's does, in about 2 KiB each in a plain wall, and is free again afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brisance_masonry_bake(
    asset: *mut BrisanceAsset,
    fracture: *mut BrisanceFracture,
    solid: *const BrisanceSolid,
    options: *const BrisanceBakeOptions,
    output: *mut c_void,
    output_bytes: usize,
    workspace: *mut c_void,
    workspace_bytes: usize,
    error: *mut BrisanceError,
) -> BrisanceStatus {
    explain(error, || {
        handle::open(asset, |own| {
            let (solid, from) = (handle::copy(solid)?, options::read(options, "options")?);
            let (options, boxes) = read_options(&from)?;
            let texts = read_texts(&from)?;
            let [in_use, _] = handle::get(fracture)?.buffers.clone();
            let mut others = [
                own,
                span_of(fracture),
                in_use,
                span(solid.as_bytes()),
                span(boxes),
                span(texts),
                0..0,
            ];
            let output = many_mut(output.cast(), output_bytes, "output", &others)?;
            others[6] = span(output);
            let mut free = many_mut(workspace.cast(), workspace_bytes, "workspace", &others)?;

            let written = [span(output), span(free)];
            let names = take(texts.len(), "", &mut free)?;
            for (name, text) in names.iter_mut().zip(texts) {
                *name = read_name(text)?;
                apart(&span(name.as_bytes()), "material_names", &written)?;
            }
            let options = options.material_names(names);

            let fragments = keep_all(handle::get_mut(fracture)?, &solid, &mut free)?;
            let room = free.split_off_mut(..Graph::bytes_for(fragments, 0)).ok_or(FULL)?;
            let mut graph = Graph::new(fragments, &[], room)?;
            graph.merge_pairs();
            Ok(bake::graph(&graph, &options, output, free)?.asset().into())
        })
    })
}

/// The fragments that the fracture has left. Their meshes go at the start of `free` and, since their
/// number is not known, their list grows from its end.
fn keep_all<'k>(
    job: &mut Job,
    solid: &'k Solid<'k>,
    free: &mut &'k mut [u8],
) -> Result<&'k [Fragment<'k>], Error> {
    let (size, align) = (size_of::<Fragment<'_>>(), align_of::<Fragment<'_>>());
    // Room to align is always set aside, so that the need is the same at any address.
    let mut left = free.len().checked_sub(align - 1).ok_or(FULL)?;
    let Range { mut start, end } = core::mem::take(free).as_mut_ptr_range();
    let (mut list, mut count) = (end.wrapping_sub(end.addr() % align).cast::<Fragment<'k>>(), 0);
    while let Some(fragment) = job.next_fragment()? {
        // SAFETY: these bytes are ours, and lie between the meshes and the list's next place.
        let mut room = unsafe { from_raw_parts_mut(start, left.checked_sub(size).ok_or(FULL)?) };
        let kept = fragment.keep(solid, &mut room).map_err(|error| match error {
            Error::BufferTooSmall { .. } => FULL,
            error => error,
        })?;
        (start, left) = (room.as_mut_ptr(), room.len());
        (list, count) = (list.wrapping_sub(1), count + 1);
        // SAFETY: that place is aligned, and was left out of `room`.
        unsafe { list.write(kept) };
    }
    // SAFETY: that many were just written, and the bytes that are left lie before them.
    let (list, rest) =
        unsafe { (from_raw_parts_mut(list, count), from_raw_parts_mut(start, left)) };
    *free = rest;
    list.reverse();
    Ok(list)
}

/// So many copies of `value`, at the start of `free`.
fn take<'k, T: Copy>(
    count: usize,
    value: T,
    free: &mut &'k mut [u8],
) -> Result<&'k mut [T], Error> {
    let padding = free.as_ptr().addr().wrapping_neg() % align_of::<T>();
    let bytes =
        count.checked_mul(size_of::<T>()).and_then(|bytes| bytes.checked_add(align_of::<T>() - 1));
    let room = bytes.and_then(|bytes| free.split_off_mut(..bytes)).ok_or(FULL)?;
    // SAFETY: the bytes are ours, and from there on they are aligned and enough.
    unsafe {
        let start = room.as_mut_ptr().add(padding).cast::<T>();
        (0..count).for_each(|index| start.add(index).write(value));
        Ok(from_raw_parts_mut(start, count))
    }
}
