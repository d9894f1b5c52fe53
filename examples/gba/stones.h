// The wall's fragments as the game draws and moves them, in whole numbers.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "brisance.h"

enum { MOST_STONES = 28 };

// The direction in which the camera looks, in the wall's coordinates.
extern const float view_direction[3];

// A point in front of the wall that is seen at this pixel.
void view_point(int x, int y, float *point);

void stones_clear(void);
// Stones are drawn in the order that they are added. Says whether the mesh fits.
bool stones_add(const BrisanceFragment *fragment);
// It stands no longer, and waits for `stones_launch`.
void stones_loosen(uint32_t stone);
// Throws the loosened stones away from a pixel.
void stones_launch(int x, int y);
void stones_move(void);
bool stones_are_falling(void);
int stones_count(void);

void stones_draw_if_standing(uint16_t *picture, int stone);
void stones_draw_falling(uint16_t *picture);
