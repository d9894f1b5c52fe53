/* A homebrew card, whose ARM9 program is all of the image after the header. */
SECTIONS {
  .header : {
    . += 0x0C;
    LONG(0x23232323) /* the game code, #### */
    . += 0x10;
    /* For each processor: the offset, entry, address and size of its program. */
    LONG(0x200) LONG(_start) LONG(_start) LONG(LENGTH(FLASH) - 0x200)
    LONG(0x1FC) LONG(0x03800000) LONG(0x03800000) LONG(4)
    . += 0x1BC;
    LONG(0xEAFFFFFE) /* the ARM7's program, a branch to itself */
  } > FLASH
  .start : { KEEP(*(.start)) } > FLASH
}
