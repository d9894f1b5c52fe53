//! Encodes a vertex.

use brisance_arena::le::F32;
use brisance_body::Layout;
use brisance_body::format::{Info, UvRange};

use super::super::Options;
use super::{Fault, require};
use crate::{Attributes, Vertex};

/// How a compact attribute is stored in 16 bits a component.
#[derive(Clone, Copy)]
enum Code<'a> {
    /// The least value and the step of each component.
    Grid(&'a [F32], &'a [F32]),
    Unsigned,
    Signed,
}

/// The asset's layout word, for a solid with these attributes.
pub(super) fn layout(attributes: Attributes, options: &Options<'_>) -> u32 {
    let flag = |on: bool, flag: u32| if on { flag } else { 0 };
    // Fragments have normals, and cut faces UVs, even if the model has none.
    let looks = Info::NORMALS
        | flag(attributes.has_colours(), Info::COLOURS)
        | flag(attributes.has_tangents(), Info::TANGENTS)
        | (attributes.uv_sets().max(1) as u32) << Info::UV_SHIFT;
    flag(options.compact, Info::COMPACT) | flag(!options.positions_only, looks)
}

/// Writes `corner` to `words`, which are as long as the layout's stride.
#[inline(never)]
pub(super) fn encode(
    corner: &Vertex,
    info: &Info,
    uv_ranges: &[UvRange],
    mut words: &mut [u32],
) -> Result<(), Fault> {
    let (layout, words) = (Layout::of(info), &mut words);
    let has = |flag| info.layout.get() & flag != 0;
    let mut is_modest =
        put(corner.position(), (layout, Code::Grid(&info.origin, &info.step)), words);
    is_modest &= !has(Info::NORMALS) || put(corner.normal(), (layout, Code::Signed), words);
    is_modest &= !has(Info::COLOURS) || put(corner.colour(), (layout, Code::Unsigned), words);
    is_modest &= !has(Info::TANGENTS) || put(corner.tangent(), (layout, Code::Signed), words);
    for (set, range) in uv_ranges.iter().enumerate().take(layout.uv_sets() as usize) {
        is_modest &= put(corner.uv(set), (layout, Code::Grid(&range.min, &range.step)), words);
    }
    require(is_modest, "vertex attribute", "numbers between -1e30 and 1e30")
}

const MOST: f32 = 1e30;

/// Splits an attribute's words off the front, and fills them. Tells whether its values are in range.
#[inline(always)]
fn put<const N: usize>(
    values: [f32; N],
    (layout, code): (Layout, Code<'_>),
    words: &mut &mut [u32],
) -> bool {
    if layout.is_compact() {
        return compact(&values, code, words.split_off_mut(..N.div_ceil(2)).unwrap_or_default());
    }
    let Some((own, rest)) = core::mem::take(words).split_first_chunk_mut::<N>() else {
        return false;
    };
    *words = rest;
    let mut is_modest = true;
    for (word, value) in own.iter_mut().zip(&values) {
        // Adding zero turns −0 into 0, so that equal vertices have equal bytes.
        *word = (value + 0.0).to_bits();
        is_modest &= value.abs() <= MOST;
    }
    is_modest
}

#[inline(never)]
fn compact(values: &[f32], code: Code<'_>, words: &mut [u32]) -> bool {
    let half = |axis: usize| {
        let along = |numbers: &[F32]| numbers.get(axis).map_or(0.0, |number| number.get());
        // The casts saturate, and take the NaN of a range of no width to zero.
        u32::from(values.get(axis).map_or(0, |value| match code {
            Code::Grid(min, step) => ((value - along(min)) / along(step) + 0.5) as u16,
            Code::Unsigned => (value * 65535.0 + 0.5) as u16,
            Code::Signed => (libm::roundf(value * 32767.0) as i16).cast_unsigned(),
        }))
    };
    for (index, word) in words.iter_mut().enumerate() {
        *word = half(2 * index) | half(2 * index + 1) << 16;
    }
    values.iter().all(|value| value.abs() <= MOST)
}
