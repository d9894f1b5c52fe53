// Baking a column of four cubes, reading the asset, and breaking it.
#include "check.h"

static unsigned char storage[4096], workspace[32768], output[32768], scratch[32768], state[256];
static BrisanceAsset asset;
static BrisanceAssetInfo info;
static BrisanceBody body;
static BrisanceError error;

static BrisanceStatus bake(const BrisanceBakeOptions *options, size_t room, size_t *scratch_bytes) {
    const BrisanceMesh mesh = column();
    BrisanceSolid solid;
    BrisanceFracture fracture;
    BrisanceFragment fragment;
    BrisanceBaker baker;
    OK(brisance_solid_prepare(&solid, &mesh, storage, sizeof storage, NULL));
    OK(brisance_fracture_begin(&fracture, &solid, SITES, 4, workspace, sizeof workspace, NULL));
    CHECK(brisance_baker_begin(&baker, &solid, options, output, 999, output + 998, 999, NULL) < 0);
    BrisanceStatus status =
        brisance_baker_begin(&baker, &solid, options, output, room, scratch, *scratch_bytes, &error);
    while (status == BRISANCE_OK && brisance_fracture_next(&fracture, &fragment) == BRISANCE_OK) {
        status = brisance_baker_add(&baker, &fragment, &error);
    }
    if (status != BRISANCE_OK) return status;
    status = brisance_baker_finish(&baker, &asset, scratch_bytes, &error);
    CHECK(brisance_baker_add(&baker, &fragment, NULL) == BRISANCE_NOT_OPEN);
    return status;
}

static void baking_is_exact(void) {
    const float ground[] = {-1, -1, -1, 2, .1f, 2};
    BrisanceBakeOptions options = brisance_bake_options_default();
    size_t bytes = sizeof scratch;
    options.density = 0;
    CHECK(bake(&options, sizeof output, &bytes) == BRISANCE_INVALID_ARGUMENT);
    options.density = 2;
    options.anchor_boxes = ground;
    options.anchor_box_count = 1;
    OK(bake(&options, sizeof output, &bytes));
    OK(brisance_asset_info(&asset, &info));
    size_t fewer = bytes - 1;
    CHECK(bake(&options, info.byte_count, &fewer) == BRISANCE_WORKSPACE_TOO_SMALL);
    CHECK(bake(&options, info.byte_count - 1, &bytes) == BRISANCE_BUFFER_TOO_SMALL);
    OK(bake(&options, info.byte_count, &bytes));
    CHECK(brisance_asset_open(&asset, output, info.byte_count - 1, &error) == BRISANCE_DAMAGED);
    OK(brisance_asset_open(&asset, output, info.byte_count, NULL));
    CHECK(info.fragment_count == 4 && info.bond_count == 3 && info.density == 2);
    CHECK(info.layout.uvs[0] != BRISANCE_NONE && info.layout.uvs[1] == BRISANCE_NONE);
}

static void the_asset_reads_back(void) {
    BrisanceAssetFragment fragment;
    OK(brisance_asset_fragment(&asset, 0, &fragment));
    CHECK(fragment.anchored == 1);
    OK(brisance_asset_fragment(&asset, 3, &fragment));
    CHECK(fragment.anchored == 0 && fragment.cell == 3);
    NEAR(fragment.mass.mass, 2);
    CHECK(brisance_asset_fragment(&asset, 4, &fragment) == BRISANCE_INDEX_OUT_OF_RANGE);

    BrisanceBond bond;
    BrisanceText name;
    float health, point[3];
    OK(brisance_asset_bond(&asset, 1, &bond));
    NEAR(bond.centroid[1], 2);
    OK(brisance_asset_bond_health(&asset, 1, &health));
    NEAR(health, 1);
    CHECK(brisance_asset_material_name(&asset, info.material_name_count, &name) < 0);

    BrisanceAssetMesh mesh;
    BrisanceVertex vertex;
    BrisancePart part;
    uint32_t corners[3];
    OK(brisance_asset_mesh(&asset, 3, &mesh));
    OK(brisance_asset_triangle(&asset, 3, mesh.triangle_count - 1, corners));
    OK(brisance_asset_vertex(&asset, 3, corners[0], &vertex));
    NEAR(vertex.position[1], 3);
    NEAR(vertex.normal[1], -1);
    const char *stored = (const char *)mesh.vertices + corners[0] * info.layout.stride;
    CHECK(!memcmp(stored + info.layout.normal, vertex.normal, sizeof vertex.normal));
    OK(brisance_asset_part(&asset, 3, mesh.part_count - 1, &part));
    CHECK(part.material == BRISANCE_NONE);
    CHECK(part.first_triangle + part.triangle_count == mesh.triangle_count);

    BrisanceHull hull;
    OK(brisance_asset_hull(&asset, 3, &hull));
    CHECK(hull.vertex_count >= 8 && hull.triangle_count == 2 * hull.vertex_count - 4);
    OK(brisance_asset_hull_triangle(&asset, 3, hull.triangle_count - 1, corners));
    OK(brisance_asset_hull_vertex(&asset, 3, corners[2], point));
    CHECK(point[1] > 2.99f);
    CHECK(brisance_asset_hull_vertex(&asset, 3, hull.vertex_count, point) < 0);
}

