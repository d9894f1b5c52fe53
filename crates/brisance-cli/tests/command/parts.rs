//! Models that are made of parts, and of something.

use std::collections::{BTreeMap, BTreeSet};

use brisance::body::Asset;
use brisance::math::{Aabb, MassProperties};
use serde_json::{Value, json};

use super::written::{self, Triangle};
use super::{CUBE_FACES, Folder, assert_near, list, number};

const MODELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/models/parts");
const PANE: f64 = 0.86 * 1.36 * 0.004;

fn models() -> Folder {
    let folder = Folder::new();
    for entry in std::fs::read_dir(MODELS).unwrap().map(Result::unwrap) {
        std::fs::copy(entry.path(), folder.0.path().join(entry.file_name())).unwrap();
    }
    folder
}

/// A box with vertices of its own. Where a side is negative, it is a cavity.
fn block(low: [f32; 3], high: [f32; 3]) -> String {
    let corner = |k: usize| {
        let [x, y, z] = [0, 1, 2].map(|axis| [low, high][k >> axis & 1][axis]);
        format!("v {x} {y} {z}\n")
    };
    let face = |face: [usize; 4]| {
        let [a, b, c, d] = face.map(|corner| 9 - corner);
        format!("f -{a} -{b} -{c} -{d}\n")
    };
    (0..8).map(corner).chain(CUBE_FACES.map(face)).collect()
}

struct Piece {
    materials: BTreeSet<String>,
    volume: f64,
    bounds: Aabb,
}

/// The pieces as written, each checked to be closed, and the report.
fn fracture(folder: &Folder, words: &str) -> (Vec<Piece>, Value) {
    folder.succeed(&format!("{words} -o out.obj --report out.json"));
    let mut objects = BTreeMap::<String, Vec<Triangle>>::new();
    for triangle in written::read(&folder.path("out.obj")) {
        objects.entry(triangle.object.clone()).or_default().push(triangle);
    }
    let piece = |triangles: Vec<Triangle>| {
        let corners = || triangles.iter().map(|triangle| triangle.corners);
        let mut edges = BTreeMap::<_, i32>::new();
        for [a, b, c] in corners().map(|corners| corners.map(|at| at.map(|x| (x + 0.0).to_bits())))
        {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                *edges.entry((from.min(to), from.max(to))).or_default() += from.cmp(&to) as i32;
            }
        }
        assert!(edges.values().all(|&balance| balance == 0), "{words}: a piece is open");
        Piece {
            materials: triangles.iter().map(|triangle| triangle.material.clone()).collect(),
            volume: MassProperties::of_triangles(corners()).volume(),
            bounds: Aabb::around(corners().flatten()).unwrap(),
        }
    };
    (objects.into_values().map(piece).collect(), folder.json("out.json"))
}

fn volume<'a>(pieces: impl IntoIterator<Item = &'a Piece>) -> f64 {
    pieces.into_iter().map(|piece| piece.volume).sum()
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found / expected - 1.0).abs() < 2e-3, "{found}, not {expected}");
}

fn group_count(folder: &Folder, words: &str) -> Value {
    folder.printed(&format!("bake {words} -o out.brisance"));
    folder.told("inspect out.brisance")["group_count"].clone()
}

#[test]
fn a_window_breaks_into_glass_with_glass_edges_apart_from_its_frame() {
    let folder = models();
    for flags in ["--cells 20", "--cells 20 --min-size 0.5", "--cells 20 --parts"] {
        let (pieces, _) = fracture(&folder, &format!("window.obj {flags}"));
        let (glass, frame): (Vec<_>, Vec<_>) =
            pieces.iter().partition(|piece| piece.materials.contains("glass"));
        assert!(glass.len() > 5 && frame.len() > 5, "{flags}");
        assert!(glass.iter().all(|it| it.materials.iter().eq(["glass", "interior_glass"])));
        let is_wood = |name: &String| name == "wood" || name == "interior";
        assert!(frame.iter().all(|piece| piece.materials.iter().all(is_wood)));
        assert_close(volume(glass), PANE);
        // The frame has a groove for the pane's edge.
        assert_close(volume(frame), (1.5 - 0.84 * 1.34) * 0.08 - (PANE - 0.84 * 1.34 * 0.004));
        assert_eq!(group_count(&folder, &format!("window.obj {flags}")), 1);
    }
    folder.succeed("window.obj --cells 20 -o out.gltf");
    let file = folder.json("out.gltf");
    let named = |name: &str| list(&file["materials"]).iter().find(|it| it["name"] == name).unwrap();
    assert_eq!(named("interior_glass")["alphaMode"], "BLEND");
    assert!(number(&named("interior_glass")["pbrMetallicRoughness"]["baseColorFactor"][3]) < 0.6);
    assert!(named("interior").get("alphaMode").is_none());
}

