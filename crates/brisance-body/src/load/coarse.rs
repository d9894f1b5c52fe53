//! The preconditioner's matrices: each node's own springs, and those between rigid clusters.
//!
//! The clusters' matrix is of 6 × 6 blocks. It is replaced by its Cholesky factor L, in which a
//! block of the diagonal is kept inverted. Blocks that stay zero are passed over.

use brisance_arena::{NONE, Slots};
use brisance_math::Vec3;
use bytemuck::Zeroable;

use super::algebra::{Lump, Six, root};
use super::job::{Job, Phase};
use super::pace::Paused;
use super::space::{Block, triangle};

/// The diagonal is raised by this share, so that rounding rarely loses a pivot.
const RAISE: f32 = 1e-6;
/// A pivot that falls below this share of its entry is only rounding, and is put back.
const LEAST_PIVOT: f32 = 5e-7;
/// The cost of a block times a vector.
const PRODUCT: u32 = 150;

const AXES: [Six; 6] = [
    Six([1.0, 0.0, 0.0, 0.0, 0.0, 0.0]),
    Six([0.0, 1.0, 0.0, 0.0, 0.0, 0.0]),
    Six([0.0, 0.0, 1.0, 0.0, 0.0, 0.0]),
    Six([0.0, 0.0, 0.0, 1.0, 0.0, 0.0]),
    Six([0.0, 0.0, 0.0, 0.0, 1.0, 0.0]),
    Six([0.0, 0.0, 0.0, 0.0, 0.0, 1.0]),
];

impl Block {
    #[inline(never)]
    fn apply(&self, &vector: &Six) -> Six {
        let [a, b, c, d, e, f] = &self.rows;
        let linear = Vec3::new(a.dot(vector), b.dot(vector), c.dot(vector));
        Six::new(linear, Vec3::new(d.dot(vector), e.dot(vector), f.dot(vector)))
    }

    #[inline(never)]
    fn apply_transposed(&self, &Six([u, v, w, x, y, z]): &Six) -> Six {
        let [a, b, c, d, e, f] = &self.rows;
        let linear = a.times(u).plus(b.times(v)).plus(c.times(w));
        linear.plus(d.times(x)).plus(e.times(y)).plus(f.times(z))
    }

    /// The inverse of the Cholesky factor. Its rows are the axes, made orthonormal under this
    /// matrix by Gram and Schmidt's method. `springs` gave the matrix before elimination.
    fn inverse_factor(&self, springs: &Lump) -> Self {
        let entries = Six::new([springs.weight; 3].into(), springs.turning.diagonal()).0;
        let mut inverse = Self { filled: 1, ..Self::zeroed() };
        for (((row, axis), entry), index) in self.rows.iter().zip(&AXES).zip(entries).zip(0..) {
            let shares = inverse.apply(row);
            let pivot = row.dot(*axis) - shares.dot(shares);
            let pivot = if pivot > LEAST_PIVOT * entry { pivot } else { entry };
            let rest = axis.minus(inverse.apply_transposed(&shares));
            inverse.rows.set(index, rest.times(1.0 / root(pivot)));
        }
        inverse
    }
}

/// The blocks of a row that are left of the diagonal, and the one on it.
#[inline(always)]
fn row_of(blocks: &[Block], row: u32) -> Option<(&[Block], &Block)> {
    let (diagonal, left) =
        blocks.get(triangle(row) as usize..)?.get(..row as usize + 1)?.split_last()?;
    Some((left, diagonal))
}

