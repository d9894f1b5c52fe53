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
        match Solid::open(&VERSION_1[..length]) {
            Err(Error::NotASolid) if length < 8 => {}
            Err(Error::TruncatedSolid { .. }) if length >= 8 => {}
            other => panic!("{length} bytes: {other:?}"),
        }
    }
}

#[test]
fn bytes_after_a_solid_are_ignored() {
    for extra in [1, 16, 4096] {
        let flash = [VERSION_1, &vec![0xff; extra]].concat();
        assert_eq!(Solid::open(&flash).unwrap().as_bytes(), VERSION_1);
    }
}

#[test]
fn every_flipped_bit_and_byte_is_refused() {
    let (mut bytes, mut newer) = (VERSION_1.to_vec(), Vec::new());
    for index in 0..bytes.len() {
        for mask in [1, 2, 4, 8, 16, 32, 64, 128, 255] {
            bytes[index] ^= mask;
            match Solid::open(&bytes) {
                Err(Error::NotASolid) if index < 8 => {}
                // The header's counts say how long the solid is.
                Err(Error::TruncatedSolid { .. }) if (32..48).contains(&index) => {}
                Err(Error::DamagedSolid) if index >= 8 => {}
                Err(Error::NewerSolid { version, .. }) => newer.push(version),
                other => panic!("byte {index} ^ {mask}: {other:?}"),
            }
            bytes[index] ^= mask;
        }
    }
    assert!(newer.contains(&0x8000_0001), "a later version is named as such");
}
