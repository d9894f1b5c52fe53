//! Model files as the `gltf` and `tobj` crates read them.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::Path;
use std::rc::Rc;

use brisance::math::{MassProperties, Vec3};

#[derive(Clone)]
pub struct Triangle {
    pub object: String,
    pub material: String,
    /// In the model's coordinates.
    pub corners: [[f32; 3]; 3],
    pub normals: [[f32; 3]; 3],
    /// From the top left.
    pub uvs: [[f32; 2]; 3],
    pub image: Option<Rc<Image>>,
}

impl Triangle {
    pub fn area_vector(&self) -> Vec3 {
        let [a, b, c] = self.corners.map(Vec3::from);
        (b - a).cross(c - a) * 0.5
    }
}

pub struct Image {
    pub size: [usize; 2],
    pub texels: Vec<[u8; 3]>,
}

impl Image {
    pub fn decode(png: &[u8]) -> Self {
        let mut reader = png::Decoder::new(Cursor::new(png)).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        assert_eq!(frame.color_type, png::ColorType::Rgb);
        let size = [frame.width, frame.height].map(|side| side as usize);
        Self { size, texels: bytes.as_chunks().0.to_vec() }
    }
}

pub fn read(path: &Path) -> Vec<Triangle> {
    if path.extension().unwrap() == "obj" { read_obj(path) } else { read_glb(path) }
}

fn read_obj(path: &Path) -> Vec<Triangle> {
    let options = tobj::LoadOptions { triangulate: true, single_index: true, ..Default::default() };
    let (objects, materials) = tobj::load_obj(path, &options).unwrap();
    let materials = materials.unwrap();
    let decode = |name: &String| Image::decode(&std::fs::read(path.with_file_name(name)).unwrap());
    let images: Vec<_> =
        materials.iter().map(|m| m.diffuse_texture.as_ref().map(decode).map(Rc::new)).collect();
    let mut triangles = Vec::new();
    for tobj::Model { name, mesh } in &objects {
        let material = mesh.material_id.unwrap();
        triangles.extend(mesh.indices.as_chunks().0.iter().map(|&corners| Triangle {
            object: name.clone(),
            material: materials[material].name.clone(),
            corners: at(mesh.positions.as_chunks().0, corners),
            normals: at(mesh.normals.as_chunks().0, corners),
            uvs: at(mesh.texcoords.as_chunks().0, corners).map(|[u, v]| [u, 1.0 - v]),
            image: images[material].clone(),
        }));
    }
    triangles
}

fn read_glb(path: &Path) -> Vec<Triangle> {
    let file = gltf::Gltf::open(path).unwrap();
    let blob = file.blob.as_deref().unwrap();
    let decode = |image: gltf::Image<'_>| match image.source() {
        gltf::image::Source::View { view, .. } => {
            Rc::new(Image::decode(&blob[view.offset()..][..view.length()]))
        }
        gltf::image::Source::Uri { .. } => panic!("an image is outside the file"),
    };
    let images: Vec<_> = file.images().map(decode).collect();
    let mut triangles = Vec::new();
    for node in file.default_scene().unwrap().nodes() {
        let pivot = Vec3::from(node.transform().decomposed().0);
        for primitive in node.mesh().iter().flat_map(|mesh| mesh.primitives()) {
            let (reader, material) = (primitive.reader(|_| Some(blob)), primitive.material());
            let placed = |position| (Vec3::from(position) + pivot).to_array();
            let positions: Vec<_> = reader.read_positions().unwrap().map(placed).collect();
            let normals: Vec<_> = reader.read_normals().into_iter().flatten().collect();
            let uvs: Vec<_> =
                reader.read_tex_coords(0).into_iter().flat_map(|t| t.into_f32()).collect();
            let indices: Vec<_> = reader.read_indices().unwrap().into_u32().collect();
            let texture = material.pbr_metallic_roughness().base_color_texture();
            triangles.extend(indices.as_chunks().0.iter().map(|&corners| Triangle {
                object: node.name().unwrap().into(),
                material: material.name().unwrap_or_default().into(),
                corners: at(&positions, corners),
                normals: at(&normals, corners),
                uvs: at(&uvs, corners),
                image: texture.as_ref().map(|slot| images[slot.texture().source().index()].clone()),
            }));
        }
    }
    triangles
}

/// Zeros for an attribute that is absent.
fn at<const N: usize>(values: &[[f32; N]], corners: [u32; 3]) -> [[f32; N]; 3] {
    corners.map(|index| if values.is_empty() { [0.0; N] } else { values[index as usize] })
}

/// Weighs the named object, which must be closed.
pub fn weigh(triangles: &[Triangle], object: &str) -> MassProperties {
    let own = || triangles.iter().filter(|triangle| triangle.object == object).map(|t| t.corners);
    let mut balance = HashMap::<_, i32>::new();
    for [a, b, c] in own().map(|corners| corners.map(|corner| corner.map(f32::to_bits))) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *balance.entry((from.min(to), from.max(to))).or_default() += from.cmp(&to) as i32;
        }
    }
    assert!(!balance.is_empty() && balance.values().all(|&sum| sum == 0), "{object} is not closed");
    MassProperties::of_triangles(own())
}
