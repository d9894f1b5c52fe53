//! Set-up, tests, boards and benchmarks.

fn main() {}
