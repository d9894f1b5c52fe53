//! Arguments that several subcommands share.
#![allow(dead_code)]

pub mod numbers;
