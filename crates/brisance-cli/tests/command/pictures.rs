//! `--preview`.

use std::collections::HashSet;

use crate::written::Image;
use crate::{CUBE_CORNERS, CUBE_FACES, Folder};

fn draw(words: &str) -> Image {
    let folder = Folder::new();
    folder.succeed(&format!("{words} --preview out.png --preview-size 200x150"));
    Image::decode(&folder.read("out.png"))
}

/// The share of the picture in which one channel is well above another.
fn share(image: &Image, high: usize, low: usize) -> f32 {
    let found = image.texels.iter().filter(|texel| texel[high].saturating_sub(texel[low]) > 50);
    found.count() as f32 / image.texels.len() as f32
}

#[test]
fn the_vase_shows_its_blue_glaze_and_red_cuts_only_when_apart() {
    let (apart, whole) = (draw("VASE --cells 20"), draw("VASE --cells 20 --explode 0"));
    assert_eq!(apart.size, [200, 150]);
    assert!(share(&apart, 2, 0) > 0.02 && share(&whole, 2, 0) > 0.05);
    let green =
        |words| share(&draw(&format!("VASE --cells 20 --interior-colour 00ff00{words}")), 1, 0);
    assert!(green("") > 0.01 && green(" --explode 0") == 0.0);
    assert!(share(&apart, 0, 2) > share(&whole, 0, 2) + 0.005);
}

#[test]
fn a_cube_is_framed_shaded_and_antialiased() {
    let image = draw("cube.obj --cells 1 --view 30,25");
    let at = |x: usize, y: usize| image.texels[y * 200 + x];
    let is_backdrop = |[red, _, blue]: [u8; 3]| blue - red < 20;
    assert!((0..200).all(|x| is_backdrop(at(x, 0)) && is_backdrop(at(x, 149))));
    let [top, front, side] = [at(100, 28), at(80, 90), at(140, 85)];
    assert!(!is_backdrop(front) && top[2] > side[2] + 10 && front[2] > side[2] + 10);
    // Along the sloping top edge, the first pixel of the cube takes many shades.
    let edge = |x| (0..150).map(|y| at(x, y)).find(|texel| texel[0] < 205).unwrap()[0] / 8;
    assert!((60..140).map(edge).collect::<HashSet<_>>().len() >= 5);
}

#[test]
fn a_broken_texture_is_left_out() {
    let folder = Folder::new();
    let vase = std::path::Path::new(crate::VASE);
    for name in ["vase.obj", "vase.mtl", "vase.png"] {
        let bytes = std::fs::read(vase.with_file_name(name)).unwrap();
        folder.write(name, &bytes[..if name == "vase.png" { 200 } else { bytes.len() }]);
    }
    folder.succeed("vase.obj --cells 1 --preview out.png --preview-size 40x30");
    assert_eq!(share(&Image::decode(&folder.read("out.png")), 2, 0), 0.0);
}

/// A cube with a texture whose left half is `left`, and right half blue. Its faces show `uvs` in turn.
fn textured_cube(left: [u8; 3], uvs: [usize; 6]) -> Folder {
    let (folder, mut png) = (Folder::new(), Vec::new());
    let mut encoder = png::Encoder::new(&mut png, 2, 1);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data([left, [0, 0, 255]].as_flattened()).unwrap();
    folder.write("paint.png", png);
    folder.write("cube.mtl", "newmtl paint\nmap_Kd paint.png\n");
    let mut obj =
        format!("mtllib cube.mtl\nusemtl paint\n{CUBE_CORNERS}vt 0.25 0.5\nvt 0.75 0.5\n");
    for ([a, b, c, d], uv) in CUBE_FACES.into_iter().zip(uvs) {
        obj += &format!("f {a}/{uv} {b}/{uv} {c}/{uv} {d}/{uv}\n");
    }
    folder.write("cube.obj", obj);
    folder
}

#[test]
fn cuts_show_the_point_of_the_texture_that_was_picked() {
    let folder = textured_cube([0, 255, 0], [2; 6]);
    for (uv, is_green) in [("0.25,0.5", true), ("0.75,0.5", false)] {
        folder.succeed(&format!(
            "cube.obj --cells 9 --interior-uv {uv} --preview out.png --preview-size 80x60"
        ));
        let image = Image::decode(&folder.read("out.png"));
        assert_eq!((share(&image, 1, 0) > 0.01, share(&image, 0, 2)), (is_green, 0.0));
    }
}

#[test]
fn the_colour_of_cuts_is_chosen_from_the_model_and_not_from_its_pieces() {
    let folder = textured_cube([240, 150, 85], [1; 6]);
    let model = brisance_host::read::model(folder.path("cube.obj")).unwrap();
    // With no outer face, this piece alone would get terracotta, which the model has.
    let mut piece = model.surface.clone();
    piece.material_ids.fill(brisance_host::job::INTERIOR);
    let preview = brisance_host::preview::Preview::new().size(40, 30).model(&model);
    let [chosen, cream] = [preview, preview.interior_colour([0.95, 0.84, 0.55])]
        .map(|preview| preview.render(&[&piece], &model.palette));
    assert!(chosen == cream);
}

#[test]
fn inspect_draws_covers_in_blue_and_thickened_sheets_in_yellow() {
    let folder = Folder::new();
    let draw = |obj: &str| {
        folder.write("a.obj", obj);
        folder.outputs("inspect a.obj --preview out.png --preview-size 200x150");
        let image = Image::decode(&folder.read("out.png"));
        [share(&image, 2, 0) > 0.01, share(&image, 1, 2) > 0.01]
    };
    let tent = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 4 3\nf 2 3 4\n";
    assert_eq!(draw(&format!("{tent}f 1 2 4\n")), [false, false]);
    assert_eq!(draw(tent), [true, false]);
    assert_eq!(draw("v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n"), [false, true]);
}
