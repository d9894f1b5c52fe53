//! Faces that are there twice: repeated, or back to back.

use std::collections::HashMap;

use super::soup::Soup;
use super::topology::{Edges, Groups, NONE, mix, side_ends};

/// Two triangles whose normals are nearer to opposite than this are folded onto each other.
const FOLDED: f64 = -0.5;

/// The most volume between the two sides of a bent polygon, as a share of their area to the power
/// of 1.5. A regular tetrahedron has 0.052.
const BACK_TO_BACK: f64 = 0.025;
/// The same for two that face one way, which may be the halves of a solid with one half turned.
const REPEATED: f64 = 1e-4;

/// Keeps one of each set of like faces, and returns how many triangles it dropped. Where the two
/// faced opposite ways, the one that stays is marked as double-sided.
pub(super) fn merge(soup: &mut Soup) -> usize {
    let repeats = merge_groups(soup, &Groups::of(soup.triangles.len(), |_| None));
    // The two sides of a polygon are often cut into triangles differently.
    repeats + merge_groups(soup, &flat_patches(soup))
}

/// Groups that end at folds, and at edges that do not have two triangles.
fn flat_patches(soup: &Soup) -> Groups {
    let mut mates = Edges::of(&soup.triangles).mates();
    let normal = |side: u32| soup.view().vector(side / 3).normalized().unwrap_or_default();
    for (mate, side) in mates.iter_mut().zip(0..).filter(|(mate, _)| **mate != NONE) {
        let agrees = side_ends(&soup.triangles, side) != side_ends(&soup.triangles, *mate);
        if !agrees || normal(side).dot(normal(*mate)) < FOLDED {
            *mate = NONE;
        }
    }
    Groups::of_mates(&mates)
}

/// Groups are alike if they have the same vertices and the same border.
fn merge_groups(soup: &mut Soup, groups: &Groups) -> usize {
    let mut first_seen: HashMap<(u64, u64), (&[u32], u64)> = HashMap::new();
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
        if are_opposed {
            for (&front, &back) in first.iter().zip(group.iter().cycle()) {
                let back = soup.origins[back as usize].source;
                let origin = &mut soup.origins[front as usize];
                origin.is_double_sided = true;
                // Only a triangle with the same corners can lend its attributes.
                origin.reverse = if group.len() == 1 { back } else { origin.reverse };
            }
        }
    }
    soup.retain(|triangle, _| !is_dropped[triangle as usize])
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

/// Drops double-sided patches that are walls between two solids, and returns how many triangles
/// that was. Without such a wall, the faces around it close up into one shell.
pub(super) fn drop_inner_walls(soup: &mut Soup) -> usize {
    let is_double = |side: u32| soup.origins[side as usize / 3].is_double_sided;
    let edges = Edges::of(&soup.triangles);
    let patches = Groups::of_mates(&edges.mates());
    let mut is_wall = vec![true; patches.count()];
    let mut is_fenced = vec![false; patches.count()];
    for edge in edges.iter() {
        let singles = edge.sides().filter(|&side| !is_double(side)).count();
        for side in edge.sides() {
            let patch = patches.of_member[side as usize / 3] as usize;
            let sides = edge.sides().len();
            is_wall[patch] &= is_double(side) && sides > 1 && singles % 2 == 0;
            is_fenced[patch] |= singles > 0;
        }
    }
    let patch_of = |triangle: u32| patches.of_member[triangle as usize] as usize;
    soup.retain(|triangle, _| !(is_wall[patch_of(triangle)] && is_fenced[patch_of(triangle)]))
}
