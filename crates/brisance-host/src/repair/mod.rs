//! Makes a solid of a messy model.
