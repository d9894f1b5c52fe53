//! Where to put sites.
