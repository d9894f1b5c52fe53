// What the C tests share. `cargo xtask test c` builds and runs them.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "brisance.h"

static void fail_unless(int holds, const char *claim, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s\n", file, line, claim);
        exit(1);
    }
}
#define CHECK(claim) fail_unless(claim, #claim, __FILE__, __LINE__)
#define OK(call) CHECK((call) == BRISANCE_OK)
#define NEAR(a, b) CHECK(fabs((a) - (b)) < 1e-4)

// A box of 1 by 4 by 1, with a material for each side and UVs that are its X and Y.
static BrisanceMesh column(void) {
    static const float positions[] = {0, 0, 0, 1, 0, 0, 0, 4, 0, 1, 4, 0,
                                      0, 0, 1, 1, 0, 1, 0, 4, 1, 1, 4, 1};
    static const float uvs[] = {0, 0, 1, 0, 0, 4, 1, 4, 0, 0, 1, 0, 0, 4, 1, 4};
    static const uint32_t triangles[] = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                         2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};
    static const uint32_t materials[] = {0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5};
    BrisanceMesh mesh = brisance_mesh_default();
    mesh.vertex_count = 8;
    mesh.triangle_count = 12;
    mesh.positions = positions;
    mesh.triangles = triangles;
    mesh.uvs[0] = uvs;
    mesh.materials = materials;
    return mesh;
}

// They cut the column into four unit cubes.
static const float SITES[] = {.5f, .5f, .5f, .5f, 1.5f, .5f, .5f, 2.5f, .5f, .5f, 3.5f, .5f};
