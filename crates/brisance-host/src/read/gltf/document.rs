//! The JSON of a glTF file.

use gltf::json;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::extensions::check_required;
use crate::model::GENERATOR;
use crate::read::error::{one_line, quoted};
use crate::read::faces::out_of_range;
use crate::read::frame::Frame;
use crate::read::transform::Transform;
use crate::read::{Error, ErrorKind};

/// These two bound the memory that the parsed JSON takes.
const MAX_JSON_OBJECTS: usize = 1_000_000;
const MAX_JSON_VALUES: usize = 5_000_000;

/// The parts of a file that matter here. Faults in its animations, cameras and lights do no harm.
pub(super) struct Document {
    pub asset: Asset,
    pub extensions_required: Vec<String>,
    pub extensions: Map<String, Value>,
    pub has_animations: bool,
    pub has_cameras: bool,
    pub scene: usize,
    pub scenes: Vec<Scene>,
    /// If the file has none, one for each mesh.
    pub nodes: Vec<json::Node>,
    /// One for each node.
    pub placements: Vec<Placement>,
    pub meshes: Vec<json::Mesh>,
    pub skins: Vec<json::Skin>,
    pub accessors: Vec<json::Accessor>,
    pub buffer_views: Vec<json::buffer::View>,
    pub buffers: Vec<json::Buffer>,
    pub images: Vec<json::Image>,
    // These stay JSON, so that every extension on them survives.
    pub materials: Vec<Map<String, Value>>,
    pub textures: Vec<Map<String, Value>>,
    pub samplers: Vec<Map<String, Value>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Asset {
    version: Value,
    min_version: Option<String>,
    generator: Value,
    pub copyright: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub nodes: Vec<usize>,
}

/// A node's transform with all the digits of the file, which the `gltf` crate rounds to `f32`.
#[derive(Clone, Default, Deserialize)]
pub(super) struct Placement {
    matrix: Option<Box<[f64; 16]>>,
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
}

impl Placement {
    /// The node's transform within its parent.
    pub(super) fn transform(&self, frame: Frame) -> Transform {
        let digits = |value: f64| if frame.is_precise() { value } else { f64::from(value as f32) };
        match &self.matrix {
            Some(matrix) => Transform::of_matrix(matrix.map(digits)),
            None => Transform::of_parts(
                self.translation.unwrap_or_default().map(digits),
                self.rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]).map(digits),
                self.scale.unwrap_or([1.0; 3]).map(digits),
            ),
        }
    }
}

impl Document {
    pub(super) fn parse(json: &str) -> Result<Self, Error> {
        let mut root = members(json)?;
        let asset: Asset = take(&mut root, "asset")?;
        asset.check()?;
        let extensions_required: Vec<String> = take(&mut root, "extensionsRequired")?;
        extensions_required.iter().try_for_each(|name| check_required(name))?;

        let placements = root.get("nodes").map(Option::<Vec<Placement>>::deserialize).transpose();
        let has_any =
            |key| root.get(key).and_then(Value::as_array).is_some_and(|all| !all.is_empty());
        let mut document = Self {
            asset,
            extensions_required,
            has_animations: has_any("animations"),
            has_cameras: has_any("cameras"),
            extensions: take(&mut root, "extensions").unwrap_or_default(),
            scene: take(&mut root, "scene")?,
            scenes: take(&mut root, "scenes")?,
            nodes: take(&mut root, "nodes")?,
            placements: placements.map_err(invalid_json)?.flatten().unwrap_or_default(),
            meshes: take(&mut root, "meshes")?,
            skins: take(&mut root, "skins")?,
            accessors: take(&mut root, "accessors")?,
            buffer_views: take(&mut root, "bufferViews")?,
            buffers: take(&mut root, "buffers")?,
            images: take(&mut root, "images")?,
            materials: take(&mut root, "materials")?,
            textures: take(&mut root, "textures")?,
            samplers: take(&mut root, "samplers")?,
        };
        if document.nodes.is_empty() {
            document.show_every_mesh();
        }
        Ok(document)
    }

