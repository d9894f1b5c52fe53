//! The hulls of an asset, for formats that carry their own.

use brisance::Error;
use brisance::bake::hull;

/// A convex shape that stands for a piece in a physics engine. It always has volume.
#[derive(Clone, Debug, PartialEq)]
pub struct Hull {
    vertices: Vec<[f32; 3]>,
    triangles: Vec<[u32; 3]>,
    may_overlap: bool,
}

impl Hull {
    /// The corners.
    pub fn vertices(&self) -> &[[f32; 3]] {
        &self.vertices
    }

    /// The faces, anticlockwise seen from outside.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// As [`brisance::body::Hull::may_overlap`].
    pub fn may_overlap(&self) -> bool {
        self.may_overlap
    }
}

/// A hull of at most `max_vertices` for each set of points, trimmed so that no two overlap.
///
/// # Errors
///
/// [`Error::InvalidArgument`] unless `max_vertices` is from 4 to 255, and each set has a point and
/// lies within ±10⁹.
pub fn hulls(pieces: &[&[[f32; 3]]], max_vertices: u32) -> Result<Vec<Hull>, Error> {
    if pieces.iter().any(|points| points.is_empty()) {
        return Err(Error::invalid_argument("piece", "at least one point"));
    }
    hull::check_limit(max_vertices)?;
    let stride = hull::slot_words(max_vertices);
    let most = pieces.iter().map(|points| points.len()).max().unwrap_or_default();
    let mut slots = vec![0; stride * pieces.len()];
    let mut scratch = vec![0; hull::scratch_words(max_vertices, most, pieces.len())];
    hull::wrap_all(pieces, max_vertices, &mut slots, &mut scratch)?;
    let owned = |shape: hull::Shape<'_>| Hull {
        vertices: shape.vertices.to_vec(),
        triangles: shape.triangles().map(|triangle| triangle.map(u32::from)).collect(),
        may_overlap: shape.overlaps,
    };
    Ok(slots.chunks(stride).map(hull::Shape::read).map(owned).collect())
}
