//! Cases that bake an asset and strike it.

use brisance::Mesh;
use brisance::bake::{Baker, Options};
use brisance::body::{self, Asset, Body, Fragment};
use brisance::shot::Shot;
use fight::volley;

use crate::cuts::prepare;
use crate::hash::Hash;
use crate::shapes::torus;
use crate::{Failure, Outcome, expect, take};

/// Frozen samples, read in place from flash. The second has packed records.
pub fn fight_from_flash(memory: &mut [u8]) -> Result<Outcome, Failure> {
    let mut hash = Hash::new();
    for bytes in [
        &include_bytes!("../../../crates/brisance-body/tests/samples/column-compact.brisance")[..],
        include_bytes!("../../../crates/brisance-body/tests/samples/pillar-compact.brisance"),
    ] {
        let opened = Asset::open(bytes);
        hash.word(fight::fight(opened.as_ref().map_err(|error| *error)?, memory)?);
    }
    Ok(Outcome { digest: hash.0, bytes: 0 })
}

pub fn bake_and_check(mut memory: &mut [u8]) -> Result<Outcome, Failure> {
    let (output, options) = (take(&mut memory, 20 * 1024)?, Options::new().hull_vertices(12));
    let baked = fight::bake::<8>([2.0, 3.0, 1.0], options.compact(true), output, memory)?;
    let mut hash = Hash::new();
    hash.bytes(baked.asset().as_bytes());
    note_hulls(baked.asset().as_bytes(), &mut hash)?;
    Ok(Outcome { digest: hash.0, bytes: baked.workspace_bytes() })
}

/// A compact asset's are worked out as they are read.
#[inline(never)]
fn note_hulls(asset: &[u8], hash: &mut Hash) -> Result<(), body::Error> {
    for fragment in Asset::open(asset)?.fragments() {
        fragment.hull().vertices().for_each(|vertex| hash.floats(&vertex));
    }
    Ok(())
}

/// Each half of a ring gets several hulls.
pub fn concave(mut memory: &mut [u8]) -> Result<Outcome, Failure> {
    let (positions, pairs) = (take(&mut memory, 32)?, take(&mut memory, 32)?);
    for (index, vertex) in torus(8, 4).enumerate() {
        (positions[index], pairs[index]) = vertex;
    }
    let solid = prepare(&Mesh::new(positions, pairs.as_flattened()), &mut memory)?;
    let (output, cutting) = (take(&mut memory, 8 * 1024)?, take(&mut memory, 10 * 1024)?);
    let options = Options::new().hull_vertices(16).positions_only(true);
    let mut baker = Baker::new(&solid, &options, output, memory)?;
    fight::add_fragments(&solid, &[[0.9, 0.2, 0.1], [-0.8, 0.1, 0.0]], cutting, &mut baker)?;
    let baked = baker.finish()?;
    expect(baked.asset().fragments().all(|half| half.hulls().count() > 1), "they are divided")?;
    let mut hash = Hash::new();
    hash.bytes(baked.asset().as_bytes());
    Ok(Outcome { digest: hash.0, bytes: baked.workspace_bytes() })
}

/// Ten shots and a slash, in a pool that the later ones fill, though half the debris is released.
pub fn shots(mut memory: &mut [u8]) -> Result<Outcome, Failure> {
    // The wall of the volley, as one anchored fragment. With a baker, this part would not fit its flash.
    let wall = include_bytes!("../../../crates/brisance-body/tests/samples/wall.brisance");
    fire_at(wall, take(&mut memory, 36 * 1024)?, memory)
}

#[inline(never)]
fn open<'a>(asset: &'a [u8], state: &'a mut [u8]) -> Result<Body<'a>, body::Error> {
    Body::with_pool(Asset::open(asset)?, state)
}

#[inline(never)]
fn fire_at(asset: &[u8], state: &mut [u8], workspace: &mut [u8]) -> Result<Outcome, Failure> {
    let mut opened = open(asset, state);
    // Borrowed where it lies: moving it out would put a second copy on the stack.
    let body = opened.as_mut().map_err(|error| *error)?;
    let (mut hash, mut bytes, mut fallbacks) = (Hash::new(), 0, 0);
    for shot in [Shot::slash([2.2, 0.0, 0.0], [1.0, 0.1, 0.2])].into_iter().chain(volley::shots()) {
        let (report, _) = volley::fire(body, &shot, workspace)?;
        bytes = bytes.max(report.workspace_bytes());
        fallbacks += u32::from(report.fallback().is_some());
        release_half(body)?;
        hash.word(body.checksum().into());
    }
    note_looks(body, &mut hash);
    expect((1..6).contains(&fallbacks), "the pool fills, late")?;
    Ok(Outcome { digest: hash.0, bytes })
}

#[inline(never)]
fn release_half(body: &mut Body<'_>) -> Result<(), Failure> {
    for id in (1..body.view().fragment_count()).step_by(2) {
        if body.group(id).is_some_and(|group| !group.is_anchored()) {
            body.release(id)?;
        }
    }
    Ok(())
}

#[inline(never)]
fn note_looks(body: &Body<'_>, hash: &mut Hash) {
    for fragment in body.view().fragments() {
        for triangle in body.view().visible_triangles(fragment.index()) {
            note_vertices(&fragment, triangle, hash);
        }
    }
}

#[inline(never)]
fn note_vertices(fragment: &Fragment<'_>, triangle: u32, hash: &mut Hash) {
    for vertex in fragment.triangle_vertices(triangle).iter().flatten() {
        let numbers = vertex.normal().into_iter().chain(vertex.uv(0));
        numbers.for_each(|number| hash.word(number.to_bits().into()));
    }
}
