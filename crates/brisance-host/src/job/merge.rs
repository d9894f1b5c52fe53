//! Which fragments become one piece.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::Bond;

/// The piece of each fragment, numbered in the order of their first fragments.
///
/// The smallest piece under `min_size` × the fragments' mean volume joins the neighbour with which
/// it shares most area, until none is left that has a neighbour. The lower index wins a tie.
pub(super) fn owners(volumes: &[f64], bonds: &[Bond], min_size: f64) -> Vec<u32> {
    let mut joined: Vec<u32> = (0..volumes.len() as u32).collect();
    if min_size == 0.0 {
        return joined;
    }
    let least = min_size * volumes.iter().sum::<f64>() / volumes.len() as f64;
    let mut volumes = volumes.to_vec();
    let mut areas = vec![BTreeMap::<u32, f64>::new(); volumes.len()];
    for &Bond { fragments: [a, b], area, .. } in bonds {
        share(&mut areas, a, b, area);
    }
    // Positive floats are in the order of their bits.
    let entry = |volume: f64, piece: u32| Reverse((volume.to_bits(), piece));
    let mut queue: BinaryHeap<_> = volumes.iter().zip(0..).map(|(&v, p)| entry(v, p)).collect();
    let mut merges = Vec::new();
    while let Some(Reverse((bits, small))) = queue.pop() {
        let volume = volumes[small as usize];
        if volume >= least || volume.to_bits() != bits {
            continue;
        }
        let neighbours = std::mem::take(&mut areas[small as usize]);
        let largest = neighbours.iter().rev().max_by(|a, b| a.1.total_cmp(b.1));
        let Some((&host, _)) = largest else { continue };
        for (&neighbour, &area) in &neighbours {
            areas[neighbour as usize].remove(&small);
            if neighbour != host {
                share(&mut areas, host, neighbour, area);
            }
        }
        volumes[host as usize] += volume;
        queue.push(entry(volumes[host as usize], host));
        merges.push((small, host));
    }
    for &(small, host) in merges.iter().rev() {
        joined[small as usize] = joined[host as usize];
    }
    let mut numbers = BTreeMap::new();
    let number = |&host: &u32| {
        let next = numbers.len() as u32;
        *numbers.entry(host).or_insert(next)
    };
    joined.iter().map(number).collect()
}

fn share(areas: &mut [BTreeMap<u32, f64>], a: u32, b: u32, area: f64) {
    *areas[a as usize].entry(b).or_default() += area;
    *areas[b as usize].entry(a).or_default() += area;
}

/// The fragments of each piece, in order.
pub(super) fn groups(owners: &[u32]) -> Vec<Vec<u32>> {
    let mut groups = vec![Vec::new(); owners.iter().max().map_or(0, |&last| last as usize + 1)];
    for (&owner, fragment) in owners.iter().zip(0..) {
        groups[owner as usize].push(fragment);
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bonds(list: &[(u32, u32, f64)]) -> Vec<Bond> {
        let (centroid, normal) = ([0.0; 3], [1.0, 0.0, 0.0]);
        list.iter()
            .map(|&(a, b, area)| Bond { fragments: [a, b], area, centroid, normal })
            .collect()
    }

    #[test]
    fn a_speck_joins_the_largest_bond_and_not_the_largest_neighbour() {
        let bonds = bonds(&[(0, 1, 1.0), (1, 2, 2.0)]);
        assert_eq!(owners(&[20.0, 0.1, 10.0], &bonds, 0.1), [0, 1, 1]);
        assert_eq!(owners(&[20.0, 0.1, 10.0], &bonds, 0.0), [0, 1, 2]);
    }

    #[test]
    fn specks_that_have_joined_add_their_bonds() {
        let bonds = bonds(&[(1, 2, 9.0), (0, 1, 2.0), (0, 2, 2.0), (2, 3, 3.0)]);
        assert_eq!(owners(&[10.0, 0.1, 0.2, 10.0], &bonds, 0.5), [0, 0, 0, 1]);
    }

    #[test]
    fn specks_that_together_are_large_enough_stop() {
        let bonds = bonds(&[(0, 1, 1.0), (1, 2, 2.0)]);
        assert_eq!(owners(&[10.0, 1.0, 1.0], &bonds, 0.4), [0, 1, 1]);
    }

    #[test]
    fn a_loose_speck_stays() {
        assert_eq!(owners(&[10.0, 0.1, 10.0], &bonds(&[(0, 2, 1.0)]), 0.5), [0, 1, 2]);
    }
}
