//! Encodes a vertex.

use brisance_arena::le::F32;
use brisance_body::format::{Info, UvRange};
use brisance_body::{Attribute, Layout};

use super::super::Options;
use super::{Fault, require};
use crate::{Attributes, Vertex};

/// The least value and the step of each component of a compact attribute.
type Grid<'a> = (&'a [F32], &'a [F32]);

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

/// Writes `corner` to `vertex`, which is zeroed and as long as the layout's stride.
pub(super) fn encode(
    corner: &Vertex,
    info: &Info,
    uv_ranges: &[UvRange],
    vertex: &mut [u8],
) -> Result<(), Fault> {
    let layout = Layout::of(info);
    for attribute in layout.attributes() {
        let uv;
        let (values, grid): (&[f32], Option<Grid<'_>>) = match attribute {
            Attribute::Position => (&corner.position(), Some((&info.origin, &info.step))),
            Attribute::Normal => (&corner.normal(), None),
            Attribute::Colour => (&corner.colour(), None),
            Attribute::Tangent => (&corner.tangent(), None),
            Attribute::Uv(set) => {
                uv = corner.uv(set as usize);
                (&uv, uv_ranges.get(set as usize).map(|range| (&range.min[..], &range.step[..])))
            }
            _ => continue,
        };
        let modest = values.iter().all(|value| value.abs() <= 1e30);
        require(modest, "vertex attribute", "numbers between -1e30 and 1e30")?;
        let place =
            layout.offset(attribute).and_then(|at| vertex.get_mut(at..)).unwrap_or_default();
        if !layout.is_compact() {
            for (bytes, value) in place.as_chunks_mut().0.iter_mut().zip(values) {
                // Adding zero turns −0 into 0, so that equal vertices have equal bytes.
                *bytes = (value + 0.0).to_le_bytes();
            }
            continue;
        }
        for (axis, (bytes, value)) in place.as_chunks_mut().0.iter_mut().zip(values).enumerate() {
            let along = |numbers: &[F32]| numbers.get(axis).map_or(0.0, |number| number.get());
            // The casts saturate, and take the NaN of a range of no width to zero.
            *bytes = match grid {
                Some((min, step)) => {
                    (((value - along(min)) / along(step) + 0.5) as u16).to_le_bytes()
                }
                None if attribute == Attribute::Colour => {
                    ((value * 65535.0 + 0.5) as u16).to_le_bytes()
                }
                None => (libm::roundf(value * 32767.0) as i16).to_le_bytes(),
            };
        }
    }
    Ok(())
}
