// The landscape behind the wall.
#pragma once
#include <stdint.h>

void scenery_paint(void);
void scenery_draw(uint16_t *picture);