#[test]
fn what_is_inside_glass_stays() {
    let (pieces, _) = fracture(&models(), "bottle.obj --cells 60");
    let is_glass = |piece: &&Piece| piece.materials.iter().any(|name| name.ends_with("glass"));
    let (glass, ship): (Vec<_>, Vec<_>) = pieces.iter().partition(is_glass);
    assert!(glass.iter().all(|piece| piece.materials.iter().all(|name| name.ends_with("glass"))));
    assert_close(volume(ship), 0.08 * 0.2 * 0.08);
    assert_close(volume(&pieces), 0.2 * 0.4 * 0.2);
}

#[test]
fn a_modelled_wall_breaks_into_its_bricks() {
    let folder = models();
    // The same as one object, so that only the shape tells the bricks apart.
    let lines = folder.text("bricks.obj");
    let unnamed: Vec<_> = lines.lines().filter(|line| !line.starts_with("o ")).collect();
    folder.write("one.obj", unnamed.join("\n"));
    for words in ["bricks.obj --parts", "bricks.obj --made-of brick", "one.obj --parts --no-repair"]
    {
        let (pieces, report) = fracture(&folder, words);
        assert_eq!((pieces.len(), list(&report["parts"]).len()), (40, 40), "{words}");
        pieces.iter().for_each(|brick| assert_close(brick.volume, 0.4 * 0.15 * 0.2));
        // Four joints in each of eight courses, and nine half beds between each two.
        assert_eq!(list(&report["bonds"]).len(), 8 * 4 + 7 * 9);
        let area: f64 = list(&report["bonds"]).iter().map(|bond| number(&bond["area"])).sum();
        assert_close(area, 32.0 * 0.15 * 0.2 + 63.0 * 0.2 * 0.2);
        assert_eq!(group_count(&folder, words), 1);
    }
}

#[test]
fn cells_are_shared_out_among_the_planks() {
    let folder = models();
    assert_eq!(fracture(&folder, "crate.obj --parts").0.len(), 24);
    let (pieces, report) = fracture(&folder, "table.obj --parts --cells 30");
    assert_eq!((pieces.len(), list(&report["sites"]).len()), (30, 30));
    let mut counts = [0; 5];
    list(&report["fragments"]).iter().for_each(|it| counts[number(&it["part"]) as usize] += 1);
    assert!(counts[0] > 12 && counts[1..].iter().all(|&legs| legs >= 2), "{counts:?}");
    assert_eq!(report["parts"][0]["name"], "top");
    assert_close(volume(&pieces), volume(&fracture(&folder, "table.obj --cells 1").0));
    for threads in [1, 2] {
        let again = fracture(&folder, &format!("table.obj --parts --cells 30 --threads {threads}"));
        assert_eq!(again.1["digest"], report["digest"]);
    }
}

#[test]
fn parts_that_cross_share_no_space_and_hollow_ones_stay_hollow() {
    let folder = Folder::new();
    // The small beam goes right through the large one, which is one piece all the same.
    let beams =
        block([-2.0, 0.0, 0.0], [2.0, 1.0, 1.0]) + &block([0.0, -0.1, -0.1], [1.0, 1.1, 1.1]);
    let hollow = block([5.0; 3], [8.0; 3]) + &block([7.0, 6.0, 6.0], [6.0, 7.0, 7.0]);
    let inside_out = block([-4.0, 0.0, 0.0], [-6.0, 1.0, 1.0]);
    let decal = "v 5.5 5.5 8\nv 6 5.5 8\nv 6 6 8\nf -3 -2 -1\n";
    folder.write("things.obj", beams + &hollow + &inside_out + decal);
    let (pieces, _) = fracture(&folder, "things.obj --parts");
    assert_eq!(pieces.len(), 4);
    for (piece, expected) in pieces.iter().zip([3.0, 1.44, 26.0, 2.0]) {
        assert_close(piece.volume, expected);
    }
}

