//! OBJ, OFF, PLY and STL.

use brisance_host::read::{ErrorKind, Reader};

use crate::{Folder, as_people_save, assert_near, corners, parse, volume};

const POINTS: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.5, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, -2.0]];
const FACES: [[usize; 3]; 4] = [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]];

fn expected() -> Vec<[[f32; 3]; 3]> {
    FACES.map(|face| face.map(|vertex| POINTS[vertex])).to_vec()
}

fn lists(vertex: &str, face: &str, first: usize) -> String {
    let points = POINTS.map(|[x, y, z]| format!("{vertex}{x} {y} {z}\n"));
    let faces = FACES
        .map(|corners| corners.map(|k| k + first))
        .map(|[a, b, c]| format!("{face} {a} {b} {c}\n"));
    points.concat() + &faces.concat()
}

fn ply_header(format: &str) -> String {
    format!(
        "ply\nformat {format} 1.0\nelement vertex 4\nproperty float x\nproperty float y\n\
         property float z\nelement face 4\nproperty list uchar int vertex_indices\nend_header\n"
    )
}

fn text_stl(name: &str) -> String {
    let facet = |corners: [[f32; 3]; 3]| {
        let vertices = corners.map(|[x, y, z]| format!("vertex {x} {y} {z}\n")).concat();
        format!("facet normal 0 0 0\nouter loop\n{vertices}endloop\nendfacet\n")
    };
    format!(
        "solid {name}\n{}endsolid {name}\n",
        expected().into_iter().map(facet).collect::<String>()
    )
}

fn binary_stl(header: &[u8], count: u32) -> Vec<u8> {
    let mut bytes = header.to_vec();
    bytes.resize(80, b' ');
    bytes.extend(count.to_le_bytes());
    for corners in expected() {
        bytes
            .extend([[f32::NAN; 3]].iter().chain(&corners).flatten().flat_map(|x| x.to_le_bytes()));
        bytes.extend([0, 0]);
    }
    bytes
}

