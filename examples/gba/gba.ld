MEMORY {
  ROM (rx) : ORIGIN = 0x08000000, LENGTH = 32M
  EWRAM (rw) : ORIGIN = 0x02000000, LENGTH = 256K
  /* Two stacks take the first 8K of IWRAM, and the BIOS has its last 256 bytes. */
  IWRAM (rwx) : ORIGIN = 0x03002000, LENGTH = 24K - 256
}
ENTRY(_start)
stack_top = 0x03001A00;
interrupt_stack_top = 0x03002000;

SECTIONS {
  .start : { KEEP(*(.start)) } > ROM

  /* IWRAM is 32 bits wide and never waits. The cartridge is 16 bits wide, and does. */
  .fast : ALIGN(4) {
    fast_start = .;
    *(.fast .data*)
    *libgcc.a:*(.text*)
    /* Where the cutter spends most of its time. */
    *(.text.*brisance_math*exact* .text.*brisance_math*ratio* .text.*brisance_delaunay*)
    *(.text.*brisance_math*multiply* .text.*brisance_math*coarse*)
    *(.text.*brisance_clip*cell*polygon* .text.*brisance_clip*outcode* .text.*Solid*points*)
    *(.text.*compiler_builtins*float*add* .text.*compiler_builtins*shift* .text.*Vec3*dot*)
    . = ALIGN(4);
    fast_end = .;
  } > IWRAM AT > ROM
  fast_image = LOADADDR(.fast);

  .text : { *(.text*) *(.rodata*) } > ROM
  .bss (NOLOAD) : ALIGN(4) { bss_start = .; *(.bss*) *(COMMON) . = ALIGN(4); bss_end = .; } > EWRAM
  /DISCARD/ : { *(.ARM.exidx*) *(.ARM.extab*) }
}
