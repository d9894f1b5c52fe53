//! Frozen samples of version 1, which every later version must read, and damaged copies.
//!
//! The column is four unit cubes of density 3, one on another, of which the lowest is anchored.

use brisance_body::format::{self, checksum_on};
use brisance_body::{Asset, Attribute, Body, Error, Hit, Scope};

const COLUMN: &[u8] = include_bytes!("samples/column.brisance");
const COMPACT: &[u8] = include_bytes!("samples/column-compact.brisance");
/// The lowest bond has lost a quarter and the other two are broken. Group 3 has been reported.
const SAVED: &[u8] = include_bytes!("samples/column.saved");

fn assert_close<const N: usize>(found: Option<[f32; N]>, expected: [f32; N], tolerance: f32) {
    let close = found.unwrap().iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(close, "{found:?} is not {expected:?}");
}

#[test]
fn the_frozen_assets_hold_what_was_baked() {
    for (bytes, tolerance, stride) in [(COLUMN, 0.0, 72), (COMPACT, 4e-5, 40)] {
        let asset = Asset::open(bytes).unwrap();
        assert_eq!((asset.fragment_count(), asset.bond_count(), asset.density()), (4, 3, 3.0));
        assert!(asset.material_names().eq(["stone", "moss"]));
        assert_close(Some(asset.bounds().max.into()), [1.0, 4.0, 1.0], tolerance);
        assert_eq!(asset.layout().stride(), stride);
        assert_eq!(asset.layout().offset(Attribute::Uv(2)), None);
        for (bond, low) in asset.bonds().zip(0..) {
            assert_eq!((bond.fragments(), bond.strength()), ([low, low + 1], 1.0));
            assert_eq!((bond.area(), bond.normal()), (1.0, [0.0, 1.0, 0.0]));
            assert_close(Some(bond.centroid()), [0.5, low as f32 + 1.0, 0.5], tolerance);
        }
        for (fragment, index) in asset.fragments().zip(0..) {
            assert_eq!((fragment.cell(), fragment.is_anchored()), (10 + index, index == 0));
            let mass = fragment.mass();
            assert_eq!((mass.mass(), mass.volume()), (3.0, 1.0));
            assert_eq!(mass.centroid(), [0.5, index as f32 + 0.5, 0.5]);
            assert_close(Some(mass.inertia()[1]), [0.0, 0.5, 0.0], 1e-7);
            let hull = fragment.hull();
            assert_eq!((hull.vertices().len(), hull.triangles().len()), (8, 12));
            assert!(hull.vertices().all(|[x, _, _]| ((x - 0.5).abs() - 0.4999).abs() < 1e-4));

            let mesh = fragment.mesh();
            assert_eq!((mesh.vertex_count(), mesh.triangle_count()), (24, 12));
            assert_eq!((mesh.vertex_bytes().len(), mesh.index_bytes().len()), (24 * stride, 72));
            for triangle in mesh.triangles() {
                for vertex in triangle {
                    let [x, y, z] = mesh.position(vertex).unwrap();
                    let [nx, ny, nz] = mesh.normal(vertex).unwrap();
                    let outwards = nx * (x - 0.5) + ny * (y - mass.centroid()[1]) + nz * (z - 0.5);
                    assert_close(Some([outwards]), [0.5], tolerance);
                    assert_close(mesh.colour(vertex), [x, y / 4.0, z, 1.0], tolerance);
                    assert_close(mesh.tangent(vertex), [ny, nz, nx, -1.0], tolerance);
                    assert_close(mesh.uv(vertex, 0), [x, y], tolerance);
                    assert_close(mesh.uv(vertex, 1), [z, -y], tolerance);
                }
            }
            assert_eq!((mesh.position(24), mesh.triangle(12), mesh.uv(0, 2)), (None, None, None));
        }
        let parts = asset.fragment(0).unwrap().mesh().parts();
        let expected = [(Some(0), 0..8), (Some(1), 8..10), (None, 10..12)];
        assert!(parts.map(|part| (part.material(), part.triangles())).eq(expected));
    }
}

