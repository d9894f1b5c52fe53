//! Splitting a soup into shells that are each wound one way.

use super::soup::Soup;
use super::topology::{Edges, Groups, NONE, side_ends};

/// The share of a shell's area that must agree for its winding to be taken as meant.
const CLEAR_MAJORITY: f64 = 0.75;

/// Triangles joined by edges that have just two.
pub(super) struct Shell {
    pub soup: Soup,
    /// Whether the model says clearly which side is the front.
    pub has_front: bool,
    /// The share of its area that is double-sided.
    pub double_sided: f64,
    /// How many of its triangles now face against the way that they were read.
    pub turned: usize,
}

impl Shell {
    pub(super) fn turn(&mut self) {
        self.soup.turn_all();
        self.turned = self.soup.triangles.len() - self.turned;
    }
}

/// The shells, each wound as most of its area was.
pub(super) fn split(soup: &Soup) -> Vec<Shell> {
    let mates = Edges::of(&soup.triangles).mates();
    let mut is_turned: Vec<Option<bool>> = vec![None; soup.triangles.len()];
    let mut shells = Vec::new();
    for group in Groups::of_mates(&mates).iter() {
        let (mut area, mut turned_area, mut double_area) = (0.0, 0.0, 0.0);
        for &triangle in group {
            let from_neighbour = (3 * triangle..3 * triangle + 3).find_map(|side| {
                let mate = Some(mates[side as usize]).filter(|&mate| mate != NONE)?;
                let clashes = side_ends(&soup.triangles, side) == side_ends(&soup.triangles, mate);
                Some(is_turned[mate as usize / 3]? != clashes)
            });
            let turns = from_neighbour.unwrap_or(false);
            is_turned[triangle as usize] = Some(turns);
            let size = soup.view().vector(triangle).length();
            area += size;
            turned_area += if turns { size } else { 0.0 };
            double_area += if soup.origins[triangle as usize].is_double_sided { size } else { 0.0 };
        }
        if area == 0.0 {
            continue;
        }
        let mut shell = Shell {
            soup: soup.part(group),
            has_front: turned_area.max(area - turned_area) >= CLEAR_MAJORITY * area,
            double_sided: double_area / area,
            turned: 0,
        };
        let majority_turns = 2.0 * turned_area > area;
        for (&triangle, place) in group.iter().zip(0..) {
            if is_turned[triangle as usize] != Some(majority_turns) {
                shell.soup.turn(place);
                shell.turned += 1;
            }
        }
        shells.push(shell);
    }
    shells
}
