//! Cases that prepare a mesh and fracture it.

use brisance::Pattern;
use brisance::{Bonds, Digest, Error, Fracture, Interior, Mesh, Rough, Solid, Step};

use crate::hash::Hash;
use crate::shapes::{BOX, box_corners, torus};
use crate::{Failure, Outcome, expect, take};

/// Prepares a mesh at the front of `memory`, and keeps only the solid's own bytes.
#[inline(never)]
pub fn prepare<'a>(mesh: &Mesh<'_>, memory: &mut &'a mut [u8]) -> Result<Solid<'a>, Failure> {
    let length = Solid::prepare(mesh, memory)?.as_bytes().len();
    Ok(Solid::open(take(memory, length)?)?)
}

#[inline(never)]
pub fn prepare_box<'a>(
    low: [f32; 3],
    high: [f32; 3],
    memory: &mut &'a mut [u8],
) -> Result<Solid<'a>, Failure> {
    prepare(&Mesh::new(&box_corners(low, high), &BOX), memory)
}

#[inline(never)]
pub fn scatter<'a>(
    solid: &Solid<'_>,
    count: usize,
    memory: &mut &'a mut [u8],
) -> Result<&'a [[f32; 3]], Failure> {
    Ok(Pattern::uniform().seed(1).scatter(solid, take(memory, count)?)?)
}

#[derive(PartialEq)]
struct Cut {
    digest: u64,
    bytes: usize,
    fragments: usize,
    volume: f64,
}

#[inline(never)]
fn cut(
    solid: &Solid<'_>,
    sites: &[[f32; 3]],
    workspace: &mut [u8],
    by_steps: bool,
) -> Result<Cut, Error> {
    let mut fracture = Fracture::new(solid, sites, workspace)?;
    let (mut digest, mut fragments, mut volume) = (Digest::new(), 0, 0.0);
    loop {
        let step = match by_steps {
            true => fracture.step()?,
            false => fracture.next_fragment()?.map_or(Step::Done, Step::Fragment),
        };
        match step {
            Step::Working => {}
            Step::Fragment(fragment) => {
                digest.add(&fragment);
                (fragments, volume) = (fragments + 1, volume + fragment.volume());
            }
            Step::Done => break,
        }
    }
    Ok(Cut { digest: digest.value(), bytes: fracture.workspace_bytes(), fragments, volume })
}

/// Cuts in plenty of memory, by steps in just enough at another alignment, and in a byte too few.
#[inline(never)]
fn cut_thrice(
    solid: &Solid<'_>,
    sites: &[[f32; 3]],
    memory: &mut [u8],
) -> Result<Outcome, Failure> {
    let whole = cut(solid, sites, memory, false)?;
    expect(whole.fragments >= sites.len(), "each site has a fragment")?;
    expect((whole.volume / solid.volume() - 1.0).abs() < 1e-4, "the volume is kept")?;
    let exact = take(&mut &mut memory[1..], whole.bytes)?;
    expect(cut(solid, sites, exact, true)? == whole, "steps in just enough give the same")?;
    let short = cut(solid, sites, &mut exact[1..], false).err();
    expect(short == Some(Error::WorkspaceTooSmall), "a byte fewer is too few")?;
    let mut hash = Hash::new();
    hash.bytes(solid.as_bytes());
    hash.word(whole.digest);
    Ok(Outcome { digest: hash.0, bytes: whole.bytes })
}

fn cut_box(
    low: [f32; 3],
    high: [f32; 3],
    cells: usize,
    mut memory: &mut [u8],
) -> Result<Outcome, Failure> {
    let solid = prepare_box(low, high, &mut memory)?;
    cut_thrice(&solid, scatter(&solid, cells, &mut memory)?, memory)
}

pub fn box_in_sixteen(memory: &mut [u8]) -> Result<Outcome, Failure> {
    cut_box([0.0; 3], [1.0; 3], 16, memory)
}

/// Near the smallest scale, with subnormal coordinates: where flush-to-zero would show.
pub fn tiny(memory: &mut [u8]) -> Result<Outcome, Failure> {
    cut_box([1e-40, -1e-41, 0.0], [1e-9, 2e-9, 1e-9], 6, memory)
}

/// So far from the origin that an `f32` is coarser than the grid.
pub fn far(memory: &mut [u8]) -> Result<Outcome, Failure> {
    cut_box([1000.0, -2000.0, 500.0], [1016.0, -1990.0, 512.0], 6, memory)
}

