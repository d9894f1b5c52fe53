//! Reads models and sites from files.
