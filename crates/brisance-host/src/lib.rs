//! What Brisance needs on a desktop: files, repair, pictures and threads.
//!
//! [`read`] gives a [`model`], a [`job`] takes it through [`repair`] and [`cut`], and the pieces go
//! to [`write`](mod@write), [`preview`] or [`bake`]. Start with the example of [`job`].
//! A [`makeup`] says what the model is made of.

pub mod bake;
pub mod cut;
pub mod diagram;
mod gaps;
pub mod job;
pub mod makeup;
pub mod model;
pub mod preview;
pub mod read;
pub mod repair;
mod workspace;
pub mod write;