/// Eight sites on a sphere, whose bisectors pass through the box's diagonals: all ties.
pub fn lattice(mut memory: &mut [u8]) -> Result<Outcome, Failure> {
    let solid = prepare_box([0.0; 3], [4.0; 3], &mut memory)?;
    cut_thrice(&solid, &box_corners([1.0; 3], [3.0; 3]), memory)
}

/// Its caps have holes.
pub fn hollow(mut memory: &mut [u8]) -> Result<Outcome, Failure> {
    let solid = prepare_hollow_box(&mut memory)?;
    cut_thrice(&solid, &[[2.0, 2.1, 0.5], [1.9, 2.0, 2.2], [2.2, 2.0, 3.5]], memory)
}

#[inline(never)]
fn prepare_hollow_box<'a>(memory: &mut &'a mut [u8]) -> Result<Solid<'a>, Failure> {
    let (corners, triangles) = (take(memory, 2)?, take(memory, 2)?);
    (corners[0], corners[1]) = (box_corners([0.0; 3], [4.0; 3]), box_corners([3.0; 3], [1.0; 3]));
    (triangles[0], triangles[1]) = (BOX, BOX.map(|triangle| triangle.map(|corner| corner + 8)));
    prepare(&Mesh::new(corners.as_flattened(), triangles.as_flattened()), memory)
}

/// Concave, and with enough triangles for a tree of boxes.
pub fn ring(mut memory: &mut [u8]) -> Result<Outcome, Failure> {
    let (positions, pairs) = (take(&mut memory, 128)?, take(&mut memory, 128)?);
    for (index, vertex) in torus(16, 8).enumerate() {
        (positions[index], pairs[index]) = vertex;
    }
    let solid = prepare(&Mesh::new(positions, pairs.as_flattened()), &mut memory)?;
    cut_thrice(&solid, scatter(&solid, 24, &mut memory)?, memory)
}

/// A fragment becomes a solid and is fractured, and so does one of its own.
pub fn fragment_again(mut memory: &mut [u8]) -> Result<Outcome, Failure> {
    let mut solid = prepare_box([0.0; 3], [1.0; 3], &mut memory)?;
    for _ in 0..2 {
        solid = first_fragment(&solid, &mut memory)?;
    }
    cut_thrice(&solid, scatter(&solid, 4, &mut memory)?, memory)
}

#[inline(never)]
fn first_fragment<'a>(solid: &Solid<'_>, memory: &mut &'a mut [u8]) -> Result<Solid<'a>, Failure> {
    let sites = scatter(solid, 3, memory)?;
    let needed = cut(solid, sites, memory, false)?.bytes;
    let (buffer, workspace) = memory.split_at_mut(memory.len() - needed);
    let length = prepare_first(solid, sites, workspace, buffer)?;
    Ok(Solid::open(take(memory, length)?)?)
}

#[inline(never)]
fn prepare_first(
    solid: &Solid<'_>,
    sites: &[[f32; 3]],
    workspace: &mut [u8],
    buffer: &mut [u8],
) -> Result<usize, Failure> {
    let mut fracture = Fracture::new(solid, sites, workspace)?;
    let fragment = fracture.next_fragment()?.ok_or(Failure::Untrue("there is a fragment"))?;
    let piece = Solid::prepare(&Mesh::new(fragment.positions(), fragment.triangles()), buffer)?;
    expect((piece.volume() / fragment.volume() - 1.0).abs() < 1e-4, "it keeps its volume")?;
    Ok(piece.as_bytes().len())
}

/// Halves the sites until they fit a workspace that the failures have left dirty.
pub fn retry_with_fewer_sites(mut memory: &mut [u8]) -> Result<Outcome, Failure> {
    let solid = prepare_box([0.0; 3], [1.0; 3], &mut memory)?;
    let (all, workspace) = (scatter(&solid, 128, &mut memory)?, take(&mut memory, 7000)?);
    let mut sites = all;
    while cut(&solid, sites, workspace, false).err() == Some(Error::WorkspaceTooSmall) {
        sites = &sites[..sites.len() / 2];
    }
    expect(sites.len() < all.len(), "the first try runs out")?;
    let Cut { digest, bytes, .. } = cut(&solid, sites, workspace, false)?;
    Ok(Outcome { digest, bytes })
}

