//! Models far from the origin: what is given and what is written keep their place and their shape.

use brisance::math::Vec3;
use serde_json::{Value, json};

use crate::{CUBE_FACES, Folder, list, number};

type Point = Vec3<f64>;

/// Where `f32`s are half a unit apart.
const SURVEY: Point = Point::new(500_000.3, 100.7, -4_500_000.1);
/// Where they are half a thousandth apart.
const LEVEL: Point = Point::new(8000.0, 0.0, 8000.0);
const BLOCK: Point = Point::new(3.1, 1.3, 2.3);
/// A millionth of the block's diagonal.
const SLACK: f64 = 4e-6;

/// Blocks, each from its lowest corner and its size.
fn obj(blocks: &[(Point, Point)]) -> String {
    let mut text = String::new();
    for &(low, size) in blocks {
        for bits in 0..8 {
            let [x, y, z] = [0, 1, 2].map(|axis| f64::from(bits >> axis & 1));
            let corner = low + Point::new(x * size.x, y * size.y, z * size.z);
            text += &format!("v {} {} {}\n", corner.x, corner.y, corner.z);
        }
        for [a, b, c, d] in CUBE_FACES.map(|face| face.map(|corner| corner as i32 - 9)) {
            text += &format!("f {a} {b} {c} {d}\n");
        }
    }
    text
}

fn block_at(low: Point) -> Folder {
    let folder = Folder::new();
    folder.write("block.obj", obj(&[(low, BLOCK)]));
    folder
}

fn words(point: Point) -> String {
    format!("{},{},{}", point.x, point.y, point.z)
}

fn point(value: &Value) -> Point {
    [0, 1, 2].map(|axis| number(&value[axis])).into()
}

#[track_caller]
fn assert_at(found: Point, expected: Point, slack: f64) {
    assert!((found - expected).max_abs() <= slack, "{found:?}, not {expected:?}");
}

#[track_caller]
fn assert_fills_block(points: &[Point], low: Point, slack: f64) {
    assert_at(points.iter().copied().reduce(Point::min).unwrap(), low, slack);
    assert_at(points.iter().copied().reduce(Point::max).unwrap(), low + BLOCK, slack);
}

fn obj_vertices(text: &str) -> Vec<Point> {
    let lines = text.lines().filter_map(|line| line.strip_prefix("v "));
    let vertex = |line: &str| line.split(' ').map(|word| word.parse().unwrap()).collect::<Vec<_>>();
    lines.map(vertex).map(|v| Point::new(v[0], v[1], v[2])).collect()
}

#[test]
fn sites_reports_and_obj_keep_their_digits() {
    let folder = block_at(SURVEY);
    let sites = [0.25, 0.75].map(|share| SURVEY + Point::new(share * BLOCK.x, 0.65, 1.15));
    folder.write("sites.csv", sites.map(words).join("\n"));
    assert_eq!(folder.notes("block.obj --sites sites.csv -o a.obj --report a.json"), "");
    assert_fills_block(&obj_vertices(&folder.text("a.obj")), SURVEY, SLACK);
    let report = folder.json("a.json");
    for (index, site) in sites.into_iter().enumerate() {
        assert_at(point(&report["sites"][index]), site, SLACK);
        assert_at(point(&report["fragments"][index]["centroid"]), site, SLACK);
    }
    assert_at(point(&report["bonds"][0]["centroid"]), SURVEY + BLOCK * 0.5, SLACK);

    folder.write("sites.csv", words(SURVEY - BLOCK));
    let warning = folder.notes("block.obj --sites sites.csv -o a.obj");
    assert!(warning.contains("between [500000.3"), "{warning}");
}

#[test]
fn an_impact_lands_where_it_does_at_the_origin() {
    let [near, far] = [Point::ZERO, SURVEY].map(|low| {
        let (folder, impact) = (block_at(low), words(low + Point::new(0.7, 0.6, 0.4)));
        folder.succeed(&format!("block.obj --cells 9 --impact {impact} --report a.json"));
        list(&folder.json("a.json")["sites"]).iter().map(|at| point(at) - low).collect::<Vec<_>>()
    });
    assert_eq!((near.len(), far.len()), (9, 9));
    near.into_iter().zip(far).for_each(|(near, far)| assert_at(far, near, SLACK));
}

#[test]
fn gltf_keeps_the_shape_in_an_importer_with_f32_nodes() {
    for (low, has_parent) in [(LEVEL, false), (SURVEY, true)] {
        let folder = block_at(low);
        folder.succeed("block.obj --cells 12 --engine unreal -o a.glb --report a.json");
        let (file, report) =
            (gltf::Gltf::open(folder.path("a.glb")).unwrap(), folder.json("a.json"));
        let translation = |node: &gltf::Node| Vec3::from(node.transform().decomposed().0).cast();
        let mut nodes: Vec<_> = file.default_scene().unwrap().nodes().collect();
        let mut above = Point::ZERO;
        if has_parent {
            assert_eq!(nodes.len(), 1);
            (above, nodes) = (translation(&nodes[0]), nodes[0].children().collect());
        }
        let mut points = Vec::new();
        assert_eq!(nodes.len(), 24);
        for (pair, told) in nodes.chunks(2).zip(list(&report["fragments"])) {
            let [hull, piece] = pair else { unreachable!() };
            let pivot = above + translation(piece);
            assert_eq!(translation(hull), translation(piece));
            assert_at(pivot, point(&told["centroid"]), if has_parent { SLACK } else { 3e-4 });
            for primitive in piece.mesh().unwrap().primitives() {
                let positions = primitive.reader(|_| file.blob.as_deref()).read_positions();
                points.extend(positions.unwrap().map(|at| Vec3::from(at).cast() + pivot));
            }
        }
        assert_fills_block(&points, low, SLACK);

        // Only pieces that still fit unite into one block.
        let again = folder.told("inspect a.glb");
        assert_eq!(again["repair"]["parts"], 1);
        assert_at(point(&again["bounds"]["min"]), low, SLACK);

        folder.succeed("block.obj --cells 12 -o a.gltf");
        let bond = &folder.json("a.gltf")["nodes"][0]["extras"]["bonds"][0];
        assert_eq!(bond["centroid"], report["bonds"][0]["centroid"]);
    }
}

