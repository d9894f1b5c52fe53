//! Scatters a pattern in the solid that the host put in flash, and cuts it at those sites.
#![no_std]
#![no_main]

board::entry!(firmware::scatter);
