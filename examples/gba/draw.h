// Drawing in pictures of 240 by 160 bytes. They are written two at a time, as video memory demands.
#pragma once
#include <stdint.h>

enum { WIDTH = 240, HEIGHT = 160 };

// A colour is a ramp plus one of 16 shades, dark to light.
enum {
    SHADES = 16,
    GREY = 0 * SHADES,
    SKY = 1 * SHADES,
    HILL = 2 * SHADES,
    GRASS = 3 * SHADES,
    STONE = 4 * SHADES,  // and two more
    CUT = 7 * SHADES,
    RED = 8 * SHADES + 15,
    BLACK = GREY,
    WHITE = GREY + 15,
};

// In sixteenths of a pixel.
typedef struct {
    int x, y;
} Point;

void draw_set_palette(void);
void draw_copy(uint16_t *picture, const uint16_t *from);
void draw_span(uint16_t *picture, int y, int left, int right, int colour);
void draw_box(uint16_t *picture, int x, int y, int width, int height, int colour);
void draw_disc(uint16_t *picture, int x, int y, int radius, int colour);
void draw_triangle(uint16_t *picture, const Point *a, const Point *b, const Point *c, int colour);

// Of an angle in 256ths of a turn, times 256.
int sine(int angle);
