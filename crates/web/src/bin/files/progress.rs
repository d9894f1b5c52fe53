//! Tells JavaScript how the work goes.

use brisance_host::job::Stage;

/// In the order of `STAGES` in `lib/wasm/module.ts`.
#[derive(Clone, Copy)]
pub enum Doing {
    Reading,
    Repairing,
    Scattering,
    Cutting,
    Writing,
}

/// Tells that `done` of `total` things are done, or with no total that a stage has begun.
pub fn tell(doing: Doing, done: usize, total: usize) {
    #[cfg(target_family = "wasm")]
    #[allow(unsafe_code, reason = "JavaScript gives it, and it takes only numbers")]
    #[link(wasm_import_module = "brisance")]
    unsafe extern "C" {
        safe fn progress(stage: u32, done: usize, total: usize);
    }
    #[cfg(not(target_family = "wasm"))]
    fn progress(_: u32, _: usize, _: usize) {}

    progress(doing as u32, done, total);
}

pub fn begin(doing: Doing) {
    tell(doing, 0, 0);
}

pub fn of_stage(stage: Stage) {
    if stage == Stage::Repair {
        begin(Doing::Repairing);
    }
}