#[test]
fn masonry_is_in_running_bond() {
    let folder = models();
    let (bricks, report) =
        fracture(&folder, "wall.obj --pattern masonry --cells 36 --proportions 8,3,4");
    assert_eq!(bricks.len(), 36);
    for (brick, told) in bricks.iter().zip(list(&report["fragments"])) {
        let size = brick.bounds.size();
        assert_close(size.y.into(), 0.15);
        assert_close(size.x.into(), 0.2 * list(&told["cells"]).len() as f64);
        assert_close(brick.volume, f64::from(size.x * size.y * size.z));
        let course = (brick.bounds.min.y / 0.15).round() as i32;
        let start = ((brick.bounds.min.x + 0.8) / 0.2).round() as i32;
        assert!(start == 0 || start % 2 == course % 2, "course {course} has a joint at {start}");
    }
    assert!(fracture(&folder, "wall.obj --made-of brick").0.len() > 40);
}

#[test]
fn a_pattern_that_falls_back_says_so() {
    let folder = Folder::new();
    folder.write("foil.obj", block([-1.0; 3], [1.0; 3]) + &block([0.999; 3], [-0.999; 3]));
    for pattern in ["bricks", "masonry"] {
        let notes =
            folder.notes(&format!("foil.obj --cells 20 --pattern {pattern} --report out.json"));
        assert!(notes.contains("20 sites fall back to the even pattern"), "{notes}");
        assert_eq!(list(&folder.json("out.json")["fragments"]).len(), 20);
    }
    assert_eq!(
        folder.notes("cube.obj --cells 27 --pattern bricks --proportions 1,1,1 -o a.stl"),
        ""
    );
}

#[test]
fn one_asset_holds_several_kinds() {
    let folder = models();
    let line = "bake window.obj --made-of unbreakable --made-of glass=glass -o out.brisance";
    for flags in ["", " --levels 3"] {
        folder.printed(&format!("{line}{flags}"));
        let bytes = folder.read("out.brisance");
        let asset = Asset::open(&bytes).unwrap();
        assert_eq!(asset.fragments().filter(|it| it.is_unbreakable()).count(), 1);
        assert!(asset.fragment_count() > if flags.is_empty() { 50 } else { 150 });
        for fragment in asset.fragments() {
            let density = fragment.mass().mass() / fragment.mass().volume();
            let expected = if fragment.is_unbreakable() { (7800.0, 4e8) } else { (2500.0, 3e7) };
            assert_near(density.into(), expected.0);
            assert_eq!(asset.strength_of(fragment.index()), Some(expected.1));
            let cuts = asset.material_names().nth(fragment.cut_material().unwrap() as usize);
            assert_eq!(cuts, Some("interior"));
        }
    }
    folder.printed(&format!("{line} --density 5 --strength 7"));
    let told = folder.told("inspect out.brisance");
    assert!(told["density"] == 5.0 && told["strength"] == 7.0);
    assert_near(number(&told["mass"]), 5.0 * number(&told["volume"]));

    folder.succeed("window.obj --made-of glass=glass --cells 9 --engine godot -o out.gltf");
    let file = folder.json("out.gltf");
    let bodies = list(&file["nodes"]).iter().filter(|node| node.get("extras").is_some());
    let density = |node: &Value| {
        let mass = number(&node["extensions"]["OMI_physics_body"]["motion"]["mass"]);
        (
            node["extras"]["made_of"].to_string(),
            (mass / number(&node["extras"]["volume"])).round() as u32,
        )
    };
    let expected = [("\"glass\"".to_owned(), 2500), ("null".to_owned(), 1000)];
    assert_eq!(bodies.map(density).collect::<BTreeSet<_>>(), expected.into());
}

