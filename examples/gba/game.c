#include "game.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "breaking.h"
#include "draw.h"
#include "hardware.h"
#include "scenery.h"
#include "stones.h"
#include "text.h"

// Times are in pictures, 30 to a second. Shares of the wall are in thousandths.
enum { BALLS = 3, GOAL = 800, FLIGHT = 16, SHAKE = 8, AIM_SPEED = 3, BONUS_A_BALL = 250 };

static const Wall walls[] = {
    {4.0f, 3.8f, 2.7f, 20}, {2.6f, 2.0f, 3.3f, 18}, {5.6f, 3.0f, 2.8f, 26}};

static enum { TITLE, BUILDING, AIMING, FLYING, WON, LOST } phase;
static int level, score, balls, wind, fallen;
static int clock, fired_at, landed_at = -SHAKE;
static Point aim = {WIDTH / 2, HEIGHT / 2}, target;

// The interrupt sets a job, and touches none of what that uses until the main loop has cleared it.
static volatile enum { NO_JOB, BUILD, STRIKE } job = BUILD;
static int struck;

// The landscape with the standing stones: as it is shown, and as it will be when the ball lands.
static uint32_t scenes[2][WIDTH * HEIGHT / 4];
static int shown;

static uint16_t *scene(int which) { return (uint16_t *)scenes[which]; }

void game_begin(void) { scenery_draw(scene(shown)); }

void game_work(void) {
    int wanted = job;
    atomic_signal_fence(memory_order_acquire);
    if (wanted == NO_JOB) return;
    if (wanted == BUILD) {
        stones_clear();
        scenery_draw(scene(shown));
        breaking_begin(&walls[level % (sizeof walls / sizeof *walls)], (unsigned)fired_at + 1);
        while (breaking_next_stone()) stones_draw_if_standing(scene(shown), stones_count() - 1);
    } else {
        // Each wall is harder than the last.
        float blast_radius = 0.8f - 0.04f * (float)(level < 8 ? level : 8);
        struck = breaking_strike(target.x, target.y, blast_radius);
        scenery_draw(scene(!shown));
        for (int stone = 0; stone < stones_count(); stone++)
            stones_draw_if_standing(scene(!shown), stone);
    }
    atomic_signal_fence(memory_order_release);
    job = NO_JOB;
}

static void boom(int volume, int depth) {
    NOISE_ENVELOPE = (uint16_t)(volume << 12 | 0x300);
    NOISE_PITCH = (uint16_t)(0x8003 | depth << 4);
}

static int clamp(int value, int least, int most) {
    return value < least ? least : value > most ? most : value;
}

static void begin_level(void) {
    phase = BUILDING;
    balls = BALLS;
    fallen = 0;
}

static void fire(void) {
    target = (Point){aim.x + 4 * wind, aim.y};
    fired_at = clock;
    balls--;
    boom(9, 4);
    phase = FLYING;
    job = STRIKE;
}

static void land(void) {
    shown = !shown;
    stones_launch(target.x, target.y);
    fallen += struck;
    score += struck;
    landed_at = clock;
    // It is calm at the first wall.
    wind = level ? clock % 9 - 4 : 0;
    boom(struck ? 15 : 6, 6);
    phase = AIMING;
}

static void judge(void) {
    if (fallen >= GOAL) score += BONUS_A_BALL * balls;
    phase = fallen >= GOAL ? WON : LOST;
}

void game_update(uint16_t keys) {
    static uint16_t held;
    bool is_pressed = keys & ~held & (KEY_A | KEY_START);
    held = keys;
    clock++;
    aim.x = clamp(aim.x + AIM_SPEED * (!!(keys & KEY_RIGHT) - !!(keys & KEY_LEFT)), 8, WIDTH - 8);
    aim.y = clamp(aim.y + AIM_SPEED * (!!(keys & KEY_DOWN) - !!(keys & KEY_UP)), 20, HEIGHT - 16);
    stones_move();

    switch (phase) {
    case TITLE:
        if (is_pressed) begin_level();
        break;
    case BUILDING:
        if (job == NO_JOB) phase = AIMING;
        break;
    case AIMING:
        if (fallen < GOAL && balls > 0) {
            if (is_pressed) fire();
        } else if (!stones_are_falling()) {
            judge();
        }
        break;
    case FLYING:
        if (clock - fired_at >= FLIGHT && job == NO_JOB) land();
        break;
    case WON:
    case LOST:
        if (!is_pressed) break;
        level = phase == WON ? level + 1 : 0;
        if (phase == LOST) score = wind = 0;
        begin_level();
        job = BUILD;
    }
}

