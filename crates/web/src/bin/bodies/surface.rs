//! What shows of a group.

use brisance::body::Attribute;
use brisance_web::{Drawing, Reply, Request, Result};

use crate::body::{LiveBody, group_of};

/// Its mesh, with the fragment of each vertex.
pub fn surface(live: &mut LiveBody, mut request: Request<'_>, reply: &mut Reply) -> Result<()> {
    let body = live.body()?;
    let layout = body.asset().layout();
    let has = |attribute| layout.offset(attribute).is_some();
    let uv_sets = layout.uv_sets() as usize;
    let mut drawing = Drawing::new(has(Attribute::Tangent), has(Attribute::Colour), uv_sets);
    let mut owners = Vec::new();
    let view = body.view();
    for fragment in group_of(&body, &mut request)?.fragments().filter_map(|at| view.fragment(at)) {
        let mesh = fragment.mesh();
        drawing.start_fragment();
        for index in view.visible_triangles(fragment.index()) {
            if let Some((places, vertices)) =
                mesh.triangle(index).zip(fragment.triangle_vertices(index))
            {
                drawing.add(places, &vertices, mesh.material(index).or(fragment.cut_material()));
            }
        }
        owners.resize(drawing.arrays.positions.len(), fragment.index());
    }
    drawing.arrays.put(reply);
    reply.words("fragments", &owners);
    Ok(())
}
