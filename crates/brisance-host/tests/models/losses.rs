//! Whatever a glTF file holds is kept, or a warning names it.

use serde_json::{Value, json};

use crate::gltf::File;
use crate::{PNG, volume};

#[track_caller]
fn assert_named(change: impl FnOnce(&mut File), words: &str) {
    let mut file = File::new();
    change(&mut file);
    let model = file.read().unwrap();
    assert_eq!(volume(&model.surface), 1.0);
    assert!(matches!(&model.warnings[..], [only] if only.contains(words)), "{:?}", model.warnings);
}

#[test]
fn what_pieces_cannot_hold_is_named() {
    for (name, words) in [
        ("_WIND", "\"_WIND\""),
        ("ACME_wind:FORCE", "attributes"),
        ("COLOR_1", "vertex colours"),
        ("TEXCOORD_8", "UV sets"),
        ("JOINTS_0", "skins"),
    ] {
        assert_named(|file| file.primitive()["attributes"][name] = 0.into(), words);
    }
    let variants = json!({ "KHR_materials_variants": { "mappings": [] } });
    assert_named(|file| file.primitive()["extensions"] = variants, "KHR_materials_variants");
    assert_named(|file| file.primitive()["targets"] = json!([{ "POSITION": 0 }]), "morph");
    assert_named(|file| file.json["animations"] = json!([{}]), "animations");
    assert_named(|file| file.json["cameras"] = json!([{}]), "cameras");
    assert_named(|file| file.json["extensions"]["KHR_lights_punctual"] = json!({}), "lights");
    assert_named(|file| file.json["nodes"] = json!([{ "mesh": 0 }, { "mesh": 0 }]), "scene");
    let parent = json!([{ "children": [1], "extras": { "health": 5 } }, { "mesh": 0 }]);
    assert_named(|file| file.json["nodes"] = parent, "custom properties");
    let skin = |file: &mut File| {
        file.json["nodes"][0]["skin"] = 0.into();
        file.json["skins"] = json!([{ "joints": [0] }]);
    };
    assert_named(skin, "skins");
}

#[test]
fn what_is_only_declared_or_empty_is_no_loss() {
    let mut file = File::new();
    file.json["extensionsUsed"] = json!(["KHR_materials_unlit", "ACME_unused"]);
    file.json["animations"] = json!([]);
    file.json["nodes"][0]["extras"] = json!({});
    file.json["meshes"][0]["extras"] = json!({ "targetNames": [] });
    // Some exporters leave an empty parent out of the scene.
    file.json["nodes"].as_array_mut().unwrap().push(json!({ "children": [0] }));
    assert_eq!(file.read().unwrap().warnings, [""; 0]);
}

#[test]
fn a_required_extension_that_leaves_the_triangles_alone_is_only_named() {
    for name in ["KHR_implicit_shapes", "KHR_physics_rigid_bodies", "KHR_interactivity", "MSFT_lod"]
    {
        let require = |file: &mut File| {
            file.json["extensionsRequired"] = json!([name]);
            file.json["nodes"][0]["extensions"][name] = json!({});
        };
        assert_named(require, name);
    }
}

/// The file has two textures, and the base colour takes the second.
fn give_material(file: &mut File, extensions: Value) {
    let views = [b"first", b"other"].map(|name| file.view(&[PNG, name].concat()));
    file.primitive()["material"] = 0.into();
    file.json["images"] = views.map(|view| json!({ "bufferView": view })).into();
    file.json["textures"] = json!([{ "source": 0 }, { "source": 1 }]);
    let pbr = json!({ "baseColorTexture": { "index": 1 } });
    file.json["materials"] = json!([{ "pbrMetallicRoughness": pbr, "extensions": extensions }]);
}

#[test]
fn a_vendors_material_extension_points_at_its_own_texture_or_is_left_out() {
    let mut file = File::new();
    give_material(&mut file, json!({ "MOZ_lightmap": { "index": 0 }, "ACME_wet": { "level": 2 } }));
    let model = file.read().unwrap();
    let palette = &model.palette;
    let material = json!(palette.materials[0].gltf);
    let image = |slot: &Value| {
        let texture = &palette.textures[slot["index"].as_u64().unwrap() as usize];
        &palette.images[texture["source"].as_u64().unwrap() as usize].bytes[PNG.len()..]
    };
    assert_eq!(image(&material["extensions"]["MOZ_lightmap"]), b"first");
    assert_eq!(image(&material["pbrMetallicRoughness"]["baseColorTexture"]), b"other");
    assert_eq!(palette.extensions_used, ["ACME_wet", "MOZ_lightmap"]);
    assert_eq!(model.warnings, [""; 0]);

    for (name, extension) in [
        ("ACME_layers", json!({ "maps": [{ "index": 0 }] })),
        ("ACME_detail", json!({ "detailTexture": 0 })),
        ("MSFT_lod", json!({ "ids": [0] })),
    ] {
        let mut file = File::new();
        give_material(&mut file, json!({ name: extension }));
        let model = file.read().unwrap();
        assert!(!model.palette.materials[0].gltf.contains_key("extensions"));
        assert!(model.palette.extensions_used.is_empty() && model.warnings[0].contains(name));
    }
}