#[test]
fn thin_boards_are_repaired_as_at_the_origin() {
    let upright = |k: i32| (Point::new(0.2 * f64::from(k), 0.0, 0.0), Point::new(0.1, 1.0, 0.02));
    let rail = (Point::new(0.0, 0.4, 0.02), Point::new(0.9, 0.1, 0.02));
    let boards: Vec<_> = (0..5).map(upright).chain([rail]).collect();
    let folder = Folder::new();
    for place in [Point::ZERO, LEVEL, SURVEY] {
        let placed: Vec<_> = boards.iter().map(|&(low, size)| (low + place, size)).collect();
        folder.write("fence.obj", obj(&placed));
        folder.succeed("fence.obj --cells 20 -o a.obj --report a.json");
        let report = folder.json("a.json");
        let volume: f64 = list(&report["fragments"]).iter().map(|f| number(&f["volume"])).sum();
        assert!((volume / 0.0118 - 1.0).abs() < 3e-3, "{volume} at {place:?}");
    }
}

#[test]
fn inspect_gives_places_in_the_models_coordinates() {
    let folder = block_at(SURVEY);
    let whole = folder.text("block.obj");
    folder.write("open.obj", whole.trim_end().rsplit_once('\n').unwrap().0);
    let told = folder.told("inspect open.obj");
    assert_fills_block(&["min", "max"].map(|end| point(&told["bounds"][end])), SURVEY, SLACK);
    for end in [0, 1].map(|end| point(&told["diagnosis"]["first_bad_edge"][end])) {
        assert!(obj_vertices(&whole).iter().any(|&corner| (corner - end).max_abs() < SLACK));
    }
}

#[test]
fn outputs_of_f32_are_refused_with_a_cure_that_works() {
    let folder = block_at(SURVEY);
    let origin = Point::new(500_000.0, 100.0, -4_500_000.0);
    let cure = format!("--origin {}", words(origin));
    for line in [
        "fracture block.obj --cells 5 --report a.json -o a.stl",
        "prepare block.obj -o a.solid",
        "bake block.obj --cells 5 -o a.brisance",
        "plan block.obj --cells 5",
    ] {
        folder.refuses(line, 1, "too far from the origin");
        folder.refuses(line, 1, &cure);
        folder.refuses(&format!("{line} --origin 1000,0,0"), 1, &cure);
        folder.outputs(&format!("{line} {cure}"));
    }
    for name in ["a.stl", "a.solid", "a.brisance"] {
        let bounds = &folder.told(&format!("inspect {name}"))["bounds"];
        assert_fills_block(&["min", "max"].map(|end| point(&bounds[end])), SURVEY - origin, SLACK);
    }
    folder.refuses(&format!("inspect a.solid {cure}"), 2, "--origin is for a model");
}

#[test]
fn outputs_of_f32_stay_in_place_where_the_shape_survives() {
    let folder = block_at(LEVEL);
    folder.succeed("block.obj --cells 5 -o a.stl");
    folder.outputs("prepare block.obj -o a.solid");
    folder.outputs("bake block.obj --cells 5 -o a.brisance");
    for name in ["a.stl", "a.solid", "a.brisance"] {
        let bounds = &folder.told(&format!("inspect {name}"))["bounds"];
        assert_fills_block(&["min", "max"].map(|end| point(&bounds[end])), LEVEL, 5e-4);
    }
    assert_eq!(folder.told("plan block.obj --cells 5"), folder.told("plan a.solid --cells 5"));

    folder.write("pane.obj", obj(&[(LEVEL, Point::new(2.0, 2.0, 0.0013))]));
    folder.refuses("prepare pane.obj -o b.solid", 1, "--origin");

    // Whole numbers are exact there, but the corners of cuts are not.
    folder.write("whole.obj", obj(&[(Point::new(4e6, 0.0, 0.0), Point::new(3.0, 3.0, 3.0))]));
    folder.outputs("prepare whole.obj -o b.solid");
    folder.refuses("bake whole.obj --cells 5 -o b.brisance", 1, "--origin");
}

#[test]
fn anchors_and_sites_are_given_as_the_file_has_them() {
    for (low, flag) in [(LEVEL, String::new()), (SURVEY, format!(" --origin {}", words(SURVEY)))] {
        let folder = block_at(low);
        let sites = [0.3, 1.0].map(|y| words(low + Point::new(1.0, y, 1.0)));
        folder.write("sites.csv", sites.join("\n"));
        let top = [0.0, 2.0].map(|y| words(low + Point::new(y, 1.2 + y, y))).join(",");
        for anchor in [format!("--anchor-below {}", low.y), format!("--anchor-box {top}")] {
            folder
                .outputs(&format!("bake block.obj --sites sites.csv {anchor} -o a.brisance{flag}"));
            let told = folder.told("inspect a.brisance");
            assert_eq!(
                [&told["fragment_count"], &told["anchored_count"]],
                [&json!(2), &json!(1)],
                "{anchor}"
            );
        }
    }
}
