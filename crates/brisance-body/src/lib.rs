//! Brisance: body.
#![no_std]
