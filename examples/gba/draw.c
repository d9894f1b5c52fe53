#include "draw.h"

#include "hardware.h"

void draw_set_palette(void) {
    // The darkest and the lightest of each ramp.
    static const uint8_t ramps[][2][3] = {
        {{0, 0, 0}, {31, 31, 31}}, {{7, 13, 26}, {23, 28, 31}}, {{5, 11, 13}, {16, 22, 27}},
        {{1, 7, 3}, {13, 23, 8}},  {{7, 6, 5}, {30, 27, 21}},   {{7, 5, 4}, {27, 23, 18}},
        {{6, 5, 4}, {25, 24, 21}}, {{6, 3, 2}, {29, 16, 8}},    {{0, 0, 0}, {31, 0, 0}},
    };
    for (unsigned colour = 0; colour < sizeof ramps / sizeof *ramps * SHADES; colour++) {
        const uint8_t (*ends)[3] = ramps[colour / SHADES];
        int shade = colour % SHADES, packed = 0;
        for (int channel = 0; channel < 3; channel++)
            packed |= (ends[0][channel] * (15 - shade) + ends[1][channel] * shade) / 15
                      << 5 * channel;
        PALETTE[colour] = (uint16_t)packed;
    }
}

// Not by DMA, whose registers the interrupt and the main loop would have to share.
FAST void draw_copy(uint16_t *picture, const uint16_t *from) {
    for (const uint16_t *end = from + WIDTH * HEIGHT / 2; from < end;)
        __asm__ volatile("ldmia %0!, {r3-r10}\n stmia %1!, {r3-r10}"
                         : "+r"(from), "+r"(picture)
                         :
                         : "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "memory");
}

FAST void draw_span(uint16_t *picture, int y, int left, int right, int colour) {
    if (left < 0) left = 0;
    if (right > WIDTH) right = WIDTH;
    if (left >= right || y < 0 || y >= HEIGHT) return;
    // Being volatile, these are not narrowed to single bytes.
    volatile uint16_t *row = picture + y * (WIDTH / 2);
    if (left & 1) row[left >> 1] = (uint16_t)((row[left >> 1] & 0xFF) | colour << 8);
    if (right & 1) row[right >> 1] = (uint16_t)((row[right >> 1] & 0xFF00) | colour);
    for (int pair = (left + 1) >> 1; pair < right >> 1; pair++)
        row[pair] = (uint16_t)(colour * 0x101);
}

void draw_box(uint16_t *picture, int x, int y, int width, int height, int colour) {
    for (int row = y; row < y + height; row++) draw_span(picture, row, x, x + width, colour);
}

void draw_disc(uint16_t *picture, int x, int y, int radius, int colour) {
    for (int rise = 0, half = radius; rise < radius; rise++) {
        while (half * half + rise * rise > radius * radius + radius / 2) half--;
        draw_span(picture, y + rise, x - half, x + half, colour);
        draw_span(picture, y - rise - 1, x - half, x + half, colour);
    }
}

// Where an edge crosses each row of pixels, in 4,096ths of a pixel.
typedef struct {
    int x, step;
} Edge;

#define FIRST_ROW(point) (((point)->y + 15) >> 4)

FAST static Edge edge(const Point *top, const Point *bottom) {
    if (FIRST_ROW(top) == FIRST_ROW(bottom)) return (Edge){0, 0};
    int step = (bottom->x - top->x) * 4096 / (bottom->y - top->y);
    return (Edge){top->x * 256 + (step * (-top->y & 15) >> 4) + 4095, step};
}

FAST void draw_triangle(uint16_t *picture, const Point *a, const Point *b, const Point *c,
                        int colour) {
    const Point *spare;
    if (a->y > b->y) spare = a, a = b, b = spare;
    if (b->y > c->y) spare = b, b = c, c = spare;
    if (a->y > b->y) spare = a, a = b, b = spare;
    Edge tall = edge(a, c), side = edge(a, b);
    for (int y = FIRST_ROW(a); y < FIRST_ROW(c); y++) {
        if (y == FIRST_ROW(b)) side = edge(b, c);
        int left = tall.x < side.x ? tall.x : side.x;
        int right = tall.x + side.x - left;
        draw_span(picture, y, left >> 12, right >> 12, colour);
        tall.x += tall.step;
        side.x += side.step;
    }
}

int sine(int angle) {
    // A parabola, drawn a little towards its own square.
    int within = angle & 127;
    int parabola = within * (128 - within) >> 4;
    int value = (parabola * 198 + (parabola * parabola * 58 >> 8)) >> 8;
    return angle & 128 ? -value : value;
}
