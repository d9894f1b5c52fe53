//! Frozen samples of version 2, which every later version must read.
//!
//! The post is two unit cubes of density 3, one on the other. Each is a chunk of two fragments.

use brisance_body::format;
use brisance_body::math::Vec3;
use brisance_body::{Asset, Body, Bond, Error, Hit, Interior};

const POST: &[u8] = include_bytes!("samples/post.brisance");
/// A shot at its foot left three pieces, of which one was released. Then a hit took off the upper
/// chunk, which has been reported.
const SAVED: &[u8] = include_bytes!("samples/post.saved");
/// Three unit cubes, one on another, with packed records and picked hulls.
const PILLAR: &[u8] = include_bytes!("samples/pillar-compact.brisance");

#[test]
fn the_frozen_asset_holds_what_was_baked() {
    let asset = Asset::open(POST).unwrap();
    assert_eq!((asset.fragment_count(), asset.bond_count(), asset.levels()), (4, 3, 1));
    assert_eq!([0, 1, 2, 3].map(|fragment| asset.chunk(fragment, 0)), [0, 0, 1, 1].map(Some));
    assert_eq!((asset.interior(), asset.hull_vertices()), (Interior::planar(2.0), 12));
    assert_eq!((asset.strength(), asset.whole_mesh().unwrap().triangle_count()), (Some(1e6), 12));
    let [anchor] = asset.anchors().collect::<Vec<_>>()[..] else { panic!("it has one anchor") };
    assert_eq!(anchor.fragments(), [1, Bond::GROUND]);

    let mut state = [0; 64];
    let body = Body::new(asset, &mut state).unwrap();
    for bond in body.view().bonds() {
        let mut area = 0.0;
        body.view()
            .bond_face(bond.index(), &mut |[a, b, c]| area += (b - a).cross(c - a).length() / 2.0);
        assert!((area - bond.area()).abs() < 1e-3 && area > 0.9, "{bond:?}");
    }
}

#[test]
fn the_frozen_saved_body_has_its_parts_and_goes_on_where_it_stopped() {
    let (asset, mut memory) = (Asset::open(POST).unwrap(), [0; 16 << 10]);
    let refusal = Body::new(asset, &mut memory).unwrap().restore(SAVED);
    assert!(matches!(refusal, Err(Error::BufferTooSmall { .. })));
    let mut body = Body::with_pool(asset, &mut memory).unwrap();
    body.restore(SAVED).unwrap();
    assert_eq!(body.split().map(|group| (group.id(), group.is_anchored())), Some((0, true)));
    assert!(body.split().is_none() && !body.view().is_whole());

    let expected: [(&[u32], f32); 4] =
        [(&[0, 1, 7, 8, 10, 11], 0.98803), (&[2, 3], 1.0), (&[4], 0.00716), (&[5], 0.00047)];
    assert_eq!(body.groups().count(), expected.len());
    for (group, (fragments, volume)) in body.groups().zip(expected) {
        assert!(group.fragments().eq(fragments.iter().copied()));
        assert!((group.mass().mass() - 3.0 * volume).abs() < 1e-4);
    }
    for fragment in body.view().fragments() {
        let mut volume = 0.0;
        for vertices in (0..).map_while(|triangle| fragment.triangle_vertices(triangle)) {
            let [a, b, c] = vertices.map(|at| Vec3::from(at.position()));
            volume += a.dot(b.cross(c)) / 6.0;
            assert!((b - a).cross(c - a).dot(vertices[0].normal().into()) > -1e-4);
        }
        assert!(
            (volume - fragment.mass().volume()).abs() < 1e-4
                && fragment.hull().vertices().len() >= 4
        );
    }
    let down = Hit::ray([0.5, 9.0, 0.5], [0.0, -1.0, 0.0]);
    let landing = body.hit(&down).unwrap().landing().unwrap();
    assert!((landing.point()[1] - 1.0).abs() < 1e-4, "the upper chunk has fallen");
}

#[test]
fn the_frozen_compact_asset_holds_what_was_baked() {
    let asset = Asset::open(PILLAR).unwrap();
    let is_near = |a: [f32; 3], b: [f32; 3], by| (0..3).all(|axis| (a[axis] - b[axis]).abs() < by);
    assert_eq!((asset.fragment_count(), asset.bond_count(), asset.anchor_count()), (3, 2, 1));
    for (bond, lower) in asset.bonds().zip(0..) {
        assert_eq!((bond.fragments(), bond.normal()), ([lower, lower + 1], [0.0, 1.0, 0.0]));
        assert!(is_near(bond.centroid(), [0.5, lower as f32 + 1.0, 0.5], 1e-4));
        assert!((bond.area() - 1.0).abs() < 1e-4 && bond.strength() == 1.0);
    }
    for fragment in asset.fragments() {
        let (hull, centre) = (fragment.hull(), [0.5, fragment.index() as f32 + 0.5, 0.5]);
        assert!(is_near(fragment.mass().centroid(), centre, 1e-5));
        let corners: Vec<_> = hull.vertices().map(Vec3::from).collect();
        assert!(corners.iter().all(|&corner| is_near(corner.into(), centre, 0.5)));
        let faces = hull.triangles().map(|face| face.map(|index| corners[index as usize]));
        let volume: f32 = faces.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
        assert!((0.998..1.0).contains(&volume), "{volume}");
    }
    let mut state = [0; 64];
    let mut body = Body::new(asset, &mut state).unwrap();
    let outcome = body.hit(&Hit::sphere([0.5, 2.1, 0.5], 0.2)).unwrap();
    assert_eq!((outcome.broken(), body.split().map(|top| top.id())), (1, Some(2)));
}

#[test]
fn a_compact_asset_with_any_bit_forged_is_refused_or_safe_to_use() {
    let mut refused = 0;
    for bit in 8 * format::Header::CHECKED_FROM..8 * PILLAR.len() {
        let mut bytes = PILLAR.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        let checksum = format::checksum(&bytes);
        bytes[16..20].copy_from_slice(&checksum.to_le_bytes());
        let Ok(asset) = Asset::open(&bytes) else {
            refused += 1;
            continue;
        };
        for hull in asset.fragments().flat_map(|fragment| fragment.hulls()) {
            assert!(hull.vertices().flatten().all(f32::is_finite));
            assert!(hull.triangles().flatten().all(|at| (at as usize) < hull.vertices().len()));
        }
        assert!(asset.bonds().all(|bond| bond.fragments()[1] < asset.fragment_count()));
        let mut state = [0; 64];
        let mut body = Body::new(asset, &mut state).unwrap();
        body.hit(&Hit::sphere([0.9, 1.6, 0.9], 0.5)).unwrap();
        while body.split().is_some() {}
        let members: usize = body.groups().map(|group| group.fragments().count()).sum();
        assert_eq!(members, asset.fragment_count() as usize);
    }
    assert!(refused > 1000, "{refused}");
}
