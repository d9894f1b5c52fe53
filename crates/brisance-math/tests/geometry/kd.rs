use std::array::from_fn;

use brisance_math::kd::{self, Item, Node};
use brisance_tests::Dice;

#[test]
fn the_tree_reaches_each_leaf_once_and_a_plane_parts_each_pair_of_children() {
    let dice = &mut Dice::new(4);
    assert!(Node::root(0).is_none());
    for count in 1..130 {
        let item = |index| Item { point: from_fn(|_| dice.whole(-20, 20)), index };
        let mut items: Vec<_> = (0..count).map(item).collect();
        kd::sort(&mut items, 1);
        let mut names: Vec<_> = items.iter().map(|item| item.index).collect();
        names.sort_unstable();
        assert!(names.into_iter().eq(0..count));

        let mut runs = vec![None; Node::count(count as usize)];
        let mut next = Node::root(count);
        while let Some(node) = next {
            assert_eq!(runs[node.slot() as usize].replace(node.leaves()), None);
            next = node.first_child().or(node.next());
        }
        assert!((0..count).all(|leaf| runs[2 * leaf as usize] == Some(leaf..leaf + 1)));

        let mut done: Vec<_> = (0..runs.len()).map(|slot| slot % 2 == 0).collect();
        Node::bottom_up(count, &mut |parent, low, high| {
            assert!(done[low as usize] && done[high as usize]);
            done[parent as usize] = true;
            let [all, low, high] = [parent, low, high].map(|k| runs[k as usize].clone().unwrap());
            assert_eq!((low.start, low.end, high.end), (all.start, high.start, all.end));
            assert!((0..3).any(|axis| {
                let place = |leaf: u32| items[leaf as usize].point[axis];
                low.clone().map(place).max() <= high.clone().map(place).min()
            }));
        });
        assert!(!done.contains(&false));
    }
}
