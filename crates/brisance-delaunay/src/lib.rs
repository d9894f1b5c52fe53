//! Brisance: delaunay.
#![no_std]
