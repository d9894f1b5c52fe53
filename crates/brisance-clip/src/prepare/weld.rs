//! Finds vertices that stand in one place.

use brisance_arena::{Arena, Full, NONE, Slots};

/// For each vertex, the first with the same position.
pub fn first_in_place<'a>(
    positions: &[[f32; 3]],
    arena: &mut Arena<'a>,
) -> Result<&'a [u32], Full> {
    // By bits, with both zeros and the subnormal numbers as one, whatever mode the FPU is in.
    let bits = |vertex| {
        positions.at(vertex).map(|value: f32| if value.is_normal() { value.to_bits() } else { 0 })
    };
    let firsts = arena.take::<u32>(positions.len())?;
    arena.scope(|arena| {
        let table = arena.filled(2 * positions.len() + 1, NONE)?;
        for (first, vertex) in firsts.iter_mut().zip(0..) {
            let place = bits(vertex);
            let mix = |hash: u64, word| {
                (hash.rotate_left(29) ^ u64::from(word)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
            };
            let hash = place.into_iter().fold(0, mix) >> 32;
            let mut slot = ((hash * u64::from(table.count())) >> 32) as u32;
            while table.at(slot) != NONE && bits(table.at(slot)) != place {
                slot = if slot + 1 == table.count() { 0 } else { slot + 1 };
            }
            *first = table.at(slot).min(vertex);
            table.set(slot, *first);
        }
        Ok(())
    })?;
    Ok(firsts)
}
