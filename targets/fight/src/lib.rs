//! A scripted fight, after which every target must have the same state, and the hits to count.
#![no_std]

pub mod volley;

use core::hint::black_box;

use brisance::bake::{Baked, Baker, Options};
use brisance::body::{self, Asset, Body, Hit, Scope};
use brisance::math::Vec3;

use brisance::{Error, Fracture, Mesh, Pattern, Solid};

const BOX_TRIANGLES: [[u32; 3]; 12] = [
    [0, 2, 3],
    [0, 3, 1],
    [4, 5, 7],
    [4, 7, 6],
    [0, 1, 5],
    [0, 5, 4],
    [2, 6, 7],
    [2, 7, 3],
    [0, 4, 6],
    [0, 6, 2],
    [1, 3, 7],
    [1, 7, 5],
];

/// Prepares a box of this size, which stands on the origin, at the start of `memory`.
/// Returns it and the rest of the memory.
#[inline(never)]
pub fn block([x, y, z]: [f32; 3], memory: &mut [u8]) -> Result<(Solid<'_>, &mut [u8]), Error> {
    let corners: [_; 8] = core::array::from_fn(|corner| {
        let along = |axis: usize| (corner >> axis & 1) as f32;
        [(along(0) - 0.5) * x, along(1) * y, (along(2) - 0.5) * z]
    });
    let mesh = Mesh::new(&corners, &BOX_TRIANGLES);
    let (buffer, rest) = memory.split_at_mut(mesh.prepare_bytes().min(memory.len()));
    Ok((Solid::prepare(&mesh, buffer)?, rest))
}

/// Bakes a box of this size into `CELLS` fragments, of which those at its base are anchored.
///
/// Of `memory`, the box takes a little, the cutter a third of the rest, and the baker what is left.
#[inline(never)]
pub fn bake<'a, const CELLS: usize>(
    size: [f32; 3],
    options: Options<'a>,
    output: &'a mut [u8],
    memory: &mut [u8],
) -> Result<Baked<'a>, Error> {
    let (solid, memory) = block(size, memory)?;
    let mut sites = [[0.0; 3]; CELLS];
    let sites = Pattern::uniform().seed(1).scatter(&solid, &mut sites)?;
    let (cutting, baking) = memory.split_at_mut(memory.len() / 3);
    let mut baker = Baker::new(&solid, &options.anchor_below(0.0), output, baking)?;
    add_fragments(&solid, sites, cutting, &mut baker)?;
    baker.finish()
}

/// Cuts the solid into the baker.
// Out of line, so that the fracture is off the stack while the bake is finished.
#[inline(never)]
pub fn add_fragments(
    solid: &Solid<'_>,
    sites: &[[f32; 3]],
    workspace: &mut [u8],
    baker: &mut Baker<'_, '_>,
) -> Result<(), Error> {
    let mut begun = Fracture::new(solid, sites, workspace);
    let fracture = begun.as_mut().map_err(|error| *error)?;
    while let Some(fragment) = fracture.next_fragment()? {
        baker.add(&fragment)?;
    }
    Ok(())
}

/// Strikes a body of `asset` with every kind of hit, saving and restoring it on the way.
///
/// Returns a hash of each outcome, of each reported group with its mass, and of the state after
/// each hit. `memory` must hold [`Body::state_bytes`] and [`Body::saved_bytes`].
#[inline(never)]
pub fn fight(asset: &Asset<'_>, memory: &mut [u8]) -> Result<u64, body::Error> {
    let (state, saved) = memory.split_at_mut(Body::state_bytes(asset).min(memory.len()));
    let mut made = Body::new(*asset, state);
    // Borrowed where it lies: moving it out would put a second copy on the stack.
    let body = made.as_mut().map_err(|error| *error)?;
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    let mut note = |word: u32| hash = (hash ^ u64::from(word)).wrapping_mul(0x100_0000_01b3);
    for round in 0..ROUNDS {
        let outcome = body.hit(&scripted(asset, round))?;
        [outcome.damaged(), outcome.broken()].into_iter().for_each(&mut note);
        if round % 2 == 1 {
            let saved = body.save(saved)?;
            body.reset();
            body.restore(saved)?;
        }
        while let Some(group) = body.split() {
            let mass = group.mass();
            let numbers = mass.inertia().into_iter().flatten().chain(mass.centroid());
            numbers.chain([mass.mass()]).map(f32::to_bits).for_each(&mut note);
            [group.parent(), group.is_anchored().into()].into_iter().for_each(&mut note);
            group.fragments().for_each(&mut note);
        }
        note(body.checksum());
    }
    Ok(hash)
}

