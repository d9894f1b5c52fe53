use brisance::bake::{Baker, Options};
use brisance::body::{Asset, Hit};
use brisance::math::{Aabb, MassProperties, Vec3};
use brisance::{Bond, Error, Interior, Mesh, Vertex};
use brisance_host::cut::Cutter;
use brisance_host::job::{Job, Subject};
use brisance_host::model::{Model, Surface};
use brisance_host::repair::Repair;
use brisance_tests::Shape;
use brisance_tests::bodies::{bake, bake_within, body, prepare, sites, strike, wide};

#[test]
fn an_asset_has_the_fragments_and_bonds_of_the_fracture() {
    let lattice: Vec<_> =
        (0..27).map(|at| [at % 3, at / 3 % 3, at / 9].map(|at| at as f32 + 0.5)).collect();
    for (shape, given) in
        [(Shape::comb(), None), (Shape::ring(), None), (Shape::block([3.0; 3]), Some(lattice))]
    {
        let solid = shape.solid();
        let sites = given.unwrap_or_else(|| sites(&solid, 25, 1));
        let (asset, cut) =
            (bake(&solid, &sites, Options::new()), Cutter::new().cut(&solid, &sites).unwrap());
        assert_eq!(asset.fragment_count() as usize, cut.fragments().count());
        for (baked, fragment) in asset.fragments().zip(cut.fragments()) {
            assert_eq!(baked.cell(), fragment.cell());
            assert_eq!(baked.mass().volume(), fragment.mass_properties().volume() as f32);
            let (mass, exact) = (baked.mass(), fragment.mass_properties());
            let off = (wide(mass.centroid()) - exact.centroid().into()).length();
            let radius = f64::from(baked.radius());
            assert!(off < 1e-5 * radius + 5e-7, "{off}");
            for (found, exact) in
                mass.inertia().as_flattened().iter().zip(exact.inertia().as_flattened())
            {
                assert!(
                    (f64::from(*found) - exact).abs()
                        < 1e-5 * f64::from(mass.mass()) * radius * radius
                );
            }
            assert_eq!(baked.mesh().triangle_count() as usize, fragment.triangles().len());
            assert!(fragment.positions().iter().all(|&at| asset.bounds().contains(at)));
        }
        let mut bonds = cut.bonds().to_vec();
        bonds.sort_by_key(|bond| bond.fragments());
        let pairs: Vec<_> = asset.bonds().map(|bond| bond.fragments()).collect();
        assert_eq!(pairs, bonds.iter().map(|bond| bond.fragments()).collect::<Vec<_>>());
        for (baked, bond) in asset.bonds().zip(bonds) {
            assert_eq!(
                Bond::new(baked.fragments(), baked.area(), baked.centroid(), baked.normal()),
                bond
            );
        }
    }
}

#[test]
fn meshes_keep_attributes_and_materials_whole_or_compact() {
    let shape = Shape::ring();
    let uvs = [1.0, -40.0].map(|scale| -> Vec<_> {
        shape.positions.iter().map(|&[x, y, z]| [scale * x, y + z]).collect()
    });
    let colours: Vec<_> =
        shape.positions.iter().map(|&[x, y, z]| [x / 3.0, y / 3.0, z, 0.5]).collect();
    let tangents = vec![[0.6, 0.0, -0.8, -1.0]; colours.len()];
    let materials: Vec<_> =
        (0..shape.triangles.len() as u32).map(|triangle| 9 - triangle % 3).collect();
    let solid = prepare(
        &shape
            .mesh()
            .uvs(&uvs[0])
            .uvs(&uvs[1])
            .colours(&colours)
            .tangents(&tangents)
            .materials(&materials),
    );
    let (sites, interior) = (sites(&solid, 9, 2), Interior::planar(3.0));
    let cut = Cutter::new().cut(&solid, &sites).unwrap();

    for (compact, step) in [(false, 0.0), (true, 1.0 / 65535.0)] {
        let asset = bake(&solid, &sites, Options::new().interior(interior).compact(compact));
        let close = |a: &[f32], b: &[f32], range: f32| {
            a.iter().zip(b).all(|(a, b)| (a - b).abs() <= 0.52 * step * range)
        };
        for (baked, fragment) in asset.fragments().zip(cut.fragments()) {
            let mesh = baked.mesh();
            assert!(mesh.vertex_count() < 3 * mesh.triangle_count());
            let mut order: Vec<_> = (0..fragment.triangles().len()).collect();
            order.sort_by_key(|&triangle| fragment.material(triangle).unwrap_or(u32::MAX));
            let materials =
                mesh.parts().flat_map(|part| part.triangles().map(move |_| part.material()));
            assert!(materials.eq(order.iter().map(|&triangle| fragment.material(triangle))));
            let expected = order
                .iter()
                .flat_map(|&triangle| fragment.triangle_vertices(triangle, &interior).unwrap());
            for (index, vertex) in mesh.triangles().flatten().zip(expected) {
                assert!(close(&mesh.position(index).unwrap(), &vertex.position(), 3.0));
                assert!(close(&mesh.normal(index).unwrap(), &vertex.normal(), 2.0));
                assert!(close(&mesh.tangent(index).unwrap(), &vertex.tangent(), 2.0));
                assert!(close(&mesh.colour(index).unwrap(), &vertex.colour(), 1.0));
                assert!((0..2).all(|set| close(
                    &mesh.uv(index, set).unwrap(),
                    &vertex.uv(set as usize),
                    140.0
                )));
            }
        }
    }
    let bare = bake(&solid, &sites, Options::new().positions_only(true));
    for (baked, fragment) in bare.fragments().zip(cut.fragments()) {
        assert_eq!(baked.mesh().vertex_bytes().len(), 12 * fragment.positions().len());
    }
}

