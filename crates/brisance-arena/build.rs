//! Sets `cfg(small)`, and guards every other crate, since they all depend on this one.

fn main() {
    brisance_tuning::refuse_miscompilation();
    brisance_tuning::decide();
}
