use std::collections::BTreeMap;

use brisance::bake::{self, Options};
use brisance::{Bond, Error, Fracture, Graph, Mesh, Origin, Source};
use brisance_host::cut::Cutter;
use brisance_host::job::{Job, Subject};
use brisance_host::model::{Model, Surface};
use brisance_tests::Shape;
use brisance_tests::bodies::{body, prepare, sites, wide};
use brisance_tests::check::body::area;

fn graph<'a>(fragments: &'a [brisance::Fragment<'a>], gaps: &[Bond]) -> Result<Graph<'a>, Error> {
    Graph::new(fragments, gaps, vec![0xa5; Graph::bytes_for(fragments, gaps.len())].leak())
}

#[test]
fn a_device_merges_and_bakes_as_the_host_does() {
    let Shape { positions, triangles } = Shape::comb();
    let model = Model::new("comb", Surface::new(positions, triangles));
    let subject = Subject::new(model, None).unwrap();
    let (solid, options) = (subject.solid(), Options::new().anchor_below(0.0));
    let sites = sites(&solid, 30, 4);
    let [mut workspace, mut memory, mut output] = [(); 3].map(|()| vec![0xa5; 1 << 18]);
    let (mut fragments, mut free) = (Vec::new(), &mut memory[1..]);
    let mut fracture = Fracture::new(&solid, &sites, &mut workspace).unwrap();
    while let Some(fragment) = fracture.next_fragment().unwrap() {
        fragments.push(fragment.keep(&solid, &mut free).unwrap());
    }
    let mut graph = Graph::new(&fragments, &[], free).unwrap();
    graph.merge_specks(0.5, &mut workspace).unwrap();
    assert!(graph.pieces().len() < fragments.len());
    let asset = bake::graph(&graph, &options, &mut output, &mut workspace).unwrap().asset();

    let pieces = Job::new().min_size(0.5).surfaces(false).run(&subject, &sites).unwrap();
    assert!(brisance_host::bake::asset(&solid, &pieces, &options).unwrap() == asset.as_bytes());
    assert!(graph.bonds().eq(pieces.bonds().iter().copied()));
    let other = Shape::ring().solid();
    assert!(brisance_host::bake::asset(&other, &pieces, &options).is_err());
}

#[test]
fn a_merged_asset_has_all_the_faces_of_its_bonds() {
    let solid = Shape::block([1.0; 3]).solid();
    let cut = Cutter::new().cut(&solid, &sites(&solid, 30, 2)).unwrap();
    let fragments: Vec<_> = cut.fragments().collect();
    let mut graph = graph(&fragments, &[]).unwrap();
    graph.merge_specks(1.5, &mut vec![0; graph.merge_bytes()]).unwrap();
    let [output, mut workspace] = bake::graph_bytes(&graph, &Options::new()).map(|n| vec![0; n]);
    let baked = bake::graph(&graph, &Options::new(), output.leak(), &mut workspace).unwrap();
    let piece_of = |fragment: u32| {
        let cell = fragments[fragment as usize].cell();
        graph.pieces().position(|piece| piece.fragments().any(|own| own.cell() == cell)).unwrap()
    };
    let mut hits = 0;
    for face in graph.face_numbers().filter_map(|number| graph.face(number)) {
        let [a, b] = face.fragments().map(|fragment| piece_of(fragment) as u32);
        if a != b && face.area() > 1e-3 {
            let (centroid, mut is_on_face) = (wide(face.centroid()), false);
            let pair = [a.min(b), a.max(b)];
            let bond = baked.asset().bonds().find(|bond| bond.fragments() == pair).unwrap();
            body(baked.asset()).view().bond_face(bond.index(), &mut |corners| {
                let [a, b, c] = corners.map(|corner| corner.cast::<f64>());
                let parts = [[a, b], [b, c], [c, a]].map(|[p, q]| area(&[centroid, p, q]));
                is_on_face |= parts.iter().sum::<f64>() < area(&[a, b, c]) + 1e-6;
            });
            assert!(is_on_face, "{face:?}");
            hits += 1;
        }
    }
    assert!(hits > graph.bonds().count(), "some bonds have several faces");
}

#[test]
fn origins_survive_two_more_fractures() {
    let mut solid = Shape::ring().solid();
    let mut first_face = 0;
    let mut parent_areas: Option<BTreeMap<_, f64>> = None;
    for seed in 0..3 {
        let cut = Cutter::new().cut(&solid, &sites(&solid, 6, seed)).unwrap();
        let fragments: Vec<_> = cut.fragments().collect();
        let mut graph = graph(&fragments, &[]).unwrap();
        graph.number_faces_from(first_face);
        first_face = graph.face_numbers().end;
        let origins = |index: usize| -> Vec<Origin> {
            (0..).map_while(|triangle| graph.origin(index as u32, triangle)).collect()
        };
        let add_areas = |mut areas: BTreeMap<_, f64>, index: usize| {
            let fragment = &fragments[index];
            for (at, origin) in origins(index).into_iter().enumerate() {
                let told = match fragment.source(at).unwrap() {
                    Source::Surface { triangle, .. } => (Some(triangle), None),
                    Source::EarlierCut { face, .. } => (None, Some(face)),
                    _ => (None, origin.face().filter(|face| graph.face_numbers().contains(face))),
                };
                assert_eq!(told, (origin.triangle(), origin.face()));
                let [a, b, c] =
                    fragment.triangles()[at].map(|k| wide(fragment.positions()[k as usize]));
                *areas.entry(told).or_default() += (b - a).cross(c - a).length() / 2.0;
            }
            areas
        };
        let areas = (0..fragments.len()).fold(BTreeMap::new(), add_areas);
        for number in graph.face_numbers() {
            let both_sides = 2.0 * f64::from(graph.face(number).unwrap().area());
            assert!((areas[&(None, Some(number))] - both_sides).abs() < 1e-4);
        }
        for (origin, area) in parent_areas.iter().flatten() {
            assert!((areas[origin] - area).abs() < 1e-4, "{origin:?}");
        }
        parent_areas = Some(add_areas(BTreeMap::new(), 0));
        let mesh = Mesh::new(fragments[0].positions(), fragments[0].triangles());
        solid = prepare(&mesh.origins(&origins(0)));
    }
}

#[test]
fn bad_input_and_short_buffers_are_refused() {
    let (solid, other) = (Shape::comb().solid(), Shape::block([0.2; 3]).solid());
    let sites = [[1.0, 0.0, 0.5], [1.0, 3.0, 0.5]];
    let [cut, foreign] = [solid, other].map(|solid| Cutter::new().cut(&solid, &sites).unwrap());
    let (all, foreign): (Vec<_>, _) = (cut.fragments().collect(), foreign.fragments().next());
    let is_invalid = |error| matches!(error, Some(Error::InvalidArgument { .. }));
    let is_short = |error| matches!(error, Some(Error::BufferTooSmall { .. }));
    for fragments in [[all[1], all[0]], [all[0], all[0]], [foreign.unwrap(), all[1]]] {
        assert!(is_invalid(graph(&fragments, &[]).err()));
    }
    let gap = |pair, area, y| [Bond::new(pair, area, [0.0; 3], [0.0, y, 0.0])];
    for bad in
        [gap([1, 1], 1.0, 1.0), gap([1, 7], 1.0, 1.0), gap([1, 2], 0.0, 1.0), gap([1, 2], 1.0, 2.0)]
    {
        assert!(is_invalid(graph(&all, &bad).err()));
    }
    assert!(is_invalid(all[0].keep(&other, &mut &mut [0; 9999][..]).err()));
    assert!(is_short(all[0].keep(&solid, &mut &mut [0; 99][..]).err()));
    assert!(is_short(Graph::new(&all, &[], &mut vec![0; Graph::bytes_for(&all, 0) - 1]).err()));

    let mut graph = graph(&all, &gap([2, 1], 1.0, 1.0)).unwrap();
    assert_eq!(graph.bonds().last(), Some(gap([1, 2], 1.0, -1.0)[0]));
    assert!(is_short(graph.merge_specks(1.0, &mut vec![0; graph.merge_bytes() - 1]).err()));
    assert!(is_invalid(graph.merge_specks(f64::NAN, &mut [0; 9999]).err()));
    assert_eq!(graph.pieces().len(), all.len());
}
