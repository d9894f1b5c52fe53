//! Materials, textures, and the files that they refer to.

use brisance_host::model::{Model, Remedy};
use brisance_host::read::{self, Reader};
use serde_json::json;

use crate::gltf::File;
use crate::{Folder, PNG, as_people_save};

const OBJ: &str =
    "mtllib paint box.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nusemtl old oak\nf 1 3 2\n";

fn textured(reference: &str) -> String {
    format!("newmtl old oak\nmap_Kd {reference}\n")
}

fn texture_of(model: &Model) -> Option<&[u8]> {
    let material = model.palette.materials.last()?;
    model.palette.base_colour_image(material).map(|(image, _)| &image.bytes[..])
}

#[test]
fn an_mtl_material_is_kept_and_translated() {
    let folder = Folder::new();
    folder.save("oak grain.png", PNG);
    let library = "newmtl unused\nmap_Kd gone.png\nnewmtl old oak\nKd 0,5\nNs 250\nd 0.5\nillum 2\nmap_Ke -s 2 4 -clamp on oak grain.png\n";
    folder.save("paint box.mtl", library);
    let model = folder.read("a.obj", OBJ).unwrap();
    assert_eq!(
        (&model.surface.material_ids[..], model.warnings.len(), model.sources.len()),
        (&[0, 1][..], 0, 3)
    );
    let oak = &model.palette.materials[1];
    let lines: Vec<_> = oak.mtl.iter().map(|line| (line.text.as_str(), line.image)).collect();
    assert_eq!(
        lines,
        [
            ("Kd 0.5", None),
            ("Ns 250", None),
            ("d 0.5", None),
            ("illum 2", None),
            ("map_Ke -s 2 4 -clamp on", Some(0))
        ]
    );
    assert_eq!((oak.name.as_str(), oak.base_colour()), ("old oak", [0.5; 4]));
    assert_eq!(oak.gltf["pbrMetallicRoughness"]["roughnessFactor"], 0.5);
    let transform = json!({ "scale": [2.0, 4.0], "offset": [0.0, -3.0] });
    assert_eq!(oak.gltf["emissiveTexture"]["extensions"]["KHR_texture_transform"], transform);
    assert_eq!(model.palette.extensions_used, ["KHR_texture_transform"]);
}

#[test]
fn an_mtl_line_keeps_nothing_that_could_end_or_join_lines() {
    let folder = Folder::new();
    folder.save("paint box.mtl", "newmtl old oak\nKd nan(\x0b) 1\x1b 0\\\n");
    let model = folder.read("a.obj", OBJ).unwrap();
    assert_eq!(model.palette.materials[1].mtl[0].text, "Kd nan() 1 0");
}

#[test]
fn a_texture_is_found_however_it_is_named() {
    let folder = Folder::new();
    folder.save("Textures/Chêne.png", PNG);
    let references =
        ["Textures/Chêne.png", "textures\\CHÊNE.PNG", "C:\\Users\\me\\Chêne.png", "\"Chêne.png\""];
    let libraries = references.map(|reference| textured(reference).into_bytes());
    let latin = b"newmtl old oak\nmap_Kd Ch\xeane.png".to_vec();
    let resaved = as_people_save("newmtl oak\nmap_Kd Chêne.png\n");
    for (library, name) in libraries
        .into_iter()
        .chain([latin])
        .map(|l| (l, "old oak"))
        .chain(resaved.into_iter().map(|l| (l, "oak")))
    {
        folder.save("paint box.mtl", &library);
        let model = folder.read("a.obj", OBJ.replace("old oak", name)).unwrap();
        assert_eq!(texture_of(&model), Some(PNG), "{}", String::from_utf8_lossy(&library));
    }
}

#[test]
fn materials_and_textures_with_latin_1_names_are_not_confused() {
    let folder = Folder::new();
    folder.save("Tür.png", PNG);
    folder.save("Tör.png", PNG);
    folder.save("a.mtl", b"newmtl T\xf6r\nKd 0 1 0\nmap_Kd T\xf6r.png\nnewmtl T\xfcr\nKd 1 0 0\n");
    let obj = b"mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl T\xfcr\nf 1 2 3\nusemtl T\xf6r\nf 1 3 2\n";
    let model = folder.read("a.obj", obj).unwrap();
    let colours: Vec<_> = model.palette.materials.iter().map(|m| m.base_colour()).collect();
    assert_eq!(colours, [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0]]);
    assert!(model.palette.images.is_empty() && model.warnings[0].contains("not UTF-8"));
}

