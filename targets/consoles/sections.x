/* What follows the header in every console's image. */
ENTRY(_start)

SECTIONS {
  .text : ALIGN(4) { *(.text .text.*) } > FLASH
  .rodata : ALIGN(8) {
    _copied = .;
    LONG(LOADADDR(.data)) LONG(ADDR(.data)) LONG(ADDR(.data) + SIZEOF(.data))
    LONG(_fast_stored) LONG(_fast_start) LONG(_fast_end)
    *(.rodata .rodata.* .got .got2)
  } > FLASH
  .data : ALIGN(8) { *(.data .data.* .sdata .sdata.*) . = ALIGN(4); } > RAM AT > FLASH
  .bss (NOLOAD) : ALIGN(8) {
    _bss_start = .;
    *(.bss .bss.* .sbss .sbss.*)
    . = ALIGN(8);
    __sheap = .;
  } > RAM
  /DISCARD/ : { *(.ARM.exidx* .ARM.extab* .eh_frame* .MIPS.abiflags .reginfo .pdr) }
}

PROVIDE(_fast_stored = 0);
PROVIDE(_fast_start = 0);
PROVIDE(_fast_end = 0);