static void note_break(void *context, uint32_t bond) {
    *(uint32_t *)context = bond;
    CHECK(brisance_body_reset(&body) == BRISANCE_NOT_OPEN);
}

static void every_kind_of_hit_drops_the_top(void) {
    const float points[][4][3] = {
        {{.5f, 3, .5f}},
        {{-1, 3, .5f}, {2, 3, .5f}},
        {{-1, 3, -1}, {2, 3, -1}, {-1, 3, 2}, {2, 3, 2}},
        {{0, 3, 0}},
        {{.5f, 9, .5f}},
        {{0}},
    };
    CHECK(brisance_body_begin(&body, &asset, state, info.state_bytes - 1, &error) < 0);
    CHECK(error.needed == info.state_bytes);
    OK(brisance_body_begin(&body, &asset, state + 1, info.state_bytes, NULL));
    for (uint32_t kind = 0; kind <= BRISANCE_HIT_FRAGMENT; kind++) {
        BrisanceHit hit = brisance_hit_default(kind);
        BrisanceOutcome outcome;
        BrisanceGroup top, foot;
        uint32_t broken = BRISANCE_NONE;
        memcpy(hit.points, points[kind], sizeof hit.points);
        hit.direction[1] = -1;
        hit.radius = .1f;
        hit.fragment = 3;
        hit.on_break = note_break;
        hit.context = &broken;
        OK(brisance_body_reset(&body));
        OK(brisance_body_hit(&body, &hit, &outcome, NULL));
        CHECK(outcome.broken == 1 && broken == 2);
        CHECK(brisance_body_split(&body, NULL) == BRISANCE_NULL);
        OK(brisance_body_split(&body, &top));
        OK(brisance_body_split(&body, &foot));
        CHECK(top.id == 3 && top.parent == 0 && !top.anchored && foot.anchored);
        NEAR(foot.mass.mass, 6);
        CHECK(brisance_body_split(&body, &top) == BRISANCE_DONE);
    }
}

static void state_is_read_saved_and_restored(void) {
    const float above[] = {.5f, 9, .5f}, down[] = {0, -1, 0}, up[] = {0, 1, 0};
    BrisancePick pick;
    OK(brisance_body_pick(&body, above, down, BRISANCE_SCOPE_ANCHORED, &pick));
    CHECK(pick.fragment == 2);
    NEAR(pick.distance, 6);
    CHECK(brisance_body_pick(&body, above, up, BRISANCE_SCOPE_ALL, &pick) == BRISANCE_DONE);

    BrisanceGroup group;
    uint32_t members[3], id, before, after;
    OK(brisance_body_group(&body, 2, &group));
    OK(brisance_body_group_id(&body, 2, &id));
    CHECK(brisance_body_group_fragments(&body, id, members, 2) == BRISANCE_BUFFER_TOO_SMALL);
    OK(brisance_body_group_fragments(&body, id, members, 3));
    CHECK(id == 0 && group.fragment_count == 3 && members[2] == 2);

    float health;
    BrisanceHit hit = brisance_hit_default(BRISANCE_HIT_FRAGMENT);
    hit.damage = -1;
    CHECK(brisance_body_hit(&body, &hit, NULL, NULL) == BRISANCE_INVALID_ARGUMENT);
    hit.damage = .25f;
    OK(brisance_body_hit(&body, &hit, NULL, NULL));
    OK(brisance_body_health(&body, 0, &health));
    NEAR(health, .75);

    unsigned char saved[256], moved[256] = {0};
    OK(brisance_body_checksum(&body, &before));
    CHECK(brisance_body_save(&body, saved, info.saved_bytes - 1, NULL) < 0);
    OK(brisance_body_save(&body, saved, info.saved_bytes, NULL));
    OK(brisance_body_reset(&body));
    CHECK(brisance_body_attach(&body, &asset, moved, sizeof moved, NULL) == BRISANCE_WRONG_ASSET);
    memcpy(moved, state + 1, info.state_bytes);
    OK(brisance_body_attach(&body, &asset, moved, sizeof moved, NULL));
    CHECK(brisance_body_restore(&body, saved, info.saved_bytes - 1, NULL) == BRISANCE_DAMAGED);
    OK(brisance_body_restore(&body, saved, info.saved_bytes, NULL));
    OK(brisance_body_checksum(&body, &after));
    CHECK(before == after);
}

int main(void) {
    baking_is_exact();
    the_asset_reads_back();
    every_kind_of_hit_drops_the_top();
    state_is_read_saved_and_restored();
    return 0;
}