#[test]
fn the_reported_sizes_are_enough_and_no_fewer_bytes_are() {
    let (solid, options) =
        (Shape::block([1.0; 3]).solid(), Options::new().hull_vertices(8).positions_only(true));
    let sites = sites(&solid, 2, 1);
    let within = |sizes| bake_within(&solid, &sites, options, sizes);
    let (bytes, workspace) = within([1 << 16; 2]).unwrap();
    assert_eq!(within([bytes.len(), workspace]), Ok((bytes.clone(), workspace)));
    assert!(
        (0..bytes.len())
            .all(|size| matches!(within([size, workspace]), Err(Error::OutputTooSmall { .. })))
    );
    assert!((0..workspace).all(|size| matches!(
        within([bytes.len(), size]),
        Err(Error::BakerWorkspaceTooSmall { .. })
    )));
}

#[test]
fn finishing_in_steps_gives_the_same_asset() {
    // Concave, anchored, and in two parts that only lie against each other.
    let solid = Shape::comb().and(Shape::cuboid([0.0, 0.0, 1.0], [2.0, 0.5, 2.0])).solid();
    let (sites, options) =
        (sites(&solid, 30, 1), Options::new().anchor_below(0.0).material_names(&["oak"]));
    let (cut, whole) = (Cutter::new().cut(&solid, &sites).unwrap(), bake(&solid, &sites, options));
    let (mut output, mut workspace) = (vec![0xa5; 1 << 20], vec![0xa5; 1 << 20]);
    for most_steps in [1, 7, usize::MAX] {
        let mut baker = Baker::new(&solid, &options, &mut output, &mut workspace).unwrap();
        cut.fragments().for_each(|fragment| _ = baker.add(&fragment).unwrap());
        let steps = (0..most_steps).take_while(|_| !baker.step().unwrap()).count();
        assert!(steps >= most_steps.min(40), "{steps}");
        assert!(baker.finish().unwrap().asset().as_bytes() == whole.as_bytes());
    }

    let (mut fragments, mut baker) =
        (cut.fragments(), Baker::new(&solid, &options, &mut output, &mut workspace).unwrap());
    assert!(baker.step().is_err());
    baker.add(&fragments.next().unwrap()).unwrap();
    assert_eq!(baker.step(), Ok(false));
    assert!(matches!(baker.add(&fragments.next().unwrap()), Err(Error::InvalidArgument { .. })));
    assert_eq!(baker.finish().unwrap().asset().fragment_count(), 1);
}

#[test]
fn a_trusted_asset_is_read_alike_without_its_checksum() {
    let asset = Shape::ring().baked(9, 1, Options::new().anchor_below(0.0));
    let mut bytes = asset.as_bytes().to_vec();
    bytes[16] ^= 1;
    assert!(
        Asset::open(&bytes).is_err() && Asset::open_trusted(&bytes[..bytes.len() - 1]).is_err()
    );
    let trusted = Asset::open_trusted(bytes.leak()).unwrap();
    let hit = Hit::sphere([1.5, 0.5, 0.5], 1.0).damage(9.0);
    let fallen = strike(&mut body(asset), hit);
    assert!(!fallen.is_empty() && strike(&mut body(trusted), hit) == fallen);
}

#[test]
fn a_bake_that_lost_a_fragment_cannot_be_finished() {
    let solid = Shape::block([1.0; 3]).solid();
    let cut = Cutter::new().cut(&solid, &sites(&solid, 20, 1)).unwrap();
    let (mut output, mut workspace) = (vec![0; 1 << 20], vec![0; 8000]);
    let mut baker = Baker::new(&solid, &Options::new(), &mut output, &mut workspace).unwrap();
    assert!(
        (1..20).contains(&cut.fragments().filter(|fragment| baker.add(fragment).is_ok()).count())
    );
    assert!(matches!(baker.finish(), Err(Error::BakerWorkspaceTooSmall { .. })));
    let empty = Baker::new(&solid, &Options::new(), &mut output, &mut workspace).unwrap();
    assert!(matches!(empty.finish(), Err(Error::InvalidArgument { .. })));
}

