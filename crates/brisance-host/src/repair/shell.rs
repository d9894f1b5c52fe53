//! Winding each shell one way. A *shell* is triangles joined by edges that have just two, and are
//! no folds.

use std::ops::Range;

use brisance_arena::NONE;

use super::soup::{Front, Soup, View};
use super::topology::{Edges, Groups, side_ends};
use crate::model::Point;

/// The share of a shell's area that must agree for its winding to be taken as meant.
const CLEAR_MAJORITY: f64 = 0.75;

/// Two triangles whose normals are nearer to opposite than this lie on each other.
const FOLDED: f64 = -0.95;

/// Each side's mate, if `holds` for their two triangles, whether those are wound against each
/// other, and the cosine between them once they are wound alike.
pub fn mates_if(view: View, holds: impl Fn([u32; 2], bool, f64) -> bool) -> Vec<u32> {
    let mut mates = Edges::of(view.triangles).mates();
    let normals: Vec<Point> = view.all().map(|triangle| view.normal(triangle)).collect();
    for (mate, side) in mates.iter_mut().zip(0..).filter(|(mate, _)| **mate != NONE) {
        let clashes = side_ends(view.triangles, side) == side_ends(view.triangles, *mate);
        let cosine = normals[side as usize / 3].dot(normals[*mate as usize / 3]);
        if !holds([side / 3, *mate / 3], clashes, if clashes { -cosine } else { cosine }) {
            *mate = NONE;
        }
    }
    mates
}

/// Puts the one-sided triangles first, in their order, and returns how many those are.
pub fn put_one_sided_first(soup: &mut Soup) -> usize {
    let all = soup.triangles.iter().copied().zip(soup.looks.iter().copied());
    let (first, rest): (Vec<_>, Vec<_>) = all.partition(|(_, look)| look.front != Front::Both);
    let count = first.len();
    (soup.triangles, soup.looks) = first.into_iter().chain(rest).unzip();
    count
}

/// Winds the shells of these triangles as most of each one's area was. Returns the shells, with
/// triangles counted from the start of the range, and how many triangles were turned.
pub fn wind(soup: &mut Soup, range: Range<usize>) -> (Groups, usize) {
    let (first, triangles) = (range.start as u32, soup.triangles[range].to_vec());
    let view = View { points: &soup.points, triangles: &triangles };
    let mates = mates_if(view, |_, _, cosine| cosine >= FOLDED);
    let shells = Groups::of_mates(&mates);
    let mut is_against: Vec<Option<bool>> = vec![None; triangles.len()];
    let mut turned = 0;
    for shell in shells.iter() {
        let (mut area, mut area_against) = (0.0, 0.0);
        for &triangle in shell {
            let from_neighbour = (3 * triangle..3 * triangle + 3).find_map(|side| {
                let mate = Some(mates[side as usize]).filter(|&mate| mate != NONE)?;
                let clashes = side_ends(&triangles, side) == side_ends(&triangles, mate);
                Some(is_against[mate as usize / 3]? != clashes)
            });
            is_against[triangle as usize] = from_neighbour.or(Some(false));
            let size = soup.view().area(first + triangle);
            area += size;
            area_against += if from_neighbour == Some(true) { size } else { 0.0 };
        }
        let is_clear = area_against.max(area - area_against) >= CLEAR_MAJORITY * area;
        for &triangle in shell {
            if is_against[triangle as usize] != Some(2.0 * area_against > area) {
                soup.turn(first + triangle);
                turned += 1;
            }
            let look = &mut soup.looks[(first + triangle) as usize];
            if look.shell_area == 0.0 {
                look.shell_area = area as f32;
            }
            if !is_clear && look.front != Front::Both {
                look.front = Front::Unknown;
            }
        }
    }
    (shells, turned)
}
