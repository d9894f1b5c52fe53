//! glTF geometry: containers, accessors, modes and nodes.

use base64::Engine;
use brisance_host::model::Model;
use brisance_host::model::Remedy;
use brisance_host::read::{self, ErrorKind, Reader};
use serde_json::{Value, json};

use crate::hostile::assert_refused;
use crate::{Folder, PNG, as_people_save, assert_near, corners, parse, volume};

const POINTS: [f32; 12] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 3.0];

/// A file in the making. It starts as one node with a tetrahedron of volume 1.
#[derive(Clone)]
pub struct File {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl File {
    pub fn new() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
            "accessors": [],
            "bufferViews": [],
        });
        let mut file = Self { json, binary: Vec::new() };
        file.floats("VEC3", 4, &POINTS);
        file.accessor("SCALAR", 5121, 12, &[0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]);
        file
    }

    fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }

    /// One that was saved as GLB.
    #[cfg(any(feature = "draco", feature = "meshopt"))]
    pub fn of_glb(bytes: &[u8]) -> Self {
        let glb = gltf::Glb::from_slice(bytes).unwrap();
        Self { json: serde_json::from_slice(&glb.json).unwrap(), binary: glb.bin.unwrap().into() }
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    fn accessor(&mut self, shape: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        self.push("accessors", json!({ "bufferView": view, "type": shape, "componentType": component, "count": count }))
    }

    pub fn floats(&mut self, shape: &str, count: usize, values: &[f32]) -> usize {
        self.accessor(
            shape,
            5126,
            count,
            &values.iter().flat_map(|x| x.to_le_bytes()).collect::<Vec<_>>(),
        )
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn text(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.binary.len(), "uri": uri }]);
        serde_json::to_string_pretty(&json).unwrap()
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        if json["buffers"].is_null() {
            json["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        }
        let mut json = json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let length = |count: usize| (count as u32).to_le_bytes();
        let whole = length(28 + json.len() + self.binary.len());
        let parts: [&[u8]; 8] = [
            b"glTF\x02\0\0\0",
            &whole,
            &length(json.len()),
            b"JSON",
            &json,
            &length(self.binary.len()),
            b"BIN\0",
            &self.binary,
        ];
        parts.concat()
    }

    pub fn read(&self) -> Result<Model, read::Error> {
        parse("a.glb", self.glb())
    }
}

#[test]
fn the_data_may_be_inside_embedded_or_beside() {
    let (file, folder) = (File::new(), Folder::new());
    let expected = corners(&file.read().unwrap());
    assert_eq!(volume(&file.read().unwrap().surface), 1.0);
    folder.save("Data/my mesh.bin", &file.binary);
    let embedded =
        format!("data:;base64,{}", base64::engine::general_purpose::STANDARD.encode(&file.binary));
    for uri in [&embedded, "Data/my%20mesh.bin", " Data/my mesh.bin\n", ".\\data\\My Mesh.BIN"] {
        assert_eq!(corners(&folder.read("a.GLTF", file.text(uri)).unwrap()), expected, "{uri}");
    }
    for bytes in as_people_save(&file.text(&embedded)) {
        assert_eq!(corners(&folder.read("a.gltf", bytes).unwrap()), expected);
    }
    let error = folder.read("a.gltf", file.text("gone.bin")).unwrap_err();
    assert!(error.to_string().contains("\"gone.bin\" is missing"), "{error}");
}

#[test]
fn a_buffer_outside_the_folder_needs_leave() {
    let (file, folder) = (File::new(), Folder::new());
    folder.save("mesh.bin", &file.binary);
    let path = folder.save("models/a.gltf", file.text("../mesh.bin"));
    assert_eq!(read::model(&path).unwrap_err().remedy(), Some(Remedy::AllowOutsideFiles));
    assert_eq!(volume(&Reader::new().allow_outside_files(true).read(&path).unwrap().surface), 1.0);
}

#[test]
fn transforms_nest_and_a_mirror_keeps_the_outside_out() {
    let mut file = File::new();
    file.primitive()["attributes"]["NORMAL"] =
        file.floats("VEC3", 4, &[0.6, 0.8, 0.0].repeat(4)).into();
    file.primitive()["attributes"]["TANGENT"] =
        file.floats("VEC4", 4, &[0.0, 0.0, 1.0, 1.0].repeat(4)).into();
    let half = 0.5_f64.sqrt();
    file.json["nodes"] = json!([
        { "children": [1], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1] },
        { "mesh": 0, "translation": [0, 0, 5], "rotation": [0, 0, half, half], "scale": [-3, 4, 1] },
    ]);
    let surface = file.read().unwrap().surface;
    assert_near(volume(&surface), 12.0, 1e-6);
    let rounded: Vec<_> =
        surface.positions.iter().map(|p| p.map(|x| (x * 1e4).round() / 1e4)).collect();
    assert!(rounded.contains(&[10.0, -3.0, 5.0]) && rounded.contains(&[2.0, 0.0, 5.0]));
    assert_near(surface.normals[0][0].into(), -half, 1e-6);
    assert_near(surface.normals[0][1].into(), -half, 1e-6);
    assert_eq!(surface.tangents[0], [0.0, 0.0, 1.0, -1.0]);
}

