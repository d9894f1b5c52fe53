//! Brisance: clip.
#![no_std]