#[test]
fn an_asset_is_read_at_any_address_and_with_bytes_after_it() {
    for shift in 0..4 {
        let flash = [&[0; 4][..shift], COLUMN, &[0xff; 9]].concat();
        assert_eq!(Asset::open(&flash[shift..]).unwrap().as_bytes(), COLUMN);
    }
}

/// Each shorter copy, and each copy with the low bit, the high bit or all of one byte flipped.
fn damaged(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let flips = (0..bytes.len()).flat_map(|at| [1, 0x80, 0xff].map(|bits| (at, bits)));
    (0..bytes.len()).map(|length| bytes[..length].to_vec()).chain(flips.map(|(at, bits)| {
        let mut copy = bytes.to_vec();
        copy[at] ^= bits;
        copy
    }))
}

#[test]
fn every_truncation_and_flipped_byte_of_an_asset_is_refused() {
    assert!(damaged(COMPACT).all(|bytes| Asset::open(&bytes).is_err()));
    let error = |bytes| Asset::open(bytes).unwrap_err();
    assert!(matches!(error(&COLUMN[..100]), Error::Truncated { found: 100, .. }));
    assert_eq!([error(b""), error(SAVED)], [Error::NotAnAsset; 2]);
}

fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let checksum = format::checksum(&bytes);
    bytes[16..20].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

#[test]
fn unknown_bits_of_the_layout_are_ignored() {
    // The description is the first section, and the layout is its last word.
    let layout = u32::from_le_bytes(COLUMN[32..36].try_into().unwrap()) as usize + 52;
    let mut bytes = COLUMN.to_vec();
    bytes[layout + 1..layout + 4].fill(0xff);
    let bytes = sealed(bytes);
    assert_eq!(Asset::open(&bytes).unwrap().layout(), Asset::open(COLUMN).unwrap().layout());
}

/// Calls all there is to call, and checks that each fragment ends in exactly one group.
fn exercise(asset: Asset<'_>) {
    for fragment in asset.fragments() {
        let mesh = fragment.mesh();
        let mut triangles = mesh.parts().flat_map(|part| part.triangles());
        assert!(triangles.all(|triangle| mesh.corners(triangle).is_some()));
    }
    let mut state = vec![0; Body::state_bytes(&asset)];
    let mut body = Body::new(asset, &mut state).unwrap();
    fight(&mut body);
    let mut fragments: Vec<_> = body.groups().flat_map(|group| group.fragments()).collect();
    fragments.sort();
    assert!(fragments.into_iter().eq(0..asset.fragment_count()));
    let mut saved = vec![0; Body::saved_bytes(&asset)];
    body.save(&mut saved).unwrap();
    body.restore(&saved).unwrap();
}

fn fight(body: &mut Body<'_>) {
    for hit in [
        Hit::sphere([0.9, 2.1, 0.9], 0.3).damage(0.4).falloff(0.0),
        Hit::sphere([0.2, 3.4, 0.2], 0.01).damage(0.1).scope(Scope::Group(0)),
        Hit::capsule([-1.0, 0.9, 0.1], [2.0, 1.2, 0.2], 0.1).damage(0.3),
        Hit::blade([[-1.0, 3.0, -1.0], [2.0, 3.0, -1.0]], [[-1.0, 2.9, 2.0], [2.0, 3.1, 2.0]], 0.0),
        Hit::ray([5.0, 0.5, 0.5], [-1.0, 0.0, 0.0]).scope(Scope::Anchored),
        Hit::plane([0.0, 2.0, 0.0], [0.0, 1.0, 0.0]).scope(Scope::All),
    ] {
        body.hit(&hit).unwrap();
        while let Some(group) = body.split() {
            std::hint::black_box(group.mass());
        }
    }
}

