//! Reading models that are far from the origin.

use std::path::PathBuf;

use brisance::math::Vec3;
use brisance_host::model::Model;
use brisance_host::read::{self, ErrorKind, Reader};
use serde_json::json;

use crate::gltf::File;
use crate::{Folder, corners};

type Point = Vec3<f64>;

const SURVEY: Point = Point::new(500_000.3, 100.7, -4_500_000.1);
/// The tetrahedron that a new glTF [`File`] has.
const POINTS: [[f64; 3]; 4] = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 3.0]];
const FACES: [[usize; 3]; 4] = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];

fn points(place: Point, scale: f64) -> [Point; 4] {
    POINTS.map(|point| place + Point::from(point) * scale)
}

fn obj(points: [Point; 4]) -> String {
    let vertices = points.map(|p| format!("v {} {} {}\n", p.x, p.y, p.z)).concat();
    vertices + &FACES.map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1)).concat()
}

/// The tetrahedron in each format that can hold more than `f32`.
fn files(folder: &Folder, place: Point, scale: f64) -> Vec<PathBuf> {
    let points = points(place, scale);
    let lines = points.map(|p| format!("{} {} {}\n", p.x, p.y, p.z));
    let body = lines.concat() + &FACES.map(|[a, b, c]| format!("3 {a} {b} {c}\n")).concat();
    let facet = |face: [usize; 3]| face.map(|k| format!("vertex {}", lines[k])).concat();
    let facets = FACES.map(|face| format!("facet\n{}endfacet\n", facet(face))).concat();
    let ply = |format| {
        format!(
            "ply\nformat {format} 1.0\nelement vertex 4\nproperty double x\nproperty double y\n\
             property double z\nelement face 4\nproperty list uchar uchar vertex_indices\nend_header\n"
        )
    };
    let mut binary = ply("binary_big_endian").into_bytes();
    binary.extend(points.iter().flat_map(|point| point.to_array()).flat_map(f64::to_be_bytes));
    binary.extend(FACES.iter().flat_map(|&[a, b, c]| [3, a as u8, b as u8, c as u8]));

    let gltf = |nodes| {
        let mut file = File::new();
        file.json["nodes"] = nodes;
        file.glb()
    };
    let (Point { x, y, z }, s) = (place, scale);
    let matrix = json!([s, 0, 0, 0, 0, s, 0, 0, 0, 0, s, 0, x, y, z, 1]);
    let nested = json!([
        { "translation": [x - 0.1, y, 0], "children": [1] },
        { "translation": [0.1, 0, z], "scale": [s, s, s], "mesh": 0 },
    ]);
    vec![
        folder.save("a.obj", obj(points)),
        folder.save("a.off", format!("OFF\n4 4 0\n{body}")),
        folder.save("a.stl", format!("solid\n{facets}endsolid\n")),
        folder.save("text.ply", ply("ascii") + &body),
        folder.save("binary.ply", binary),
        folder.save("matrix.glb", gltf(json!([{ "matrix": matrix, "mesh": 0 }]))),
        folder.save("nested.glb", gltf(nested)),
    ]
}

fn precise() -> Reader {
    Reader::new().full_precision(true)
}

#[track_caller]
fn assert_holds(model: &Model, place: Point, scale: f64) {
    let expected = FACES.as_flattened().iter().map(|&k| points(place, scale)[k]);
    let found = corners(model);
    for (expected, found) in expected.zip(found[..4].as_flattened()) {
        let miss = (Point::from(model.placed(found.map(f64::from))) - expected).max_abs();
        assert!(miss <= 3e-6 * scale, "{:?} is off by {miss} at {place:?}", model.sources);
    }
}

#[test]
fn every_format_keeps_a_millionth_of_the_size_at_any_distance() {
    let folder = Folder::new();
    let places = [0.0, 1e-5, 1e-4, 1e-2, 1.0, 1e3].map(|share| (SURVEY * share, 1.0));
    // The last is so small that its corners are all one `f32`.
    for (place, scale) in places.into_iter().chain([(SURVEY, 1e-3)]) {
        for path in files(&folder, place, scale) {
            assert_holds(&precise().read(path).unwrap(), place, scale);
        }
    }
}

#[test]
fn a_near_model_has_no_origin() {
    let folder = Folder::new();
    for path in files(&folder, Point::new(0.1, -40.3, 7.7), 1.0) {
        assert_eq!(precise().read(&path).unwrap(), read::model(&path).unwrap());
    }
}

#[test]
fn positions_are_in_the_models_coordinates_unless_asked() {
    let model = Folder::new().read("a.obj", obj(points(SURVEY, 1.0))).unwrap();
    assert_eq!((model.origin, model.surface.positions[0]), ([0.0; 3], SURVEY.cast().into()));
    assert!(model.warnings[0].contains("full_precision"), "{:?}", model.warnings);
}

#[test]
fn a_reader_moves_the_model_before_it_rounds() {
    let folder = Folder::new();
    for path in files(&folder, SURVEY, 1.0) {
        let model = Reader::new().origin(SURVEY.into()).read(path).unwrap();
        assert_eq!(model.origin, [0.0; 3]);
        assert_holds(&model, Point::ZERO, 1.0);
    }
}

#[test]
fn far_nodes_may_cancel() {
    let mut file = File::new();
    file.json["nodes"] = json!([
        { "translation": [-4_500_000, 0, 0], "children": [1] },
        { "translation": [4_500_000.3, 0, 0], "mesh": 0 },
    ]);
    let model = precise().read(Folder::new().save("a.glb", file.glb())).unwrap();
    assert_holds(&model, Point::new(0.3, 0.0, 0.0), 1.0);
}

#[test]
fn a_stray_at_the_origin_costs_a_far_model_nothing() {
    let text = obj(points(SURVEY, 1.0)) + "v 0 0 0\nv 0.01 0 0\nv 0 0.01 0\nf -1 -2 -3\n";
    assert_holds(&precise().read(Folder::new().save("a.obj", text)).unwrap(), SURVEY, 1.0);
}

#[test]
fn a_model_too_far_for_doubles_is_refused() {
    let folder = Folder::new();
    for path in files(&folder, SURVEY * 1e7, 1.0) {
        let error = precise().read(path).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TooLarge);
        assert!(error.to_string().contains("nearer to the origin"), "{error}");
    }
}