#[test]
fn a_beam_of_brick_falls_where_one_of_wood_stands() {
    let folder = Folder::new();
    let beam = |z: f32| block([0.0, 0.0, z], [6.0, 0.4, z + 0.4]);
    folder.write("beams.obj", format!("o near\n{}o far\n{}", beam(0.0), beam(2.0)));
    let kinds = "--made-of near=wood --made-of far=brick --pattern even --cells 24";
    folder
        .printed(&format!("bake beams.obj {kinds} --anchor-box -1,-1,-1,0.01,1,3 -o out.brisance"));
    let loaded = folder.told("hit out.brisance --load");
    let fallen = list(&loaded["groups"]).iter().filter(|group| group["anchored"] == false);
    let (mass, volume) = fallen.fold((0.0, 0.0), |(mass, volume), group| {
        (mass + number(&group["mass"]), volume + number(&group["volume"]))
    });
    assert!(volume > 0.5);
    assert_close(mass / volume, 1900.0);
}

#[test]
fn no_shot_cuts_what_is_unbreakable() {
    let folder = Folder::new();
    let groups = |kind: &str| {
        folder.printed(&format!("bake cube.obj --made-of {kind} --cells 1 -o out.brisance"));
        list(&folder.told("hit out.brisance --shot 1,0,0,0.5")["groups"]).len()
    };
    assert!(groups("ceramic") > 1);
    assert_eq!(groups("unbreakable"), 1);
}

#[test]
fn cuts_take_the_colour_of_their_own_piece() {
    let folder = Folder::new();
    folder.write("two.mtl", "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n");
    let [red, blue] = [(0.0, 3.0), (3.0, 5.0)].map(|(a, b)| block([a, 0.0, 0.0], [b, 1.0, 1.0]));
    folder.write("two.obj", format!("mtllib two.mtl\nusemtl red\n{red}usemtl blue\n{blue}"));
    let (pieces, _) = fracture(&folder, "two.obj --cells 200 --interior-colour surface");
    let has = |piece: &Piece, name: &str| piece.materials.contains(name);
    assert!(pieces.iter().filter(|it| it.bounds.max.x < 2.5).all(|it| has(it, "interior")));
    assert!(pieces.iter().filter(|it| it.bounds.min.x > 3.5).all(|it| has(it, "interior_0000ff")));
    assert!(folder.text("out.mtl").contains("newmtl interior\nKd 1 0 0"));
}

