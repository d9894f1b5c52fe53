//! Sound solids, assets and bodies for the fuzzer to damage.

use std::sync::LazyLock;

use brisance::bake::{self, Baker, Options};
use brisance::body::{Asset, Body, Hit};
use brisance::shot::{self, Shot};
use brisance::{Fracture, Mesh, Solid};

pub const POSITIONS: [[f32; 3]; 6] =
    [[1., 0., 0.], [-1., 0., 0.], [0., 1., 0.], [0., -1., 0.], [0., 0., 1.], [0., 0., -1.]];
pub const TRIANGLES: [[u32; 3]; 8] =
    [[0, 2, 4], [2, 1, 4], [1, 3, 4], [3, 0, 4], [2, 0, 5], [1, 2, 5], [3, 1, 5], [0, 3, 5]];
pub const SITES: [[f32; 3]; 5] =
    [[0., -0.5, 0.], [0., 0.5, 0.], [0.4, 0., 0.1], [-0.3, 0.1, 0.2], [0., 0., -0.4]];

/// An octahedron, bare and with every attribute.
pub static SOLIDS: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    let (uvs, fours) = (POSITIONS.map(|[x, y, _]| [x, y]), [[1.0, 0.0, 0.0, 1.0]; 6]);
    let bare = Mesh::new(&POSITIONS, &TRIANGLES);
    let rich = bare.normals(&POSITIONS).uvs(&uvs).colours(&fours).tangents(&fours);
    [bare, rich.materials(&[0, 0, 0, 0, 1, 1, 1, 1])].map(|mesh| {
        Solid::prepare(&mesh, &mut vec![0; mesh.prepare_bytes()]).unwrap().as_bytes().to_vec()
    })
});

/// Each solid baked with its whole mesh, the second with compact vertices; the first with a level of
/// chunks; the second with no anchors; and an asset of version 1.
pub static ASSETS: LazyLock<[Vec<u8>; 5]> = LazyLock::new(|| {
    let loose = Options::new().whole_mesh(true).material_names(&["a", "b"]);
    let anchored = loose.anchor_below(-0.9);
    [
        baked(&SOLIDS[0], &SITES, &anchored),
        baked(&SOLIDS[1], &SITES, &anchored.compact(true)),
        with_a_level(&SOLIDS[0], &anchored),
        baked(&SOLIDS[1], &SITES[..1], &loose),
        include_bytes!("../../../crates/brisance-body/tests/samples/column-compact.brisance")
            .into(),
    ]
});

fn baked(solid: &[u8], sites: &[[f32; 3]], options: &Options) -> Vec<u8> {
    let solid = Solid::open(solid).unwrap();
    let [mut cutting, mut baking, mut output] = [(); 3].map(|()| vec![0; 1 << 16]);
    let mut fracture = Fracture::new(&solid, sites, &mut cutting).unwrap();
    let mut baker = Baker::new(&solid, options, &mut output, &mut baking).unwrap();
    while let Some(fragment) = fracture.next_fragment().unwrap() {
        baker.add(&fragment).unwrap();
    }
    baker.finish().unwrap().asset().as_bytes().to_vec()
}

fn with_a_level(solid: &[u8], options: &Options) -> Vec<u8> {
    let coarse = baked(solid, &SITES[..2], options);
    let [mut memory, mut workspace, mut output] = [(); 3].map(|()| vec![0; 1 << 16]);
    let mut body = Body::with_pool(Asset::open(&coarse).unwrap(), &mut memory).unwrap();
    for fragment in 0..2 {
        shot::divide(&mut body, fragment, &SITES[2..], &mut workspace).unwrap();
    }
    let mut fragments: Vec<_> =
        body.view().fragments().map(|at| (at.baked_index(), at.index())).collect();
    fragments.sort_unstable();
    let (chunks, order): (Vec<_>, Vec<_>) = fragments.into_iter().unzip();
    let source = (&Solid::open(solid).unwrap(), body.view());
    let baked = bake::levels(source, (&order, &chunks), options, &mut output, &mut workspace);
    baked.unwrap().asset().as_bytes().to_vec()
}

/// A body that has been played with.
pub struct Used {
    pub asset: Asset<'static>,
    pub state: Vec<u8>,
    pub saved: Vec<u8>,
}

/// One of each asset, with parts and bonds in its pool, vacant indices, and groups yet to report.
pub static USED: LazyLock<[Used; 5]> = LazyLock::new(|| {
    ASSETS.each_ref().map(|bytes| {
        let asset = Asset::open(bytes).unwrap();
        let (mut state, mut workspace) = (vec![0; 20 << 10], vec![0; 1 << 16]);
        let mut body = Body::with_pool(asset, &mut state).unwrap();
        let last = asset.fragments().last().unwrap();
        let shot = Shot::sphere(last.mesh().position(0).unwrap(), 0.3).pieces(3);
        let report = shot::fire(&mut body, &shot, &mut workspace).unwrap();
        assert!(report.parts() > 2);
        while body.split().is_some() {}
        body.release(body.groups().last().unwrap().id()).unwrap();
        body.hit(&Hit::fragment(0)).unwrap();
        _ = body.split();
        let saved = body.save(&mut workspace).unwrap().to_vec();
        Used { asset, state, saved }
    })
});

/// A copy of `sound` with the edits that `script` spells: a place, a kind and a word each.
/// Random bytes would almost never get past the first checks.
pub fn damaged(sound: &[u8], script: &[u8]) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    for &[low, high, kind, ref word @ ..] in script.as_chunks::<7>().0 {
        let at = usize::from(u16::from_le_bytes([low, high])) % bytes.len().max(1);
        let Some(old) = bytes.get_mut(at & !3..).and_then(|rest| rest.first_chunk_mut::<4>())
        else {
            continue;
        };
        match kind % 16 {
            0..=3 => *old = *word,
            4..=7 => {
                *old = u32::from_le_bytes(*old)
                    .wrapping_add_signed((word[0] as i8).into())
                    .to_le_bytes()
            }
            8..=10 => old[at % 4] = word[0],
            11..=13 => {
                let from =
                    4 * usize::from(u16::from_le_bytes([word[0], word[1]])) % (sound.len() & !3);
                old.copy_from_slice(&sound[from..from + 4]);
            }
            14 => bytes.truncate(at),
            _ => drop(bytes.splice(at..at, *word)),
        }
    }
    bytes
}

/// Stores the CRC-32 of the bytes in `covered` at `at`, if they are all there.
pub fn seal(bytes: &mut [u8], at: usize, covered: std::ops::Range<usize>) {
    static CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
    let sum = bytes.get(covered).map(|covered| CRC.checksum(covered));
    if let Some((sum, field)) = sum.zip(bytes.get_mut(at..at + 4)) {
        field.copy_from_slice(&sum.to_le_bytes());
    }
}