    fn show_every_mesh(&mut self) {
        let node = |mesh| json::Node { mesh: Some(json::Index::new(mesh)), ..Default::default() };
        self.nodes = (0..self.meshes.len() as u32).map(node).collect();
        self.placements = vec![Placement::default(); self.nodes.len()];
        self.scenes.clear();
    }

    pub(super) fn is_ours(&self) -> bool {
        self.asset.generator == GENERATOR
    }
}

/// The top level of the JSON. Of members with one name the last counts, as glTF asks.
fn members(json: &str) -> Result<Map<String, Value>, Error> {
    let count = |mark: u8| json.bytes().filter(|&byte| byte == mark).count();
    if count(b'{') > MAX_JSON_OBJECTS || count(b',') + count(b'[') > MAX_JSON_VALUES {
        let message = format!(
            "its JSON passes the limit of {MAX_JSON_OBJECTS} objects or {MAX_JSON_VALUES} values; \
             export only the part to be broken"
        );
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    let mut root: Map<String, Value> = serde_json::from_str(json).map_err(|error| {
        if error.is_eof() { Error::truncated("its JSON stops short") } else { invalid_json(error) }
    })?;
    root.iter_mut().for_each(|(key, value)| make_integers(key, value, true));
    Ok(root)
}

/// Spells whole numbers as integers: glTF allows `100.0` and `1e2` for 100, and serde does not. Of
/// what is copied to the output, only the indices are touched.
fn make_integers(key: &str, value: &mut Value, converts: bool) {
    let converts = match key {
        "extras" | "asset" => return,
        "materials" => false,
        "index" | "texCoord" => true,
        _ => converts,
    };
    match value {
        Value::Object(members) => {
            members.iter_mut().for_each(|(key, value)| make_integers(key, value, converts));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| make_integers("", item, converts)),
        Value::Number(number) if converts && number.is_f64() => {
            let whole = number.as_f64().filter(|&float| float == float as u64 as f64);
            if let Some(whole) = whole {
                *value = (whole as u64).into();
            }
        }
        _ => {}
    }
}

/// A member of the top level, or the default if it is not there.
fn take<T: Default + DeserializeOwned>(
    root: &mut Map<String, Value>,
    key: &str,
) -> Result<T, Error> {
    let member: Result<Option<T>, _> = serde_json::from_value(root.remove(key).unwrap_or_default());
    member
        .map(Option::unwrap_or_default)
        .map_err(|error| invalid_json(format!("in `{key}`, {error}")))
}

fn invalid_json(cause: impl std::fmt::Display) -> Error {
    Error::damaged(format!("the JSON is not valid glTF: {}", one_line(cause)))
}

impl Asset {
    fn check(&self) -> Result<(), Error> {
        let version = self.version.as_str().map_or_else(|| self.version.to_string(), str::to_owned);
        match (version.split('.').next(), self.min_version.as_deref()) {
            (Some("2"), Some(least)) if least > "2.0" => Err(other_version(least)),
            (Some("2"), _) => Ok(()),
            _ if self.version.is_null() => {
                Err(Error::damaged("this JSON has no glTF `asset.version`"))
            }
            _ => Err(other_version(&version)),
        }
    }
}

pub(super) fn other_version(version: &str) -> Error {
    let message = format!(
        "this is glTF version {}, and only version 2.0 is supported; export the model again, or \
         convert it with gltf-pipeline",
        quoted(version)
    );
    Error::new(ErrorKind::Unsupported, message)
}

/// An entry of one of the file's arrays.
pub(super) fn entry<'a, T>(list: &'a [T], index: usize, what: &str) -> Result<&'a T, Error> {
    list.get(index).ok_or_else(|| out_of_range(what, index, list.len()))
}
