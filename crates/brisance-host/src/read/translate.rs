//! The nearest glTF material to an MTL one, and the reverse.
//!
//! Shininess maps to roughness as in Blender: `Ns = 1000 (1 - roughness)²`.

use serde_json::{Map, Value, json};

use super::text;
use crate::model::{MtlStatement, Palette};

const TRANSFORM: &str = "KHR_texture_transform";
const CLAMP_TO_EDGE: u32 = 33071;

/// Adds to `palette` the textures that the material needs.
pub(super) fn to_gltf(
    name: &str,
    mtl: &[MtlStatement],
    palette: &mut Palette,
) -> Map<String, Value> {
    let find = |keyword: &str| {
        mtl.iter().rfind(|line| text::keyword(&line.text).0.eq_ignore_ascii_case(keyword))
    };
    let values =
        |keyword| find(keyword).map_or_else(Vec::new, |line| numbers_after(&line.text, keyword));
    let share = |keyword| values(keyword).first().map(|value| value.clamp(0.0, 1.0));
    let colour = |keyword| {
        let values = values(keyword);
        let grey = *values.first()?;
        Some([0, 1, 2].map(|k| values.get(k).unwrap_or(&grey).clamp(0.0, 1.0)))
    };
    let mut slot = |line: Option<&MtlStatement>| texture_slot(line?, palette);

    let base_map = slot(find("map_Kd"));
    // Many exporters write black or grey beside a map that is meant to replace it.
    let [red, green, blue] =
        if base_map.is_some() { [1.0; 3] } else { colour("Kd").unwrap_or([0.8; 3]) };
    let alpha = share("d").or(share("Tr").map(|clear| 1.0 - clear)).unwrap_or(1.0);
    let shininess = values("Ns").first().map(|ns| 1.0 - (ns / 1000.0).clamp(0.0, 1.0).sqrt());
    let mut material = json!({
        "name": name,
        "pbrMetallicRoughness": {
            "baseColorFactor": [red, green, blue, alpha],
            "metallicFactor": share("Pm").unwrap_or(0.0),
            "roughnessFactor": share("Pr").or(shininess).unwrap_or(1.0),
        },
    });
    if let Some(map) = base_map {
        material["pbrMetallicRoughness"]["baseColorTexture"] = map;
    }
    let image_of = |keyword| find(keyword).and_then(|line| line.image);
    if alpha < 1.0 || (image_of("map_d").is_some() && image_of("map_d") == image_of("map_Kd")) {
        material["alphaMode"] = json!("BLEND");
    }
    let mut glow = colour("Ke").filter(|&glow| glow != [0.0; 3]);
    if let Some(map) = slot(find("map_Ke")) {
        material["emissiveTexture"] = map;
        glow = glow.or(Some([1.0; 3]));
    }
    if let Some(glow) = glow {
        material["emissiveFactor"] = json!(glow);
    }
    // `bump` is a height map, but Blender writes its normal maps as `map_Bump`.
    let blender_normals = find("map_Bump").filter(|line| line.text.starts_with("map_Bump"));
    if let Some(map) = slot(find("norm").or(blender_normals)) {
        material["normalTexture"] = map;
    }
    object(material)
}

/// The finite numbers that follow a word.
fn numbers_after(line: &str, word: &str) -> Vec<f64> {
    let rest = line.split(' ').skip_while(|other| !other.eq_ignore_ascii_case(word)).skip(1);
    rest.map_while(|word| word.parse().ok().filter(|value: &f64| value.abs() < 1e30)).collect()
}