#[test]
fn names_are_listed_and_wrong_ones_refused() {
    let folder = models();
    let names = &folder.told("inspect window.obj")["made_of_names"];
    assert_eq!(*names, json!(["frame", "glass", "wood"]));
    folder.fail(
        "window.obj --made-of pane=glass -o a.glb",
        1,
        r#"it has "frame", "glass", "wood""#,
    );
    folder.fail("window.obj --made-of cheese -o a.glb", 2, "stone, wood, glass");
    folder.fail("window.obj --made-of wood --spokes 5 -o a.glb", 2, "--pattern radial");
    folder.fail("window.obj -o a.glb", 2, "--cells");
    let notes = folder.notes("window.obj cube.obj --made-of glass=glass --out-dir pack");
    assert!(notes.contains(r#"cube.obj: note: it has no node or material "glass""#), "{notes}");
}

#[test]
fn wood_splinters_along_each_plank() {
    let folder = models();
    folder.write("square.obj", block([0.0; 3], [1.0, 0.04, 1.0]));
    // The mean ratio of a piece's length along one axis to that along another.
    let stretch = |words: &str, [along, across]: [usize; 2]| {
        let (pieces, _) = fracture(&folder, &format!("square.obj --cells 30 {words}"));
        let sum =
            |axis: usize| pieces.iter().map(|it| it.bounds.size().to_array()[axis]).sum::<f32>();
        sum(along) / sum(across)
    };
    assert!(stretch("--grain x", [0, 2]) > 2.0);
    assert!(stretch("--made-of wood --grain 0,0,2", [2, 0]) > 2.0);
    assert!((0.7..1.4).contains(&stretch("--made-of wood --grain none", [0, 2])));
    let ratio = stretch("--grain", [0, 2]);
    assert!(ratio.max(1.0 / ratio) > 2.0, "the grain of a square runs along a side: {ratio}");

    for (model, planks) in [("crate.obj", 24), ("table.obj", 5)] {
        let (whole, _) = fracture(&folder, &format!("{model} --parts"));
        let (splinters, report) = fracture(&folder, &format!("{model} --made-of wood"));
        assert!(whole.len() == planks && splinters.len() > 3 * planks, "{}", splinters.len());
        let mut volumes = vec![0.0; planks];
        for (splinter, told) in splinters.iter().zip(list(&report["fragments"])) {
            volumes[number(&told["part"]) as usize] += splinter.volume;
        }
        whole.iter().zip(volumes).for_each(|(plank, volume)| assert_close(volume, plank.volume));
        assert_eq!(group_count(&folder, &format!("{model} --made-of wood")), 1);
    }
}

#[test]
fn flags_override_a_kind() {
    let folder = Folder::new();
    let digest = |words: &str| fracture(&folder, &format!("cube.obj {words}")).1["digest"].clone();
    assert_eq!(digest("--made-of stone"), digest("--cells 24 --pattern even --rough 1"));
    let flat = digest("--cells 9");
    assert_eq!(digest("--made-of stone --rough 0 --pattern uniform --cells 9"), flat);
    assert_ne!(digest("--cells 9 --rough 1"), flat);
    assert_ne!(digest("--cells 9 --rough 1"), digest("--cells 9 --rough 1 --rough-detail 3"));
    folder.succeed("cube.obj --made-of ceramic --interior-colour ff0000 -o out.obj");
    assert!(folder.text("out.mtl").contains("newmtl interior\nKd 1 0 0"));
    folder.fail("cube.obj --cells 9 --rough 3 -o a.glb", 2, "from 0 to 2");
    folder.fail("cube.obj --cells 9 --rough-detail 9 -o a.glb", 2, "needs --rough");
    folder.fail("cube.obj --cells 9 --grain 0,0,0 -o a.glb", 2, "a direction");
}

#[test]
fn cells_that_roughness_swallows_are_counted() {
    let folder = Folder::new();
    let words = "cube.obj --cells 60 --impact 0,0,1 --radius 0.03 --rough 1 --rough-detail 3";
    let notes = folder.notes(&format!("{words} --min-size 0 --report out.json"));
    let report = folder.json("out.json");
    let cells = list(&report["fragments"]).iter().map(|it| number(&it["cells"][0]) as u32);
    let lost = 60 - cells.collect::<BTreeSet<_>>().len();
    assert!(lost > 1 && report["lost_cells"] == lost);
    assert!(notes.contains(&format!("{lost} cells went to neighbours")), "{notes}");
    let bricks = "cube.obj --cells 12 --pattern masonry --rough 0.3 --report out.json";
    assert!(!folder.notes(bricks).contains("went to neighbours"));
}

#[test]
fn a_pane_that_is_welded_into_its_frame_is_parted_from_it() {
    let folder = models();
    // Rings of four corners, from the front of the pane round the frame to its back.
    let rings = [(0.8, 0.01), (0.8, 0.1), (1.0, 0.1), (1.0, -0.1), (0.8, -0.1), (0.8, -0.01)];
    let mut text = "mtllib parts.mtl\n".to_owned();
    for (half, z) in rings {
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        text.extend(corners.map(|(x, y)| format!("v {} {} {z}\n", x * half, y * half)));
    }
    text += "usemtl glass\nf 1 2 3 4\nf 24 23 22 21\nusemtl wood\n";
    for corner in 0..20 {
        let [a, b] = [corner + 1, corner / 4 * 4 + (corner + 1) % 4 + 1];
        text += &format!("f {a} {} {} {b}\n", a + 4, b + 4);
    }
    folder.write("welded.obj", text);
    for flags in ["--cells 12", "--made-of wood=unbreakable --made-of glass=glass"] {
        let (pieces, _) = fracture(&folder, &format!("welded.obj {flags}"));
        let (glass, frame): (Vec<_>, Vec<_>) =
            pieces.iter().partition(|piece| piece.materials.contains("glass"));
        assert!(glass.iter().all(|piece| !piece.materials.contains("wood")));
        assert_close(volume(glass), 1.6 * 1.6 * 0.02);
        assert_close(volume(frame), (4.0 - 1.6 * 1.6) * 0.2);
    }
}

#[test]
fn a_broken_window_breaks_again() {
    let folder = models();
    folder.succeed("window.obj --cells 12 -o once.obj");
    let (pieces, report) = fracture(&folder, "once.obj --cells 5");
    assert_eq!(list(&report["parts"]).len(), 2);
    assert_close(volume(pieces.iter().filter(|piece| piece.materials.contains("glass"))), PANE);
}

#[test]
fn a_crack_does_not_part_a_brick_and_a_missing_back_does_not_join_two() {
    let folder = Folder::new();
    let without = |text: String, face: usize| {
        let kept = text.lines().enumerate().filter(|&(line, _)| line != 8 + face);
        kept.map(|(_, line)| format!("{line}\n")).collect::<String>()
    };
    let backless = [0.0, 1.0].map(|x| without(block([x, 0.0, 0.0], [x + 1.0, 1.0, 1.0]), 0));
    // Three faces of a cube, and the other three a hair away.
    let half = |hair: f32, faces: [usize; 3]| {
        let whole = block([3.0 + hair, hair, hair], [4.0 + hair, 1.0 + hair, 1.0 + hair]);
        faces.into_iter().fold(whole, without)
    };
    folder.write("row.obj", backless.concat() + &half(0.0, [4, 2, 0]) + &half(2e-4, [5, 3, 1]));
    let (pieces, _) = fracture(&folder, "row.obj --parts");
    assert_eq!(pieces.len(), 3);
    pieces.iter().for_each(|brick| assert_close(brick.volume, 1.0));
}

/// Each face also backwards, as in a model that is drawn from both sides.
fn two_sided(text: &str) -> String {
    let backwards = text
        .lines()
        .filter_map(|line| line.strip_prefix("f "))
        .map(|corners| format!("f {}\n", corners.split(' ').rev().collect::<Vec<_>>().join(" ")));
    text.to_owned() + &backwards.collect::<String>()
}

#[test]
fn parts_hold_what_only_the_whole_model_closes() {
    let folder = Folder::new();
    let tub = block([0.0; 3], [4.0, 1.0, 2.0]);
    let topless = tub.lines().enumerate().filter(|&(line, _)| line != 8 + 3);
    let hull = two_sided(&topless.map(|(_, line)| format!("{line}\n")).collect::<String>());
    let deck = block([-0.1, 0.95, -0.1], [4.1, 1.05, 2.1]);
    folder.write("boat.obj", format!("o hull\n{hull}o deck\n{deck}"));
    // A sheet's thickness is a share of the size of what is repaired.
    let blade = "v 4.9 0 0\nv 6 0 0\nv 6 0.5 0.5\nv 4.9 0.5 0.5\nv 6 0 1\nv 4.9 0 1\n";
    let blade = two_sided(&format!("{blade}f -6 -5 -4 -3\nf -3 -4 -2 -1\n"));
    let handle = block([0.0, 0.4, 0.4], [5.0, 0.6, 0.6]);
    folder.write("trowel.obj", format!("o blade\n{blade}o handle\n{handle}"));
    for (words, closed) in [
        ("boat.obj --parts", 4.2 * 0.1 * 2.2),
        ("boat.obj --made-of hull=ceramic --made-of deck=unbreakable --cells 1", 4.2 * 0.1 * 2.2),
        ("trowel.obj --parts", 5.0 * 0.2 * 0.2),
    ] {
        let model = words.split(' ').next().unwrap();
        let whole = volume(&fracture(&folder, &format!("{model} --cells 1")).0);
        let (pieces, _) = fracture(&folder, words);
        assert_eq!(pieces.len(), 2, "{words}");
        assert!((volume(&pieces) / whole - 1.0).abs() < 0.01, "{words}: {}", volume(&pieces));
        assert!((pieces[1].volume / closed - 1.0).abs() < 0.05, "{words}: {}", pieces[1].volume);
    }
    assert!(volume(&fracture(&folder, "boat.obj --parts --thickness 0.02").0) < 2.0);
}

#[test]
fn a_kind_passes_down_the_tree_of_nodes() {
    let folder = Folder::new();
    folder.succeed("cube.obj --cells 1 -o cube.gltf");
    let mut file = folder.json("cube.gltf");
    let leaf = |name: &str, x: f32| json!({"name": name, "mesh": 0, "translation": [x, 0, 0]});
    // Both have a leg, and only the chair has faces of its own.
    file["nodes"] = json!([
        {"name": "room", "children": [1, 2]},
        {"name": "table", "children": [3]},
        {"name": "chair", "mesh": 0, "children": [5]},
        {"children": [4]},
        leaf("leg", 5.0),
        leaf("leg", 10.0),
        {"name": "lamp"},
    ]);
    file["scenes"] = json!([{"nodes": [0, 6]}]);
    folder.write("room.gltf", file.to_string());
    let kinds = |flags: &str| {
        let (pieces, report) = fracture(&folder, &format!("room.gltf --parts --cells 3 {flags}"));
        let told = pieces.iter().zip(list(&report["fragments"]));
        let kind =
            |told: &Value| report["parts"][number(&told["part"]) as usize]["made_of"].clone();
        let by_place: BTreeMap<_, _> = told
            .map(|(piece, told)| (piece.bounds.centre().x.round() as i32, kind(told)))
            .collect();
        Value::from_iter(by_place.into_values())
    };
    assert_eq!(kinds("--made-of table=ceramic"), json!([null, "ceramic", null]));
    assert_eq!(kinds("--made-of chair=ceramic"), json!(["ceramic", null, "ceramic"]));
    let nearest = kinds("--made-of table=ceramic --made-of room=unbreakable");
    assert_eq!(nearest, json!(["unbreakable", "ceramic", "unbreakable"]));
    let own = kinds("--made-of leg=ceramic --made-of chair=unbreakable");
    assert_eq!(own, json!(["unbreakable", "ceramic", "ceramic"]));
    assert!(list(&folder.told("inspect room.gltf")["made_of_names"]).contains(&json!("table")));
    folder.fail("room.gltf --made-of lamp=glass -o a.glb", 1, "no node or material \"lamp\"");
}

#[test]
fn a_struck_asset_is_written_with_the_materials_of_its_cuts() {
    let folder = models();
    folder.printed("bake window.obj --made-of ceramic --made-of glass=glass -o window.brisance");
    for blow in ["--sphere 0,0.7,0,0.3", "--shot 0,0.7,0,0.2"] {
        folder.printed(&format!("hit window.brisance {blow} -o out.obj"));
        let mut objects = BTreeMap::<String, BTreeSet<String>>::new();
        for triangle in written::read(&folder.path("out.obj")) {
            objects.entry(triangle.object).or_default().insert(triangle.material);
        }
        let looks: BTreeSet<_> = objects.into_values().map(Vec::from_iter).collect();
        assert!(
            looks.into_iter().eq([["glass", "interior_glass"], ["interior", "wood"]]),
            "{blow}"
        );
    }
    folder.printed("hit window.brisance --sphere 0,0.7,0,0.3 -o out.gltf");
    let file = folder.json("out.gltf");
    let cuts = list(&file["materials"]).iter().find(|it| it["name"] == "interior_glass");
    assert_eq!(cuts.unwrap()["alphaMode"], "BLEND");
}

#[test]
fn a_leg_whose_top_is_hidden_is_solid_and_a_cup_is_not() {
    let folder = Folder::new();
    let topless = |low, high| {
        let text = block(low, high);
        let kept = text.lines().enumerate().filter(|&(line, _)| line != 8 + 3);
        kept.map(|(_, line)| format!("{line}\n")).collect::<String>()
    };
    let top = block([-2.0, 1.0, -2.0], [2.0, 1.2, 2.0]);
    let leg = topless([0.0; 3], [0.4, 1.1, 0.4]);
    let cup = topless([1.0, 1.2, 1.0], [1.4, 2.0, 1.4]);
    folder.write("stand.obj", format!("o top\n{top}o leg\n{leg}o cup\n{cup}"));
    let (pieces, _) = fracture(&folder, "stand.obj --parts");
    assert_eq!(pieces.len(), 3);
    assert_close(pieces[1].volume, 0.4 * 1.1 * 0.4);
    assert!(pieces[2].volume < 0.2 * (0.4 * 0.8 * 0.4), "{}", pieces[2].volume);
}
