//! Scatters, cuts and bakes the solid that the host put in flash, and makes a body of it.
#![no_std]
#![no_main]

board::entry!(firmware::bake);
