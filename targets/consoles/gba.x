/* A cartridge, without the logo that hardware asks for. */
SECTIONS {
  .header : {
    LONG(0xEA00002E) /* a branch over the header */
    . += 0xAE;
    BYTE(0x96)
    . += 0x0A;
    BYTE(0x51) /* the checksum */
    SHORT(0)
  } > FLASH
  .start : { KEEP(*(.start)) } > FLASH

  /* IWRAM is 32 bits wide and never waits. The cartridge is 16 bits wide, and does. */
  .fast : ALIGN(4) {
    _fast_start = .;
    *libgcc.a:*(.text*)
    /* Where the cutter spends most of its time. */
    *(.text.*brisance_math*exact* .text.*brisance_math*ratio* .text.*brisance_delaunay*)
    *(.text.*brisance_clip*cell*polygon* .text.*brisance_clip*outcode* .text.*Solid*points*)
    /* And `Pattern::even`. */
    *(.text.*pattern*tree*earest* .text.*Occupancy*contains* .text.*pattern*even*fill*closure*)
    . = ALIGN(4);
    _fast_end = .;
  } > FAST AT > FLASH
  _fast_stored = LOADADDR(.fast);
}
