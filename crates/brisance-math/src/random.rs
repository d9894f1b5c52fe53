//! Numbers for shuffles and pivots, which are the same on every target.

/// The next number below `limit`, from a linear congruential generator with this `state`.
#[inline]
pub fn below(state: &mut u32, limit: u32) -> u32 {
    *state = state.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
    // Scales the state from 0..2^32 to 0..limit, without a division.
    ((u64::from(*state) * u64::from(limit)) >> 32) as u32
}
