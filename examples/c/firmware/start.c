// From reset to `main` on a Cortex-M4F, with newlib printing through semihosting.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

extern char data_image[], data_start[], data_end[], bss_start[], bss_end[], stack_top[];
void initialise_monitor_handles(void);
int main(void);

void reset(void) {
    volatile uint32_t *const coprocessor_access = (volatile uint32_t *)0xE000ED88;
    *coprocessor_access |= 0xFu << 20;  // Turns the FPU on.
    __asm__ volatile("dsb\n isb");
    memcpy(data_start, data_image, (size_t)(data_end - data_start));
    memset(bss_start, 0, (size_t)(bss_end - bss_start));
    initialise_monitor_handles();
    exit(main());
}

// `exit` calls it, and the start files that would have it are left out.
void _fini(void) {}

__attribute__((section(".vectors"), used)) static const struct {
    char *stack;
    void (*reset)(void), (*nmi)(void), (*hard_fault)(void);
} vectors = {stack_top, reset, abort, abort};