#[test]
fn a_foreign_repeated_or_late_fragment_is_refused_and_changes_nothing() {
    let (solid, other) = (Shape::comb().solid(), Shape::block([0.2; 3]).solid());
    let sites = [[1.0, 0.0, 0.5], [1.0, 3.0, 0.5]];
    let [cut, foreign] = [solid, other].map(|solid| Cutter::new().cut(&solid, &sites).unwrap());
    assert_eq!(cut.fragments().len(), 7, "the teeth share a cell");
    let (mut output, mut workspace) = (vec![0; 1 << 20], vec![0; 1 << 20]);
    let mut baker = Baker::new(&solid, &Options::new(), &mut output, &mut workspace).unwrap();
    let is_refused =
        |result| matches!(result, Err(Error::InvalidArgument { name: "fragment", .. }));
    assert!(is_refused(baker.add(&foreign.fragments().next().unwrap())));
    for fragment in cut.fragments() {
        baker.add(&fragment).unwrap();
        assert!(is_refused(baker.add(&fragment)));
        assert!(is_refused(baker.add(&cut.fragments().next().unwrap())));
    }
    let expected = bake(&solid, &sites, Options::new());
    assert_eq!(baker.finish().unwrap().asset().as_bytes(), expected.as_bytes());
}

#[test]
fn a_fragment_that_is_fractured_again_keeps_its_cut_faces() {
    let solid = Shape::block([2.0; 3]).solid();
    let cut = Cutter::new().cut(&solid, &[[0.5, 1.0, 1.0], [1.5, 1.0, 1.0]]).unwrap();
    let half = cut.fragments().next().unwrap();
    let (all, old_cuts) = (0..half.triangles().len(), Interior::atlas([0.25, 0.75]));
    let vertices: Vec<_> =
        all.clone().flat_map(|at| half.triangle_vertices(at, &old_cuts).unwrap()).collect();
    let positions: Vec<_> = vertices.iter().map(Vertex::position).collect();
    let uvs: Vec<_> = vertices.iter().map(|vertex| vertex.uv(0)).collect();
    let triangles: Vec<_> = all.clone().map(|at| [0, 1, 2].map(|k| 3 * at as u32 + k)).collect();
    let materials: Vec<_> = all.map(|at| half.material(at).unwrap_or(Mesh::INTERIOR)).collect();
    let solid = prepare(&Mesh::new(&positions, &triangles).uvs(&uvs).materials(&materials));

    let sites = [[0.5, 0.5, 1.0], [0.5, 1.5, 1.0]];
    for quarter in Cutter::new().cut(&solid, &sites).unwrap().fragments() {
        for at in 0..quarter.triangles().len() {
            let [vertex, ..] = quarter.triangle_vertices(at, &Interior::default()).unwrap();
            let (is_old, is_new) = (
                vertex.normal()[0] > 0.9,
                vertex.normal()[1].abs() > 0.9 && (vertex.position()[1] - 1.0).abs() < 0.1,
            );
            assert_eq!(quarter.material(at).is_none(), is_old || is_new);
            assert!(!is_old || vertex.uv(0) == [0.25, 0.75]);
        }
    }
    let asset = bake(&solid, &sites, Options::new());
    assert_eq!(asset.bond_count(), 1);
    assert!((asset.bond(0).unwrap().area() - 2.0).abs() < 1e-4);
    for fragment in asset.fragments() {
        assert!(fragment.mesh().parts().map(|part| part.material()).eq([Some(0), None]));
    }
}

#[test]
fn bad_options_are_refused() {
    let (solid, good) = (Shape::block([1e3; 3]).solid(), Options::new());
    let inside_out = [Aabb::new([1.0; 3], [0.0; 3])];
    for bad in [
        good.density(0.0),
        good.density(f32::NAN),
        good.density(1e30),
        good.hull_vertices(3),
        good.hull_vertices(256),
        good.max_hulls(0),
        good.max_hulls(256),
        good.anchor_below(f32::NAN),
        good.anchor_boxes(&inside_out),
    ] {
        let result = bake_within(&solid, &[[1.0; 3]], bad, [1 << 16; 2]);
        assert!(matches!(result, Err(Error::InvalidArgument { .. })), "{bad:?}");
    }
}