fn texture_slot(line: &MtlStatement, palette: &mut Palette) -> Option<Value> {
    let source = line.image.filter(|&index| palette.images[index].suits_core_gltf())?;
    let mut texture = json!({ "source": source });
    if line.text.contains("-clamp on") {
        palette.samplers = vec![object(json!({ "wrapS": CLAMP_TO_EDGE, "wrapT": CLAMP_TO_EDGE }))];
        texture["sampler"] = json!(0);
    }
    let texture = object(texture);
    let index = palette.textures.iter().position(|known| *known == texture).unwrap_or_else(|| {
        palette.textures.push(texture);
        palette.textures.len() - 1
    });
    let pair = |option, default| {
        let values = numbers_after(&line.text, option);
        [0, 1].map(|k| values.get(k).copied().unwrap_or(default))
    };
    let (scale, offset) = (pair("-s", 1.0), pair("-o", 0.0));
    let mut slot = json!({ "index": index });
    if (scale, offset) != ([1.0; 2], [0.0; 2]) {
        slot["extensions"][TRANSFORM] = json!({ "scale": scale, "offset": flip(offset, scale) });
        palette.extensions_used = vec![TRANSFORM.to_owned()];
    }
    Some(slot)
}

/// The offset that has the same effect when `v` runs the other way.
fn flip(offset: [f64; 2], scale: [f64; 2]) -> [f64; 2] {
    [offset[0], 1.0 - scale[1] - offset[1]]
}

pub(super) fn object(value: Value) -> Map<String, Value> {
    match value {
        Value::Object(members) => members,
        _ => Map::new(),
    }
}

/// The material's texture indices must refer to `palette`.
pub(super) fn to_mtl(material: &Value, palette: &Palette) -> Vec<MtlStatement> {
    let pbr = &material["pbrMetallicRoughness"];
    let glossy = &material["extensions"]["KHR_materials_pbrSpecularGlossiness"];
    let either = |first: &'_ str, second| pbr.get(first).unwrap_or(&glossy[second]);
    let number = |value: &Value, default| value.as_f64().unwrap_or(default).clamp(0.0, 1.0) as f32;
    let triple = |value: &Value, default| {
        [0, 1, 2].map(|k| number(&value[k], default).to_string()).join(" ")
    };
    let base = either("baseColorFactor", "diffuseFactor");
    let roughness = number(&pbr["roughnessFactor"], 1.0);
    let blended = material["alphaMode"] == "BLEND";
    let lines = [
        format!("Kd {}", triple(base, 1.0)),
        format!("Ke {}", triple(&material["emissiveFactor"], 0.0)),
        format!("Ns {}", 1000.0 * (1.0 - roughness) * (1.0 - roughness)),
        format!("d {}", if blended { number(&base[3], 1.0) } else { 1.0 }),
        format!("Pr {roughness}"),
        format!("Pm {}", number(&pbr["metallicFactor"], if pbr.is_null() { 0.0 } else { 1.0 })),
    ];
    let maps = [
        ("map_Kd", either("baseColorTexture", "diffuseTexture")),
        ("map_Ke", &material["emissiveTexture"]),
        ("map_Bump", &material["normalTexture"]),
    ];
    let maps = maps.into_iter().filter_map(|(keyword, slot)| map_statement(keyword, slot, palette));
    lines.into_iter().map(|text| MtlStatement { text, image: None }).chain(maps).collect()
}

fn map_statement(keyword: &str, slot: &Value, palette: &Palette) -> Option<MtlStatement> {
    // OBJ has only the first UV set.
    if slot["texCoord"].as_u64().is_some_and(|set| set > 0) {
        return None;
    }
    let texture = palette.textures.get(slot["index"].as_u64()? as usize)?;
    let image = texture.get("source")?.as_u64()? as usize;
    let mut text = keyword.to_owned();
    if let Some(transform) = slot["extensions"].get(TRANSFORM) {
        let pair =
            |key: &str, default| [0, 1].map(|k| transform[key][k].as_f64().unwrap_or(default));
        let scale = pair("scale", 1.0);
        let offset = flip(pair("offset", 0.0), scale);
        text += &format!(" -s {} {} 1 -o {} {} 0", scale[0], scale[1], offset[0], offset[1]);
    }
    Some(MtlStatement { text, image: Some(image) })
}