const ROUNDS: u32 = 9;

/// The hit of one round, placed by the asset's box. The first leave most bonds only weakened.
fn scripted(asset: &Asset<'_>, round: u32) -> Hit {
    let (low, size) = (asset.bounds().min, asset.bounds().size());
    let at = |x: f32, y: f32, z: f32| (low + Vec3::new(x * size.x, y * size.y, z * size.z)).into();
    let span = size.max_abs();
    match round {
        0 => Hit::sphere(at(0.3, 0.6, 1.0), 0.5 * span).damage(0.3).falloff(0.1 * span),
        1 => {
            Hit::capsule(at(-0.2, 0.2, 0.3), at(1.1, 0.9, 0.8), 0.2 * span).damage(0.3).falloff(0.0)
        }
        2 => Hit::blade(
            [at(0.1, 0.9, -1.0), at(0.2, 0.8, 2.0)],
            [at(0.7, 0.3, -1.0), at(0.9, 0.1, 2.0)],
            0.1 * span,
        )
        .damage(0.2)
        .falloff(0.0),
        3 => Hit::sphere(at(3.0, 3.0, 3.0), 0.1 * span),
        4 => Hit::ray(at(0.8, 0.8, 3.0), [0.01, 0.02, -1.0]).scope(Scope::Anchored),
        5 => Hit::sphere(at(0.1, 0.9, 0.9), 0.001 * span).scope(Scope::Anchored),
        6 => Hit::plane(at(0.5, 0.5, 0.5), [0.2, 1.0, 0.1]),
        7 => Hit::fragment(asset.fragment_count() / 2).damage(0.7),
        _ => Hit::sphere(at(0.5, 0.3, 0.5), 0.3 * span)
            .damage(1.5)
            .falloff(0.0)
            .scope(Scope::Group(0)),
    }
}

/// The sizes of the boxes that are cut into 100 fragments to count [`benchmarks`] on.
pub const SHAPES: [(&str, [f32; 3]); 2] = [("wall", [4.0, 3.0, 0.25]), ("cube", [2.0; 3])];

/// Hits of each kind at the front of a box of this size. Each must break a whole body apart.
pub fn benchmarks([x, y, z]: [f32; 3]) -> [(&'static str, Hit); 7] {
    let front = [0.1, 0.5 * y, 0.5 * z];
    let level = |x: f32, z: f32| [x, 0.5 * y, z];
    [
        ("bullet", Hit::sphere(front, 0.001)),
        ("sphere", Hit::sphere(front, 0.6)),
        ("falloff", Hit::sphere(front, 0.6).damage(8.0).falloff(0.2)),
        ("capsule", Hit::capsule(level(0.1, -z), level(0.3, z), 0.25)),
        ("blade", Hit::blade([level(-x, z), level(x, z)], [level(-x, -z), level(x, -z)], 0.0)),
        ("plane", Hit::plane(front, [0.1, 1.0, 0.0])),
        ("ray", Hit::ray(level(0.1, 5.0), [0.0, 0.01, -1.0])),
    ]
}

/// All that a game does for one hit: the damage, the split, and each new group's mass.
/// Returns the number of groups reported.
pub fn strike(body: &mut Body<'_>, hit: &Hit) -> Result<u32, body::Error> {
    body.hit(hit)?;
    let mut groups = 0;
    while let Some(group) = body.split() {
        black_box((group.mass(), group.is_anchored()));
        groups += 1;
    }
    Ok(groups)
}
