//! FBX, as text files made here. `exported` has a binary one.

use base64::Engine;
use brisance_host::model::{Model, Remedy};
use brisance_host::read::{self, ErrorKind, MAX_NODE_DEPTH, Reader};
use serde_json::{Value, json};

use crate::hostile::assert_refused;
use crate::{Folder, PNG, as_people_save, assert_near, corners, parse, volume};

const MESH: usize = 1;
const NODE: usize = 2;

/// A file in the making, in metres. It starts as one node with a tetrahedron of volume 1.
#[derive(Clone)]
struct File {
    settings: String,
    /// The class, name and kind of each object, with its contents. Ids count from one.
    objects: Vec<([String; 3], String)>,
    connections: String,
}

/// From lines of a name and its values.
fn properties(lines: &[(&str, &str)]) -> String {
    let line =
        |(name, values): &(&str, &str)| format!("P: \"{name}\", \"\", \"\", \"\", {values}\n");
    format!("Properties70: {{\n{}}}\n", lines.iter().map(line).collect::<String>())
}

fn array(name: &str, values: &str) -> String {
    format!("{name}: *{} {{\na: {values}\n}}\n", values.split(',').count())
}

fn layer(kind: &str, index: usize, name: &str, mapping: &str, contents: &str) -> String {
    let reference = if kind == "Material" { "IndexToDirect" } else { "Direct" };
    format!(
        "LayerElement{kind}: {index} {{\nName: \"{name}\"\nMappingInformationType: \"{mapping}\"\n\
         ReferenceInformationType: \"{reference}\"\n{contents}}}\n"
    )
}

impl File {
    fn new() -> Self {
        let settings = properties(&[("UnitScaleFactor", "100")]);
        let mut file = Self { settings, objects: Vec::new(), connections: String::new() };
        let mesh = array("Vertices", "0,0,0,1,0,0,0,2,0,0,0,3")
            + &array("PolygonVertexIndex", "0,2,-2,0,1,-4,0,3,-3,1,2,-4");
        file.add(["Geometry", "", "Mesh"], &mesh);
        file.instance("chest", 0, &[]);
        file
    }

    fn add(&mut self, head: [&str; 3], contents: &str) -> usize {
        self.objects.push((head.map(String::from), contents.into()));
        self.objects.len()
    }

    fn extend(&mut self, id: usize, contents: &str) {
        self.objects[id - 1].1 += contents;
    }

    fn connect(&mut self, child: usize, parent: usize) {
        self.connections += &format!("C: \"OO\",{child},{parent}\n");
    }

    fn node(&mut self, name: &str, parent: usize, lines: &[(&str, &str)]) -> usize {
        let contents = if lines.is_empty() { String::new() } else { properties(lines) };
        let node = self.add(["Model", name, "Mesh"], &contents);
        self.connect(node, parent);
        node
    }

    fn instance(&mut self, name: &str, parent: usize, lines: &[(&str, &str)]) -> usize {
        let node = self.node(name, parent, lines);
        self.connect(MESH, node);
        node
    }

    fn material(&mut self, node: usize, lines: &[(&str, &str)]) -> usize {
        let contents = format!("ShadingModel: \"phong\"\n{}", properties(lines));
        let material = self.add(["Material", "oak", ""], &contents);
        self.connect(material, node);
        material
    }

    fn texture(&mut self, material: usize, channel: &str, contents: &str) -> usize {
        let texture = self.add(["Texture", "map", ""], contents);
        self.connections += &format!("C: \"OP\",{texture},{material}, \"{channel}\"\n");
        texture
    }

    fn text(&self) -> String {
        let object = |(index, ([class, name, kind], contents)): (usize, &([String; 3], String))| {
            format!("{class}: {}, \"{class}::{name}\", \"{kind}\" {{\n{contents}}}\n", index + 1)
        };
        format!(
            "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\n}}\n\
             GlobalSettings: {{\n{}}}\nObjects: {{\n{}}}\nConnections: {{\n{}}}\n",
            self.settings,
            self.objects.iter().enumerate().map(object).collect::<String>(),
            self.connections
        )
    }

