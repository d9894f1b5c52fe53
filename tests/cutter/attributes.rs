//! What the surface carries comes through a fracture, and the cuts get their own.

use brisance::math::Vec3;
use brisance::{Fragment, Interior, Solid, Source};
use brisance_host::cut::Cutter;
use brisance_tests::{Dice, Shape};

use crate::{HALVES, assert_all_near, assert_near, cube, scattered, strict};

/// The outward normal of a face of `cube`, whose faces have four vertices and two triangles each.
fn outward(face: usize) -> [f32; 3] {
    std::array::from_fn(|axis| if axis == face / 2 { [-1.0, 1.0][face % 2] } else { 0.0 })
}

/// Linear within a face, with a seam at every edge.
fn uv(face: usize, [x, y, z]: [f32; 3]) -> [f32; 2] {
    [x + 2.0 * y + face as f32, z - y]
}

fn second_uv([x, y, z]: [f32; 3]) -> [f32; 2] {
    [y + z, 3.0 * x]
}

fn colour([x, y, z]: [f32; 3]) -> [f32; 4] {
    [x, y, z, 0.0].map(|value| 0.5 + 0.5 * value)
}

fn tangent(face: usize) -> [f32; 4] {
    let [x, y, z] = outward((face + 2) % 6);
    [x, y, z, -1.0]
}

fn each_vertex<T>(shape: &Shape, value: impl Fn(usize, [f32; 3]) -> T) -> Vec<T> {
    shape.positions.iter().enumerate().map(|(index, &point)| value(index / 4, point)).collect()
}

fn triangles<'a>(fragment: Fragment<'a>) -> impl Iterator<Item = (Fragment<'a>, usize)> {
    (0..fragment.triangles().len()).map(move |triangle| (fragment, triangle))
}

/// The prepared bytes of a cube that has every attribute.
fn painted_cube() -> Vec<u8> {
    let shape = cube(1.0);
    let (uvs, second) = (each_vertex(&shape, uv), each_vertex(&shape, |_, at| second_uv(at)));
    let normals = each_vertex(&shape, |face, _| outward(face));
    let tangents = each_vertex(&shape, |face, _| tangent(face));
    let colours = each_vertex(&shape, |_, at| colour(at));
    let materials: Vec<_> = (0..12).map(|triangle| 70_000 + triangle / 2).collect();
    let mesh = shape.mesh().normals(&normals).tangents(&tangents).colours(&colours);
    let mesh = mesh.uvs(&uvs).uvs(&second).materials(&materials);
    Solid::prepare(&mesh, &mut vec![0; mesh.prepare_bytes()]).unwrap().as_bytes().to_vec()
}

/// Breaks what [`painted_cube`] made, and checks every corner of its surface.
pub fn assert_painted(solid: &Solid<'_>) {
    let cut = Cutter::new().threads(1).cut(solid, &scattered(30)).unwrap();
    let mut seen = [false; 12];
    for (fragment, index) in cut.fragments().flat_map(triangles) {
        let Some(Source::Surface { triangle, .. }) = fragment.source(index) else { continue };
        seen[triangle as usize] = true;
        assert_eq!(fragment.material(index), Some(70_000 + triangle / 2));
        let face = triangle as usize / 2;
        for vertex in fragment.triangle_vertices(index, &Interior::default()).unwrap() {
            assert_all_near(vertex.uv(0), uv(face, vertex.position()));
            assert_all_near(vertex.uv(1), second_uv(vertex.position()));
            assert_eq!(vertex.uv(2), [0.0; 2]);
            assert_all_near(vertex.colour(), colour(vertex.position()));
            assert_all_near(vertex.normal(), outward(face));
            assert_all_near(vertex.tangent(), tangent(face));
        }
    }
    assert_eq!(seen, [true; 12]);
}

#[test]
fn the_surface_keeps_its_gradients_seams_hard_edges_and_materials() {
    assert_painted(&Solid::open(&painted_cube()).unwrap());
}