#[inline(never)]
fn prepare_painted_box<'a>(memory: &mut &'a mut [u8]) -> Result<Solid<'a>, Failure> {
    let corners = box_corners([-1.0; 3], [1.0, 2.0, 0.5]);
    let uvs = corners.map(|[x, y, z]| [x + 0.3 * z, y - 0.7 * z]);
    let colours = corners.map(|[x, y, z]| [x * x, y * 0.25 + 0.5, z * z, 1.0]);
    let tangents = corners.map(|[x, y, _]| [-y, x, 0.0, 1.0]);
    let mesh = Mesh::new(&corners, &BOX).normals(&corners).uvs(&uvs).colours(&colours);
    prepare(&mesh.tangents(&tangents).materials(&[0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5]), memory)
}

/// All that is worked out from a fragment in floating point.
pub fn attributes_and_bonds(mut memory: &mut [u8]) -> Result<Outcome, Failure> {
    let solid = prepare_painted_box(&mut memory)?;
    hash_fragments(&solid, scatter(&solid, 5, &mut memory)?, memory)
}

#[inline(never)]
fn hash_fragments(
    solid: &Solid<'_>,
    sites: &[[f32; 3]],
    mut memory: &mut [u8],
) -> Result<Outcome, Failure> {
    let mut bonds = Bonds::new(take(&mut memory, Bonds::bytes_for(10))?);
    let (mut fracture, mut hash) = (Fracture::new(solid, sites, memory)?, Hash::new());
    while let Some(fragment) = fracture.next_fragment()? {
        bonds.add(&fragment)?;
        hash_mass(&fragment, &mut hash);
        hash_attributes(&fragment, &mut hash);
    }
    let bonds = bonds.finish();
    expect(bonds.len() >= 4, "the fragments are bonded")?;
    for bond in bonds {
        hash.indices(&bond.fragments());
        hash.floats([[bond.area(); 3], bond.centroid(), bond.normal()].as_flattened());
    }
    Ok(Outcome { digest: hash.0, bytes: fracture.workspace_bytes() })
}

#[inline(never)]
fn hash_mass(fragment: &brisance::Fragment<'_>, hash: &mut Hash) {
    let mass = fragment.mass_properties();
    hash.doubles(&[fragment.volume(), mass.volume()]);
    hash.doubles(&mass.centroid());
    hash.doubles(mass.inertia().as_flattened());
}

#[inline(never)]
fn hash_attributes(fragment: &brisance::Fragment<'_>, hash: &mut Hash) {
    for triangle in 0..fragment.triangles().len() {
        hash.indices(fragment.material(triangle).as_slice());
        for vertex in fragment.triangle_vertices(triangle, &Interior::planar(0.7)).iter().flatten()
        {
            hash.floats([vertex.position(), vertex.normal()].as_flattened());
            hash.floats([vertex.colour(), vertex.tangent()].as_flattened());
            hash.floats(&vertex.uv(0));
        }
    }
}

/// Rough cuts of a block, and splintered ones.
pub fn rough(mut memory: &mut [u8]) -> Result<Outcome, Failure> {
    let solid = prepare_box([0.0; 3], [3.0, 2.0, 1.0], &mut memory)?;
    let (mut hash, mut bytes) = (Hash::new(), 0);
    for rough in [Rough::new(1.0).seed(7), Rough::new(0.5).grain([3.0, 1.0, 0.0])] {
        let sites = scatter(&solid, 4, &mut memory)?;
        bytes = bytes.max(note_rough(&solid, sites, &rough.detail(3.0), memory, &mut hash)?);
    }
    Ok(Outcome { digest: hash.0, bytes })
}

#[inline(never)]
fn note_rough(
    solid: &Solid<'_>,
    sites: &[[f32; 3]],
    rough: &Rough,
    workspace: &mut [u8],
    hash: &mut Hash,
) -> Result<usize, Error> {
    let mut begun = Fracture::rough(solid, sites, rough, workspace);
    let (fracture, mut digest) = (begun.as_mut().map_err(|error| *error)?, Digest::new());
    while let Some(fragment) = fracture.next_fragment()? {
        digest.add(&fragment);
        for contact in fragment.contacts() {
            let numbers = contact.centroid().into_iter().chain(contact.normal());
            numbers.chain([contact.area()]).for_each(|it| hash.word(it.to_bits().into()));
        }
    }
    hash.word(digest.value());
    Ok(fracture.workspace_bytes())
}