#[test]
fn a_model_in_memory_is_the_model_on_a_disk() {
    let obj = OBJ.replace("paint box", "looks/paint");
    let library = textured("..\\maps/./oak.png") + "map_Ke ../maps/oak.png\nnorm ../../up.png\n";
    let files = [("looks/paint.mtl", library.as_bytes()), ("maps/oak.png", PNG)];
    let folder = Folder::new();
    files.iter().for_each(|(name, bytes)| _ = folder.save(format!("model/{name}"), bytes));
    let mut on_disk = folder.read("model/a.obj", &obj).unwrap();
    on_disk.sources.clear();
    let referred = |path: &str| {
        assert!(!path.contains(".."), "{path}");
        files.iter().find(|(name, _)| *name == path).map(|&(_, bytes)| bytes)
    };
    let in_memory = Reader::new().read_bytes("a.obj", obj.as_bytes(), referred).unwrap();
    assert_eq!((texture_of(&in_memory), in_memory.palette.images.len()), (Some(PNG), 1));
    assert_eq!(in_memory, on_disk);
}

#[test]
fn a_missing_library_or_texture_is_only_a_warning() {
    let folder = Folder::new();
    let without_library = folder.read("a.obj", OBJ).unwrap();
    assert!(without_library.warnings[0].contains("\"paint box.mtl\" is missing"));
    assert_eq!(without_library.palette.materials[1].name, "old oak");

    folder.save("paint box.mtl", textured("gone.png"));
    let without_texture = folder.read("a.obj", OBJ).unwrap();
    assert!(without_texture.warnings[0].contains("\"gone.png\" is missing"));
    assert_eq!(without_texture.surface, without_library.surface);
}

#[test]
fn only_images_in_the_models_folder_tree_are_taken() {
    let folder = Folder::new();
    let private = folder.save("private.png", PNG);
    folder.save("model/notes.png", "not a picture");
    let path = folder.save("model/a.obj", OBJ);
    let mut outside = vec!["../private.png", private.to_str().unwrap()];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&private, path.with_file_name("link.png")).unwrap();
        outside.push("link.png");
    }
    for reference in outside {
        folder.save("model/paint box.mtl", textured(reference));
        let model = read::model(&path).unwrap();
        assert!(model.palette.images.is_empty() && model.palette.materials[1].mtl.is_empty());
        assert!(model.warnings[0].contains("outside the model's folder"), "{:?}", model.warnings);
        assert_eq!(model.remedies, [Remedy::AllowOutsideFiles]);
        assert_eq!(
            texture_of(&Reader::new().allow_outside_files(true).read(&path).unwrap()),
            Some(PNG)
        );
    }
    folder.save("model/paint box.mtl", textured("notes.png"));
    assert!(read::model(&path).unwrap().warnings[0].contains("not an image"));
}

#[test]
fn gltf_materials_keep_their_extensions_and_only_what_they_use() {
    let mut file = File::new();
    let picture = file.view(PNG);
    file.primitive()["material"] = 1.into();
    file.json["images"] = json!([{ "uri": "gone.png" }, { "bufferView": picture, "name": "oak" }]);
    file.json["samplers"] = json!([{}, { "wrapS": 33648 }]);
    file.json["textures"] = json!([{ "source": 0 }, { "source": 1, "sampler": 1 }]);
    let material = |index: usize| {
        json!({
            "name": "oak",
            "pbrMetallicRoughness": { "baseColorTexture": { "index": index }, "roughnessFactor": 0.5 },
            "extensions": { "KHR_materials_clearcoat": { "clearcoatTexture": { "index": index, "texCoord": 1 } } },
            "extras": { "myTexture": { "index": 7 } },
        })
    };
    file.json["materials"] = json!([{}, material(1)]);
    file.json["materials"][1]["normalTexture"] = json!({ "index": 0 });
    let model = file.read().unwrap();
    let palette = &model.palette;
    assert_eq!(json!(palette.materials[0].gltf), material(0));
    assert_eq!(
        json!([palette.textures, palette.samplers]),
        json!([[{ "source": 0, "sampler": 0 }], [{ "wrapS": 33648 }]])
    );
    assert_eq!((palette.images.len(), texture_of(&model)), (1, Some(PNG)));
    assert_eq!(palette.extensions_used, ["KHR_materials_clearcoat"]);
    assert!(model.warnings[0].contains("gone.png"));
    let lines = &palette.materials[0].mtl;
    assert!(lines.iter().any(|line| line.text == "Ns 250"));
    assert!(lines.iter().any(|line| line.text == "map_Kd" && line.image == Some(0)));
}

#[test]
fn a_broken_gltf_material_does_not_reach_the_output() {
    let mut file = File::new();
    file.primitive()["material"] = 0.into();
    file.json["materials"] = json!([{ "name": "oak", "pbrMetallicRoughness": ["shiny"] }]);
    let model = file.read().unwrap();
    assert_eq!(
        (json!(model.palette.materials[0].gltf), model.warnings.len()),
        (json!({ "name": "oak" }), 1)
    );
}
