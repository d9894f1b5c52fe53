//! Sets `cfg(small)`.

fn main() {
    brisance_tuning::decide();
}
