//! Brisance: ffi.
#![no_std]