    fn read(&self) -> Result<Model, read::Error> {
        parse("a.fbx", self.text())
    }

    /// The glTF of its first material.
    fn looks(&self) -> Value {
        json!(self.read().unwrap().palette.materials[0].gltf)
    }
}

#[track_caller]
fn assert_has_corner(model: &Model, corner: [f32; 3]) {
    let is_near = |point: &[f32; 3]| (0..3).all(|k| (point[k] - corner[k]).abs() < 1e-5);
    assert!(model.surface.positions.iter().any(is_near), "{:?}", model.surface.positions);
}

#[test]
fn text_reads_alike_however_it_is_saved_and_never_when_cut() {
    let mut file = File::new();
    file.instance("lid", NODE, &[]);
    let text = file.text().replace("Model::lid", "Model::Tür");
    let expected = parse("a.FBX", &text).unwrap();
    assert_eq!((volume(&expected.surface), &expected.nodes[1][..]), (2.0, "Tür"));
    assert_eq!(expected.warnings, [""; 0]);
    for bytes in as_people_save(&text) {
        assert_eq!(parse("a.fbx", bytes).unwrap().surface, expected.surface);
    }
    assert_eq!(parse("unnamed", &text).unwrap().surface, expected.surface);
    for length in 0..text.trim_end().len() {
        let cut = Reader::new().read_bytes("a.fbx", &text.as_bytes()[..length], |_| None);
        assert!(cut.is_err(), "cut to {length}");
    }
}

#[test]
fn units_become_metres_and_up_becomes_y() {
    let mut file = File::new();
    file.settings = properties(&[("UnitScaleFactor", "2.54")]);
    assert_has_corner(&file.read().unwrap(), [0.0, 0.0508, 0.0]);
    // As 3ds Max has them, and then with the other hand.
    for (front_sign, depth) in [("-1", -2.0), ("1", 2.0)] {
        let axes = [
            ("UpAxis", "2"),
            ("FrontAxis", "1"),
            ("FrontAxisSign", front_sign),
            ("CoordAxis", "0"),
        ];
        file.settings = properties(&[&axes[..], &[("UnitScaleFactor", "100")]].concat());
        let model = file.read().unwrap();
        assert_has_corner(&model, [0.0, 3.0, 0.0]);
        assert_has_corner(&model, [0.0, 0.0, depth]);
        assert_near(volume(&model.surface), 1.0, 1e-6);
    }
}

#[test]
fn children_follow_pivots_and_mirrors_but_not_geometric_transforms() {
    let mut file = File::new();
    let turn =
        [("Lcl Rotation", "0,0,90"), ("RotationPivot", "1,0,0"), ("GeometricScaling", "1,1,5")];
    file.extend(NODE, &properties(&turn));
    file.instance("lid", NODE, &[("Lcl Scaling", "-2,1,1")]);
    let model = file.read().unwrap();
    assert_near(volume(&model.surface), 7.0, 1e-6);
    for corner in [[1.0, -1.0, 15.0], [1.0, -1.0, 3.0], [1.0, -3.0, 0.0]] {
        assert_has_corner(&model, corner);
    }
    // The file has no normals, so they are flat, and they point out.
    let surface = &model.surface;
    assert_eq!(
        [0, 4].map(|face| surface.normals[surface.triangles[face][0] as usize][2]),
        [-1.0; 2]
    );
}

