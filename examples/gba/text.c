#include "text.h"

#include <string.h>

#include "draw.h"
#include "hardware.h"

// Five rows of five bits.
static const uint8_t font[128][5] = {
    ['A'] = {14, 17, 31, 17, 17}, ['B'] = {30, 17, 30, 17, 30}, ['C'] = {15, 16, 16, 16, 15},
    ['D'] = {30, 17, 17, 17, 30}, ['E'] = {31, 16, 30, 16, 31}, ['F'] = {31, 16, 30, 16, 16},
    ['G'] = {15, 16, 19, 17, 15}, ['H'] = {17, 17, 31, 17, 17}, ['I'] = {14, 4, 4, 4, 14},
    ['J'] = {1, 1, 1, 17, 14},    ['K'] = {17, 18, 28, 18, 17}, ['L'] = {16, 16, 16, 16, 31},
    ['M'] = {17, 27, 21, 17, 17}, ['N'] = {17, 25, 21, 19, 17}, ['O'] = {14, 17, 17, 17, 14},
    ['P'] = {30, 17, 30, 16, 16}, ['Q'] = {14, 17, 21, 18, 13}, ['R'] = {30, 17, 30, 18, 17},
    ['S'] = {15, 16, 14, 1, 30},  ['T'] = {31, 4, 4, 4, 4},     ['U'] = {17, 17, 17, 17, 14},
    ['V'] = {17, 17, 17, 10, 4},  ['W'] = {17, 17, 21, 27, 17}, ['X'] = {17, 10, 4, 10, 17},
    ['Y'] = {17, 10, 4, 4, 4},    ['Z'] = {31, 2, 4, 8, 31},    ['0'] = {14, 19, 21, 25, 14},
    ['1'] = {4, 12, 4, 4, 14},    ['2'] = {30, 1, 14, 16, 31},  ['3'] = {30, 1, 6, 1, 30},
    ['4'] = {18, 18, 31, 2, 2},   ['5'] = {31, 16, 30, 1, 30},  ['6'] = {14, 16, 30, 17, 14},
    ['7'] = {31, 1, 2, 4, 4},     ['8'] = {14, 17, 14, 17, 14}, ['9'] = {14, 17, 15, 1, 14},
    ['<'] = {4, 8, 31, 8, 4},     ['>'] = {4, 2, 31, 2, 4},
};

FAST static void draw_letter(uint16_t *picture, int x, int y, char letter, int scale, int colour) {
    for (int row = 0; row < 5; row++)
        for (int bits = font[letter & 127][row], left = x; bits;
             bits = bits << 1 & 31, left += scale) {
            int start = left;
            for (; bits & 16; bits = bits << 1 & 31) left += scale;
            for (int line = 0; start < left && line < scale; line++)
                draw_span(picture, y + row * scale + line, start, left, colour);
        }
}

void text_draw(uint16_t *picture, int x, int y, const char *text, int scale) {
    for (; *text; text++, x += LETTER_WIDTH * scale) {
        char capital = *text >= 'a' ? *text - 'a' + 'A' : *text;
        draw_letter(picture, x + 1, y + 1, capital, scale, BLACK);
        draw_letter(picture, x, y, capital, scale, WHITE);
    }
}

void text_centre(uint16_t *picture, int y, const char *text, int scale) {
    text_draw(picture, (WIDTH - (int)strlen(text) * LETTER_WIDTH * scale) / 2, y, text, scale);
}

void text_number(uint16_t *picture, int x, int y, unsigned number) {
    char digits[11] = {0};
    char *first = digits + 10;
    do *--first = (char)('0' + number % 10);
    while (number /= 10);
    text_draw(picture, x, y, first, 1);
}
