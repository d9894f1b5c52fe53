// Runs an image in the libretro core that it is linked with. It has no window, sound or network.
//
//   frontend IMAGE log    prints the firmware's mailbox as it fills, until it says `exit`
//   frontend IMAGE play   for each 16-bit word of keys on stdin, runs a frame and writes its pixels
//                         to the file `frames`
#define _GNU_SOURCE
#include <libretro-common/libretro.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Reading the mailbox takes a saved state, which costs as much as several frames.
enum { FRAMES_BETWEEN_LOOKS = 20, MOST_IMAGE_BYTES = 32 << 20 };

static const char marker[] = "Brisance mailbox:";
static uint16_t keys;
static FILE *frames;

static void require(bool holds, const char *complaint) {
    if (!holds) {
        fprintf(stderr, "%s\n", complaint);
        exit(1);
    }
}

// A program that has crashed makes a core complain without end.
static void ignore_log(enum retro_log_level level, const char *format, ...) {}

static bool environment(unsigned request, void *data) {
    switch (request) {
    case RETRO_ENVIRONMENT_GET_SYSTEM_DIRECTORY:
    case RETRO_ENVIRONMENT_GET_SAVE_DIRECTORY:
        *(const char **)data = ".";
        return true;
    case RETRO_ENVIRONMENT_GET_LOG_INTERFACE:
        ((struct retro_log_callback *)data)->log = ignore_log;
        return true;
    case RETRO_ENVIRONMENT_SET_PIXEL_FORMAT:
        return true;
    default:
        return false;
    }
}

// The pixels are RGB565.
static void show(const void *pixels, unsigned width, unsigned height, size_t pitch) {
    for (unsigned row = 0; frames && row < height; row++)
        fwrite((const char *)pixels + row * pitch, 2, width, frames);
}

static int16_t key(unsigned port, unsigned device, unsigned index, unsigned id) {
    return port == 0 && device == RETRO_DEVICE_JOYPAD && id < 16 && (keys >> id & 1);
}

static void poll_keys(void) {}
static void ignore_sample(int16_t left, int16_t right) {}
static size_t ignore_samples(const int16_t *samples, size_t count) { return count; }

static void load(const char *path) {
    retro_set_environment(environment);
    retro_set_video_refresh(show);
    retro_set_input_poll(poll_keys);
    retro_set_input_state(key);
    retro_set_audio_sample(ignore_sample);
    retro_set_audio_sample_batch(ignore_samples);
    retro_init();
    static char image[MOST_IMAGE_BYTES];
    FILE *file = fopen(path, "rb");
    require(file, "cannot read the image");
    struct retro_game_info game = {path, image, fread(image, 1, sizeof image, file), NULL};
    require(retro_load_game(&game), "the emulator refused the image");
}

static void print_mailbox(void) {
    size_t size = retro_serialize_size(), printed = 0;
    char *state = calloc(size + 1, 1);
    for (;;) {
        for (int frame = 0; frame < FRAMES_BETWEEN_LOOKS; frame++) retro_run();
        require(state && retro_serialize(state, size), "the emulator cannot save its state");
        const char *text = memmem(state, size, marker, strlen(marker));
        if (!text) continue;
        text += strlen(marker);
        fputs(text + printed, stdout);
        fflush(stdout);
        printed = strlen(text);
        if (strstr(text, "exit:") && text[printed - 1] == '\n') return;
    }
}

static void play(void) {
    frames = fopen("frames", "wb");
    require(frames, "cannot write the frames");
    while (fread(&keys, sizeof keys, 1, stdin)) retro_run();
    require(!ferror(frames) && !fclose(frames), "cannot write the frames");
}

int main(int count, char **arguments) {
    require(count == 3, "usage: frontend IMAGE log|play");
    load(arguments[1]);
    if (!strcmp(arguments[2], "play"))
        play();
    else
        print_mailbox();
    // Not every core can be unloaded while it runs.
    _Exit(0);
}
