//! Each refusal names its cause and its place.

use brisance::{Error, Fracture, Mesh, Solid};
use brisance_tests::Shape;

use crate::cube;

#[track_caller]
fn refusal(mesh: Mesh<'_>) -> Error {
    Solid::prepare(&mesh, &mut vec![0; mesh.prepare_bytes()]).unwrap_err()
}

#[test]
fn a_bad_index_or_number() {
    let mut shape = cube(1.0);
    shape.triangles[7][1] = 24;
    let error = refusal(shape.mesh());
    assert!(matches!(error, Error::IndexOutOfRange { triangle: 7, vertex: 24, .. }), "{error}");
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let (mut shape, mut uvs) = (cube(1.0), [[0.0; 2]; 24]);
        uvs[9][1] = bad;
        assert!(matches!(refusal(shape.mesh().uvs(&uvs)), Error::NotFinite { vertex: 9, .. }));
        shape.positions[5][2] = bad;
        assert!(matches!(refusal(shape.mesh()), Error::NotFinite { vertex: 5, .. }));
    }
}

#[test]
fn attributes_of_the_wrong_length() {
    let (shape, uvs) = (cube(1.0), [[0.0; 2]; 24]);
    for (mesh, expected) in [
        (shape.mesh().normals(&[[1.0; 3]; 23]), "normals"),
        (shape.mesh().tangents(&[[1.0; 4]; 25]), "tangents"),
        (shape.mesh().colours(&[[1.0; 4]]), "colours"),
        (shape.mesh().uvs(&uvs).uvs(&uvs[1..]), "UVs"),
        ((0..=Mesh::MAX_UV_SETS).fold(shape.mesh(), |mesh, _| mesh.uvs(&uvs)), "UVs"),
        (shape.mesh().materials(&[0; 24]), "materials"),
    ] {
        let error = refusal(mesh);
        assert!(
            matches!(error, Error::InvalidArgument { name, .. } if name == expected),
            "{error}"
        );
    }
}

#[test]
fn an_open_edge_is_one_of_the_missing_triangle() {
    for missing in 0..12 {
        let mut shape = cube(1.0);
        let hole = shape.triangles.remove(missing).map(|vertex| shape.positions[vertex as usize]);
        let error = refusal(shape.mesh());
        let Error::NotClosed { triangle, from, to, .. } = error else { panic!("{error}") };
        let [a, b, c] = shape.triangles[triangle as usize];
        assert!([(a, b), (b, c), (c, a)].contains(&(from, to)), "{error}");
        assert!([from, to].iter().all(|&end| hole.contains(&shape.positions[end as usize])));
    }
}

#[test]
fn a_turned_shell_that_is_no_cavity() {
    let error = refusal(cube(1.0).and(Shape::cuboid([2.0; 3], [3.0; 3]).turned()).mesh());
    assert!(matches!(error, Error::ShellInsideOut { triangle: 12..24, .. }), "{error}");
}

#[test]
fn no_volume_or_no_sensible_size() {
    assert_eq!(refusal(Shape::default().mesh()), Error::NoVolume);
    assert_eq!(refusal(cube(1.0).moved(|[x, y, _]| [x, y, 0.0]).mesh()), Error::NoVolume);
    for reach in [1e-12, 1e18, f32::MAX] {
        assert_eq!(refusal(cube(reach).mesh()), Error::ScaleOutOfRange);
    }
}

#[test]
fn bad_sites() {
    let storage = &mut Vec::new();
    let solid = cube(1.0).prepare(storage).unwrap();
    let refusal = |sites: &[[f32; 3]]| Fracture::new(&solid, sites, &mut [0; 8192]).err();
    assert_eq!(refusal(&[]), Some(Error::SiteCount));
    let error = refusal(&[[0.0; 3], [0.5; 3], [0.0, f32::NAN, 0.0]]);
    assert!(matches!(error, Some(Error::SiteNotFinite { site: 2, .. })), "{error:?}");
    let error = refusal(&[[1e9, 0.0, 0.0], [1e6, 0.0, 0.0], [-1e6, 0.0, 0.0]]);
    assert!(matches!(error, Some(Error::SiteTooFar { site: 1 | 2, .. })), "{error:?}");
    assert_eq!(refusal(&[[0.0; 3], [f32::MAX; 3]]), None, "a far site that owns nothing");
}
