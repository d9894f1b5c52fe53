/* A PS-X EXE. */
SECTIONS {
  .header : {
    LONG(0x582D5350) LONG(0x45584520) /* "PS-X EXE" */
    . += 8;
    /* The entry, the global pointer, and the program's address and size. */
    LONG(_start) LONG(0) LONG(_start) LONG(LENGTH(FLASH) - 0x800)
    . += 0x10;
    LONG(_stack_start)
    . += 0x7CC;
  } > FLASH
  .start : { KEEP(*(.start)) } > FLASH
}