#[test]
fn nodes_are_picked_and_those_that_are_not_drawn_are_left_out() {
    let mut file = File::new();
    let mut sized = |name, parent, scale: u32, visibility| {
        file.instance(
            name,
            parent,
            &[("GeometricScaling", &format!("{scale},1,1")), ("Visibility", visibility)],
        )
    };
    sized("lid", NODE, 2, "1");
    sized("UCX_chest", NODE, 4, "1");
    sized("spare", 0, 8, "0");
    let group = file.node("key", 0, &[]);
    let levels = file.add(["NodeAttribute", "", "LodGroup"], "");
    file.connect(levels, group);
    file.instance("fine", group, &[("Lcl Scaling", "16,1,1")]);
    file.instance("coarse", group, &[("Lcl Scaling", "32,1,1")]);

    let folder = Folder::new();
    let path = folder.save("a.fbx", file.text());
    let whole = read::model(&path).unwrap();
    assert_eq!((volume(&whole.surface), whole.warnings.len()), (19.0, 3));
    let take = |name| volume(&Reader::new().node(name).read(&path).unwrap().surface);
    assert_eq!(
        ["chest", "lid", "UCX_chest", "spare", "key", "coarse"].map(take),
        [3.0, 2.0, 4.0, 8.0, 16.0, 32.0]
    );
    assert_eq!(whole.node_of(0), Some("chest"));
    assert_refused(Reader::new().node("lamp").read(&path), ErrorKind::NoSuchNode, "\"lid\"");
}

#[test]
fn a_far_model_keeps_its_shape() {
    let mut file = File::new();
    file.extend(NODE, &properties(&[("Lcl Translation", "500000.3,100.7,-4500000.1")]));
    let model = Reader::new()
        .full_precision(true)
        .read_bytes("a.fbx", file.text().as_bytes(), |_| None)
        .unwrap();
    let [x, _, z] = model.placed(corners(&model)[0][0].map(f64::from));
    assert!((x - 500_000.3).abs() < 1e-6 && (z + 4_500_000.1).abs() < 1e-6, "{x} {z}");
    assert_near(volume(&model.surface), 1.0, 1e-6);
}

#[test]
fn a_concave_face_is_covered_exactly() {
    let mut file = File::new();
    file.objects[0].1 = array("Vertices", "2,0,0,2,1,0,1,1,0,1,2,0,0,2,0,0,0,0")
        + &array("PolygonVertexIndex", "0,1,2,3,4,-6,0,-2");
    let model = file.read().unwrap();
    let area = |[a, b, c]: [[f32; 3]; 3]| {
        ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])).abs() / 2.0
    };
    assert_eq!(model.surface.corners().map(area).sum::<f32>(), 3.0);
    assert_eq!(model.surface.positions.len(), 6);
    assert!(model.warnings[0].contains("lines"));
}

#[test]
fn skins_and_morphs_are_posed_and_named_as_lost_with_animations() {
    let mut file = File::new();
    let morph = file.add(["Deformer", "", "BlendShape"], "");
    let channel = file.add(
        ["Deformer", "", "BlendShapeChannel"],
        &(properties(&[("DeformPercent", "50")]) + &array("FullWeights", "100")),
    );
    let shape =
        file.add(["Geometry", "", "Shape"], &(array("Indexes", "3") + &array("Vertices", "0,0,6")));
    let bone = file.node("bone", 0, &[("Lcl Scaling", "3,1,1")]);
    let skin = file.add(["Deformer", "", "Skin"], "");
    let identity = "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1";
    let binding =
        [("Indexes", "1"), ("Weights", "1"), ("Transform", identity), ("TransformLink", identity)];
    let cluster = file.add(
        ["Deformer", "", "Cluster"],
        &binding.map(|(name, values)| array(name, values)).concat(),
    );
    let keys = [
        ("KeyTime", "0,1000"),
        ("KeyValueFloat", "0,1"),
        ("KeyAttrFlags", "4"),
        ("KeyAttrDataFloat", "0,0,0,0"),
        ("KeyAttrRefCount", "2"),
    ];
    file.add(["AnimationCurve", "", ""], &keys.map(|(name, values)| array(name, values)).concat());
    for (child, parent) in [
        (morph, MESH),
        (channel, morph),
        (shape, channel),
        (skin, MESH),
        (cluster, skin),
        (bone, cluster),
    ] {
        file.connect(child, parent);
    }
    let model = file.read().unwrap();
    assert_eq!(volume(&model.surface), 6.0);
    assert!(
        ["skins", "morph", "animations"].iter().all(|word| model.warnings[0].contains(word)),
        "{:?}",
        model.warnings
    );
}

