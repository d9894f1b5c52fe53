// The rules. The interrupt updates and draws, and leaves slow jobs for the main loop.
#pragma once
#include <stdint.h>

void game_begin(void);
void game_update(uint16_t keys);
void game_draw(uint16_t *picture);
// Does the job that is waiting, if there is one.
void game_work(void);
