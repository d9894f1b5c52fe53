@ The cartridge's header, and the way from there to `main`.
    .section .start, "ax"
    .arm
    .global _start
_start:
    b reset
    .space 156                  @ the logo, which only hardware asks for
    .ascii "SIEGE\0\0\0\0\0\0\0"
    .space 6
    .byte 0x96
    .space 10
    .byte -(0x19 + 0x96 + 'S' + 'I' + 'E' + 'G' + 'E') & 0xFF
    .space 2

reset:
    msr cpsr_c, #0x12           @ The interrupt draws, so it needs more stack than the BIOS gives.
    ldr sp, =interrupt_stack_top
    msr cpsr_c, #0x1F
    ldr sp, =stack_top

    ldr r0, =fast_image
    ldr r1, =fast_start
    ldr r2, =fast_end
1:  ldr r3, [r0], #4
    str r3, [r1], #4
    cmp r1, r2
    blo 1b

    mov r3, #0
    ldr r1, =bss_start
    ldr r2, =bss_end
2:  str r3, [r1], #4
    cmp r1, r2
    blo 2b

    ldr r0, =main
    bx r0
