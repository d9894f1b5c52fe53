//! Outer triangles show the texel that the model showed there; cut faces get what was asked for.

use std::path::Path;

use brisance::math::Vec3;

use crate::written::{self, Triangle};
use crate::{CUBE_CORNERS, CUBE_FACES, Folder, VASE, assert_near};

/// A crate with no bottom and a block pushed into its corner, each with its own texture of noise.
/// Every face has its own patch of the texture, so every edge is a seam.
fn write_prop(folder: &Folder) {
    let mut obj = format!("mtllib prop.mtl\n{CUBE_CORNERS}");
    for corner in 0..8 {
        let [x, y, z] = [0, 1, 2].map(|axis| 0.4 + f64::from(corner >> axis & 1));
        obj += &format!("v {x} {y} {z}\n");
    }
    for (material, first) in [("wood", 0), ("iron", 8)] {
        obj += &format!("usemtl {material}\n");
        for (face, corners) in CUBE_FACES.iter().enumerate().filter(|&(k, _)| (k, first) != (2, 0))
        {
            let (u, v) = ((face % 3) as f32 / 3.0, (face / 3) as f32 / 2.0);
            for (right, up) in [(0.0, 0.0), (0.3, 0.0), (0.3, 0.45), (0.0, 0.45)] {
                obj += &format!("vt {} {}\n", u + right, v + up);
            }
            let [a, b, c, d] = corners.map(|corner| corner + first);
            obj += &format!("f {a}/-4 {b}/-3 {c}/-2 {d}/-1\n");
        }
        let noise = (0..64 * 64 * 3u32)
            .map(|k| ((k * k + first as u32).wrapping_mul(0x9e37_79b9) >> 24) as u8);
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, 64, 64);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header().unwrap().write_image_data(&noise.collect::<Vec<_>>()).unwrap();
        folder.write(&format!("{material}.png"), png);
    }
    folder.write("prop.obj", obj);
    folder.write("prop.mtl", "newmtl wood\nmap_Kd wood.png\nnewmtl iron\nmap_Kd iron.png\n");
}

/// The weights of the corners, if the point is on the triangle.
fn locate(triangle: &Triangle, point: Vec3, slack: f32) -> Option<[f32; 3]> {
    let ([a, b, c], normal) = (triangle.corners.map(Vec3::from), triangle.area_vector());
    let weight = |(p, q): (Vec3, Vec3)| {
        (p - point).cross(q - point).dot(normal) / (2.0 * normal.length_squared())
    };
    let weights = [(b, c), (c, a), (a, b)].map(weight);
    let is_on = (point - a).dot(normal).abs() < slack * normal.length();
    (is_on && weights.iter().all(|&weight| weight >= -1e-4)).then_some(weights)
}

/// The colour there, unless it is at the edge between two texels.
fn texel(triangle: &Triangle, weights: [f32; 3], margin: f32) -> Option<[u8; 3]> {
    let image = triangle.image.as_ref().expect("a texture");
    let [x, y] = [0, 1].map(|axis| {
        let uv: f32 = (0..3).map(|k| triangle.uvs[k][axis] * weights[k]).sum();
        uv.rem_euclid(1.0) * image.size[axis] as f32
    });
    let is_clear = [x, y].iter().all(|at| (at.fract() - 0.5).abs() <= 0.5 - margin);
    is_clear.then(|| image.texels[y as usize * image.size[0] + x as usize])
}

/// Returns the area of the outer triangles that lie on the model.
fn compare(model: &Path, pieces: &Path, slack: f32) -> f64 {
    let (model, pieces) = (written::read(model), written::read(pieces));
    let (mut area, mut compared) = (0.0, 0);
    for triangle in pieces.iter().filter(|triangle| triangle.material != "interior") {
        let (weights, [a, b, c]) = ([0.2, 0.3, 0.5], triangle.corners.map(Vec3::from));
        let point = a * weights[0] + b * weights[1] + c * weights[2];
        let facing = model.iter().filter(|m| m.area_vector().dot(triangle.area_vector()) > 0.0);
        let source = facing.filter_map(|m| Some((m, locate(m, point, slack)?))).next();
        let Some((source, source_weights)) = source else { continue };
        let own_area = triangle.area_vector().length();
        area += f64::from(own_area);
        if let Some(expected) =
            texel(source, source_weights, 0.05).filter(|_| own_area > slack * slack)
        {
            assert_eq!(triangle.material, source.material, "at {point:?}");
            assert_eq!(texel(triangle, weights, 0.0), Some(expected), "at {point:?}");
            compared += 1;
        }
    }
    assert!(compared > 100, "only {compared} texels were compared");
    area
}

#[test]
fn a_repaired_prop_keeps_its_texels() {
    let folder = Folder::new();
    write_prop(&folder);
    for output in ["out.glb", "out.obj"] {
        folder.succeed(&format!("prop.obj --cells 40 --min-size 0.5 -o {output}"));
        let area = compare(&folder.path("prop.obj"), &folder.path(output), 2e-4);
        // Five faces of the crate and six of the block, less what each hides of the other.
        assert!((area - (20.0 + 6.0 - 6.0 * 0.36)).abs() < 0.01, "{area}");
    }
}

#[test]
fn the_vase_keeps_its_texels() {
    let folder = Folder::new();
    folder.succeed("VASE --cells 15 --no-repair -o out.glb");
    let vase = written::read(Path::new(VASE));
    let whole = vase.iter().map(|triangle| f64::from(triangle.area_vector().length())).sum();
    assert_near(compare(Path::new(VASE), &folder.path("out.glb"), 2e-6), whole);
}

fn cut_faces(folder: &Folder, output: &str) -> Vec<Triangle> {
    let mut triangles = written::read(&folder.path(output));
    triangles.retain(|t| t.material == "interior" && t.area_vector().length() > 1e-3);
    assert!(!triangles.is_empty());
    triangles
}

#[test]
fn cut_faces_are_flat_and_mapped_at_the_scale_given() {
    let folder = Folder::new();
    for output in ["out.glb", "out.obj"] {
        folder.succeed(&format!("cube.obj --cells 6 --interior-scale 2.5 -o {output}"));
        for triangle in cut_faces(&folder, output) {
            let flat = triangle.area_vector().normalized().unwrap();
            assert!(triangle.normals.iter().all(|&normal| flat.dot(normal.into()) > 0.9999));
            let ([a, b, _], [p, q, _]) = (triangle.corners.map(Vec3::from), triangle.uvs);
            assert_near((p[0] - q[0]).hypot(p[1] - q[1]).into(), (2.5 * (a - b).length()).into());
        }
    }
}

#[test]
fn cut_faces_can_show_one_texel_of_the_atlas() {
    let folder = Folder::new();
    write_prop(&folder);
    let wood = written::Image::decode(&folder.read("wood.png"));
    for output in ["out.glb", "out.obj"] {
        folder.succeed(&format!("prop.obj --cells 6 --interior-uv 0.26,0.13 -o {output}"));
        for triangle in cut_faces(&folder, output) {
            assert_eq!(texel(&triangle, [0.2, 0.3, 0.5], 0.0), Some(wood.texels[8 * 64 + 16]));
        }
    }
}
