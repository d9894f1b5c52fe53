//! Where a body keeps the fragments and bonds that shots make.
//!
//! A game needs none of this: `brisance::shot` cuts a fragment, and stores the result through an
//! [`Editor`]. What is stored is read through [`View`](crate::View) like the asset's own.

mod editor;
mod heap;
mod links;
mod shard;

pub use editor::{Editor, NewBond};
pub(crate) use heap::{BLOCK_HEAD, Field, Mark, Pool, PoolMut, Room};
pub(crate) use shard::{BARE, Shard, pooled_index_size};
pub use shard::{NewFragment, Origin};