#[test]
fn each_instance_has_its_own_materials() {
    let mut file = File::new();
    file.extend(MESH, &layer("Material", 0, "", "ByPolygon", &array("Materials", "0,1,1,0")));
    let other = file.instance("lid", 0, &[]);
    for (node, red) in [(NODE, 0.25), (NODE, 0.5), (other, 0.75), (other, 1.0)] {
        file.material(node, &[("DiffuseColor", &format!("{red},0,0"))]);
    }
    let model = file.read().unwrap();
    let red = |&id: &u32| model.palette.materials[id as usize].base_colour()[0];
    assert_eq!(
        Vec::from_iter(model.surface.material_ids.iter().map(red)),
        [0.25, 0.5, 0.5, 0.25, 0.75, 1.0, 1.0, 0.75]
    );
}

#[test]
fn vertex_colours_are_not_dimmed_by_a_default_grey_nor_taken_if_all_black() {
    let painted = |colour: &str| {
        let mut file = File::new();
        file.extend(
            MESH,
            &layer("Color", 0, "", "ByVertice", &array("Colors", &[colour; 4].join(","))),
        );
        file.material(NODE, &[("DiffuseColor", "0.5,0.5,0.5")]);
        file.read().unwrap()
    };
    let orange = painted("1,0.5,0,1");
    assert_near(orange.surface.colours[0][1].into(), 0.214, 1e-3);
    assert_eq!(orange.palette.materials[0].base_colour(), [1.0; 4]);
    let black = painted("0,0,0,1");
    assert_eq!(
        (black.surface.colours.len(), black.palette.materials[0].base_colour()[0]),
        (0, 0.5)
    );
    assert!(black.warnings[0].contains("all black"));
}

#[test]
fn opacity_is_read_as_each_exporter_writes_it() {
    let (factor, colour) = ("TransparencyFactor", "TransparentColor");
    for (lines, alpha) in [
        (&[(factor, "1"), (colour, "0,0,0")][..], 1.0),
        (&[(factor, "0"), (colour, "1,1,1")], 1.0),
        (&[(factor, "1"), (colour, "0.75,0.75,0.75")], 0.25),
        (&[(factor, "0.5"), (colour, "1,1,1")], 0.5),
        (&[(colour, "1,1,1"), ("Opacity", "0.75")], 0.75),
    ] {
        let mut file = File::new();
        file.material(NODE, lines);
        let looks = file.looks();
        assert_eq!(looks["pbrMetallicRoughness"]["baseColorFactor"][3], alpha, "{lines:?}");
        assert_eq!(looks["alphaMode"] == "BLEND", alpha < 1.0);
    }
}

