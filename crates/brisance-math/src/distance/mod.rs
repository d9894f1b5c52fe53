//! Closest approach of lines, rays, segments and points.
