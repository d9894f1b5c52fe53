//! `hit --load`, and `bake --strength`.

use serde_json::Value;

use crate::{Folder, list, number};

/// A box from the origin to (4, 3, 0.25).
const WALL: &str = "\
v 0 0 0\nv 4 0 0\nv 0 3 0\nv 4 3 0\nv 0 0 .25\nv 4 0 .25\nv 0 3 .25\nv 4 3 .25
f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";
const BAKE: &str = "bake wall.obj --cells 100 --density 2400 -o wall.brisance";

fn wall(flags: &str) -> Folder {
    let folder = Folder::new();
    folder.write("wall.obj", WALL);
    folder.printed(format!("{BAKE} {flags}").trim_end());
    folder
}

fn standing_share(result: &Value) -> f64 {
    let standing = list(&result["groups"]).iter().filter(|group| group["anchored"] == true);
    standing.map(|group| number(&group["volume"])).sum::<f64>() / 3.0
}

#[test]
fn a_wall_stands_until_it_is_undercut() {
    let folder = wall("--anchor-below 0");
    let whole = folder.told("hit wall.brisance --load");
    let peak = number(&whole["peak_stress"]);
    assert!((0.97..1.2).contains(&(peak / (2400.0 * 9.81 * 3.0))), "{peak}");
    assert!((number(&whole["strength"]) / peak - 3.0).abs() < 1e-4);
    assert!(whole["converged"] == true && whole["overloaded_bonds"] == 0);

    let holed = folder.told("hit wall.brisance --sphere 2,1.5,0.25,0.2 --load");
    assert!((0.9..0.999).contains(&standing_share(&holed)));
    let undercut = "hit wall.brisance --capsule 0,0.1,0.1,3,0.1,0.1,0.2";
    let unloaded = folder.told(undercut);
    assert!(standing_share(&unloaded) > 0.6 && unloaded.get("peak_stress").is_none());
    let loaded = folder.told(&format!("{undercut} --load"));
    assert!(standing_share(&loaded) < 0.2 && number(&loaded["overloaded_bonds"]) > 0.0);
    let broken =
        |result: &Value| number(&result["broken_bonds"]) + number(&result["broken_anchors"]);
    assert_eq!(broken(&loaded) - broken(&unloaded), number(&loaded["overloaded_bonds"]));
    let shot = folder.told("hit wall.brisance --shot 2,1.5,0.25,0.25 --load");
    assert!((0.95..0.999).contains(&standing_share(&shot)) && shot["converged"] == true);
    assert!(folder.printed(&format!("{undercut} --load")).contains("Its weight broke"));
}

#[test]
fn a_strength_in_pascals_is_kept_in_the_asset() {
    for (strength, stands) in [(1e5, true), (5e3, false)] {
        let folder = wall(&format!("--anchor-below 0 --strength {strength}"));
        assert_eq!(folder.told("inspect wall.brisance")["strength"], strength);
        let result = folder.told("hit wall.brisance --load");
        assert_eq!(result["strength"], strength);
        assert_eq!(standing_share(&result) > 0.99, stands);
    }
    let folder = wall("");
    assert!(folder.told("inspect wall.brisance")["strength"].is_null());
    assert!(folder.outputs("hit wall.brisance --load").1.contains("nothing is anchored"));
    for strength in ["0", "-1", "nan", "inf"] {
        folder.refuses(&format!("{BAKE} --strength {strength}"), 2, "--strength");
    }
}

#[test]
fn the_picture_is_lighter_where_the_stress_is_and_has_a_scale() {
    let folder = wall("--anchor-below 0");
    folder.printed("hit wall.brisance --load --view 0,0 --preview s.png --preview-size 400x200");
    let decoder = png::Decoder::new(std::io::Cursor::new(folder.read("s.png")));
    let mut pixels = vec![0; 400 * 200 * 3];
    decoder.read_info().unwrap().next_frame(&mut pixels).unwrap();
    let red = |x: usize, y: usize| pixels[3 * (400 * y + x)];
    assert!(red(130, 165) > red(130, 30).saturating_add(60), "the foot and the top");
    assert!(red(280, 42) > 240 && red(280, 158) < 60, "the ends of the scale");
}
