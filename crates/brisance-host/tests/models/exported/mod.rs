//! One scene, as other programs compress and export it, against its plain GLB.
//!
//! The scene has three instances of a wedge, one of them mirrored under another, with two materials,
//! a texture, vertex colours and two UV sets. Blender 5.0 wrote `plain.glb`, `draco.glb` and
//! `binary.fbx`. From `plain.glb`, gltfpack 1.3 wrote the others, with `-kv -km -vtf` and:
//!
//! - `meshopt-ext.glb`: `-cc`
//! - `meshopt-khr8.glb`: `-cz -ce khr`
//! - `meshopt-khr.glb`: `-cz -ce khr -vpf -vn 12 -vc 12 -mi`

use brisance_host::model::Model;
use brisance_host::read::{self, ErrorKind, Reader};
use serde_json::json;

use crate::gltf::File;
use crate::hostile::assert_refused;

const PLAIN: &[u8] = include_bytes!("samples/plain.glb");
const DRACO: &[u8] = include_bytes!("samples/draco.glb");
const MESHOPT: &[u8] = include_bytes!("samples/meshopt-khr.glb");

/// The feature that each needs, whether it is on, and the file.
const SAMPLES: [(&str, bool, &[u8]); 5] = [
    ("draco", cfg!(feature = "draco"), DRACO),
    ("fbx", cfg!(feature = "fbx"), include_bytes!("samples/binary.fbx")),
    ("meshopt", cfg!(feature = "meshopt"), MESHOPT),
    ("meshopt", cfg!(feature = "meshopt"), include_bytes!("samples/meshopt-khr8.glb")),
    ("meshopt", cfg!(feature = "meshopt"), include_bytes!("samples/meshopt-ext.glb")),
];

fn read(bytes: &[u8]) -> Result<Model, read::Error> {
    Reader::new().read_bytes("model", bytes, |_| None)
}

/// All the numbers of each triangle, from each of its corners in turn.
fn looks(model: &Model) -> Vec<Vec<f32>> {
    let surface = &model.surface;
    let mut all = Vec::new();
    for (&[a, b, c], &id) in surface.triangles.iter().zip(&surface.material_ids) {
        let material = &model.palette.materials[id as usize];
        let pbr = &material.gltf["pbrMetallicRoughness"];
        let finish = ["metallicFactor", "roughnessFactor"]
            .map(|key| pbr[key].as_f64().unwrap_or(1.0) as f32);
        let image =
            model.palette.base_colour_image(material).map_or(0, |(image, _)| image.bytes.len());
        for corners in [[a, b, c], [b, c, a], [c, a, b]] {
            let mut numbers = [&material.base_colour()[..], &finish, &[image as f32]].concat();
            for vertex in corners.map(|vertex| vertex as usize) {
                numbers.extend(surface.positions[vertex]);
                numbers.extend(surface.normals[vertex]);
                numbers.extend(surface.colours[vertex]);
                numbers.extend(surface.uvs[0][vertex]);
                numbers.extend(surface.uvs[1][vertex]);
            }
            all.push(numbers);
        }
    }
    all
}

#[track_caller]
fn assert_looks_plain(model: &Model, tolerance: f32) {
    let (found, expected) = (looks(model), looks(&read(PLAIN).unwrap()));
    assert_eq!((found.len(), expected.len()), (180, 180));
    for wanted in &expected {
        let gap =
            |own: &Vec<f32>| own.iter().zip(wanted).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
        let least = found.iter().map(gap).fold(f32::INFINITY, f32::min);
        assert!(least < tolerance, "nothing is nearer than {least} to {wanted:?}");
    }
    assert_eq!(model.warnings, [""; 0]);
}

#[test]
fn each_export_looks_as_the_plain_one_or_names_the_feature_that_reads_it() {
    for (feature, is_on, bytes) in SAMPLES {
        if is_on {
            // The compressed normals have 8 or 10 bits.
            assert_looks_plain(&read(bytes).unwrap(), if feature == "fbx" { 2e-4 } else { 0.03 });
        } else {
            assert_refused(read(bytes), ErrorKind::Unsupported, &format!("`{feature}` feature"));
        }
    }
}

