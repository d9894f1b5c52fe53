// Fractures a column, bakes the fragments into one object, and cuts that through the middle.
// The same program runs on a desktop and as firmware.
#include <stdio.h>
#include <stdlib.h>

#include "brisance.h"

enum { CELLS = 12 };

static const float positions[] = {0, 0, 0, 1, 0, 0, 0, 4, 0, 1, 4, 0,
                                  0, 0, 1, 1, 0, 1, 0, 4, 1, 1, 4, 1};
static const uint32_t triangles[] = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                     2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};

static unsigned char solid_bytes[2048], workspace[16384];
static unsigned char asset_bytes[32768], bake_workspace[24576], state[512];
static BrisanceError error;

static BrisanceStatus check(BrisanceStatus status) {
    if (status < 0) {
        fprintf(stderr, "%s %s\n", brisance_status_message(status), error.detail);
        exit(1);
    }
    return status;
}

static void prepare(BrisanceSolid *solid) {
    BrisanceMesh mesh = brisance_mesh_default();
    mesh.positions = positions;
    mesh.vertex_count = 8;
    mesh.triangles = triangles;
    mesh.triangle_count = 12;
    check(brisance_solid_prepare(solid, &mesh, solid_bytes, sizeof solid_bytes, &error));
}

static void fracture_and_bake(const BrisanceSolid *solid, BrisanceAsset *asset) {
    float sites[3 * CELLS];
    size_t count;
    const BrisancePattern pattern = brisance_pattern_default(BRISANCE_PATTERN_UNIFORM);
    check(brisance_scatter(solid, &pattern, sites, CELLS, &count, &error));

    BrisanceBaker baker;
    BrisanceBakeOptions options = brisance_bake_options_default();
    options.anchor_below = 0;
    check(brisance_baker_begin(&baker, solid, &options, asset_bytes, sizeof asset_bytes,
                               bake_workspace, sizeof bake_workspace, &error));

    BrisanceFracture fracture;
    BrisanceFragment fragment;
    check(brisance_fracture_begin(&fracture, solid, sites, count, NULL, workspace,
                                  sizeof workspace, &error));
    while (check(brisance_fracture_next(&fracture, &fragment, &error)) == BRISANCE_OK) {
        printf("cell %u has %u triangles\n", (unsigned)fragment.cell,
               (unsigned)fragment.triangle_count);
        check(brisance_baker_add(&baker, &fragment, &error));
    }
    check(brisance_baker_finish(&baker, asset, NULL, &error));
}

static void strike(const BrisanceAsset *asset) {
    BrisanceBody body;
    check(brisance_body_begin(&body, asset, state, sizeof state, &error));

    BrisanceHit hit = brisance_hit_default(BRISANCE_HIT_PLANE);
    hit.points[0][1] = 2;
    hit.direction[1] = 1;
    check(brisance_body_hit(&body, &hit, NULL, &error));

    BrisanceGroup group;
    while (check(brisance_body_split(&body, &group)) == BRISANCE_OK) {
        printf("%u fragments of mass %.3f %s\n", (unsigned)group.fragment_count, group.mass.mass,
               group.anchored ? "stand" : "fall");
    }
    uint32_t checksum;
    check(brisance_body_checksum(&body, &checksum));
    printf("checksum=%lu\n", (unsigned long)checksum);
}

int main(void) {
    BrisanceSolid solid;
    BrisanceAsset asset;
    prepare(&solid);
    fracture_and_bake(&solid, &asset);
    strike(&asset);
    return 0;
}
