//! The result depends on neither the buffers nor the way that the work is driven.

use brisance::{Bonds, Digest, Error, Fracture, Solid, Step};
use brisance_host::cut::Cutter;
use brisance_tests::{Dice, Shape};

use crate::{HALVES, bricks, cube, scattered, strict};

fn rubbish(length: usize) -> Vec<u8> {
    let mut dice = Dice::new(length as u64);
    (0..length).map(|_| dice.whole(0, 255) as u8).collect()
}

/// The digest, and the bytes that were needed.
fn stream(
    solid: &Solid<'_>,
    sites: &[[f32; 3]],
    workspace: &mut [u8],
) -> Result<(Digest, usize), Error> {
    let (mut fracture, mut digest) = (Fracture::new(solid, sites, workspace)?, Digest::new());
    while let Some(fragment) = fracture.next_fragment()? {
        digest.add(&fragment);
    }
    Ok((digest, fracture.workspace_bytes()))
}

#[test]
fn every_workspace_fails_below_the_need_and_agrees_from_there_on() {
    let (storage, sites) = (&mut Vec::new(), scattered(3));
    let cut = strict(&cube(1.0).and(cube(0.5).turned()), &sites, storage);
    let (digest, need) = (cut.digest(), cut.workspace_bytes());
    let noise = rubbish(need + 400);
    for (size, offset) in (0..need + 64).flat_map(|size| [0, 1, 2, 3].map(|shift| (size, shift))) {
        let mut buffer = noise[size % 256..].to_vec();
        let expected = if size < need { Err(Error::WorkspaceTooSmall) } else { Ok((digest, need)) };
        let found = stream(cut.solid(), &sites, &mut buffer[offset..offset + size]);
        assert_eq!(found, expected, "{size} bytes at {offset}");
    }
}

#[test]
fn steps_streams_and_threads_agree() {
    let torus = Shape::torus(24, 10, |u, v| 0.8 + 0.1 * ((u * v) % 4) as f32);
    let around_torus = Dice::new(3).points(150, [-3.0, -3.0, -1.0], [3.0, 3.0, 1.0]);
    for (shape, sites) in
        [(torus, around_torus), (cube(1.0), bricks([5; 3])), (cube(1.0), scattered(1))]
    {
        let (storage, workspace) = (&mut Vec::new(), &mut rubbish(1 << 18));
        let solid = shape.prepare(storage).unwrap();
        let streamed = stream(&solid, &sites, workspace).unwrap();

        let mut fracture = Fracture::new(&solid, &sites, &mut workspace[..streamed.1]).unwrap();
        let mut buffer = rubbish(Bonds::bytes_for(2000));
        let (mut digest, mut bonds) = (Digest::new(), Bonds::new(&mut buffer[1..]));
        loop {
            match fracture.step().unwrap() {
                Step::Working => {}
                Step::Fragment(fragment) => {
                    digest.add(&fragment);
                    bonds.add(&fragment).unwrap();
                }
                Step::Done => break,
            }
        }
        assert!(matches!(fracture.step(), Ok(Step::Done)));
        assert_eq!((digest, fracture.workspace_bytes()), streamed);

        let bonds = bonds.finish();
        for threads in [1, 2, 5] {
            let cut = Cutter::new().threads(threads).cut(&solid, &sites).unwrap();
            assert_eq!((cut.digest(), cut.workspace_bytes()), streamed, "{threads} threads");
            assert_eq!(cut.bonds(), bonds);
        }
    }
}

#[test]
fn jobs_too_large_for_sixteen_bits_agree_too() {
    // A cell with over 2^16 of the solid's vertices, and diagrams on each side of 2^16 corners.
    let (torus, halves) = (Shape::torus(300, 240, |_, _| 1.0), vec![[0.0; 3], [5.9, 0.0, 0.0]]);
    for (shape, sites) in
        [(torus, halves), (cube(1.0), scattered(2300)), (cube(1.0), scattered(2700))]
    {
        let storage = &mut Vec::new();
        let cut = strict(&shape, &sites, storage);
        let streamed = stream(cut.solid(), &sites, &mut rubbish(cut.workspace_bytes()));
        assert_eq!(streamed, Ok((cut.digest(), cut.workspace_bytes())));
    }
}

