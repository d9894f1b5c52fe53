//! Sound solids and assets for the fuzzer to damage, and ways to use them.

use std::hint::black_box;
use std::sync::LazyLock;

use brisance::bake::{Baker, Options};
use brisance::body::load::{Force, Load, Solver};
use brisance::body::{Body, Hit, Scope};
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

/// Each solid baked, the second with compact vertices.
pub static ASSETS: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    [0, 1].map(|which| {
        let solid = Solid::open(&SOLIDS[which]).unwrap();
        let options =
            Options::new().anchor_below(-0.9).compact(which == 1).material_names(&["a", "b"]);
        let [mut cutting, mut baking, mut output] = [(); 3].map(|()| vec![0; 1 << 16]);
        let mut fracture = Fracture::new(&solid, &SITES, &mut cutting).unwrap();
        let mut baker = Baker::new(&solid, &options, &mut output, &mut baking).unwrap();
        while let Some(fragment) = fracture.next_fragment().unwrap() {
            baker.add(&fragment).unwrap();
        }
        baker.finish().unwrap().asset().as_bytes().to_vec()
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

/// Strikes a body in every way. However it splits, each fragment is in one group.
pub fn fight(body: &mut Body) {
    let hits = [
        Hit::sphere([0.3, 0.0, 0.0], 0.2).falloff(0.1).damage(0.4),
        Hit::ray([0.0, 5.0, 0.0], [0.0, -1.0, 0.0]),
        Hit::capsule([-1.0, 0.0, 0.0], [0.0, 0.0, 1.0], 0.1),
        Hit::blade([[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0]], [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]], 0.0),
        Hit::plane([0.0; 3], [0.0, 1.0, 0.0]),
        Hit::fragment(0),
        Hit::bond(1),
    ];
    let mut workspace = vec![0xa5; Solver::workspace_bytes(body)];
    for hit in hits {
        let forces = [Force::spin(0, [1.0, 2.0, 3.0]), Force::at(0, [0.0; 3], [0.1, 0.0, 0.0])];
        let load = Load::new().forces(&forces).max_iterations(20);
        if let Ok(mut solver) = Solver::new(body, &load, &mut workspace) {
            black_box((solver.settle(body).unwrap(), solver.stresses(body).count()));
        }
        let _ = black_box(body.pick([0.1, 0.1, 5.0], [0.0, 0.0, -1.0], Scope::default()));
        let _ = black_box(body.hit(&hit));
        while let Some(group) = body.split() {
            black_box((group.mass(), group.parent(), group.is_anchored()));
        }
        let mut members: Vec<u32> = body.groups().flat_map(|group| group.fragments()).collect();
        members.sort_unstable();
        assert!(members.into_iter().eq(0..body.asset().fragment_count()));
    }
    let mut saved = vec![0; Body::saved_bytes(body.asset())];
    body.save(&mut saved).unwrap();
    body.restore(&saved).unwrap();
}