#[test]
fn a_node_is_taken_with_its_children_where_it_stands() {
    let mut file = File::new();
    file.json["nodes"] = json!([
        { "name": "room", "children": [1, 3], "scale": [2, 1, 1] },
        { "name": "chest", "mesh": 0, "children": [2] },
        { "name": "lid", "mesh": 0, "scale": [1, 10, 1] },
        { "name": "lamp" },
        { "name": "spare", "mesh": 0 },
    ]);
    let folder = Folder::new();
    let path = folder.save("a.glb", file.glb());
    let take = |name| Reader::new().node(name).read(&path);
    assert_eq!(volume(&read::model(&path).unwrap().surface), 22.0);
    assert_eq!(
        ["chest", "lid", "spare"].map(|name| volume(&take(name).unwrap().surface)),
        [22.0, 20.0, 1.0]
    );
    assert_eq!(take("lid").unwrap().name, "lid");
    assert_eq!(take("lamp").unwrap_err().kind(), ErrorKind::NoSuchNode);
}

#[test]
fn strips_and_fans_are_wound_as_triangles_are() {
    let mut file = File::new();
    file.primitive()["indices"] = file.accessor("SCALAR", 5121, 6, &[0, 2, 1, 3, 0, 2]).into();
    file.primitive()["mode"] = 5.into();
    assert_eq!(volume(&file.read().unwrap().surface), 1.0);

    let fan = file.accessor("SCALAR", 5121, 5, &[3, 0, 1, 2, 0]);
    let base = file.accessor("SCALAR", 5121, 3, &[0, 2, 1]);
    let primitive = |indices, mode| json!({ "attributes": { "POSITION": 0 }, "indices": indices, "mode": mode });
    file.json["meshes"][0]["primitives"] =
        json!([primitive(fan, 6), primitive(base, 4), primitive(base, 1)]);
    let model = file.read().unwrap();
    assert_eq!((volume(&model.surface), model.warnings.len()), (1.0, 1));
}

#[test]
fn accessors_may_be_sparse_interleaved_or_quantised() {
    let mut file = File::new();
    let (indices, values) =
        (file.view(&[3]), file.view(&[0.0_f32, 0.0, 6.0].map(f32::to_le_bytes).concat()));
    file.json["accessors"][0]["sparse"] = json!({ "count": 1, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values } });
    assert_eq!(volume(&file.read().unwrap().surface), 2.0);

    let mut file = File::new();
    let rows = POINTS.chunks(3).flat_map(|p| [p[0] as u8, p[1] as u8, p[2] as u8, 99]);
    let positions = file.accessor("VEC3", 5121, 4, &rows.collect::<Vec<_>>());
    file.json["bufferViews"][positions]["byteStride"] = 4.into();
    file.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    let uvs = file.accessor("VEC2", 5123, 4, &[255, 255, 0, 0].repeat(4));
    file.json["accessors"][uvs]["normalized"] = true.into();
    let colours = file.accessor("VEC3", 5121, 4, &[255, 0, 51].repeat(4));
    file.primitive()["attributes"] =
        json!({ "POSITION": positions, "TEXCOORD_1": uvs, "COLOR_0": colours });
    let surface = file.read().unwrap().surface;
    assert_eq!(volume(&surface), 1.0);
    assert_eq!((surface.uvs[1][0], surface.colours[0]), ([1.0, 0.0], [1.0, 0.0, 0.2, 1.0]));
}

#[test]
fn primitives_with_different_attributes_make_one_surface() {
    let mut file = File::new();
    let plain = file.primitive().clone();
    let mut rich = plain.clone();
    rich["attributes"]["NORMAL"] = file.floats("VEC3", 4, &[0.0, 0.0, 1.0].repeat(4)).into();
    rich["attributes"]["TANGENT"] = file.floats("VEC4", 4, &[1.0, 0.0, 0.0, 1.0].repeat(4)).into();
    rich["attributes"]["COLOR_0"] = file.floats("VEC4", 4, &[0.5; 16]).into();
    file.json["meshes"][0]["primitives"] = json!([plain, rich, plain]);
    let surface = file.read().unwrap().surface;
    let first = [0, 4, 8].map(|triangle| surface.triangles[triangle][0] as usize);
    assert_eq!(first.map(|k| surface.normals[k][2]), [-1.0, 1.0, -1.0]);
    assert_eq!(first.map(|k| surface.colours[k][0]), [1.0, 0.5, 1.0]);
    assert_eq!(surface.tangents.len(), surface.positions.len());
    for [x, y, z, w] in surface.tangents {
        assert_near((x * x + y * y + z * z + w * w).into(), 2.0, 1e-5);
    }
}

