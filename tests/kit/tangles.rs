//! Seeded meshes that cross themselves, some of them with a region that is inside out.

use std::array::from_fn;

use crate::{Dice, Shape};

/// Boxes with whole coordinates from 0 to [`Blocks::SIDE`], each of them solid or turned.
#[derive(Clone, Debug)]
pub struct Blocks(Vec<([[i32; 3]; 2], i32)>);

impl Blocks {
    /// The side of the cube that holds them.
    pub const SIDE: i32 = 6;

    /// So many large `solid` boxes, and a few smaller turned ones.
    pub fn new(dice: &mut Dice, solid: i32) -> Self {
        let turned = dice.whole(1, 3);
        let blocks = (0..solid + turned).map(|index| {
            let (sign, least, most) = if index < solid { (1, 4, Self::SIDE) } else { (-1, 1, 3) };
            let size: [i32; 3] = from_fn(|_| dice.whole(least, most));
            let border = i32::from(sign < 0);
            let low = size.map(|size| dice.whole(border, Self::SIDE - border - size));
            ([low, from_fn(|axis| low[axis] + size[axis])], sign)
        });
        Self(blocks.collect())
    }

    /// Their mesh, with each solid box grown by `wall`, which is under a half.
    pub fn shape(&self, wall: f32) -> Shape {
        let shells = self.0.iter().map(|&(corners, sign)| {
            let [low, high] = corners.map(|corner| corner.map(|value| value as f32));
            match sign > 0 {
                true => {
                    Shape::cuboid(low.map(|value| value - wall), high.map(|value| value + wall))
                }
                false => Shape::cuboid(low, high).turned(),
            }
        });
        shells.fold(Shape::default(), Shape::and)
    }

    /// The winding number at the centre of each unit cube.
    pub fn windings(&self) -> impl Iterator<Item = i32> {
        (0..Self::SIDE.pow(3)).map(|index| {
            let voxel: [i32; 3] = from_fn(|axis| index / Self::SIDE.pow(axis as u32) % Self::SIDE);
            let holds = |[low, high]: [[i32; 3]; 2]| {
                (0..3).all(|axis| (low[axis]..high[axis]).contains(&voxel[axis]))
            };
            self.0.iter().filter(|(corners, _)| holds(*corners)).map(|(_, sign)| sign).sum()
        })
    }
}

/// One shell, a block or a ring, with a few vertices thrown far enough to pass through it.
pub fn crumpled(dice: &mut Dice) -> Shape {
    let mut shape = match dice.one_in(2) {
        true => Shape::voxels(from_fn(|_| dice.whole(1, 3)), |_| true),
        false => Shape::torus(dice.whole(4, 10) as u32, dice.whole(3, 6) as u32, |_, _| 1.0),
    };
    let is_on_lattice = dice.one_in(2);
    for _ in 0..dice.whole(1, 3) {
        let from = dice.pick(&shape.positions);
        let to = from.map(|value| match is_on_lattice {
            true => value + dice.whole(-2, 2) as f32,
            false => value + dice.real(-2.0, 2.0),
        });
        shape = shape.moved(|position| if position == from { to } else { position });
    }
    shape
}
