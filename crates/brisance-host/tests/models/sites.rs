//! Lists of sites.

use brisance_host::read::{self, ErrorKind};

use crate::{Folder, as_people_save};

fn parse(bytes: impl AsRef<[u8]>) -> Result<Vec<[f64; 3]>, read::Error> {
    read::sites_in_bytes("sites.txt", bytes.as_ref())
}

#[test]
fn every_usual_layout_gives_the_same_sites() {
    let layouts = [
        "0.1 -2 1500.25\n4 5.5 6\n",
        "0.1,-2,1500.25\n4,5.5,6",
        "0.1, -2, 1500.25,\n4 , 5.5 , 6\n",
        "0,1;-2;1500,25\n;;\n4;5,5;6;\n",
        "0,1 -2 1500,25\n4 5,5 6\n",
        "0,1, -2, 1500,25\n4, 5,5, 6\n",
        "\"0,1\",\"-2\",\"1.500,25\"\n\"4\",\"5,5\",\"6\"\n",
        "1e-1\t\u{2212}2\t1,500.25\n+4\t5.5\t6\n",
        "sep=;\nSites for wall 2\n\nX (m);Y (m);Z (m)\n0,1;-2;1 500,25\n4;5,5;6\n",
        "# x y z\n0.1 -2 1500.25 # first\n// second\n4 5.5 6\n",
        "id,name,pos.z,pos.x,pos.y\n7,big red rock,1500.25,0.1,-2\n8,,6,4,5.5\n",
        ",x,y,z\n0,0.1,-2,1500.25\n1,4,5.5,6\n",
        "east north up\nv 0.1 -2 1500.25\nv 4 5.5 6\n",
        "[[0.1, -2, 1500.25], [4, 5.5, 6]]",
        "[\n  [\n    0.1,\n    -2,\n    1500.25\n  ],\n  [\n    4,\n    5.5,\n    6\n  ]\n]\n",
        "# Blender\no points\nv 0.1 -2 1500.25 1 0 0\nvn 0 1 0\nvt 0 0 0\nv 4 5.5 6\nf 1 2 1\n",
        r#"[{"x":0.1,"y":-2,"z":1500.25},{"id":7,"Z":6,"Y":5.5,"X":4}]"#,
        "X=0.1 Y=-2 Z=1500.25\n(z: 6, x: 4, y: 5.5)\n",
        r#"[{"x":"0.1","y":"-2","z":"1500.25"},{"x":4,"y":5.5,"z":6}]"#,
        "[[ 0.1 -2. 1500.25]\n [ 4. 5.5 6.]]\n",
        "\"Wall, 12 thick\nx y z\n0.1,-2,1500.25\n4 5.5\t6\n",
        "name,x,y,z\n\"the \"\"big\"\", red one\",0.1,-2,1500.25\nb,4,5.5,6\n",
        "1 0.1 -2 1500.25\n2 4 5.5 6\n",
        "0,0.1,-2,1500.25\n1,4,5.5,6\n",
        "(0.1, -2, 1500.25),\n(4, 5.5, 6)\n",
    ];
    let resaved = as_people_save(layouts[0]);
    for bytes in layouts.map(|text| text.as_bytes().to_vec()).into_iter().chain(resaved) {
        let shown = String::from_utf8_lossy(&bytes).into_owned();
        assert_eq!(parse(bytes), Ok(vec![[0.1, -2.0, 1500.25], [4.0, 5.5, 6.0]]), "{shown}");
    }
}

#[test]
fn only_the_vertices_of_a_model_are_sites() {
    let obj = Folder::new();
    assert_eq!(read::sites(obj.save("a.OBJ", "v 1 2 3\nvc 4 5 6\n")), Ok(vec![[1.0, 2.0, 3.0]]));
    assert_eq!(parse("OFF\n1 0 0\n1 2 3\n").unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn three_decimals_after_a_comma_are_decimals_where_the_file_shows_it() {
    assert_eq!(parse("1,250;2,500;3,125"), Ok(vec![[1.25, 2.5, 3.125]]));
    assert_eq!(parse("1,250 0,500 3,125"), Ok(vec![[1.25, 0.5, 3.125]]));
    assert_eq!(parse("1.250,2.500,3.125"), Ok(vec![[1.25, 2.5, 3.125]]));
}

#[test]
fn a_line_that_is_wrong_or_ambiguous_is_named() {
    let cases = [
        ("1 2 3\n0,5,1,5,2,5\n", 2, "ambiguous"),
        ("x,y,z\n1,5,2,3\n", 2, "ambiguous"),
        ("0.5 1 2\n\n1,250 2 3\n", 3, "ambiguous"),
        ("0,5;1;2\n1.250;2;3\n", 2, "ambiguous"),
        ("1 2 3\n4 5\n", 2, "not three numbers"),
        ("1 2 3 4\n", 1, "not three numbers"),
        ("1 0 0 0\n2 1 0 0\n7 0 1 0\n", 3, "id x y z"),
        ("1 0 0 0\n2 1 O 0\n", 2, "\"O\""),
        ("0,5,1,2\n1,5,1,2\n", 1, "ambiguous"),
        ("[\n {\n  \"x\": null,\n  \"y\": 0.5,\n  \"z\": 0.125\n }\n]\n", 3, "null"),
        ("[\n {\n  \"x\": 1,\n  \"y\": 0.5,\n  \"z\": null\n }\n]\n", 5, "null"),
        ("[\n[null, null, null],\n[1, 2, 3]\n]\n", 2, "null"),
        ("[[1, 2, 3],\n[4, 5, 6]", 2, "EOF"),
        ("[{\"x\": 1, \"y\": 2,\n\"z\": NaN}]", 2, "JSON"),
        ("name,x,y,z\na,1,2,3\nTotal,1,2,3\n", 3, "total"),
        ("x,y,z,note\n1,2,3,\"two\nlines\"\n", 3, "line break"),
        ("1,,3\n", 1, "not a number"),
        ("O.5 1 2\n4 5 6\n", 1, "\"O.5\""),
        ("1 2 3\nsee above\n", 2, "see above"),
        ("1 2 3\nnan 1 2\n", 2, "not finite"),
        ("x,y,z\n#DIV/0!,1,2\n4,5,6\n", 2, "#DIV/0!"),
        ("1 2 3\n#N/A 1 2\n", 2, "#N/A"),
        ("X=0,5 Y=1 Z=2\n1 2 3\n", 1, "decimal points"),
        ("title\na=1 b=2 c=3\n", 2, "not a number"),
        ("v 1 2 3\nvn 0 1 0\nv 1 2\n", 3, "three finite numbers"),
        ("1 2 1e999\n", 1, "not finite"),
    ];
    for (text, line, words) in cases {
        let error = parse(text).unwrap_err();
        assert!(
            error.line() == Some(line) && error.to_string().contains(words),
            "{text:?}: {error}"
        );
    }
}

#[test]
fn too_few_or_too_many_sites_are_refused() {
    assert_eq!(parse("x y z\n\n").unwrap_err().kind(), ErrorKind::Empty);
    assert_eq!(
        parse("0 0 0\n".repeat(read::MAX_SITES + 1)).unwrap_err().kind(),
        ErrorKind::TooLarge
    );
}
