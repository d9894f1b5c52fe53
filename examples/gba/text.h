// Capitals and digits, with a shadow.
#pragma once
#include <stdint.h>

enum { LETTER_WIDTH = 6 };

void text_draw(uint16_t *picture, int x, int y, const char *text, int scale);
void text_centre(uint16_t *picture, int y, const char *text, int scale);
void text_number(uint16_t *picture, int x, int y, unsigned number);