static void draw_birds(uint16_t *picture) {
    for (int bird = 0; bird < 2; bird++) {
        int x = (clock + 19 * bird) % (WIDTH + 20) - 10, y = 22 + 7 * bird;
        int flap = (clock + 3 * bird) & 4 ? 1 : -1;
        draw_box(picture, x - 1, y, 3, 1, HILL);
        draw_box(picture, x - 4, y + flap, 3, 1, HILL);
        draw_box(picture, x + 2, y + flap, 3, 1, HILL);
    }
}

static void draw_ball(uint16_t *picture, int x, int y, int radius) {
    draw_disc(picture, x, y, radius, GREY + 2);
    draw_disc(picture, x - radius / 3, y - radius / 3, radius / 3, GREY + 9);
}

static void draw_flight(uint16_t *picture) {
    int along = clamp((clock - fired_at) * 256 / FLIGHT, 0, 256);
    int x = WIDTH / 2 + (target.x - WIDTH / 2) * along / 256;
    int y = HEIGHT + (target.y - HEIGHT) * along / 256 - sine(along / 2) / 5;
    draw_ball(picture, x, y, 14 - along / 26);
}

static void draw_dust(uint16_t *picture, int age) {
    for (int angle = 0; angle < 256; angle += 37) {
        int x = target.x + sine(angle + 64) * (age + 2) / 90;
        int y = target.y + sine(angle) * (age + 2) / 90;
        draw_disc(picture, x, y, (SHAKE - age + 1) * 2 / 3, WHITE - age / 2);
    }
}

static void draw_sight(uint16_t *picture) {
    for (int offset = -8; offset <= 3; offset += 11) {
        draw_box(picture, aim.x + offset, aim.y - 1, 5, 2, RED);
        draw_box(picture, aim.x - 1, aim.y + offset, 2, 5, RED);
    }
}

static void draw_status(uint16_t *picture) {
    enum { BAR_X = 70, BAR_WIDTH = 100 };
    text_draw(picture, 4, 4, "WALL", 1);
    text_number(picture, 4 + 5 * LETTER_WIDTH, 4, (unsigned)level + 1);
    text_number(picture, WIDTH - 6 * LETTER_WIDTH, 4, (unsigned)score);
    draw_box(picture, BAR_X - 1, 3, BAR_WIDTH + 2, 7, HILL);
    draw_box(picture, BAR_X, 4, clamp(fallen * BAR_WIDTH / GOAL, 0, BAR_WIDTH), 5, GRASS + 15);
    for (int ball = 0; ball < balls; ball++) draw_ball(picture, 9 + 12 * ball, HEIGHT - 9, 5);
    if (wind) {
        text_draw(picture, WIDTH - 10 * LETTER_WIDTH, HEIGHT - 10, "WIND", 1);
        const char *arrows = (wind < 0 ? "<<<<" : ">>>>") + 4 - abs(wind);
        text_draw(picture, WIDTH - 5 * LETTER_WIDTH, HEIGHT - 10, arrows, 1);
    }
}

static void draw_banner(uint16_t *picture, const char *title, const char *hint) {
    text_centre(picture, 18, title, 3);
    if (clock & 24) text_centre(picture, HEIGHT - 11, hint, 1);
}

void game_draw(uint16_t *picture) {
    int since_landing = clock - landed_at;
    bool is_shaking = since_landing < SHAKE && struck;
    SCREEN_SHIFT_Y = is_shaking && clock & 1 ? 2 * 256 : 0;
    draw_copy(picture, scene(shown));
    draw_birds(picture);
    stones_draw_falling(picture);
    if (since_landing < SHAKE) draw_dust(picture, since_landing);
    if (phase == FLYING) draw_flight(picture);

    if (breaking_failure) {
        text_draw(picture, 2, HEIGHT / 2, breaking_failure, 1);
        return;
    }
    if (phase != TITLE) draw_status(picture);
    if (phase == TITLE)
        draw_banner(picture, "SIEGE", "PAD AIMS  A FIRES");
    else if (phase == WON)
        draw_banner(picture, "BREACHED", "PRESS A");
    else if (phase == LOST)
        draw_banner(picture, "IT HOLDS", "PRESS A");
    else
        draw_sight(picture);
    if (phase == BUILDING) text_centre(picture, HEIGHT - 11, "CUTTING STONES", 1);
}