#[test]
fn a_changed_asset_with_a_true_checksum_is_refused_or_harmless() {
    let (mut refused, mut accepted) = (0, 0);
    for bytes in damaged(COMPACT).skip(24).map(|mut bytes| {
        bytes.resize(bytes.len().max(24), 0);
        let length = bytes.len() as u32;
        bytes[12..16].copy_from_slice(&length.to_le_bytes());
        sealed(bytes)
    }) {
        match Asset::open(&bytes) {
            Ok(asset) => {
                exercise(asset);
                accepted += 1;
            }
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 1000 && accepted > 1000, "{refused} refused, {accepted} accepted");
}

#[test]
fn an_unknown_section_is_skipped_unless_it_is_required() {
    let entry = COLUMN.windows(4).position(|tag| tag == b"NAME").unwrap();
    let mut bytes = COLUMN.to_vec();
    bytes[entry..entry + 4].copy_from_slice(b"NEXT");
    assert_eq!(Asset::open(&sealed(bytes.clone())).unwrap().material_names().count(), 0);
    bytes[entry + 4] = 1;
    assert_eq!(Asset::open(&sealed(bytes)).unwrap_err(), Error::Unsupported);
}

#[test]
fn the_frozen_saved_body_goes_on_where_it_stopped() {
    let mut state = [0; Body::state_bytes_for(4, 3)];
    let mut body = Body::new(Asset::open(COLUMN).unwrap(), &mut state).unwrap();
    body.restore(SAVED).unwrap();
    let again = body.save(&mut [0; 99]).unwrap().to_vec();
    body.restore(&again).unwrap();
    assert!((0..4).map(|bond| body.health(bond)).eq([Some(0.75), Some(0.0), Some(0.0), None]));
    for (fragments, anchored) in [(&[2][..], false), (&[0, 1], true)] {
        let group = body.split().unwrap();
        assert!(group.fragments().eq(fragments.iter().copied()));
        assert_eq!((group.parent(), group.is_anchored()), (0, anchored));
    }
    assert!(body.split().is_none());
    let standing = body.pick([0.5, 9.0, 0.5], [0.0, -1.0, 0.0], Scope::Anchored).unwrap();
    assert_eq!(standing.unwrap().fragment(), 1);
    body.hit(&Hit::sphere([0.0; 3], 9.0)).unwrap();
    while body.split().is_some() {}
    assert!(body.group(0).unwrap().is_anchored(), "its anchor cannot break");
}

#[test]
fn a_damaged_saved_body_is_refused_and_changes_nothing() {
    let mut state = [0; Body::state_bytes_for(4, 3)];
    let mut body = Body::new(Asset::open(COLUMN).unwrap(), &mut state).unwrap();
    let whole = body.checksum();
    assert!(damaged(SAVED).all(|bytes| body.restore(&bytes).is_err() && body.checksum() == whole));

    for mut bytes in damaged(SAVED).skip(SAVED.len()) {
        let (covered, checksum) = bytes.split_at_mut(SAVED.len() - 4);
        checksum.copy_from_slice(&checksum_on(0, covered).to_le_bytes());
        if body.restore(&bytes).is_ok() {
            fight(&mut body);
            assert_eq!(body.groups().count(), 4);
        }
    }

    let mut other = Body::new(Asset::open(COMPACT).unwrap(), &mut state).unwrap();
    assert_eq!(other.restore(SAVED), Err(Error::WrongAsset));
    assert!(matches!(other.save(&mut [0; 59]), Err(Error::BufferTooSmall { needed: 60, .. })));
}

#[test]
fn state_can_be_moved_and_taken_up_again() {
    let asset = Asset::open(COLUMN).unwrap();
    let mut state = [0; Body::state_bytes_for(4, 3)];
    assert_eq!(Body::attach(asset, &mut state).unwrap_err(), Error::WrongAsset);
    assert!(
        (0..Body::state_bytes(&asset))
            .all(|length| Body::new(asset, &mut state[..length]).is_err())
    );
    Body::new(asset, &mut state).unwrap().hit(&Hit::fragment(3)).unwrap();

    let mut moved = [&[0][..], &state].concat();
    assert_eq!(Body::attach(asset, &mut moved[1..]).unwrap().split().unwrap().id(), 3);
    for mut bytes in damaged(&state) {
        if let Ok(mut body) = Body::attach(asset, &mut bytes) {
            fight(&mut body);
        }
    }
}