fn binary_ply(format: &str, order: fn(u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = ply_header(format).into_bytes();
    bytes.extend(POINTS.iter().flatten().flat_map(|x| order(x.to_bits())));
    for face in FACES {
        bytes.push(3);
        bytes.extend(face.iter().flat_map(|&k| order(k as u32)));
    }
    bytes
}

fn texts() -> [(&'static str, String); 4] {
    [
        ("a.obj", lists("v ", "f", 1)),
        ("a.off", format!("OFF\n4 4 0\n{}", lists("", "3", 0))),
        ("a.ply", ply_header("ascii") + &lists("", "3", 0)),
        ("a.stl", text_stl("a")),
    ]
}

/// One file of each kind that states its own length, so that any cut can be noticed.
pub fn counted_samples() -> Vec<(&'static str, Vec<u8>)> {
    let binaries = [
        ("a.stl", binary_stl(b"solid", 4)),
        ("a.ply", binary_ply("binary_little_endian", u32::to_le_bytes)),
    ];
    let texts = texts().map(|(name, text)| (name, text.trim_end_matches([' ', 'a', '\n']).into()));
    texts.into_iter().skip(1).chain(binaries).collect()
}

#[test]
fn text_formats_read_the_same_however_they_are_saved() {
    for (name, text) in texts() {
        let spellings = [
            text.clone(),
            text.replace("1.5", "1,5"),
            text.replace("1.5", "+15E-1"),
            text.to_uppercase(),
        ];
        for bytes in as_people_save(&text).into_iter().chain(spellings.map(String::into_bytes)) {
            let shown = String::from_utf8_lossy(&bytes).into_owned();
            let model = parse(name, bytes).unwrap_or_else(|error| panic!("{error}: {shown:?}"));
            assert_eq!((corners(&model), model.warnings), (expected(), vec![]), "{shown:?}");
        }
        for other_name in [&name.to_uppercase(), "no extension", "a.txt"] {
            assert_eq!(corners(&parse(other_name, &text).unwrap()), expected());
        }
    }
}

#[test]
fn a_binary_stl_may_begin_with_anything() {
    for header in [&b""[..], b"solid part\nfacet normal", b"ply\n", b"{", b"BLENDER", b"\xff\xfe"] {
        assert_eq!(corners(&parse("a.stl", binary_stl(header, 4)).unwrap()), expected());
    }
    let padded = [binary_stl(b"solid part\n", 4), vec![b'\n'; 7]].concat();
    assert_eq!(corners(&parse("a.stl", padded).unwrap()), expected());
    assert_eq!(corners(&parse("a.stl", binary_stl(b"never counted", 0)).unwrap()), expected());
}

#[test]
fn a_text_stl_may_have_several_solids_and_broken_normals() {
    let text =
        text_stl("left") + &text_stl("right arm").replace("normal 0 0 0", "normal -1.#IND nan inf");
    let folder = Folder::new();
    let path = folder.save("a.stl", text);
    let whole = Reader::new().read(&path).unwrap();
    assert_eq!(
        (whole.surface.triangles.len(), whole.nodes.join(",")),
        (8, "left,right arm".into())
    );
    assert_eq!(corners(&Reader::new().node("right arm").read(&path).unwrap()), expected());
}

#[test]
fn binary_ply_has_either_byte_order() {
    for bytes in [
        binary_ply("binary_little_endian", u32::to_le_bytes),
        binary_ply("binary_big_endian", u32::to_be_bytes),
    ] {
        assert_eq!(corners(&parse("a.ply", bytes).unwrap()), expected());
    }
}

#[test]
fn ply_keeps_normals_uvs_and_colours() {
    let names =
        ["x", "y", "z", "nx", "ny", "nz", "s", "t"].map(|name| format!("property float {name}\n"));
    let colours = ["red", "green", "blue"].map(|name| format!("property uchar {name}\n"));
    let text = format!(
        "ply\nformat ascii 1.0\nelement vertex 3\n{}{}element face 1\n\
         property list uchar uint vertex_index\nend_header\n\
         0 0 0 0 0 2 0 0.25 255 0 188\n1 0 0 0 0 1 1 0 0 0 0\n0 1 0 0 0 1 0 1 0 0 0\n3 0 1 2\n",
        names.concat(),
        colours.concat()
    );
    let surface = parse("a.ply", text).unwrap().surface;
    assert_eq!((surface.normals[0], surface.uvs[0][0]), ([0.0, 0.0, 1.0], [0.0, 0.75]));
    let [red, green, blue, alpha] = surface.colours[0];
    assert_eq!([red, green, alpha], [1.0, 0.0, 1.0]);
    assert_near(blue.into(), 0.5029, 1e-3);
}

#[test]
fn off_has_many_headers_and_may_colour_its_faces() {
    for header in ["OFF 4 4 0", "OFF4 4 0", "4 4", "# made by me\nOFF # plain\n\n4 4 6"] {
        let model = parse("a.off", format!("{header}\n{}", lists("", "3", 0))).unwrap();
        assert_eq!(corners(&model), expected(), "{header}");
    }
    let text = "OFF\n4 2 0\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n3 0 1 2 255 0 0\n3 0 2 3\n";
    let surface = parse("a.off", text).unwrap().surface;
    let colour = |triangle: usize| surface.colours[surface.triangles[triangle][0] as usize];
    assert_eq!([colour(0), colour(1)], [[1.0, 0.0, 0.0, 1.0], [1.0; 4]]);
}

#[test]
fn obj_indices_may_count_back_or_point_ahead() {
    let (points, faces) =
        ("v 0 0 0\nv 1.5 0 0\nv 0 2 0\n", "f 1 4 2\nf 1 3 \\\n 4 # note\nf 2 4 3\n");
    let model = parse("a.obj", format!("{points}f -3 -2 -1\n{faces}v 0 0 -2\n")).unwrap();
    assert_eq!(corners(&model), expected());
}

#[test]
fn obj_faces_without_normals_get_flat_ones() {
    let text = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvn 0.6 0 0.8\nvt 0.5 0.25\nf 1/1/1 2/1/1 3/1/1\nf 1 3 4\nf 1 4 2\n";
    let surface = parse("a.obj", text).unwrap().surface;
    let first = [0, 1, 2].map(|triangle| surface.triangles[triangle][0] as usize);
    assert_eq!(
        first.map(|k| surface.normals[k]),
        [[0.6, 0.0, 0.8], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]
    );
    assert_eq!(surface.uvs[0][first[0]], [0.5, 0.75]);
}

#[test]
fn concave_polygons_are_covered_once_from_any_first_corner() {
    let comb = [
        [0, 0],
        [2, 0],
        [5, 0],
        [5, 3],
        [4, 3],
        [4, 1],
        [3, 1],
        [3, 3],
        [2, 3],
        [2, 1],
        [1, 1],
        [1, 3],
        [0, 3],
    ];
    let dart = [[0, 0], [2, 1], [4, 0], [2, 4]];
    for (outline, area) in [(&comb[..], 11.0), (&dart[..], 6.0)] {
        let points: String = outline.iter().map(|[x, y]| format!("v {x} {y} 0\n")).collect();
        for first in 0..outline.len() {
            let face: String = (0..outline.len())
                .map(|k| format!(" {}", (first + k) % outline.len() + 1))
                .collect();
            let model = parse("a.obj", format!("{points}f{face}\n")).unwrap();
            let areas: Vec<f32> = corners(&model)
                .iter()
                .map(|[a, b, c]| {
                    ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2.0
                })
                .collect();
            assert!(areas.iter().all(|&part| part >= 0.0), "{face}: {areas:?}");
            assert_eq!((areas.len(), areas.iter().sum()), (outline.len() - 2, area));
        }
    }
}

#[test]
fn an_obj_node_is_an_object_or_a_group() {
    let text = [
        "o tête\ng lid\n".as_bytes(),
        lists("v ", "f", 1).as_bytes(),
        b"g base\nf 1 2 3\no other\nf 1 2 4\n",
    ]
    .concat();
    let folder = Folder::new();
    let path = folder.save("a.obj", text);
    let take = |name| Reader::new().node(name).read(&path);
    assert_eq!(
        ["tête", "lid", "base"].map(|name| take(name).unwrap().surface.triangles.len()),
        [5, 4, 1]
    );
    assert_eq!(volume(&take("lid").unwrap().surface), 1.0);
    let error = take("Lid").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NoSuchNode);
    assert!(error.to_string().contains(r#""tête", "lid", "base", "other""#), "{error}");
}

#[test]
fn names_that_are_not_utf_8_stay_distinct() {
    let latin_1 = |text: String| text.chars().map(|c| c as u8).collect::<Vec<_>>();
    let obj = format!("o Tür\r\n{}o Tör\nf 1 2 3\n", lists("v ", "f", 1));
    let folder = Folder::new();
    for (name, text) in [("a.obj", obj), ("a.stl", text_stl("Tür") + &text_stl("Tör"))] {
        let model = Reader::new().node("T%FCr").read(folder.save(name, latin_1(text))).unwrap();
        assert_eq!((corners(&model), model.nodes.join(" ")), (expected(), "T%FCr T%F6r".into()));
    }
}

#[test]
fn utf_16_needs_its_byte_order_mark() {
    let bytes: Vec<u8> = lists("v ", "f", 1).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(parse("a.obj", bytes).unwrap_err().to_string().contains("UTF-8"));
}

#[test]
fn an_error_names_the_file_the_line_and_the_value() {
    let cases = [
        ("a.obj", "v 0 0 0\nv 1 0 O\n".to_owned(), 2, "\"O\""),
        ("a.obj", "v 0 0 0\r\n\r\nf 1 1 9\r\n".to_owned(), 3, "index 9"),
        ("a.obj", "v 0 0 0\nv 1 0 0\nv nan 1 0\nf 1 2 3\n".to_owned(), 4, "not finite"),
        ("a.off", "OFF\n1 1 0\n0 0 0\n3 0 0 5\n".to_owned(), 4, "index 5"),
        ("a.ply", ply_header("ascii") + "0 0 0\n1 x 0\n0 0 0\n0 0 0\n", 11, "1 x 0"),
        ("a.stl", text_stl("a").replacen("vertex 0 0 -2", "vertex 0 0", 1), 9, "facet"),
    ];
    for (name, text, line, value) in cases {
        let error = parse(name, text).unwrap_err();
        let message = error.to_string();
        assert_eq!(error.line(), Some(line), "{message}");
        assert!(message.contains(name) && message.contains(value), "{message}");
    }
}
