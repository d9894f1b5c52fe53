#include "scenery.h"

#include "draw.h"

enum { HORIZON = 108 };

static uint32_t landscape[WIDTH * HEIGHT / 4];

static void paint_cloud(uint16_t *picture, int x, int y) {
    for (int lit = 0; lit < 2; lit++)
        for (int puff = -2; puff <= 2; puff++) {
            int radius = 8 - puff * puff;
            draw_disc(picture, x + 7 * puff, y - radius - 2 * lit, radius, lit ? WHITE : SKY + 14);
        }
}

void scenery_paint(void) {
    uint16_t *picture = (uint16_t *)landscape;
    for (int y = 0; y < HEIGHT; y++) {
        int sky = SKY + (y + (y & 1) * 3) * 15 / HORIZON;
        int grass = GRASS + 13 - (y - HORIZON + (y & 1) * 3) / 7;
        draw_span(picture, y, 0, WIDTH, y < HORIZON ? sky : grass);
    }
    paint_cloud(picture, 26, 58);
    paint_cloud(picture, 204, 56);
    paint_cloud(picture, 228, 76);
    for (int x = 0; x < WIDTH; x += 2) {
        int far = 24 + sine(x * 3 / 2 + 20) / 28 + sine(x * 5) / 70;
        int near = 10 + sine(x * 2 + 150) / 50 + sine(x * 7) / 160;
        draw_box(picture, x, HORIZON - far, 2, far, HILL + 11);
        draw_box(picture, x, HORIZON - near, 2, near, HILL + 4);
    }
    for (int tuft = 1; tuft < 60; tuft++) {
        int x = tuft * 97 % WIDTH, y = HORIZON + 4 + tuft * tuft * 7 % 48;
        draw_box(picture, x, y, 1, 2, GRASS + 4);
        draw_box(picture, x + 2, y - 1, 1, 3, GRASS + 4);
    }
}

void scenery_draw(uint16_t *picture) { draw_copy(picture, (const uint16_t *)landscape); }
