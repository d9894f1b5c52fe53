//! Binary STL: every piece's triangles, one piece after another.

use std::io::{self, Write};

use crate::job::Pieces;
use crate::model::widen;

pub(super) fn write(out: &mut dyn Write, pieces: &Pieces) -> io::Result<()> {
    let count: usize = pieces.list().iter().map(|piece| piece.triangles().len()).sum();
    let count = u32::try_from(count).map_err(|_| io::Error::other("too many triangles for STL"))?;
    write!(out, "{:80}", super::GENERATOR)?;
    out.write_all(&count.to_le_bytes())?;
    for corners in pieces.list().iter().flat_map(|piece| piece.surface().corners()) {
        let [a, b, c] = corners.map(widen);
        let normal: [f32; 3] = (b - a).cross(c - a).normalized().unwrap_or_default().cast().into();
        for number in normal.iter().chain(corners.as_flattened()) {
            out.write_all(&number.to_le_bytes())?;
        }
        out.write_all(&[0, 0])?;
    }
    Ok(())
}
