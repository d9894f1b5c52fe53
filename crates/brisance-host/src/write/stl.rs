//! Binary STL: every piece's triangles, one piece after another.

use std::io::{self, Write};

use crate::job::{Outline, Piece, Pieces};
use crate::model::{Model, widen};

pub(super) fn write(out: &mut dyn Write, model: &Model, pieces: &Pieces) -> io::Result<()> {
    model.check_f32_pieces().map_err(io::Error::other)?;
    let count = u32::try_from(count(model, pieces)?)
        .map_err(|_| io::Error::other("too many triangles for STL"))?;
    write!(out, "{:80}", super::GENERATOR)?;
    out.write_all(&count.to_le_bytes())?;
    pieces.try_for_each(|piece| triangles(model, piece).try_for_each(|corners| facet(out, corners)))
}

fn count(model: &Model, pieces: &Pieces) -> io::Result<usize> {
    if !model.has_origin() {
        return Ok(pieces.outlines().iter().map(Outline::triangle_count).sum());
    }
    let mut count = 0;
    pieces.try_for_each(|piece| {
        count += triangles(model, piece).count();
        io::Result::Ok(())
    })?;
    Ok(count)
}

/// Placing can round an edge away, and its two triangles with it.
fn triangles(model: &Model, piece: &Piece) -> impl Iterator<Item = [[f32; 3]; 3]> {
    let placed = piece.surface().corners().map(|corners| corners.map(|at| model.placed_f32(at)));
    placed.filter(|[a, b, c]| !model.has_origin() || (a != b && b != c && c != a))
}

fn facet(out: &mut dyn Write, corners: [[f32; 3]; 3]) -> io::Result<()> {
    let [a, b, c] = corners.map(widen);
    let normal: [f32; 3] = (b - a).cross(c - a).normalized().unwrap_or_default().cast().into();
    let mut record = [0; 50];
    let numbers = normal.iter().chain(corners.as_flattened());
    for (bytes, number) in record.as_chunks_mut().0.iter_mut().zip(numbers) {
        *bytes = number.to_le_bytes();
    }
    out.write_all(&record)
}