#[test]
fn a_texture_is_embedded_or_found_near_the_model() {
    let folder = Folder::new();
    let with_texture = |relative: &str, absolute: &str| {
        let mut file = File::new();
        let material = file.material(NODE, &[("DiffuseColor", "0.5,0.5,0.5")]);
        let names = format!("FileName: \"{absolute}\"\nRelativeFilename: \"{relative}\"\n");
        let texture = file.texture(material, "DiffuseColor", &names);
        (file, texture)
    };
    let found = |file: &File| {
        let model = folder.read("props/chest.fbx", file.text()).unwrap();
        let material = &model.palette.materials[0];
        let image = model
            .palette
            .base_colour_image(material)
            .map(|(image, _)| image.bytes[PNG.len()..].to_vec());
        assert_eq!(material.base_colour()[0], if image.is_some() { 1.0 } else { 0.5 });
        assert_eq!(model.warnings.len(), usize::from(image.is_none()), "{:?}", model.warnings);
        (image.map(|bytes| String::from_utf8(bytes).unwrap()), model.remedies)
    };
    for (place, relative, absolute) in [
        ("props/maps/a.png", r"maps\a.png", r"C:\gone\other.png"),
        ("props/b.png", r"..\..\Desktop\b.png", r"C:\Users\me\Desktop\b.png"),
        ("props/Textures/c.png", "", "/Users/me/c.png"),
        ("props/art/wood/d.png", r"D:\game\art\wood\d.png", r"D:\game\art\wood\d.png"),
        ("props/chest.fbm/e.png", "e.png", r"\\studio\share\e.png"),
    ] {
        folder.save(place, [PNG, place.as_bytes()].concat());
        assert_eq!(found(&with_texture(relative, absolute).0).0.as_deref(), Some(place));
    }
    assert_eq!(found(&with_texture("gone.png", r"C:\gone.png").0), (None, vec![]));
    let outside = folder.save("private.png", PNG);
    let (file, _) = with_texture("../private.png", outside.to_str().unwrap());
    assert_eq!(found(&file), (None, vec![Remedy::AllowOutsideFiles]));

    let (mut file, texture) = with_texture("b.png", "");
    let content = base64::engine::general_purpose::STANDARD.encode([PNG, b"inside"].concat());
    let video = file.add(
        ["Video", "", "Clip"],
        &format!("RelativeFilename: \"b.png\"\nContent: , \"{content}\"\n"),
    );
    file.connect(video, texture);
    assert_eq!(found(&file).0.as_deref(), Some("inside"));
}

#[test]
fn a_texture_keeps_its_uv_set_its_wrapping_and_its_transform() {
    let mut file = File::new();
    for (index, name) in ["light", "paint"].into_iter().enumerate() {
        file.extend(
            MESH,
            &layer(
                "UV",
                index,
                name,
                "ByVertice",
                &array("UV", &[format!("{index},0.25"), "0,0,0,0,0,0".into()].join(",")),
            ),
        );
    }
    let material = file.material(NODE, &[]);
    let placing = [
        ("UVSet", "\"paint\""),
        ("WrapModeU", "1"),
        ("Scaling", "2,4,1"),
        ("Translation", "0.5,0.25,0"),
    ];
    file.texture(
        material,
        "DiffuseColor",
        &(properties(&placing) + "RelativeFilename: \"a.png\"\n"),
    );
    let model = Reader::new().read_bytes("a.fbx", file.text().as_bytes(), |_| Some(PNG)).unwrap();
    assert_eq!([0, 1].map(|set| model.surface.uvs[set][0]), [[0.0, 0.75], [1.0, 0.75]]);
    let slot = &model.palette.materials[0].gltf["pbrMetallicRoughness"]["baseColorTexture"];
    assert_eq!(slot["texCoord"], 1);
    assert_eq!(
        slot["extensions"]["KHR_texture_transform"],
        json!({ "scale": [2.0, 4.0], "offset": [0.5, -3.25] })
    );
    let texture = &model.palette.textures[slot["index"].as_u64().unwrap() as usize];
    let sampler = &model.palette.samplers[texture["sampler"].as_u64().unwrap() as usize];
    assert_eq!(json!(sampler), json!({ "wrapS": 33071, "wrapT": 10497 }));
}

