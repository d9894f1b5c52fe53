// All that the game asks of Brisance. It takes many frames, so only the main loop calls it.
#pragma once
#include <stdbool.h>

// In metres. A wall narrows towards its top.
typedef struct {
    float foot_width, top_width, height;
    unsigned stones;
} Wall;

// Null, or why breaking has stopped for good.
extern const char *volatile breaking_failure;

void breaking_check(void);
void breaking_begin(const Wall *wall, unsigned seed);
// Cuts one more stone and adds it to the stones. After the last, it makes the wall ready to strike.
bool breaking_next_stone(void);
// Loosens the stones that a ball at this pixel brings down, and gives their volume in
// thousandths of the wall above its bottom row.
int breaking_strike(int x, int y, float radius);