#[test]
fn a_cut_faces_its_neighbour_and_is_textured_without_stretch() {
    let (bytes, sites) = (painted_cube(), scattered(6));
    let cut = Cutter::new().threads(1).cut(&Solid::open(&bytes).unwrap(), &sites).unwrap();
    let mut count = 0;
    for (fragment, index) in cut.fragments().flat_map(triangles) {
        let Some(Source::Cut { neighbour, .. }) = fragment.source(index) else { continue };
        count += 1;
        assert_eq!(fragment.material(index), None);
        let [own, other] =
            [fragment.cell(), neighbour].map(|cell| Vec3::from(sites[cell as usize]));
        let normal = (other - own).normalized().unwrap();
        let [a, b, c] = fragment.triangle_vertices(index, &Interior::planar(3.0)).unwrap();
        for (from, to) in [(a, b), (b, c), (c, a)] {
            assert_all_near(from.normal(), normal.to_array());
            assert_eq!((from.colour(), from.uv(1)), ([1.0; 4], from.uv(0)));
            let [x, y, z, _] = from.tangent();
            let along = Vec3::from(to.position()) - Vec3::from(from.position());
            let [u, v] = [0, 1].map(|axis| to.uv(0)[axis] - from.uv(0)[axis]);
            assert_near(u.hypot(v), f64::from(3.0 * along.length()), 1e-4);
            assert_near(u, f64::from(3.0 * along.dot(Vec3::new(x, y, z))), 1e-4);
        }
        let in_atlas = fragment.triangle_vertices(index, &Interior::atlas([0.25, 0.75])).unwrap();
        assert_eq!(in_atlas.map(|vertex| vertex.uv(0)), [[0.25, 0.75]; 3]);
    }
    assert!(count > 20);
}

#[test]
fn normals_point_out_of_a_mesh_that_was_inside_out() {
    let shape = cube(1.0).turned();
    let inwards = each_vertex(&shape, |face, _| outward(face ^ 1));
    let outwards = each_vertex(&shape, |face, _| outward(face));
    for (name, normals) in [("none", &[][..]), ("inwards", &inwards), ("outwards", &outwards)] {
        println!("normals: {name}");
        let mesh = shape.mesh().normals(normals);
        let mut storage = vec![0; mesh.prepare_bytes()];
        let solid = Solid::prepare(&mesh, &mut storage).unwrap();
        let cut = Cutter::new().threads(1).cut(&solid, &HALVES).unwrap();
        for (fragment, index) in cut.fragments().flat_map(triangles) {
            let expected = match fragment.source(index) {
                Some(Source::Surface { triangle, .. }) => outward(triangle as usize / 2),
                _ => outward(1 - fragment.cell() as usize),
            };
            for vertex in fragment.triangle_vertices(index, &Interior::default()).unwrap() {
                assert_all_near(vertex.normal(), expected);
            }
        }
    }
}

#[test]
fn each_surface_triangle_lies_on_the_one_that_it_names() {
    let mut shape = Shape::torus(14, 7, |u, v| 0.8 + 0.1 * ((u + v) % 3) as f32);
    Dice::new(5).shuffle(&mut shape.triangles);
    let (storage, mut seen) = (&mut Vec::new(), vec![false; shape.triangles.len()]);
    let cut = strict(&shape, &Dice::new(6).points(40, [-3.0; 3], [3.0; 3]), storage);
    for (fragment, index) in cut.fragments().flat_map(triangles) {
        let Some(Source::Surface { triangle, .. }) = fragment.source(index) else { continue };
        seen[triangle as usize] = true;
        let [a, b, c] = shape.triangles[triangle as usize]
            .map(|vertex| Vec3::from(shape.positions[vertex as usize]));
        let normal = (b - a).cross(c - a).normalized().unwrap();
        for vertex in fragment.triangles()[index] {
            let point = Vec3::from(fragment.positions()[vertex as usize]);
            assert_near(normal.dot(point - a), 0.0, 1e-5);
            for (from, to) in [(a, b), (b, c), (c, a)] {
                assert!((to - from).cross(point - from).dot(normal) > -2e-5);
            }
        }
    }
    assert!(!seen.contains(&false));
}
