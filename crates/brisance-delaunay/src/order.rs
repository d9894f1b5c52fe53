//! The order of insertion: random rounds of growing size, each sorted in space (Amenta, Choi and
//! Rote's biased randomized order). Chance keeps the cavities small, and nearness the walks short.

use brisance_arena::{Arena, Full, Slots};
use brisance_math::exact::Point;
use brisance_math::kd::{self, Item};
use brisance_math::random;

/// Rounds up to this size are not split again.
const FIRST_ROUND: usize = 64;

/// Rearranges `order`, which holds indices of `points`, for insertion.
pub fn sort_for_insertion(
    order: &mut [u32],
    points: &[Point],
    arena: &mut Arena<'_>,
) -> Result<(), Full> {
    arena.scope(|arena| {
        let items = arena.take::<Item>(order.len())?;
        let mut seed = 0u32;
        for (&index, filled) in order.iter().zip(0u32..) {
            let slot = random::below(&mut seed, filled + 1);
            items.set(filled, Item { point: points.at(index), index });
            items.exchange(filled, slot);
        }
        let mut end = items.len();
        while end > 0 {
            let start = if end > FIRST_ROUND { end / 6 } else { 0 };
            kd::sort(items.get_mut(start..end).unwrap_or_default(), 4);
            end = start;
        }
        order.iter_mut().zip(items).for_each(|(slot, item)| *slot = item.index);
        Ok(())
    })
}
