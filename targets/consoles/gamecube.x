/* A DOL with one section, which is all of the image after the header. */
SECTIONS {
  .header : {
    LONG(0x100) /* its offset */
    . += 0x44;
    LONG(_start) /* its address */
    . += 0x44;
    LONG(LENGTH(FLASH) - 0x100) /* its size */
    . += 0x4C;
    LONG(_start) /* the entry */
    . += 0x1C;
  } > FLASH
  .start : { KEEP(*(.start)) } > FLASH
}
