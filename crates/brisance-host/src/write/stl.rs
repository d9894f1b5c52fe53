//! Binary STL: every piece's triangles, one piece after another.

use std::io::{self, Write};

use crate::job::Pieces;
use crate::model::{Model, widen};

pub(super) fn write(out: &mut dyn Write, model: &Model, pieces: &Pieces) -> io::Result<()> {
    model.check_f32_pieces().map_err(io::Error::other)?;
    let triangles = || {
        let triangles = pieces.list().iter().flat_map(|piece| piece.surface().corners());
        // Placing can round an edge away, and its two triangles with it.
        triangles
            .map(|corners| corners.map(|corner| model.placed_f32(corner)))
            .filter(|[a, b, c]| !model.has_origin() || (a != b && b != c && c != a))
    };
    let count = u32::try_from(triangles().count())
        .map_err(|_| io::Error::other("too many triangles for STL"))?;
    write!(out, "{:80}", super::GENERATOR)?;
    out.write_all(&count.to_le_bytes())?;
    for corners in triangles() {
        let [a, b, c] = corners.map(widen);
        let normal: [f32; 3] = (b - a).cross(c - a).normalized().unwrap_or_default().cast().into();
        for number in normal.iter().chain(corners.as_flattened()) {
            out.write_all(&number.to_le_bytes())?;
        }
        out.write_all(&[0, 0])?;
    }
    Ok(())
}
