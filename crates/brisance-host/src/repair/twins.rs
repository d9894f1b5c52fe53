//! Faces that are there twice: repeated, or back to back.

use rustc_hash::FxHashMap;

use super::shell::mates_if;
use super::soup::{Front, Soup};
use super::topology::{Groups, mix, side_ends, singletons};

/// Two triangles whose normals are nearer to opposite than this are folded onto each other.
const FOLDED: f64 = -0.5;

/// The most volume between the two sides of a bent polygon, as a share of their area to the power
/// of 1.5. A regular tetrahedron has 0.052.
const BACK_TO_BACK: f64 = 0.025;
/// The same for two that face one way, which may be the halves of a solid with one half turned.
const REPEATED: f64 = 1e-4;

/// Keeps one of each set of like faces, and returns how many triangles it dropped. Where the two
/// faced opposite ways, the one that stays is a front both ways.
pub fn merge(soup: &mut Soup) -> usize {
    let repeats = merge_groups(soup, &Groups::of_sets(singletons(soup.triangles.len())));
    // The two sides of a polygon are often cut into triangles differently.
    repeats + merge_groups(soup, &flat_patches(soup))
}

/// Groups that end at folds, at two-sided triangles, and at edges that do not have two triangles.
fn flat_patches(soup: &Soup) -> Groups {
    let is_one_sided = |triangle: u32| soup.looks[triangle as usize].front != Front::Both;
    Groups::of_mates(&mates_if(soup.view(), |[a, b], clashes, cosine| {
        cosine >= FOLDED && !clashes && is_one_sided(a) && is_one_sided(b)
    }))
}

/// Groups are alike if they have the same vertices and the same border.
fn merge_groups(soup: &mut Soup, groups: &Groups) -> usize {
    let mut first_seen: FxHashMap<(u64, u64), (&[u32], u64)> = FxHashMap::default();
    let mut is_dropped = vec![false; soup.triangles.len()];
    let mut vertices = Vec::new();
    for group in groups.iter() {
        let sides = group.iter().flat_map(|&triangle| 3 * triangle..3 * triangle + 3);
        let ends = sides.map(|side| side_ends(&soup.triangles, side));
        // Inner edges cancel in this sum, and reversing the border negates it.
        let code = |from: u32, to: u32| mix(u64::from(from) << 32 | u64::from(to));
        let border = ends.clone().fold(0_u64, |sum, [from, to]| {
            sum.wrapping_add(code(from, to)).wrapping_sub(code(to, from))
        });
        vertices.clear();
        vertices.extend(ends.map(|[from, _]| from));
        vertices.sort_unstable();
        vertices.dedup();
        let set = vertices.iter().fold(0, |hash, &vertex| mix(hash ^ u64::from(vertex)));

        let key = (set, border.min(border.wrapping_neg()));
        let &mut (first, first_border) = first_seen.entry(key).or_insert((group, border));
        let are_opposed = first_border != border;
        if first[0] == group[0]
            || (group.len() > 1 && enclose_volume(soup, [first, group], are_opposed))
        {
            continue;
        }
        group.iter().for_each(|&triangle| is_dropped[triangle as usize] = true);
        if soup.looks[group[0] as usize].front == Front::Both {
            soup.looks[first[0] as usize].front = Front::Both;
        }
        if are_opposed {
            for (&front, &back) in first.iter().zip(group.iter().cycle()) {
                let back = soup.looks[back as usize].source;
                let look = &mut soup.looks[front as usize];
                look.front = Front::Both;
                // Only a triangle with the same corners can lend its attributes.
                look.reverse = if group.len() == 1 { back } else { look.reverse };
            }
        }
    }
    soup.retain(|triangle| !is_dropped[triangle as usize])
}

fn enclose_volume(soup: &Soup, pair: [&[u32]; 2], are_opposed: bool) -> bool {
    // Measured from a corner of the first, so that the two volumes can be added.
    let first = soup.view().measure(pair[0].iter().copied());
    let both = soup.view().measure(pair.into_iter().flatten().copied());
    let (volume, limit) = match are_opposed {
        true => (both.volume, BACK_TO_BACK),
        false => (2.0 * first.volume - both.volume, REPEATED),
    };
    volume.abs() > limit * both.area * both.area.sqrt()
}