#[test]
fn anchors_hold_just_the_fragments_that_they_touch() {
    // The cut is the diagonal x = y, so both fragments have the same bounding box.
    let solid = Shape::block([1.0; 3]).solid();
    let anchored = |options| -> Vec<_> {
        let asset = bake(&solid, &[[0.75, 0.25, 0.5], [0.25, 0.75, 0.5]], options);
        asset.fragments().map(|fragment| fragment.is_anchored()).collect()
    };
    let [pin, wall, away] = [
        [Aabb::new([0.6, 0.5, 1.0], [0.6, 0.5, 2.0])],
        [Aabb::new([-1e9, 0.1, -1e9], [0.0, 1e9, 1e9])],
        [Aabb::new([0.0, 0.0, 1.001], [2.0; 3])],
    ];
    assert_eq!(anchored(Options::new().anchor_boxes(&pin)), [true, false]);
    assert_eq!(anchored(Options::new().anchor_boxes(&wall)), [false, true]);
    assert_eq!(anchored(Options::new().anchor_boxes(&away)), [false, false]);
    assert_eq!(anchored(Options::new().anchor_below(0.0)), [true, true]);
    assert_eq!(anchored(Options::new().anchor_below(-0.001)), [false, false]);
}

fn subject(shape: Shape, repair: Option<&Repair>) -> Subject {
    Subject::new(Model::new("shape", Surface::new(shape.positions, shape.triangles)), repair)
        .unwrap()
}

#[test]
fn the_host_bakes_the_bytes_that_a_device_does() {
    let subject = subject(Shape::comb(), None);
    let (solid, options) =
        (subject.solid(), Options::new().anchor_below(0.0).material_names(&["oak"]));
    let sites = sites(&solid, 30, 4);
    let pieces = Job::new().run(&subject, &sites).unwrap();
    for options in [options, options.compact(true).hull_vertices(6)] {
        let host = brisance_host::bake::asset(&solid, &pieces, &options).unwrap();
        assert!(host == bake(&solid, &sites, options).as_bytes());
    }
}

#[test]
fn merged_pieces_keep_their_bonds_and_their_hulls_stay_apart() {
    for (shape, share) in
        [(Shape::comb(), 0.3), (Shape::ring(), 1.0), (Shape::block([1.0; 3]), 2.0)]
    {
        let subject = subject(shape, None);
        let pieces =
            Job::new().min_size(share).run(&subject, &sites(&subject.solid(), 40, 1)).unwrap();
        assert!(pieces.list().iter().any(|piece| piece.cells().len() > 1));
        let bytes = brisance_host::bake::asset(&subject.solid(), &pieces, &Options::new()).unwrap();
        let asset = Asset::open(&bytes).unwrap();
        assert_eq!(asset.bond_count() as usize, pieces.bonds().len());
        for (baked, bond) in asset.bonds().zip(pieces.bonds()) {
            assert_eq!(
                Bond::new(baked.fragments(), baked.area(), baked.centroid(), baked.normal()),
                *bond
            );
        }
        let filled = crate::hulls::check(asset, 32);
        assert!((0.9..1.3).contains(&filled), "{filled}");
    }
}

#[test]
fn parts_that_nearly_touch_are_one_body_until_struck_there() {
    let lift = |at: Vec3| if at.y > 1.5 { at - Vec3::new(0.0, 0.999, 0.0) } else { at };
    let subject = subject(
        Shape::cells([[0; 3], [0, 2, 0]], [1.0; 3]).transformed(lift),
        Some(&Repair::new()),
    );
    let pieces = Job::new().run(&subject, &[[0.5; 3]]).unwrap();
    let bytes = brisance_host::bake::asset(&subject.solid(), &pieces, &Options::new()).unwrap();
    let mut body = body(Asset::open(bytes.leak()).unwrap());
    assert_eq!((body.asset().fragment_count(), body.groups().count()), (2, 1));
    assert_eq!(strike(&mut body, Hit::sphere([1.0, 1.0, 1.0], 0.01)), [[1], [0]]);
}

#[test]
fn a_mesh_of_over_65535_vertices_has_wide_indices() {
    let shape = Shape::cells((0..92 * 92).map(|at| [at % 92, at / 92, 0]), [1.0; 3]);
    let uvs: Vec<_> = (0..shape.positions.len()).map(|vertex| [vertex as f32, 0.0]).collect();
    let solid = prepare(&shape.mesh().uvs(&uvs));
    let cut = Cutter::new().cut(&solid, &[[0.0; 3]]).unwrap();
    let (mut output, mut workspace) = (vec![0; 1 << 22], vec![0; 1 << 22]);
    let mut baker = Baker::new(&solid, &Options::new(), &mut output, &mut workspace).unwrap();
    baker.add(&cut.fragments().next().unwrap()).unwrap();
    let mesh = baker.finish().unwrap().asset().fragment(0).unwrap().mesh();
    assert_eq!((mesh.vertex_count() as usize, mesh.index_size()), (uvs.len(), 4));
    let volume = MassProperties::of_triangles((0..).map_while(|at| mesh.corners(at))).volume();
    assert!((volume - 92.0 * 92.0).abs() < 2.0, "{volume}");
}