#[test]
fn a_mesh_is_taken_as_it_is_posed_and_repeated() {
    let mut morphed = File::new();
    morphed.primitive()["targets"] = json!([{ "POSITION": 0 }]);
    morphed.json["meshes"][0]["weights"] = json!([1.0]);
    assert_eq!(volume(&morphed.read().unwrap().surface), 8.0);

    let mut skinned = File::new();
    skinned.primitive()["attributes"]["JOINTS_0"] =
        skinned.accessor("VEC4", 5121, 4, &[0; 16]).into();
    skinned.primitive()["attributes"]["WEIGHTS_0"] =
        skinned.floats("VEC4", 4, &[1.0, 0.0, 0.0, 0.0].repeat(4)).into();
    skinned.json["nodes"] =
        json!([{ "mesh": 0, "skin": 0, "scale": [9, 9, 9] }, { "scale": [3, 1, 1] }]);
    skinned.json["skins"] = json!([{ "joints": [1] }]);
    assert_eq!(volume(&skinned.read().unwrap().surface), 3.0);

    let mut repeated = File::new();
    let scales = repeated.floats("VEC3", 2, &[1.0, 1.0, 1.0, -4.0, 1.0, 1.0]);
    repeated.json["nodes"][0]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "SCALE": scales } } });
    assert_eq!(volume(&repeated.read().unwrap().surface), 5.0);
}

#[test]
fn what_cannot_be_read_is_named_with_the_way_round_it() {
    let mut file = File::new();
    file.json["extensionsRequired"] = json!(["ACME_mesh"]);
    assert_refused(
        file.read(),
        ErrorKind::Unsupported,
        "\"ACME_mesh\", which is not supported; export",
    );
    let mut file = File::new();
    file.json["asset"] = json!({ "version": "2.1" });
    assert_eq!(volume(&file.read().unwrap().surface), 1.0);
    file.json["asset"]["minVersion"] = "2.1".into();
    assert_refused(file.read(), ErrorKind::Unsupported, "version \"2.1\"");
    let old =
        parse("a.gltf", r#"{"asset": {"version": "1.0"}, "nodes": {"root": {}}}"#).unwrap_err();
    assert!(old.to_string().contains("version \"1.0\""), "{old}");
}

#[test]
fn integers_may_be_spelt_as_decimals_and_the_last_of_two_members_counts() {
    fn respell(value: &mut Value) {
        match value {
            Value::Number(number) => *value = number.as_f64().into(),
            Value::Array(items) => items.iter_mut().for_each(respell),
            Value::Object(members) => members.values_mut().for_each(respell),
            _ => {}
        }
    }
    let mut file = File::new();
    let picture = file.view(PNG);
    file.primitive()["material"] = 0.into();
    file.primitive()["mode"] = 4.into();
    file.json["scene"] = 0.into();
    file.json["images"] = json!([{ "bufferView": picture }]);
    file.json["samplers"] = json!([{ "wrapS": 33648 }]);
    file.json["textures"] = json!([{ "source": 0, "sampler": 0 }]);
    file.json["materials"] =
        json!([{ "normalTexture": { "index": 0, "texCoord": 0 }, "extras": { "mass": 2.0 } }]);
    let expected = file.read().unwrap();
    assert_eq!(expected.palette.images.len(), 1);
    respell(&mut file.json);
    let found = file.read().unwrap();
    assert_eq!((&found.surface, &found.palette), (&expected.surface, &expected.palette));

    let folder = Folder::new();
    folder.save("a.bin", &file.binary);
    let text = file.text("a.bin").replace("\"count\": 12.0", "\"count\": 3, \"count\": 1.2e1");
    assert!(text.contains("1.2e1"));
    assert_eq!(folder.read("a.gltf", text).unwrap().surface, expected.surface);
    file.json["accessors"][0]["count"] = 4.5.into();
    assert_refused(file.read(), ErrorKind::Malformed, "in `accessors`");
}

#[test]
fn default_morph_weights_move_tangents_too() {
    let mut file = File::new();
    file.primitive()["attributes"]["NORMAL"] =
        file.floats("VEC3", 4, &[0.0, 0.0, 1.0].repeat(4)).into();
    file.primitive()["attributes"]["TANGENT"] =
        file.floats("VEC4", 4, &[1.0, 0.0, 0.0, -1.0].repeat(4)).into();
    let shift = file.floats("VEC3", 4, &[-2.0, 2.0, 0.0].repeat(4));
    file.primitive()["targets"] = json!([{ "TANGENT": shift }]);
    file.json["nodes"][0]["weights"] = json!([0.5]);
    assert_eq!(file.read().unwrap().surface.tangents[0], [0.0, 1.0, 0.0, -1.0]);
}
