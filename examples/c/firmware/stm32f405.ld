MEMORY {
  FLASH (rx) : ORIGIN = 0x08000000, LENGTH = 1M
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 128K
}
ENTRY(reset)

SECTIONS {
  .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > FLASH
  .ARM.exidx : { *(.ARM.exidx*) } > FLASH
  .data : ALIGN(8) { data_start = .; *(.data*) data_end = .; } > RAM AT > FLASH
  .bss : ALIGN(8) { bss_start = .; *(.bss*) *(COMMON) bss_end = .; } > RAM
  data_image = LOADADDR(.data);
  /* Where newlib's heap starts. Brisance does not use it. */
  end = ALIGN(bss_end, 8);
  stack_top = ORIGIN(RAM) + LENGTH(RAM);
}