#[test]
fn no_damage_makes_a_decoder_panic_and_no_cut_goes_unseen() {
    for (_, _, bytes) in SAMPLES.into_iter().filter(|&(_, is_on, _)| is_on) {
        let whole = read(bytes).unwrap();
        let mut damaged = bytes.to_vec();
        for at in (0..bytes.len()).step_by(bytes.len() / 1500) {
            // FBX ends in a footer that says nothing.
            assert!(read(&bytes[..at]).ok().is_none_or(|model| model == whole), "cut at {at}");
            damaged[at] ^= 0xff >> (at % 8);
            if let Ok(model) = read(&damaged) {
                assert_eq!(model.surface.corners().count(), model.surface.triangles.len());
            }
            damaged[at] = bytes[at];
        }
    }
}

#[cfg(feature = "draco")]
#[test]
fn draco_data_speaks_for_its_own_counts() {
    let mut file = File::of_glb(DRACO);
    for accessor in file.json["accessors"].as_array_mut().unwrap() {
        accessor["count"] = 3.into();
    }
    assert_looks_plain(&file.read().unwrap(), 0.03);

    let mut file = File::of_glb(DRACO);
    file.primitive()["extensions"]["KHR_draco_mesh_compression"]["attributes"]["NORMAL"] =
        77.into();
    assert_refused(file.read(), ErrorKind::Malformed, "no attribute 77");
    let view = file.primitive()["extensions"]["KHR_draco_mesh_compression"]["bufferView"]
        .as_u64()
        .unwrap();
    file.json["bufferViews"][view as usize]["byteLength"] = 40.into();
    assert_refused(file.read(), ErrorKind::Malformed, "Draco data is not valid");
}

#[cfg(feature = "meshopt")]
#[test]
fn a_meshopt_stream_must_suit_its_mode_and_its_length() {
    for (key, value, words) in [
        ("count", json!(4_000_000_002_u32), "cannot hold"),
        ("byteStride", json!(0), "stride"),
        ("byteStride", json!(260), "stride"),
        ("filter", json!("SEPIA"), "SEPIA"),
        ("byteLength", json!(20), "cut short"),
    ] {
        let mut file = File::of_glb(MESHOPT);
        for view in file.json["bufferViews"].as_array_mut().unwrap() {
            if let Some(stream) = view.pointer_mut("/extensions/KHR_meshopt_compression") {
                stream[key] = value.clone();
            }
        }
        assert_refused(file.read(), ErrorKind::Malformed, words);
    }
}

#[test]
fn a_stream_with_a_fallback_reads_alike_with_and_without_the_decoder() {
    // The indices of `File::new`, in the mode for sequences: each is a step from the one before.
    let indices = [0_i8, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3];
    let steps = indices.iter().zip([0].iter().chain(&indices)).map(|(index, last)| index - last);
    let codes = steps.map(|step| (((step << 1) ^ (step >> 7)) << 1) as u8);
    let stream: Vec<u8> = [0xd1].into_iter().chain(codes).chain([0; 4]).collect();

    let mut file = File::new();
    let fallback = file.view(&indices.map(|index| [index as u8, 0]).concat());
    let offset = file.binary.len();
    file.view(&stream);
    file.json["accessors"][1] =
        json!({ "bufferView": fallback, "type": "SCALAR", "componentType": 5123, "count": 12 });
    file.json["bufferViews"][fallback]["extensions"]["EXT_meshopt_compression"] = json!({
        "buffer": 0, "byteOffset": offset, "byteLength": stream.len(), "byteStride": 2, "count": 12, "mode": "INDICES",
    });
    assert_eq!(file.read().unwrap().surface, File::new().read().unwrap().surface);
}
