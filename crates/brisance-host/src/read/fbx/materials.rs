//! FBX materials as glTF ones.
//!
//! Like MTL, FBX has an image for each property. So a material is spelt as MTL statements, whose
//! translator composes the images that glTF needs. Its slots then get what MTL cannot say.

use serde_json::Value;
use ufbx::{MaterialMap, Mesh, Scene, ShaderType, Texture};

use super::textures::{self, Images};
use crate::model::{Model, MtlStatement, Palette, Surface};
use crate::read::error::quoted;
use crate::read::reading::Reading;
use crate::read::{Error, mtl, translate};

/// The keyword of each map that is kept, and its slot in glTF. Of two maps that share a slot, the
/// first places it.
const MAPS: [(&str, &str); 9] = [
    ("map_Kd", "/pbrMetallicRoughness/baseColorTexture"),
    ("map_d", "/pbrMetallicRoughness/baseColorTexture"),
    ("map_Pr", "/pbrMetallicRoughness/metallicRoughnessTexture"),
    ("map_Pm", "/pbrMetallicRoughness/metallicRoughnessTexture"),
    ("map_Ke", "/emissiveTexture"),
    ("norm", "/normalTexture"),
    ("bump", "/normalTexture"),
    ("map_ao", "/occlusionTexture"),
    ("map_Ks", "/extensions/KHR_materials_specular/specularColorTexture"),
];

/// The textures of [`MAPS`].
fn maps(material: &ufbx::Material) -> [Option<&Texture>; MAPS.len()] {
    fn first<'a>(maps: &[&'a MaterialMap]) -> Option<&'a Texture> {
        maps.iter().filter(|map| map.texture_enabled).find_map(|map| map.texture.as_deref())
    }
    let ufbx::Material { fbx, pbr, .. } = material;
    let normals = first(&[&pbr.normal_map, &fbx.normal_map]);
    [
        first(&[&pbr.base_color, &fbx.diffuse_color]),
        first(&[&pbr.opacity, &fbx.transparency_factor, &fbx.transparency_color]),
        first(&[&pbr.roughness, &pbr.glossiness]),
        first(&[&pbr.metalness]),
        first(&[&pbr.emission_color, &pbr.emission_factor]),
        normals,
        first(&[&fbx.bump]).filter(|_| normals.is_none()),
        first(&[&pbr.ambient_occlusion]),
        first(&[&pbr.specular_color, &pbr.specular_factor, &fbx.specular_factor]),
    ]
}

/// A material on a mesh. Textures name their UV sets, which each mesh numbers in its own way.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Usage {
    material: usize,
    uv_sets: [usize; MAPS.len()],
}

impl Usage {
    pub(super) fn of(material: &ufbx::Material, mesh: &Mesh) -> Self {
        let uv_set = |texture: Option<&Texture>| {
            let name = &*textures::file_of(texture?)?.uv_set;
            mesh.uv_sets.iter().take(Surface::MAX_UV_SETS).position(|set| set.name == name)
        };
        let uv_sets = maps(material).map(|texture| uv_set(texture).unwrap_or(0));
        Self { material: material.element.typed_id as usize, uv_sets }
    }
}

/// Gives the model the materials that its ids count. `None` stands for faces with no material.
pub(super) fn dress(
    model: &mut Model,
    scene: &Scene,
    used: &[Option<Usage>],
    reading: &mut Reading,
) -> Result<(), Error> {
    let mut images = Images::default();
    let mut spelt = Vec::new();
    for usage in used {
        let Some(usage) = usage else {
            spelt.push(("default", Vec::new()));
            continue;
        };
        let material = &scene.materials[usage.material];
        let mut lines = map_statements(material, &mut images, reading)?;
        let is_textured = MtlStatement::find(&lines, "map_Kd").is_some();
        lines.extend(number_statements(material, is_textured));
        note_losses(material, reading);
        spelt.push((&*material.element.name, lines));
    }
    mtl::dress_in_statements(model, spelt, images.composer, reading);

    let palette = &mut model.palette;
    palette.images.truncate(palette.gltf_images().len());
    for (mut material, usage) in std::mem::take(&mut palette.materials).into_iter().zip(used) {
        let mut gltf = Value::Object(material.gltf);
        if let Some(usage) = usage {
            place_slots(&mut gltf, &material.mtl, scene, usage, palette);
        }
        material.mtl = translate::to_mtl(&gltf, palette);
        material.gltf = translate::object(gltf);
        palette.materials.push(material);
    }
    textures::note_unread(scene, reading);
    Ok(())
}

/// `lines` tell which maps were found.
fn place_slots(
    gltf: &mut Value,
    lines: &[MtlStatement],
    scene: &Scene,
    usage: &Usage,
    palette: &mut Palette,
) {
    let textures = maps(&scene.materials[usage.material]);
    let mut placed = "";
    for (index, (keyword, pointer)) in MAPS.into_iter().enumerate() {
        if pointer != placed
            && MtlStatement::find(lines, keyword).is_some()
            && let Some(texture) = textures[index].and_then(textures::file_of)
            && let Some(slot) = gltf.pointer_mut(pointer)
        {
            textures::place(slot, texture, usage.uv_sets[index], palette);
            placed = pointer;
        }
    }
}

