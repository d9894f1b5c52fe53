//! A live body's fragments as pieces, to write or to draw.

use brisance::body::{self, Attribute, Layout, View};

use super::piece::{INTERIOR, SurfaceBuilder, Welder};
use super::{Bond, Pieces};
use crate::makeup::linings::Lining;
use crate::model::{INTERIOR_NAME, Material, Model, Surface};

impl Pieces {
    /// A piece for each of a body's fragments, in the order of their indices, with the bonds that
    /// hold. The model is the pieces together, with only what an asset knows of the materials: their
    /// names. Cut faces have their fragment's material, with the look that its name stands for.
    ///
    /// `None` if the body has no fragment, or one that has no area.
    pub fn of_body(name: &str, body: View<'_>) -> Option<(Model, Self)> {
        let asset = body.asset();
        let mut model = Model::new(name, Surface::default());
        // Vertex colours are multiplied by it.
        let grey = if asset.layout().offset(Attribute::Colour).is_some() { 1.0 } else { 0.8 };
        let plain = |name: &str| Material::plain(name.to_owned(), [grey; 3]);
        let material = |name: &str| match Lining::named(name) {
            Some(lining) => Material { name: name.to_owned(), ..lining.material() },
            None => plain(name),
        };
        model.palette.materials = asset.material_names().map(material).collect();
        let is_lining = |material: &Material| Lining::named(&material.name).is_some();
        let first = model.palette.materials.iter().position(is_lining).unwrap_or(0);
        let linings = model.palette.materials[first..].iter().take_while(|it| is_lining(it));
        model.palette.linings = first..first + linings.count();
        let materials = &model.palette.materials;
        let is_special =
            |&id: &u32| materials.get(id as usize).is_some_and(|it| it.name != INTERIOR_NAME);
        let lined = |fragment: body::Fragment<'_>| {
            let cuts = fragment.cut_material().filter(is_special).unwrap_or(INTERIOR);
            (surface(&fragment, asset.layout(), cuts), cuts)
        };
        let mut surfaces: Vec<_> = body.fragments().map(lined).collect();
        let named = materials.len() as u32;
        let ids = surfaces.iter_mut().flat_map(|(surface, _)| &mut surface.material_ids);
        for id in ids.filter(|id| (named..INTERIOR).contains(id)) {
            model.palette.materials.resize_with(named as usize + 1, || plain("exterior"));
            *id = named;
        }
        model
            .palette
            .materials
            .resize_with(model.palette.materials.len().max(1), || plain("exterior"));
        surfaces.iter().for_each(|(surface, _)| model.surface.append(surface));
        // Plain cut faces take the first material, since a model has none for them.
        model.surface.material_ids.iter_mut().filter(|id| **id == INTERIOR).for_each(|id| *id = 0);

        let indices: Vec<_> = body.fragments().map(|fragment| fragment.index()).collect();
        let bond = |bond: body::Bond<'_>| {
            let [a, b] = bond.fragments().map(|end| indices.binary_search(&end).ok());
            let own =
                Bond::new([a? as u32, b? as u32], bond.area(), bond.centroid(), bond.normal());
            Some(if a < b { own } else { own.reversed() })
        };
        let whole = body.bonds().filter(|bond| body.health(bond.index()) > Some(0.0));
        Some((model, Self::from_lined(name, surfaces, whole.filter_map(bond).collect())?))
    }
}

fn surface(fragment: &body::Fragment<'_>, layout: Layout, cuts: u32) -> Surface {
    let has = |attribute| layout.offset(attribute).is_some();
    let (mesh, optional) = (fragment.mesh(), [has(Attribute::Colour), has(Attribute::Tangent)]);
    let mut builder =
        SurfaceBuilder::new(layout.uv_sets() as usize, optional, mesh.triangle_count() as usize);
    let mut welder = Welder::default();
    for part in mesh.parts() {
        for vertices in part.triangles().filter_map(|index| fragment.triangle_vertices(index)) {
            if let Some(corners) = welder.triangle(vertices.map(|vertex| vertex.position())) {
                builder.triangle(corners, &vertices, part.material().unwrap_or(cuts));
            }
        }
    }
    builder.finish()
}
