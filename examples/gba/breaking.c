#include "breaking.h"

#include <stdlib.h>

#include "brisance.h"
#include "stones.h"

#define THICKNESS 0.5f

static unsigned char solid_bytes[2048], workspace[20000], bake_workspace[20000];
static unsigned char asset_bytes[36000],
    state[BRISANCE_BODY_STATE_BYTES(MOST_STONES, 8 * MOST_STONES)];
static float sites[MOST_STONES][3];
static float goal_volume;
static BrisanceFracture fracture;
static BrisanceBaker baker;
static BrisanceBody body;

const char *volatile breaking_failure;

// The interrupt goes on, and shows the failure.
static void stop(const char *failure) {
    for (;;) breaking_failure = failure;
}

static BrisanceStatus check(BrisanceStatus status) {
    if (status < 0) stop(brisance_status_message(status));
    return status;
}

void breaking_check(void) { check(brisance_self_test(workspace, sizeof workspace, NULL)); }

static void prepare(const Wall *wall, BrisanceSolid *solid) {
    static const uint32_t triangles[] = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                         2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};
    float corners[8][3];
    for (int corner = 0; corner < 8; corner++) {
        corners[corner][0] =
            (corner & 1 ? 0.5f : -0.5f) * (corner & 2 ? wall->top_width : wall->foot_width);
        corners[corner][1] = corner & 2 ? wall->height : 0;
        corners[corner][2] = (corner & 4 ? 0.5f : -0.5f) * THICKNESS;
    }
    BrisanceMesh mesh = brisance_mesh_default();
    mesh.positions = corners[0];
    mesh.vertex_count = 8;
    mesh.triangles = triangles;
    mesh.triangle_count = 12;
    check(brisance_solid_prepare(solid, &mesh, solid_bytes, sizeof solid_bytes, NULL));
}

// A cell never hides one whose site is nearer to the camera, so this is an order to paint them in.
static int farthest_first(const void *first, const void *second) {
    const float *a = first, *b = second;
    float farther = 0;
    for (int axis = 0; axis < 3; axis++) farther += (a[axis] - b[axis]) * view_direction[axis];
    return (farther < 0) - (farther > 0);
}

void breaking_begin(const Wall *wall, unsigned seed) {
    BrisanceSolid solid;
    prepare(wall, &solid);

    BrisancePattern pattern = brisance_pattern_default(BRISANCE_PATTERN_PLANAR);
    pattern.seed = seed;
    pattern.normal[2] = 1;
    size_t count;
    check(brisance_scatter(&solid, &pattern, sites[0], wall->stones, &count, NULL));
    qsort(sites, count, sizeof *sites, farthest_first);
    check(brisance_fracture_begin(&fracture, &solid, sites[0], count, NULL, workspace,
                                  sizeof workspace, NULL));

    // The game keeps meshes of its own, and needs no hulls.
    BrisanceBakeOptions options = brisance_bake_options_default();
    options.positions_only = 1;
    options.whole_mesh = 0;
    options.hull_vertices = 4;
    options.anchor_below = 0;
    check(brisance_baker_begin(&baker, &solid, &options, asset_bytes, sizeof asset_bytes,
                               bake_workspace, sizeof bake_workspace, NULL));
}

bool breaking_next_stone(void) {
    BrisanceFragment fragment;
    if (check(brisance_fracture_next(&fracture, &fragment, NULL)) == BRISANCE_OK) {
        check(brisance_baker_add(&baker, &fragment, NULL));
        if (!stones_add(&fragment)) stop("a stone has too many corners");
        return true;
    }
    BrisanceAsset asset;
    check(brisance_baker_finish(&baker, &asset, NULL, NULL));
    check(brisance_body_begin(&body, &asset, state, sizeof state, NULL));
    goal_volume = 0;
    for (int stone = 0; stone < stones_count(); stone++) {
        BrisanceAssetFragment baked;
        check(brisance_asset_fragment(&asset, (uint32_t)stone, &baked));
        if (!baked.anchored) goal_volume += baked.mass.volume;
    }
    return false;
}

int breaking_strike(int x, int y, float radius) {
    float eye[3];
    view_point(x, y, eye);
    BrisancePick pick;
    BrisanceStatus found =
        brisance_body_pick(&body, eye, view_direction, BRISANCE_SCOPE_ANCHORED, &pick, NULL);
    if (check(found) == BRISANCE_DONE) return 0;

    BrisanceHit hit = brisance_hit_default(BRISANCE_HIT_SPHERE);
    for (int axis = 0; axis < 3; axis++) hit.points[0][axis] = pick.point[axis];
    hit.radius = radius;
    hit.scope = BRISANCE_SCOPE_ANCHORED;
    check(brisance_body_hit(&body, &hit, NULL, NULL));

    float fallen = 0;
    BrisanceGroup group;
    while (check(brisance_body_split(&body, &group)) == BRISANCE_OK) {
        if (group.anchored) continue;
        uint32_t members[MOST_STONES];
        check(brisance_body_group_fragments(&body, group.id, members, MOST_STONES, NULL));
        for (uint32_t member = 0; member < group.fragment_count; member++)
            stones_loosen(members[member]);
        fallen += group.mass.volume;
    }
    return (int)(1000 * fallen / goal_volume);
}
