//! What shows of a group.
//!
//! Finding the hidden triangles of rough cuts takes longer than a shot, and most fragments hide the
//! same ones after it. So each fragment's are kept, with a hash of all that they depend on.

use brisance::body::{Attribute, Group};
use brisance_web::{Drawing, Reply, Request, Result};

use crate::body::{LiveBody, group_of};

/// A fragment's visible triangles.
#[derive(Clone, Default)]
pub struct Visible {
    key: Option<u64>,
    triangles: Vec<u32>,
}

fn hash([x, y, z]: [f32; 3], size: f32) -> u64 {
    let mix = |hash: u64, number: &f32| {
        (hash.rotate_left(23) ^ u64::from(number.to_bits())).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    [x, y, z, size].iter().fold(1, mix)
}

/// By their indices, the hashes of a group's fragments with their bonds in it.
fn keys(group: &Group<'_>) -> Vec<Option<u64>> {
    let view = group.body();
    let mut keys = vec![None; view.fragment_count() as usize];
    for fragment in group.fragments().filter_map(|index| view.fragment(index)) {
        let mass = fragment.mass();
        keys[fragment.index() as usize] = Some(hash(mass.centroid(), mass.volume()));
    }
    for bond in view.bonds() {
        if let Ok([Some(first), Some(second)]) =
            keys.get_disjoint_mut(bond.fragments().map(|end| end as usize))
        {
            let own = hash(bond.centroid(), bond.area());
            *first = first.wrapping_add(own);
            *second = second.wrapping_add(own);
        }
    }
    keys
}

/// Its mesh, with the fragment of each vertex.
pub fn surface(live: &mut LiveBody, mut request: Request<'_>, reply: &mut Reply) -> Result<()> {
    let mut known = std::mem::take(&mut live.visible);
    let body = live.body()?;
    let (view, layout) = (body.view(), body.asset().layout());
    let group = group_of(&body, &mut request)?;
    let keys = keys(&group);
    known.resize(keys.len(), Visible::default());

    let has = |attribute| layout.offset(attribute).is_some();
    let uv_sets = layout.uv_sets() as usize;
    let mut drawing = Drawing::new(has(Attribute::Tangent), has(Attribute::Colour), uv_sets);
    let mut owners = Vec::new();
    for fragment in group.fragments().filter_map(|index| view.fragment(index)) {
        let index = fragment.index();
        let (visible, key) = (&mut known[index as usize], keys[index as usize]);
        if visible.key != key {
            *visible = Visible { key, triangles: view.visible_triangles(index).collect() };
        }
        let mesh = fragment.mesh();
        drawing.start_fragment();
        for &at in &visible.triangles {
            if let Some((places, vertices)) = mesh.triangle(at).zip(fragment.triangle_vertices(at))
            {
                drawing.add(places, &vertices, mesh.material(at).or(fragment.cut_material()));
            }
        }
        owners.resize(drawing.arrays.positions.len(), index);
    }
    drawing.arrays.put(reply);
    reply.words("fragments", &owners);
    live.visible = known;
    Ok(())
}
