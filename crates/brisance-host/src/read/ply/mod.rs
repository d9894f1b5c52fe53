//! Stanford PLY, in text and in binary of either byte order.

mod header;

use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{
    ElementDef, Encoding, Property, PropertyAccess, PropertyAccessResult, PropertyType, ScalarType,
};

use super::error::quoted;
use super::faces::{Corner, Faces, NONE, out_of_range};
use super::frame::Frame;
use super::reading::Reading;
use super::{Error, colour, mtl, text};
use crate::model::Model;
use header::{check_binary_length, ends_early, parse_header, split_header, textures, unread};

/// The properties of one vertex or face that are of use.
#[derive(Default)]
struct Row {
    position: [f64; 3],
    normal: [f32; 3],
    uv: [f32; 2],
    colour: [Option<f32>; 4],
    indices: Vec<f64>,
    corner_uvs: Vec<f64>,
    texture: f32,
}

impl PropertyAccess for Row {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        let value = || property.to_f32_lossy().unwrap_or_default();
        match name {
            "x" => self.position[0] = coordinate(&property),
            "y" => self.position[1] = coordinate(&property),
            "z" => self.position[2] = coordinate(&property),
            "nx" => self.normal[0] = value(),
            "ny" => self.normal[1] = value(),
            "nz" => self.normal[2] = value(),
            "u" => self.uv[0] = value(),
            "v" => self.uv[1] = value(),
            "red" => self.colour[0] = Some(value()),
            "green" => self.colour[1] = Some(value()),
            "blue" => self.colour[2] = Some(value()),
            "alpha" => self.colour[3] = Some(value()),
            "vertex_indices" => self.indices = list(property),
            "texcoord" => self.corner_uvs = list(property),
            "texnumber" => self.texture = value(),
            _ => return PropertyAccessResult::Ignored,
        }
        PropertyAccessResult::Set
    }
}

fn coordinate(property: &Property) -> f64 {
    match *property {
        Property::Double(value) => value,
        Property::Int(value) => value.into(),
        Property::UInt(value) => value.into(),
        _ => property.to_f32_lossy().unwrap_or_default().into(),
    }
}

fn list(property: Property) -> Vec<f64> {
    fn widen<T: Into<f64>>(values: Vec<T>) -> Vec<f64> {
        values.into_iter().map(Into::into).collect()
    }
    match property {
        Property::ListChar(values) => widen(values),
        Property::ListUChar(values) => widen(values),
        Property::ListShort(values) => widen(values),
        Property::ListUShort(values) => widen(values),
        Property::ListInt(values) => widen(values),
        Property::ListUInt(values) => widen(values),
        Property::ListFloat(values) => widen(values),
        Property::ListDouble(values) => values,
        _ => Vec::new(),
    }
}

pub(super) fn parse(bytes: &[u8], reading: &mut Reading) -> Result<Model, Error> {
    let decoded = text::is_wide(bytes).then(|| text::plain(bytes));
    let (header_text, mut body) = split_header(decoded.as_deref().map_or(bytes, str::as_bytes))?;
    let header = parse_header(&header_text, body.len())?;
    if !["face", "tristrips"].iter().any(|name| header.elements.contains_key(*name)) {
        return Ok(Model::default());
    }
    let is_text = header.encoding == Encoding::Ascii;
    if !is_text {
        check_binary_length(&header, body)?;
    }
    let body_text = text::plain(if is_text { body } else { &[] });
    let mut lines = text::statements(&body_text);
    let header_lines = text::lines(&header_text).count();

    let parser = Parser::<Row>::new();
    let mut mesh = Mesh { frame: reading.frame, ..Mesh::default() };
    for element in header.elements.values().filter(|element| !element.properties.is_empty()) {
        let (layout, lenient) = (Layout::of(element), with_doubles(element));
        for done in 0..element.count {
            let ends = || ends_early(element, done);
            if is_text {
                let (number, line) = lines.next().ok_or_else(ends)?;
                let at_line = |error: Error| error.at_line(header_lines + number);
                let row = parser.read_ascii_element(line, &lenient).or_else(|_| {
                    let words: Vec<_> = text::words(line).map(plain_number).collect();
                    parser.read_ascii_element(&words.join(" "), &lenient)
                });
                let cause =
                    |_| format!("{} does not match the header, or is truncated", quoted(line));
                let row = row.map_err(cause).map_err(Error::damaged).map_err(at_line)?;
                mesh.add(&element.name, &layout, row).map_err(at_line)?;
            } else {
                let row = if header.encoding == Encoding::BinaryBigEndian {
                    parser.read_big_endian_element(&mut body, element)
                } else {
                    parser.read_little_endian_element(&mut body, element)
                };
                mesh.add(&element.name, &layout, row.map_err(|_| ends())?)?;
            }
        }
        mesh.has_vertices |= element.name == "vertex";
    }
    for (layout, row) in std::mem::take(&mut mesh.early_faces) {
        mesh.add_face(&layout, &row)?;
    }
    if let Some((number, _)) = lines.next() {
        let number = header_lines + number;
        reading.warn(format!("line {number} and all below it are past the header's counts"));
    }
    if let Some(names) = unread(&header) {
        reading.warn(format!("PLY data that pieces cannot hold is left out: {names}"));
    }
    mesh.faces.warn_of_losses(reading);
    colour::make_linear(&mut mesh.faces.colours);

    let mut model = Model::new("", mesh.faces.finish());
    let references = textures(&header_text);
    if !references.is_empty() && model.surface.uvs.is_empty() {
        reading.warn("textures are left out: the file has no UVs");
    } else if !references.is_empty() {
        mtl::dress_in_textures(&mut model, &references, &mesh.textures, reading)?;
    }
    Ok(model)
}

