//! The stand-ins for the standard library, against the standard library.

use std::array::from_fn;

use brisance_arena::{Arena, Full, Indices, sets, sort};
use brisance_tests::Dice;

#[test]
fn sorting_agrees_with_the_library_and_survives_a_bad_order() {
    let dice = &mut Dice::new(1);
    for (length, most) in (0..70).chain([1000]).flat_map(|length| [(length, 3), (length, 9999)]) {
        let items: Vec<_> = (0..length).map(|_| dice.whole(0, most) as u32).collect();
        let [mut expected, mut found, mut muddled] = from_fn(|_| items.clone());
        expected.sort_unstable();
        sort::words(&mut found);
        assert_eq!(found, expected);
        assert!(sort::runs(&mut found, |&item| item).eq(expected.chunk_by_mut(|a, b| a == b)));
        sort::by_key(&mut found, |&item| !item);
        assert!(found.iter().eq(expected.iter().rev()));
        sort::by(&mut muddled, |a, b| (a + 2 * b) % 3 != 1);
        muddled.sort_unstable();
        assert_eq!(muddled, expected);
    }
}

#[test]
fn permuting_takes_each_item_to_its_place() {
    let mut places: Vec<_> = (0..100).collect();
    Dice::new(2).shuffle(&mut places);
    let mut items = places.clone();
    sort::permute(&mut places, &mut |a, b| items.swap(a as usize, b as usize));
    assert!(items.into_iter().eq(0..100));
}

#[test]
fn sets_agree_with_relabelling() {
    let (dice, mut parents) = (&mut Dice::new(3), [7; 200]);
    let mut lowest: [u32; 200] = from_fn(|member| member as u32);
    sets::separate(&mut parents);
    for _ in 0..150 {
        let [a, b] = from_fn(|_| dice.whole(0, 199) as u32);
        let [x, y] = [a, b].map(|member| lowest[member as usize]);
        assert_eq!(sets::join(&mut parents, a, b), x != y);
        lowest = lowest.map(|label| if label == x.max(y) { x.min(y) } else { label });
        assert_eq!(sets::root(&mut parents, a), x.min(y));
    }
    let roots: Vec<_> = (0..200).filter(|&member| lowest[member as usize] == member).collect();
    assert_eq!(sets::number(&mut parents) as usize, roots.len());
    assert_eq!(parents.map(|set| roots[set as usize]), lowest);
}

#[test]
fn narrow_indices_read_as_wide_ones() {
    for count in 0..8 {
        let wide: Vec<u32> = (0..count).map(|place| 0xFFFF - 9000 * place).collect();
        let mut narrow = wide.clone();
        Indices::narrow(&mut narrow);
        narrow.truncate(wide.len().div_ceil(2));
        for indices in [Indices::new(&wide, false), Indices::new(&narrow, true)] {
            assert!((0..count).map(|place| indices.at(place)).eq(wide.iter().copied()));
        }
    }
}

#[test]
fn work_fits_its_peak_and_no_less() {
    let work = |words: usize| -> Result<_, Full> {
        let mut buffer = vec![0; words];
        let mut arena = Arena::new(&mut buffer);
        arena.filled(3, [1_u32; 2])?;
        arena.scope(|inner| inner.take::<u32>(10).map(drop))?;
        arena.take::<u32>(2)?;
        Ok((arena.used(), arena.peak()))
    };
    assert_eq!(work(16).ok(), Some((8, 16)));
    assert!((0..16).all(|words| work(words).is_err()));
}
