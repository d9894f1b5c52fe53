// Lengths are sixteenths of a pixel as the camera sees them: X right, Y down and Z away from it.
// A stone is convex, so leaving out the faces that look away is all that drawing one takes.
#include "stones.h"

#include <stdlib.h>

#include "draw.h"
#include "hardware.h"

enum { MOST_CORNERS = 48, MOST_FACES = 2 * MOST_CORNERS };
enum { PIXELS_A_METRE = 32, FOOT_X = 120, FOOT_Y = 132 };
enum { GRAVITY = 9, BLAST_PIXELS = 44, WHOLE = 256 };

typedef struct {
    uint8_t corners[3];
    uint8_t ramp;
    int8_t normal[3];
} Face;

typedef struct {
    enum { STANDING, LOOSE, FALLING, GONE } state;
    int position[2], velocity[2];
    int angles[2], spins[2];
    int ground, size;
    bool has_landed;
    uint32_t corner_count, face_count;
    int16_t corners[MOST_CORNERS][3];
    Face faces[MOST_FACES];
} Stone;

static Stone stones[MOST_STONES];
static int count;

// The camera's axes in the wall's coordinates, times 1,024: from the right and from above.
static const int axes[3][3] = {{940, 0, -406}, {118, -980, 273}, {-389, -297, -900}};
const float view_direction[3] = {-389 / 1024.f, -297 / 1024.f, -900 / 1024.f};

void view_point(int x, int y, float *point) {
    for (int axis = 0; axis < 3; axis++) {
        int sum =
            axes[0][axis] * (x - FOOT_X) + axes[1][axis] * (y - FOOT_Y) - axes[2][axis] * WIDTH;
        point[axis] = (float)sum / (1024 * PIXELS_A_METRE);
    }
}

static void to_view(const float *point, int *seen) {
    int fixed[3];
    for (int axis = 0; axis < 3; axis++) fixed[axis] = (int)(point[axis] * (16 * PIXELS_A_METRE));
    for (int row = 0; row < 3; row++)
        seen[row] =
            (axes[row][0] * fixed[0] + axes[row][1] * fixed[1] + axes[row][2] * fixed[2]) >> 10;
}

static void set_normal(const Stone *stone, Face *face) {
    int sides[2][3], normal[3];
    for (int side = 0; side < 2; side++)
        for (int axis = 0; axis < 3; axis++)
            sides[side][axis] = stone->corners[face->corners[side + 1]][axis] -
                                stone->corners[face->corners[0]][axis];
    for (int axis = 0; axis < 3; axis++) {
        int next = axis == 2 ? 0 : axis + 1, last = 3 - axis - next;
        normal[axis] = sides[0][next] * sides[1][last] - sides[0][last] * sides[1][next];
    }
    while (abs(normal[0]) + abs(normal[1]) + abs(normal[2]) > 4096)
        for (int axis = 0; axis < 3; axis++) normal[axis] /= 2;
    int square = normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2], length = 0;
    for (int bit = 4096; bit; bit >>= 1)
        if ((length + bit) * (length + bit) <= square) length += bit;
    for (int axis = 0; axis < 3; axis++)
        face->normal[axis] = (int8_t)(normal[axis] * 127 / (length + 1));
}

void stones_clear(void) { count = 0; }

int stones_count(void) { return count; }

bool stones_add(const BrisanceFragment *fragment) {
    if (count == MOST_STONES || fragment->vertex_count > MOST_CORNERS ||
        fragment->triangle_count > MOST_FACES)
        return false;
    Stone *stone = &stones[count];
    stone->state = STANDING;
    stone->angles[0] = stone->angles[1] = 0;
    stone->has_landed = false;
    // A little smaller than it is, so that the joints show.
    stone->size = WHOLE - 10;
    stone->corner_count = fragment->vertex_count;
    stone->face_count = fragment->triangle_count;

    int seen[MOST_CORNERS][3], centre[3] = {0};
    for (uint32_t corner = 0; corner < stone->corner_count; corner++) {
        to_view(fragment->positions + 3 * corner, seen[corner]);
        for (int axis = 0; axis < 3; axis++) centre[axis] += seen[corner][axis];
    }
    for (int axis = 0; axis < 3; axis++) {
        centre[axis] /= (int)stone->corner_count;
        for (uint32_t corner = 0; corner < stone->corner_count; corner++)
            stone->corners[corner][axis] = (int16_t)(seen[corner][axis] - centre[axis]);
    }
    stone->position[0] = 16 * FOOT_X + centre[0];
    stone->position[1] = 16 * FOOT_Y + centre[1];

    for (uint32_t index = 0; index < stone->face_count; index++) {
        Face *face = &stone->faces[index];
        for (int k = 0; k < 3; k++) face->corners[k] = (uint8_t)fragment->triangles[3 * index + k];
        set_normal(stone, face);
        // The wall's front and back are dressed, and all the rest is raw.
        int forward = face->normal[0] * axes[0][2] + face->normal[1] * axes[1][2] +
                      face->normal[2] * axes[2][2];
        face->ramp = (uint8_t)(abs(forward) > 100 * 1024 ? STONE + count % 3 * SHADES : CUT);
    }
    // The interrupt must not see the stone before it is whole.
    __asm__ volatile("" ::: "memory");
    count++;
    return true;
}

