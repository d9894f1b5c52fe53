//! Solids that were stored stay readable, and damage never passes.

use brisance::{Error, Solid};
use brisance_host::cut::Cutter;

use crate::attributes::assert_painted;
use crate::{assert_near, bricks};

/// The painted cube of `attributes` in format version 1. It must never be written again.
const VERSION_1: &[u8] = include_bytes!("painted-cube-v1.solid");

#[test]
fn version_1_opens_and_breaks_at_any_alignment() {
    for offset in 0..4 {
        let bytes = [&[0; 4][..offset], VERSION_1].concat();
        let solid = Solid::open(&bytes[offset..]).unwrap();
        assert_eq!((solid.triangle_count(), solid.attributes().uv_sets()), (12, 2));
        assert!(solid.contains([0.99; 3]) && !solid.contains([1.01, 0.0, 0.0]));
        let cut = Cutter::new().threads(1).cut(&solid, &bricks([2; 3])).unwrap();
        assert_eq!(cut.fragments().len(), 8);
        cut.fragments().for_each(|brick| assert_near(brick.volume(), 1.0, 1e-5));
        assert_painted(&solid);
    }
}

#[test]
fn every_truncation_is_refused() {
    for length in 0..VERSION_1.len() {
        assert_eq!(Solid::open(&VERSION_1[..length]).err(), Some(Error::DamagedSolid), "{length}");
    }
}

#[test]
fn every_flipped_bit_and_byte_is_refused() {
    let (mut bytes, mut newer) = (VERSION_1.to_vec(), Vec::new());
    for index in 0..bytes.len() {
        for mask in [1, 2, 4, 8, 16, 32, 64, 128, 255] {
            bytes[index] ^= mask;
            match Solid::open(&bytes) {
                Err(Error::DamagedSolid) => {}
                Err(Error::NewerSolid { version, .. }) => newer.push(version),
                other => panic!("byte {index} ^ {mask}: {other:?}"),
            }
            bytes[index] ^= mask;
        }
    }
    assert!(newer.contains(&0x8000_0001), "a later version is named as such");
}
