//! Encodes a mesh's vertices, and shares those that are equal.

use brisance_arena::le::{F32, U32};
use brisance_arena::{Arena, Full, Slots};
use brisance_body::Layout;
use brisance_body::format::{Info, UvRange};

use super::super::Options;
use super::output::Output;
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

/// Appends vertices. Each is made in the draft, so that one like the last costs only what differs.
pub(super) struct Vertices<'a, 'o> {
    info: &'a Info,
    uv_ranges: &'a [UvRange],
    is_compact: bool,
    draft: &'a mut [U32],
    /// Whether every number so far was in range.
    is_modest: bool,
    /// One more than the index of each that may be shared, hashed. A quarter or more is empty.
    table: &'a mut [u32],
    output: &'a mut Output<'o>,
    start: usize,
    count: u32,
}

impl<'a, 'o> Vertices<'a, 'o> {
    /// `uv_ranges` has one for each set, though they count only if the layout is compact.
    pub fn new<'w: 'a>(
        (info, uv_ranges): (&'a Info, &'a [UvRange]),
        triangles: usize,
        output: &'a mut Output<'o>,
        arena: &mut Arena<'w>,
    ) -> Result<Self, Full> {
        let layout = Layout::of(info);
        let draft = arena.take(layout.stride() / 4)?;
        let table = arena.take((4 * triangles).checked_next_power_of_two().ok_or(Full)?)?;
        table.fill(0);
        let (is_compact, start) = (layout.is_compact(), output.used());
        Ok(Self {
            info,
            uv_ranges,
            is_compact,
            draft,
            is_modest: true,
            table,
            output,
            start,
            count: 0,
        })
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    /// How many there are, if all are sound.
    pub fn finish(self) -> Result<u32, Fault> {
        require(self.is_modest, "vertex attribute", "numbers between -1e30 and 1e30")?;
        Ok(self.count)
    }

    /// Whether they are just a position, a normal and a UV, in full.
    pub fn are_plain(&self) -> bool {
        self.info.layout.get() == Info::NORMALS | 1 << Info::UV_SHIFT
    }

    /// The index of this vertex, which is appended if it is new.
    pub fn add(&mut self, vertex: &Vertex) -> Result<u32, Fault> {
        self.set_looks(vertex);
        self.share_at(vertex.position())
    }

    /// Gives the draft all of a vertex but its position.
    #[inline(never)]
    pub fn set_looks(&mut self, vertex: &Vertex) {
        let (layout, is_compact) = (self.info.layout.get(), self.is_compact);
        let words = &mut self.draft.get_mut(if is_compact { 2 } else { 3 }..).unwrap_or_default();
        if layout & Info::NORMALS != 0 {
            self.is_modest &= put(vertex.normal(), (is_compact, Code::Signed), words);
        }
        if layout & Info::COLOURS != 0 {
            self.is_modest &= put(vertex.colour(), (is_compact, Code::Unsigned), words);
        }
        if layout & Info::TANGENTS != 0 {
            self.is_modest &= put(vertex.tangent(), (is_compact, Code::Signed), words);
        }
        for (set, range) in self.uv_ranges.iter().enumerate() {
            let code = Code::Grid(&range.min, &range.step);
            self.is_modest &= put(vertex.uv(set), (is_compact, code), words);
        }
    }

    /// Appends a [plain](Self::are_plain) vertex of a cut, which is known to be new.
    #[inline(always)]
    pub fn append_plain(&mut self, vertex: &Vertex) -> Result<u32, Fault> {
        let ([x, y, z], [i, j, k], [u, v]) = (vertex.position(), vertex.normal(), vertex.uv(0));
        self.is_modest &= is_modest(u) & is_modest(v);
        let added = self.output.append(1)?.first_mut().ok_or(Full)?;
        *added = [word(x), word(y), word(z), word(i), word(j), word(k), word(u), word(v)];
        self.count += 1;
        Ok(self.count - 1)
    }

    /// The index of the draft at a position, which is appended if it is new.
    #[inline(never)]
    pub fn share_at(&mut self, position: [f32; 3]) -> Result<u32, Fault> {
        // Positions were found to be in range before.
        let code = Code::Grid(&self.info.origin, &self.info.step);
        put(position, (self.is_compact, code), &mut &mut *self.draft);
        let mix =
            |hash: u32, word: &U32| (hash.rotate_left(13) ^ word.get()).wrapping_mul(0x9e37_79b1);
        let hash = self.draft.iter().fold(0, mix);
        let mut place = (hash ^ hash >> 15).wrapping_mul(0x9e37_79b1).rotate_left(16);
        loop {
            place &= self.table.count() - 1;
            let Some(index) = self.table.at(place).checked_sub(1) else {
                self.output.extend(self.draft.iter().copied())?;
                self.count += 1;
                self.table.set(place, self.count);
                return Ok(self.count - 1);
            };
            let known = self.output.words(self.start + index as usize * size_of_val(self.draft));
            if known.iter().zip(&*self.draft).all(|(known, word)| known.get() == word.get()) {
                return Ok(index);
            }
            place += 1;
        }
    }
}

/// Adding zero turns −0 into 0, so that equal vertices have equal bytes.
#[inline(always)]
fn word(value: f32) -> U32 {
    U32::new((value + 0.0).to_bits())
}

/// By its bits, which is cheaper where floats are in software.
#[inline(always)]
fn is_modest(value: f32) -> bool {
    value.abs().to_bits() <= 1e30f32.to_bits()
}

/// Splits an attribute's words off the front, and fills them. Tells whether its values are in range.
#[inline(always)]
fn put<const N: usize>(
    values: [f32; N],
    (is_compact, code): (bool, Code<'_>),
    words: &mut &mut [U32],
) -> bool {
    if is_compact {
        return compact(&values, code, words.split_off_mut(..N.div_ceil(2)).unwrap_or_default());
    }
    let Some((own, rest)) = core::mem::take(words).split_first_chunk_mut::<N>() else {
        return false;
    };
    *words = rest;
    let mut is_sound = true;
    for (place, &value) in own.iter_mut().zip(&values) {
        *place = word(value);
        is_sound &= is_modest(value);
    }
    is_sound
}

#[inline(never)]
fn compact(values: &[f32], code: Code<'_>, words: &mut [U32]) -> bool {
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
        *word = U32::new(half(2 * index) | half(2 * index + 1) << 16);
    }
    values.iter().all(|&value| is_modest(value))
}