impl Job<'_> {
    /// Adds each spring to its nodes, and to the clusters that it leaves.
    #[inline(never)]
    pub fn fold(&mut self) -> Result<Phase, Paused> {
        let space = &mut self.space;
        while let Some((_, link)) = self.state.pace.along(space.links, 330)? {
            let [first, second] = link.ends;
            let is_leaving = space.nodes.at(first).cluster != space.nodes.at(second).cluster;
            for &end in &link.ends {
                if let Some(node) = space.nodes.get_mut(end as usize)
                    && let Some(cluster) = space.clusters.get_mut(node.cluster as usize)
                {
                    node.springs.add(&link.spring);
                    if is_leaving {
                        cluster.springs.add(&link.spring);
                    }
                }
            }
        }
        Ok(Phase::Clear)
    }

    /// Fills in the diagonal, and clears the rest.
    #[inline(never)]
    pub fn clear(&mut self) -> Result<Phase, Paused> {
        while let Some(row) = self.state.pace.up_to(self.state.part.cluster_count, 500)? {
            self.state.pace.charge(row * 80);
            for column in 0..row {
                self.space.blocks.set(triangle(row) + column, Block::zeroed());
            }
            let springs = self.space.clusters.at(row).springs;
            self.space.blocks.update(triangle(row) + row, |block| {
                block.filled = 1;
                for (row, &axis) in block.rows.iter_mut().zip(&AXES) {
                    let load = springs.apply(axis);
                    *row = load.plus(axis.times(load.dot(axis) * RAISE));
                }
            });
        }
        Ok(Phase::Couple)
    }

    /// Adds the springs between clusters.
    #[inline(never)]
    pub fn couple(&mut self) -> Result<Phase, Paused> {
        let space = &mut self.space;
        while let Some((_, link)) = self.state.pace.along(space.links, 40)? {
            let [first, second] = link.ends;
            let (a, b) = (space.nodes.at(first).cluster, space.nodes.at(second).cluster);
            let (row, column) = (a.max(b), a.min(b));
            if row == column || row == NONE {
                continue;
            }
            self.state.pace.charge(700);
            let arm = |cluster| link.spring.centre() - space.clusters.at(cluster).springs.centre();
            let (row_arm, column_arm) = (arm(row), arm(column));
            space.blocks.update(triangle(row) + column, |block| {
                block.filled = 1;
                for (row, axis) in block.rows.iter_mut().zip(&AXES) {
                    let pull = link.spring.apply(axis.motion_at(row_arm));
                    *row = row.minus(pull.load_from(column_arm));
                }
            });
        }
        Ok(Phase::Factor)
    }

    /// Factors the matrix, a block at a time.
    #[inline(never)]
    pub fn factor(&mut self) -> Result<Phase, Paused> {
        let count = self.state.part.cluster_count;
        while let Some(place) = self.state.pace.up_to(count * count, 30)? {
            let row = place.checked_div(count).unwrap_or(0);
            let column = place - row * count;
            let blocks = &*self.space.blocks;
            let (Some((own, _)), Some((above, pivot)), true) =
                (row_of(blocks, row), row_of(blocks, column), column <= row)
            else {
                continue;
            };
            let mut block = blocks.at(triangle(row) + column);
            self.state.pace.charge(200 + 10 * column);
            for (left, upper) in own.iter().zip(above).filter(|(a, b)| a.filled & b.filled != 0) {
                self.state.pace.charge(6 * PRODUCT);
                block.filled = 1;
                for (row, left) in block.rows.iter_mut().zip(&left.rows) {
                    *row = row.minus(upper.apply(left));
                }
            }
            if row == column {
                self.state.pace.charge(18 * PRODUCT);
                block = block.inverse_factor(&self.space.clusters.at(row).springs);
            } else if block.filled != 0 {
                self.state.pace.charge(6 * PRODUCT);
                block.rows.iter_mut().for_each(|row| *row = pivot.apply(row));
            }
            self.space.blocks.set(triangle(row) + column, block);
        }
        Ok(Phase::Load)
    }

    /// Solves L y = r for the clusters' residuals. The coarse share of the error is then y · y.
    #[inline(never)]
    pub fn forward(&mut self) -> Result<Phase, Paused> {
        let state = &mut *self.state;
        while let Some(row) = state.pace.up_to(state.part.cluster_count, 60 + PRODUCT)? {
            let Some((left, diagonal)) = row_of(self.space.blocks, row) else { break };
            let mut rest = self.space.clusters.at(row).vector;
            for (block, cluster) in left.iter().zip(&*self.space.clusters) {
                if block.filled != 0 {
                    state.pace.charge(PRODUCT);
                    rest = rest.minus(block.apply(&cluster.vector));
                }
            }
            let solved = diagonal.apply(&rest);
            state.part.search.error += solved.dot(solved);
            self.space.clusters.update(row, |cluster| cluster.vector = solved);
        }
        Ok(self.judge())
    }

    /// Solves Lᵀ z = y, which gives the clusters' motions.
    #[inline(never)]
    pub fn backward(&mut self) -> Result<Phase, Paused> {
        let state = &mut *self.state;
        while let Some(row) = state.pace.down_from(state.part.cluster_count, 60 + PRODUCT)? {
            let Some((left, diagonal)) = row_of(self.space.blocks, row) else { break };
            let solved = diagonal.apply_transposed(&self.space.clusters.at(row).vector);
            self.space.clusters.update(row, |cluster| cluster.vector = solved);
            for (block, cluster) in left.iter().zip(&mut *self.space.clusters) {
                if block.filled != 0 {
                    state.pace.charge(PRODUCT);
                    cluster.vector = cluster.vector.minus(block.apply_transposed(&solved));
                }
            }
        }
        Ok(Phase::Direct)
    }
}