void stones_loosen(uint32_t stone) { stones[stone].state = LOOSE; }

void stones_launch(int x, int y) {
    for (int index = 0; index < count; index++) {
        Stone *stone = &stones[index];
        if (stone->state != LOOSE) continue;
        int away[2] = {stone->position[0] / 16 - x, stone->position[1] / 16 - y};
        bool is_near = abs(away[0]) + abs(away[1]) < BLAST_PIXELS;
        int luck = index * 5 % 7 - 3;
        stone->velocity[0] = (is_near ? 2 * away[0] : away[0] / 4) + 2 * luck;
        stone->velocity[1] = is_near ? away[1] - 60 : 0;
        stone->spins[0] = is_near ? 7 + luck : 2;
        stone->spins[1] = is_near ? away[0] / 3 : luck;
        stone->ground = 16 * (FOOT_Y + 4 + 2 * luck) + (stone->position[0] - 16 * FOOT_X) / 8;
        stone->state = FALLING;
    }
}

static void move(Stone *stone) {
    stone->velocity[1] += GRAVITY;
    for (int axis = 0; axis < 2; axis++) {
        stone->position[axis] += stone->velocity[axis];
        stone->angles[axis] += stone->spins[axis];
    }
    if (stone->position[1] > stone->ground) {
        stone->position[1] = stone->ground;
        stone->velocity[1] = -stone->velocity[1] / 3;
        stone->spins[1] = stone->velocity[0] / 4;
        stone->has_landed = true;
    }
    if (stone->has_landed) stone->size -= 12;
    if (stone->size <= 0) stone->state = GONE;
}

void stones_move(void) {
    for (int index = 0; index < count; index++)
        if (stones[index].state == FALLING) move(&stones[index]);
}

bool stones_are_falling(void) {
    for (int index = 0; index < count; index++)
        if (stones[index].state == FALLING) return true;
    return false;
}

#define DOT(a, b) ((a)[0] * (b)[0] + (a)[1] * (b)[1] + (a)[2] * (b)[2])

FAST static void draw(uint16_t *picture, const Stone *stone) {
    // It has tipped about X, and then rolled about Z.
    int tip[2] = {sine(stone->angles[0] + 64), sine(stone->angles[0])};
    int roll[2] = {sine(stone->angles[1] + 64), sine(stone->angles[1])};
    const int turn[3][3] = {{roll[0], -roll[1] * tip[0] >> 8, roll[1] * tip[1] >> 8},
                            {roll[1], roll[0] * tip[0] >> 8, -roll[0] * tip[1] >> 8},
                            {0, tip[1], tip[0]}};
    // Towards the sun, which is above the camera's left shoulder, in the stone's own frame.
    int sun[3];
    for (int axis = 0; axis < 3; axis++)
        sun[axis] = -3 * turn[0][axis] - 4 * turn[1][axis] - 5 * turn[2][axis];

    Point points[MOST_CORNERS];
    for (uint32_t corner = 0; corner < stone->corner_count; corner++) {
        points[corner].x =
            stone->position[0] + (DOT(turn[0], stone->corners[corner]) * stone->size >> 16);
        points[corner].y =
            stone->position[1] + (DOT(turn[1], stone->corners[corner]) * stone->size >> 16);
    }
    for (const Face *face = stone->faces; face < stone->faces + stone->face_count; face++) {
        const Point *a = &points[face->corners[0]];
        const Point *b = &points[face->corners[1]];
        const Point *c = &points[face->corners[2]];
        if ((b->x - a->x) * (c->y - a->y) >= (b->y - a->y) * (c->x - a->x)) continue;
        int shade = 6 + (DOT(sun, face->normal) * 10 >> 18);
        draw_triangle(picture, a, b, c, face->ramp + (shade < 1 ? 1 : shade));
    }
}

void stones_draw_if_standing(uint16_t *picture, int stone) {
    if (stones[stone].state == STANDING) draw(picture, &stones[stone]);
}

void stones_draw_falling(uint16_t *picture) {
    for (int index = 0; index < count; index++)
        if (stones[index].state == FALLING) draw(picture, &stones[index]);
}