#[test]
fn a_turned_texture_shows_the_same_point_of_its_image() {
    let mut file = File::new();
    let material = file.material(NODE, &[]);
    let placing = [("Rotation", "0,0,90"), ("Scaling", "2,4,1"), ("Translation", "0.5,0.25,0")];
    file.texture(
        material,
        "DiffuseColor",
        &(properties(&placing) + "RelativeFilename: \"a.png\"\n"),
    );
    let model = Reader::new().read_bytes("a.fbx", file.text().as_bytes(), |_| Some(PNG)).unwrap();
    let slot = &model.palette.materials[0].gltf["pbrMetallicRoughness"]["baseColorTexture"];
    let transform = &slot["extensions"]["KHR_texture_transform"];
    let pair = |key: &str| [0, 1].map(|k| transform[key][k].as_f64().unwrap());
    let (sin, cos) = transform["rotation"].as_f64().unwrap().sin_cos();
    // FBX takes (1, 0.25) to (2, 1), turns it to (-1, 2) and moves it to (-0.5, 2.25).
    let [u, v] = [pair("scale")[0], (1.0 - 0.25) * pair("scale")[1]];
    assert_near(pair("offset")[0] + cos * u + sin * v, -0.5, 1e-9);
    assert_near(pair("offset")[1] - sin * u + cos * v, 1.0 - 2.25, 1e-9);
}

#[test]
fn maps_that_gltf_cannot_hold_as_they_are_become_ones_that_it_can() {
    let tga = |[red, green, blue]: [u8; 3]| {
        [&[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0][..], &[blue, green, red]].concat()
    };
    let (folder, mut file) = (Folder::new(), File::new());
    let material =
        file.material(NODE, &[("TransparencyFactor", "1"), ("TransparentColor", "1,1,1")]);
    for (channel, colour) in [
        ("DiffuseColor", [10, 20, 30]),
        ("TransparentColor", [64; 3]),
        ("ShininessExponent", [55; 3]),
        ("DisplacementColor", [0; 3]),
    ] {
        folder.save(format!("{channel}.tga"), tga(colour));
        file.texture(material, channel, &format!("RelativeFilename: \"{channel}.tga\"\n"));
    }
    let Model { palette, warnings, .. } = folder.read("a.fbx", file.text()).unwrap();
    let pbr = &palette.materials[0].gltf["pbrMetallicRoughness"];
    let pixel = |slot: &str| {
        let texture = &palette.textures[pbr[slot]["index"].as_u64().unwrap() as usize];
        let bytes = &palette.images[texture["source"].as_u64().unwrap() as usize].bytes;
        image::load_from_memory_with_format(bytes, image::ImageFormat::Png).unwrap().into_rgba8()
            [(0, 0)]
            .0
    };
    assert_eq!(pixel("baseColorTexture"), [10, 20, 30, 64]);
    assert_eq!(pixel("metallicRoughnessTexture")[1], 200);
    assert_eq!(palette.materials[0].base_colour(), [1.0; 4]);
    assert!(matches!(&warnings[..], [only] if only.contains("DisplacementColor")), "{warnings:?}");
}

#[test]
fn damage_and_claims_beyond_the_limits_are_refused() {
    let text = File::new().text();
    assert_refused(parse("a.fbx", text.replace("1,2,-4", "1,9,-4")), ErrorKind::Malformed, "index");
    assert_refused(
        parse("a.fbx", text.replace("0,0,3", "0,0,1e300")),
        ErrorKind::Malformed,
        "not finite",
    );
    assert_refused(
        parse("a.fbx", "Kaydara FBX Binary   \x1a and so on"),
        ErrorKind::Malformed,
        "as text",
    );

    assert_refused(parse("a.fbx", text.replace("C: ", "\0C: ")), ErrorKind::Malformed, "zero byte");

    let mut deep = File::new();
    (0..MAX_NODE_DEPTH).fold(NODE, |parent, _| deep.node("", parent, &[]));
    assert_refused(deep.read(), ErrorKind::TooLarge, "depth");

    let mut many = File::new();
    many.objects[0].1 = array("Vertices", "0,0,0,1,0,0,0,2,0")
        + &array("PolygonVertexIndex", &vec!["0,1,-3"; 8001].join(","));
    (1..2000).for_each(|_| _ = many.instance("", 0, &[]));
    assert_refused(many.read(), ErrorKind::TooLarge, "16002000 triangles");
}
