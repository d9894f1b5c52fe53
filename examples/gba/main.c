// Siege: bring a wall down with a few cannonballs.
//
// One cell of a cut takes this processor several frames. So the game runs in the display's
// interrupt, 30 times a second whatever happens, and Brisance has the time that is left.
#include <stdbool.h>

#include "breaking.h"
#include "draw.h"
#include "game.h"
#include "hardware.h"
#include "scenery.h"

enum { VERTICAL_BLANK = 1, BITMAP_MODE = 0x404, SECOND_PAGE = 0x10 };

// The BIOS calls it in Arm state.
FAST static void on_vertical_blank(void) {
    static bool is_due = true;
    static int shown;
    INTERRUPTS_RAISED = VERTICAL_BLANK;
    if (!is_due) {
        is_due = true;
        return;
    }
    shown = !shown;
    DISPLAY_CONTROL = BITMAP_MODE | (shown ? SECOND_PAGE : 0);
    game_update((uint16_t)~KEYS_UP);
    game_draw(PAGE(!shown));
    // Each picture stays for two frames, and drawing may have used one up.
    is_due = INTERRUPTS_RAISED & VERTICAL_BLANK;
    INTERRUPTS_RAISED = VERTICAL_BLANK;
}

int main(void) {
    // The prefetch and the wait states of retail cartridges, which double the speed.
    WAIT_STATES = 0x4317;
    SOUND_POWER = 0x80;
    SOUND_CHANNELS = 0x8877;
    SOUND_MIX = 2;
    draw_set_palette();
    scenery_paint();
    game_begin();

    INTERRUPT_HANDLER = on_vertical_blank;
    DISPLAY_STATUS = 8;
    INTERRUPTS_WANTED = VERTICAL_BLANK;
    INTERRUPTS_ON = 1;

    breaking_check();
    for (;;) game_work();
}
