//! Known answers, by which a port shows that its compiler and its arithmetic can be trusted.

use core::hint::black_box;

use crate::{Digest, Fracture, Mesh, Pattern, Solid};

/// The least workspace for [`run`].
pub const WORKSPACE_BYTES: usize = 8192;

/// Why the self-test did not pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error {
    /// The workspace is shorter than [`WORKSPACE_BYTES`], and nothing was tested.
    #[error("the self-test's workspace is too small: give at least {WORKSPACE_BYTES} bytes")]
    WorkspaceTooSmall,
    /// A sum, product, quotient, comparison or conversion is not the one that IEEE 754 defines.
    #[error(
        "this target's arithmetic is wrong: set the FPU to round to nearest, and link only \
         soft-float and multiply routines that are exact"
    )]
    Arithmetic,
    /// The arithmetic is right, and yet a fracture is not the one that every target gives.
    #[error("this build is miscompiled: check the compiler's flags and the target's description")]
    Fracture,
}

/// Checks the target's arithmetic, and then prepares and fractures a small solid, against known
/// answers. Call it once at start-up on a new target, and do not use Brisance there if it fails.
///
/// ```
/// use brisance::self_test;
///
/// self_test::run(&mut [0; self_test::WORKSPACE_BYTES])?;
/// # Ok::<(), self_test::Error>(())
/// ```
// Inlined in a `main`, its frame would stay on the stack for good.
#[inline(never)]
pub fn run(workspace: &mut [u8]) -> Result<(), Error> {
    let workspace = workspace.get_mut(..WORKSPACE_BYTES).ok_or(Error::WorkspaceTooSmall)?;
    // The compiler works the constant out in exact arithmetic of its own.
    if arithmetic(black_box(SEED)) != const { arithmetic(SEED) } {
        return Err(Error::Arithmetic);
    }
    if fracture(workspace) != Some(FRACTURE_DIGEST) {
        return Err(Error::Fracture);
    }
    Ok(())
}

const SEED: u64 = 1;
const FRACTURE_DIGEST: u64 = 0x3BBB_3F89_D1F0_BBF3;

const fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(23) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// A hash of operations on numbers that are ever further apart, so that a sum has to round at every
/// position. None is subnormal, since a target may flush those.
const fn arithmetic(seed: u64) -> u64 {
    const ONE: u64 = 1.0_f64.to_bits();
    let mut hash = seed;
    let mut gap = 0;
    while gap < 56 {
        let large = f64::from_bits(ONE | mix(hash, 1) >> 12);
        let small = f64::from_bits((ONE - (gap << 52)) | mix(hash, 2) >> 12);
        hash = operations(hash, large, small);
        // Taking from a power of two brings one more bit into the rounding, which libgcc's Arm
        // routine for `f64` loses at one gap. Of each pair, one rounds up and the other down.
        hash = mix(hash, (1.0 - small).to_bits());
        hash = mix(hash, (1.0 - (small + f64::EPSILON / 4.0)).to_bits());
        hash = mix(hash, (1.0 - small as f32).to_bits() as u64);
        hash = mix(hash, (1.0 - (small as f32 + f32::EPSILON / 4.0)).to_bits() as u64);
        gap += 1;
    }
    hash
}

const fn operations(mut hash: u64, a: f64, b: f64) -> u64 {
    let (x, y) = (a as f32, b as f32);
    let integer = hash as i64;
    let results = [
        (a + b).to_bits(),
        (a * b).to_bits(),
        (a / b).to_bits(),
        (x + y).to_bits() as u64,
        (x * y).to_bits() as u64,
        (x / y).to_bits() as u64,
        (y as f64).to_bits(),
        (integer as f64).to_bits(),
        (integer as f32).to_bits() as u64,
        (integer as i32 as f32).to_bits() as u64,
        (y * -1e9) as i32 as u64,
        (a - b < 1.0) as u64,
        (x - y >= 1.0) as u64,
    ];
    let mut index = 0;
    while index < results.len() {
        hash = mix(hash, results[index]);
        index += 1;
    }
    hash
}

/// The digest of a slanted tetrahedron in four, with the fragments' volumes.
fn fracture(workspace: &mut [u8]) -> Option<u64> {
    const CORNERS: [[f32; 3]; 4] =
        [[0.0, 0.1, 0.0], [3.0, 0.0, 0.2], [0.3, 2.0, 0.0], [0.4, 0.5, 1.0]];
    const TRIANGLES: [[u32; 3]; 4] = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
    let mesh = Mesh::new(black_box(&CORNERS), &TRIANGLES);
    let (storage, workspace) = workspace.split_at_mut_checked(mesh.prepare_bytes())?;
    let solid = Solid::prepare(&mesh, storage).ok()?;
    let mut sites = [[0.0; 3]; 4];
    let sites = Pattern::uniform().seed(SEED).scatter(&solid, &mut sites).ok()?;
    let mut fracture = Fracture::new(&solid, sites, workspace).ok()?;
    let mut digest = Digest::new();
    let mut volumes = 0;
    while let Some(fragment) = fracture.next_fragment().ok()? {
        digest.add(&fragment);
        volumes = mix(volumes, fragment.volume().to_bits());
    }
    Some(mix(digest.value(), volumes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_known_answer_is_this_cutters() {
        let found = fracture(&mut [0; WORKSPACE_BYTES]);
        assert!(found == Some(FRACTURE_DIGEST), "if intended, make FRACTURE_DIGEST {found:x?}");
    }

    #[test]
    fn it_passes_in_any_workspace_that_is_long_enough() {
        let mut memory = [0xA5; WORKSPACE_BYTES + 8];
        for offset in 0..=8 {
            assert_eq!(run(&mut memory[offset..]), Ok(()));
        }
        assert_eq!(run(&mut memory[9..]), Err(Error::WorkspaceTooSmall));
    }
}