#[test]
fn the_digest_tells_fractures_apart() {
    let digest = |sites: &[[f32; 3]]| strict(&cube(1.0), sites, &mut Vec::new()).digest();
    assert_ne!(digest(&HALVES), digest(&[HALVES[1], HALVES[0]]));
    assert_ne!(digest(&HALVES), digest(&[HALVES[0], [0.50001, 0.0, 0.0]]));
}

#[test]
fn running_out_sticks_and_spoils_no_earlier_fragment() {
    let (storage, sites) = (&mut Vec::new(), scattered(12));
    let cut = strict(&cube(1.0), &sites, storage);
    let workspace = &mut rubbish(cut.workspace_bytes() - 1);
    let mut fracture = Fracture::new(cut.solid(), &sites, workspace).unwrap();
    for expected in cut.fragments() {
        let Ok(found) = fracture.next_fragment() else { break };
        assert_eq!(found.unwrap().positions(), expected.positions());
    }
    for _ in 0..3 {
        assert_eq!(fracture.next_fragment().err(), Some(Error::WorkspaceTooSmall));
        assert_eq!(fracture.step().err(), Some(Error::WorkspaceTooSmall));
    }
}

#[test]
fn running_out_in_planning_tells_a_lower_bound_and_gives_the_workspace_back() {
    let (storage, sites) = (&mut Vec::new(), scattered(200));
    let cut = strict(&cube(1.0), &sites, storage);
    let size = cut.workspace_bytes() / 2;
    let workspace = &mut rubbish(size + 1)[1..];
    let place = workspace.as_ptr_range();
    let mut fracture = Fracture::new(cut.solid(), &sites, workspace).unwrap();
    assert_eq!(fracture.next_fragment().err(), Some(Error::WorkspaceTooSmall));
    assert!((size * 3 / 4..cut.workspace_bytes()).contains(&fracture.workspace_bytes()));
    assert_eq!(fracture.into_workspace().as_ptr_range(), place);
}

#[test]
fn preparing_needs_the_stated_bytes_at_any_alignment() {
    let (shape, storage) = (Shape::torus(8, 5, |_, _| 1.0), &mut Vec::new());
    let (mesh, expected) = (shape.mesh(), shape.prepare(storage).unwrap());
    let needed = mesh.prepare_bytes();
    for offset in 0..4 {
        let buffer = &mut rubbish(needed + offset)[offset..];
        assert_eq!(Solid::prepare(&mesh, buffer).unwrap().as_bytes(), expected.as_bytes());
        for size in [0, expected.as_bytes().len()] {
            let error = Solid::prepare(&mesh, &mut buffer[..size]).err();
            assert_eq!(error, Some(Error::buffer_too_small(needed)));
        }
    }
}

#[test]
fn bonds_say_how_much_more_they_need() {
    let storage = &mut Vec::new();
    let cut = strict(&cube(1.0), &bricks([2; 3]), storage);
    let needed = Bonds::bytes_for(12);
    for offset in 0..4 {
        let buffer = &mut rubbish(needed + offset)[offset..];
        let mut bonds = Bonds::new(&mut buffer[..needed - 1]);
        let outcome = cut.fragments().try_for_each(|fragment| bonds.add(&fragment));
        assert_eq!(outcome, Err(Error::buffer_too_small(needed)));

        let mut bonds = Bonds::new(buffer);
        cut.fragments().for_each(|fragment| bonds.add(&fragment).unwrap());
        let out_of_order = bonds.add(&cut.fragments().next().unwrap());
        assert!(matches!(out_of_order, Err(Error::InvalidArgument { name: "fragment", .. })));
        assert_eq!(bonds.finish(), cut.bonds());
    }
}
