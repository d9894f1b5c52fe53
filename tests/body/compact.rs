//! What a compact asset keeps of the full one, and in how few bytes.

use brisance::bake::{Baker, Options};
use brisance::body::Asset;
use brisance::body::format::{PACKED_BONDS, PACKED_FRAGMENTS, Tag};
use brisance::math::Vec3;
use brisance_host::cut::Cutter;
use brisance_tests::Shape;
use brisance_tests::bodies::{body, prepare, wide};

use crate::hulls::check;

const BARE: Options<'_> = Options::new().compact(true).positions_only(true);

fn has_section(asset: Asset<'_>, tag: Tag) -> bool {
    let count = usize::from(asset.as_bytes()[20]);
    asset.as_bytes()[24..].chunks(16).take(count).any(|section| section.starts_with(&tag))
}

#[test]
fn a_wall_of_a_hundred_fragments_takes_under_fifty_thousand_bytes() {
    for seed in 0..3 {
        let wall = |options| Shape::block([4.0, 3.0, 0.25]).baked(100, seed, options);
        let asset = wall(BARE.anchor_below(0.0));
        assert!(asset.fragment_count() == 100 && asset.anchor_count() > 5);
        assert!(asset.as_bytes().len() <= 50_000, "{}", asset.as_bytes().len());
        assert!((0.99..1.0).contains(&check(asset, 32)));
        let smallest = wall(BARE.hull_vertices(4).whole_mesh(false)).as_bytes().len();
        assert!(smallest <= 46_500, "{smallest}");
    }
}

#[test]
fn it_has_the_masses_of_the_full_asset_and_nearly_its_bonds() {
    let far = Shape::block([1.0, 2.0, 3.0]).transformed(|at| at + Vec3::new(30.0, -20.0, 0.0));
    for shape in [far, Shape::ring(), Shape::comb()] {
        let options = Options::new().anchor_below(shape.bounds().min.y + 0.1);
        let [full, compact] = [false, true].map(|is| shape.baked(30, 2, options.compact(is)));
        assert!(has_section(compact, PACKED_BONDS) && has_section(compact, PACKED_FRAGMENTS));
        for (own, other) in compact.fragments().zip(full.fragments()) {
            assert_eq!((own.mass(), own.cell()), (other.mass(), other.cell()));
            assert_eq!(own.is_anchored(), other.is_anchored());
        }
        assert_eq!(compact.bond_count(), full.bond_count());
        let bodies = [compact, full].map(body);
        for (own, other) in compact.bonds().zip(full.bonds()) {
            assert_eq!(own.fragments(), other.fragments());
            assert!((own.area() / other.area() - 1.0).abs() < 2e-5);
            assert!((own.strength() - other.strength()).abs() < 1e-4 * (1.0 + other.strength()));
            let moved = (wide(own.centroid()) - wide(other.centroid())).max_abs();
            assert!(moved <= compact.tolerance().into());
            assert!((wide(own.normal()) - wide(other.normal())).length() < 1e-4);
            let [own, other] = bodies.each_ref().map(|body| {
                let mut corners = Vec::new();
                body.view().bond_face(own.index(), &mut |triangle| corners.extend(triangle));
                corners
            });
            assert!(!own.is_empty() && own.len() == other.len());
            assert!(own.iter().zip(other).all(|(&a, b)| (a - b).max_abs() <= compact.tolerance()));
        }
        assert!(check(compact, 32) > 0.99 * check(full, 32));
    }
}

#[test]
fn its_hulls_are_convex_and_apart_at_any_limit_thickness_or_place() {
    let tilt = |at: Vec3| Vec3::new(0.8 * at.x - 0.6 * at.z, at.y, 0.6 * at.x + 0.8 * at.z);
    for (shape, limit, least) in [
        (Shape::block([1.0; 3]), 4, 0.2),
        (Shape::block([1.0; 3]), 255, 0.99),
        (Shape::block([1.0, 1.0, 1e-5]), 32, 0.6),
        (Shape::block([1.0, 1.0, 1e-4]).transformed(tilt), 32, 0.6),
        (Shape::block([1.0; 3]).transformed(|at| at + Vec3::new(3000.0, -3000.0, 0.0)), 32, 0.9),
        (Shape::block([1e-6; 3]), 32, 0.99),
    ] {
        let filled = check(shape.baked(25, 1, BARE.hull_vertices(limit)), limit);
        assert!(filled > least, "{filled}");
    }
}

#[test]
fn records_stay_whole_where_their_numbers_are_too_large_to_pack() {
    // The one cut has more triangles than a packed bond can count, and each side more materials.
    let shape = Shape::torus(6, 200, |_, _| 0.3);
    let materials: Vec<_> = (0..shape.triangles.len() as u32).collect();
    let solid = prepare(&shape.mesh().materials(&materials));
    let centre = solid.bounds().centre();
    let sites = [-0.1, 0.1].map(|by| (centre + Vec3::new(0.0, by, by)).into());
    let cut = Cutter::new().cut(&solid, &sites).unwrap();
    let [mut output, mut workspace] = [(); 2].map(|()| vec![0; 1 << 20]);
    let mut baker = Baker::new(&solid, &BARE.max_hulls(1), &mut output, &mut workspace).unwrap();
    cut.fragments().for_each(|fragment| _ = baker.add(&fragment).unwrap());
    let asset = baker.finish().unwrap().asset();
    assert!(!has_section(asset, PACKED_BONDS) && !has_section(asset, PACKED_FRAGMENTS));
    assert_eq!(Asset::open(asset.as_bytes()).map(|asset| asset.bond_count()), Ok(1));
}