fn map_statements(
    material: &ufbx::Material,
    images: &mut Images,
    reading: &mut Reading,
) -> Result<Vec<MtlStatement>, Error> {
    let is_gloss = material.features.roughness_as_glossiness.enabled
        || material.shader_type == ShaderType::FbxPhong;
    let mut lines = Vec::new();
    for ((keyword, _), texture) in MAPS.into_iter().zip(maps(material)) {
        let Some(texture) = texture else { continue };
        let Some((image, options)) = images.load(texture, reading)? else { continue };
        let line =
            |start: &str| MtlStatement { text: format!("{start}{options}"), image: Some(image) };
        match keyword {
            // The colour's alpha is the opacity, unless a map of its own follows.
            "map_Kd" => lines.extend([line(keyword), line("map_d")]),
            "map_d" => {
                lines.retain(|line| !line.is(keyword));
                lines.push(line(keyword));
            }
            "map_Pr" if is_gloss => lines.push(line("map_Pr -mm 1 -1")),
            "norm" | "bump" => {
                let strength = number(&material.fbx.bump_factor).unwrap_or(1.0);
                lines.push(line(&format!("{keyword} -bm {strength}")));
            }
            _ => lines.push(line(keyword)),
        }
    }
    Ok(lines)
}

fn number(map: &MaterialMap) -> Option<f64> {
    map.has_value.then_some(map.value_vec4.x)
}

fn colour(map: &MaterialMap) -> Option<[f64; 3]> {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    map.has_value.then_some([x, y, z])
}

fn number_statements(material: &ufbx::Material, is_textured: bool) -> Vec<MtlStatement> {
    let ufbx::Material { fbx, pbr, features, .. } = material;
    let line = |keyword: &str, values: &[f64]| {
        MtlStatement::new(
            values.iter().fold(keyword.to_owned(), |line, value| format!("{line} {value}")),
        )
    };
    // A texture replaces the colour.
    let base = if is_textured {
        Some([1.0; 3])
    } else {
        colour(&pbr.base_color).or(colour(&fbx.diffuse_color))
    };
    let strength = number(&pbr.emission_factor).unwrap_or(1.0);
    let mut lines = vec![
        line("Kd", &base.unwrap_or([0.8; 3])),
        line("d", &[opacity(material)]),
        line("Pr", &[number(&pbr.roughness).unwrap_or(0.5)]),
        line("Pm", &[number(&pbr.metalness).unwrap_or(0.0)]),
        line("Ke", &colour(&pbr.emission_color).unwrap_or_default().map(|part| part * strength)),
    ];
    let layers = [
        ("Tf", features.transmission.enabled, &pbr.transmission_factor),
        ("Ni", features.ior.enabled, &pbr.specular_ior),
        ("Pc", features.coat.enabled, &pbr.coat_factor),
        ("Pcr", features.coat.enabled, &pbr.coat_roughness),
        ("Ps", features.sheen.enabled, &pbr.sheen_factor),
    ];
    for (keyword, _, map) in
        layers.into_iter().filter(|&(_, is_on, _)| is_on && features.pbr.enabled)
    {
        lines.extend(number(map).map(|value| line(keyword, &[value])));
    }
    lines
}

/// Transparency is a factor times a colour. Maya varies the colour and Blender the factor, and some
/// exporters leave both and write `Opacity`.
fn opacity(material: &ufbx::Material) -> f64 {
    let ufbx::Material { fbx, pbr, features, element, .. } = material;
    // Under a map, the number is not in use, and is often that of nothing.
    if maps(material)[1].is_some() {
        return 1.0;
    }
    if features.pbr.enabled && material.shader_type != ShaderType::BlenderPhong {
        return number(&pbr.opacity).unwrap_or(1.0);
    }
    let factor = number(&fbx.transparency_factor).unwrap_or(0.0);
    let own = element.props.props.iter().find(|property| property.name == "Opacity");
    match own {
        Some(opacity) => opacity.value_vec4.x,
        None if factor < 1.0 => 1.0 - factor,
        None => 1.0 - number(&fbx.transparency_color).unwrap_or(0.0),
    }
}

fn note_losses(material: &ufbx::Material, reading: &mut Reading) {
    let kept = maps(material);
    for entry in &material.textures {
        if !kept.iter().flatten().any(|&texture| std::ptr::eq(texture, &*entry.texture)) {
            reading.note_loss(&format!("the texture on {}", quoted(&entry.material_prop)));
        }
    }
    if number(&material.pbr.subsurface_factor).is_some_and(|factor| factor > 0.0) {
        reading.note_loss("subsurface scattering");
    }
}
