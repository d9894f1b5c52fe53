//! Wavefront OBJ.

use std::collections::HashMap;
use std::io::{self, Write};

use super::materials::Materials;
use super::names::one_line;
use crate::job::{Piece, Pieces};
use crate::model::Model;
use crate::model::srgb::encode_srgb;

pub(super) fn write(
    out: &mut dyn Write,
    model: &Model,
    pieces: &Pieces,
    materials: &Materials,
    library: Option<&str>,
) -> io::Result<()> {
    writeln!(out, "# {}", super::GENERATOR)?;
    if let Some(copyright) = &model.copyright {
        writeln!(out, "# {}", one_line(copyright))?;
    }
    if let Some(library) = library {
        writeln!(out, "mtllib {library}")?;
    }
    let mut writer = Writer { out, origin: model.origin, positions: 0, uvs: 0, normals: 0 };
    pieces.try_for_each(|piece| writer.piece(piece, materials))
}

/// Counts the lines of each kind so far. Floats print as the shortest text that reads back the same.
struct Writer<'a> {
    out: &'a mut dyn Write,
    origin: [f64; 3],
    positions: usize,
    uvs: usize,
    normals: usize,
}

impl Writer<'_> {
    fn piece(&mut self, piece: &Piece, materials: &Materials) -> io::Result<()> {
        let surface = materials.mapped_for_obj(piece.surface());
        writeln!(self.out, "o {}", piece.name())?;
        let colours = position_colours(piece);
        for (index, position) in piece.positions().iter().enumerate() {
            self.out.write_all(b"v")?;
            for (&value, origin) in position.iter().zip(self.origin) {
                match origin == 0.0 {
                    true => write!(self.out, " {value}")?,
                    false => write!(self.out, " {}", origin + f64::from(value))?,
                }
            }
            match colours.get(index) {
                Some([r, g, b]) => writeln!(self.out, " {r:.4} {g:.4} {b:.4}")?,
                None => writeln!(self.out)?,
            }
        }
        let flipped = surface.uvs[0].iter().map(|&[u, v]| [u, 1.0 - v]);
        let uvs = distinct_lines(self.out, "vt", flipped, &mut self.uvs)?;
        let normals = surface.normals.iter().copied();
        let normals = distinct_lines(self.out, "vn", normals, &mut self.normals)?;
        for (material, triangles) in materials.runs(&surface.material_ids) {
            writeln!(self.out, "usemtl {}", materials.list()[material].name)?;
            for triangle in triangles {
                self.out.write_all(b"f")?;
                for (&position, &vertex) in
                    piece.triangles()[triangle].iter().zip(&surface.triangles[triangle])
                {
                    let (position, vertex) = (self.positions + position as usize, vertex as usize);
                    write!(self.out, " {}/{}/{}", position + 1, uvs[vertex], normals[vertex])?;
                }
                self.out.write_all(b"\n")?;
            }
        }
        self.positions += piece.positions().len();
        Ok(())
    }
}

/// Writes each value once, and returns the number of the line that holds each.
fn distinct_lines<const N: usize>(
    out: &mut dyn Write,
    key: &str,
    values: impl Iterator<Item = [f32; N]>,
    count: &mut usize,
) -> io::Result<Vec<usize>> {
    let (mut known, mut numbers) = (HashMap::new(), Vec::new());
    for value in values {
        let number = *known.entry(value.map(f32::to_bits)).or_insert(*count + 1);
        if number > *count {
            *count = number;
            out.write_all(key.as_bytes())?;
            value.iter().try_for_each(|part| write!(out, " {part}"))?;
            out.write_all(b"\n")?;
        }
        numbers.push(number);
    }
    Ok(numbers)
}

/// OBJ has one colour for a position, in sRGB. Where faces differ, the outer surface's is kept.
fn position_colours(piece: &Piece) -> Vec<[f32; 3]> {
    let surface = piece.surface();
    if surface.colours.is_empty() {
        return Vec::new();
    }
    let mut colours = vec![[1.0; 3]; piece.positions().len()];
    let triangles = piece.triangles().iter().zip(&surface.triangles).zip(&surface.material_ids);
    for ((positions, vertices), _) in triangles.filter(|&(_, &id)| id != piece.cut_material()) {
        for (&position, &vertex) in positions.iter().zip(vertices) {
            let [red, green, blue, _] = surface.colours[vertex as usize];
            colours[position as usize] = [red, green, blue].map(encode_srgb);
        }
    }
    colours
}
