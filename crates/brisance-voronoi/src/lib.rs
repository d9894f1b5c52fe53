//! Brisance: voronoi.
#![no_std]
