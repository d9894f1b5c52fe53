// The registers of the Game Boy Advance that the game uses.
#pragma once
#include <stdint.h>

#define REGISTER(offset) (*(volatile uint16_t *)(0x04000000 + (offset)))
#define DISPLAY_CONTROL REGISTER(0x000)
#define DISPLAY_STATUS REGISTER(0x004)
#define NOISE_ENVELOPE REGISTER(0x078)
#define NOISE_PITCH REGISTER(0x07C)
#define SOUND_CHANNELS REGISTER(0x080)
#define SOUND_MIX REGISTER(0x082)
#define SOUND_POWER REGISTER(0x084)
#define KEYS_UP REGISTER(0x130)
#define INTERRUPTS_WANTED REGISTER(0x200)
#define INTERRUPTS_RAISED REGISTER(0x202)
#define WAIT_STATES REGISTER(0x204)
#define INTERRUPTS_ON REGISTER(0x208)
#define INTERRUPT_HANDLER (*(void (*volatile *)(void))0x03007FFC)
#define SCREEN_SHIFT_Y (*(volatile int32_t *)0x0400002C)
#define PALETTE ((volatile uint16_t *)0x05000000)
#define PAGE(number) ((uint16_t *)(0x06000000 + 0xA000 * (number)))

enum { KEY_A = 1, KEY_START = 8, KEY_RIGHT = 16, KEY_LEFT = 32, KEY_UP = 64, KEY_DOWN = 128 };

// Arm code in the fast RAM.
#define FAST __attribute__((section(".fast"), target("arm"), noinline))
