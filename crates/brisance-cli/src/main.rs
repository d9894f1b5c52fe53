//! The `brisance` command.

fn main() {}