/// A number in the one spelling that the library takes. NaN becomes a number too large for `f32`.
fn plain_number(word: &str) -> String {
    match text::number::<f64>(word) {
        Some(value) if value.is_finite() => value.to_string(),
        Some(_) => "1e99".to_owned(),
        None => word.to_owned(),
    }
}

/// The element with every value a double, since text often has `1.0` where it promised an integer.
fn with_doubles(element: &ElementDef) -> ElementDef {
    let mut element = element.clone();
    for property in element.properties.values_mut() {
        match &mut property.data_type {
            PropertyType::Scalar(kind) | PropertyType::List(_, kind) => *kind = ScalarType::Double,
        }
    }
    element
}

/// Which attributes an element has.
#[derive(Clone, Copy)]
struct Layout {
    normals: bool,
    uvs: bool,
    /// What full brightness is written as, if it has colours. Floats may yet run to 255.
    full_colour: Option<f32>,
    full_alpha: f32,
}

impl Layout {
    fn of(element: &ElementDef) -> Self {
        let full = |name| {
            element.properties.get(name).map(|property| match property.data_type {
                PropertyType::Scalar(ScalarType::Float | ScalarType::Double) => 1.0,
                PropertyType::Scalar(ScalarType::UShort) => 65535.0,
                _ => 255.0,
            })
        };
        let has = |name| element.properties.contains_key(name);
        Self {
            normals: has("nx"),
            uvs: has("u"),
            full_colour: full("red"),
            full_alpha: full("alpha").unwrap_or(1.0),
        }
    }

    fn colour(&self, row: &Row) -> Option<[f32; 4]> {
        let full = self.full_colour?;
        let [red, green, blue, _] = row.colour.map(|value| value.unwrap_or(full) / full);
        Some([red, green, blue, row.colour[3].map_or(f32::NAN, |alpha| alpha / self.full_alpha)])
    }
}

#[derive(Default)]
struct Mesh {
    frame: Frame,
    faces: Faces,
    has_vertices: bool,
    /// Faces that stand before the vertices in the file.
    early_faces: Vec<(Layout, Row)>,
    corners: Vec<Corner>,
    /// Which of the header's textures each triangle has. A negative number means none.
    textures: Vec<i32>,
}

impl Mesh {
    fn add(&mut self, element: &str, layout: &Layout, row: Row) -> Result<(), Error> {
        match element {
            "vertex" => {
                self.faces.positions.push(self.frame.position(row.position));
                self.faces.normals.extend(layout.normals.then_some(row.normal));
                self.faces.uvs.extend(layout.uvs.then_some(row.uv));
                self.faces.colours.extend(layout.colour(&row));
            }
            "face" if self.has_vertices => self.add_face(layout, &row)?,
            "face" => self.early_faces.push((*layout, row)),
            "tristrips" => self.add_strips(&row.indices)?,
            _ => {}
        }
        Ok(())
    }

    fn corner(&self, index: f64) -> Result<Corner, Error> {
        if index >= 0.0 && index < f64::from(NONE) && index.fract() == 0.0 {
            return Ok(Corner::at(index as u32));
        }
        Err(out_of_range("vertex", index, self.faces.positions.len()))
    }

    /// A face's own colour and UVs follow the vertices' in their lists.
    fn add_face(&mut self, layout: &Layout, row: &Row) -> Result<(), Error> {
        let vertices = self.faces.positions.len();
        self.corners.clear();
        for &index in &row.indices {
            self.corners.push(self.corner(index)?);
        }
        if let Some(face_colour) = layout.colour(row) {
            self.faces.colour_face(&mut self.corners, face_colour);
        }
        for (corner, uv) in self.corners.iter_mut().zip(row.corner_uvs.as_chunks::<2>().0) {
            let uvs = &mut self.faces.uvs;
            uvs.resize(uvs.len().max(vertices), [0.0; 2]);
            corner.uv = uvs.len() as u32;
            uvs.push(uv.map(|value| value as f32));
        }
        self.faces.add(&self.corners)?;
        self.textures.resize(self.faces.triangle_count(), row.texture as i32);
        Ok(())
    }

    /// Triangle strips, parted by -1.
    fn add_strips(&mut self, indices: &[f64]) -> Result<(), Error> {
        for strip in indices.split(|&index| index < 0.0) {
            for (step, window) in strip.windows(3).enumerate() {
                let [a, b, c] = [step % 2, 1 - step % 2, 2].map(|k| window[k]);
                if a != b && b != c && c != a {
                    self.faces.add(&[self.corner(a)?, self.corner(b)?, self.corner(c)?])?;
                }
            }
        }
        self.textures.resize(self.faces.triangle_count(), 0);
        Ok(())
    }
}
