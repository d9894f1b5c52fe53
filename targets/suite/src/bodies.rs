//! Cases that bake an asset and strike it.

use brisance::bake::Options;
use brisance::body::Asset;

use crate::hash::Hash;
use crate::{Failure, Outcome, take};

/// The frozen sample, read in place from flash.
pub fn fight_from_flash(memory: &mut [u8]) -> Result<Outcome, Failure> {
    let bytes =
        include_bytes!("../../../crates/brisance-body/tests/samples/column-compact.brisance");
    Ok(Outcome { digest: fight::fight(Asset::open(bytes)?, memory)?, bytes: 0 })
}

pub fn bake_and_fight(mut memory: &mut [u8]) -> Result<Outcome, Failure> {
    let (output, options) = (take(&mut memory, 20 * 1024)?, Options::new().hull_vertices(12));
    let baked = fight::bake::<8>([2.0, 3.0, 1.0], options.compact(true), output, memory)?;
    let mut hash = Hash::new();
    hash.bytes(baked.asset().as_bytes());
    hash.word(fight::fight(baked.asset(), memory)?);
    Ok(Outcome { digest: hash.0, bytes: baked.workspace_bytes() })
}
