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
    OK(brisance_fracture_begin(&fracture, &solid, SITES, 4, NULL, workspace,
                               sizeof workspace, NULL));
    CHECK(brisance_baker_begin(&baker, &solid, options, output, 999, output + 998, 999, NULL) < 0);
    BrisanceStatus status =
        brisance_baker_begin(&baker, &solid, options, output, room, scratch, *scratch_bytes, &error);
    while (status == BRISANCE_OK &&
           brisance_fracture_next(&fracture, &fragment, NULL) == BRISANCE_OK) {
        status = brisance_baker_add(&baker, &fragment, &error);
        CHECK(brisance_baker_add(&baker, &fragment, NULL) < 0);
    }
    if (status != BRISANCE_OK) return status;
    status = brisance_baker_finish(&baker, &asset, scratch_bytes, &error);
    CHECK(brisance_baker_add(&baker, &fragment, NULL) == BRISANCE_ERROR_NOT_OPEN);
    CHECK(brisance_baker_finish(&baker, &asset, NULL, NULL) == BRISANCE_ERROR_NOT_OPEN);
    return status;
}

static void a_baker_keeps_off_the_fractures_workspace(void) {
    const BrisanceMesh mesh = column();
    const BrisanceBakeOptions options = brisance_bake_options_default();
    BrisanceSolid solid;
    BrisanceFracture fracture;
    BrisanceFragment fragment;
    BrisanceBaker bakers[2];
    OK(brisance_solid_prepare(&solid, &mesh, storage, sizeof storage, NULL));
    OK(brisance_baker_begin(bakers, &solid, &options, output, 9999, workspace, 9999, NULL));
    OK(brisance_baker_begin(bakers + 1, &solid, &options, workspace, 9999, scratch, 9999, NULL));
    OK(brisance_fracture_begin(&fracture, &solid, SITES, 4, NULL, workspace, 9999, NULL));
    OK(brisance_fracture_next(&fracture, &fragment, NULL));
    CHECK(brisance_baker_add(bakers, &fragment, NULL) == BRISANCE_ERROR_OVERLAP);
    CHECK(brisance_baker_add(bakers + 1, &fragment, NULL) == BRISANCE_ERROR_OVERLAP);
}

static void baking_is_exact(void) {
    const float ground[] = {-1, -1, -1, 2, .1f, 2};
    BrisanceBakeOptions options = brisance_bake_options_default();
    size_t bytes = sizeof scratch;
    options.density = 0;
    CHECK(bake(&options, sizeof output, &bytes) == BRISANCE_ERROR_INVALID_ARGUMENT);
    options.density = 2;
    const BrisanceText names[] = {{"\xff", 1}, {"oak", 3}, {"iron", 4}};
    options.material_names = names;
    options.material_name_count = 2;
    CHECK(bake(&options, sizeof output, &bytes) == BRISANCE_ERROR_INVALID_ARGUMENT);
    options.material_names = names + 1;
    options.anchor_boxes = ground;
    options.anchor_box_count = 1;
    OK(bake(&options, sizeof output, &bytes));
    OK(brisance_asset_info(&asset, &info));
    size_t fewer = bytes - 1;
    CHECK(bake(&options, info.byte_count, &fewer) == BRISANCE_ERROR_BAKER_WORKSPACE_TOO_SMALL);
    CHECK(bake(&options, info.byte_count - 1, &bytes) == BRISANCE_ERROR_BUFFER_TOO_SMALL);
    OK(bake(&options, info.byte_count, &bytes));
    CHECK(brisance_asset_open(&asset, output, info.byte_count - 1, &error) ==
          BRISANCE_ERROR_CORRUPT);
    OK(brisance_asset_open(&asset, output, info.byte_count, NULL));
    CHECK(info.fragment_count == 4 && info.bond_count == 3 && info.density == 2);
    CHECK(info.anchor_count == 1 && info.state_bytes == BRISANCE_BODY_STATE_BYTES(4, 3) - 12);
    CHECK(info.saved_bytes == BRISANCE_BODY_SAVED_BYTES(4, 3) - 12);
    CHECK(info.layout.uvs[0] != BRISANCE_NONE && info.layout.uvs[1] == BRISANCE_NONE);
}

static void the_asset_reads_back(void) {
    BrisanceAssetFragment fragment;
    OK(brisance_asset_fragment(&asset, 0, &fragment));
    CHECK(fragment.anchored == 1);
    OK(brisance_asset_fragment(&asset, 3, &fragment));
    CHECK(fragment.anchored == 0 && fragment.cell == 3);
    NEAR(fragment.mass.mass, 2);
    CHECK(brisance_asset_fragment(&asset, 4, &fragment) == BRISANCE_ERROR_INDEX_OUT_OF_RANGE);

    BrisanceBond bond;
    BrisanceText name;
    float strength, point[3];
    OK(brisance_asset_bond(&asset, 1, &bond));
    NEAR(bond.centroid[1], 2);
    OK(brisance_asset_bond_strength(&asset, 1, &strength));
    NEAR(strength, 1);
    OK(brisance_asset_material_name(&asset, 1, &name));
    CHECK(name.length == 4 && !memcmp(name.text, "iron", 4));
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

static void a_concave_fragment_has_several_hulls(void) {
    // An arrowhead, one unit thick.
    const float positions[] = {0, 0, 0, 4, -4, 0, 1, 0, 0, 4, 4, 0,
                               0, 0, 1, 4, -4, 1, 1, 0, 1, 4, 4, 1};
    const uint32_t triangles[] = {0, 2, 1, 0, 3, 2, 4, 5, 6, 4, 6, 7, 0, 1, 5, 0, 5, 4,
                                  1, 2, 6, 1, 6, 5, 2, 3, 7, 2, 7, 6, 3, 0, 4, 3, 4, 7};
    BrisanceMesh mesh = brisance_mesh_default();
    mesh.vertex_count = 8;
    mesh.triangle_count = 12;
    mesh.positions = positions;
    mesh.triangles = triangles;
    BrisanceSolid solid;
    OK(brisance_solid_prepare(&solid, &mesh, storage, sizeof storage, NULL));
    BrisanceBakeOptions options = brisance_bake_options_default();
    for (uint32_t expected = 2; expected > 0; options.max_hulls = --expected) {
        BrisanceFracture fracture;
        BrisanceFragment fragment;
        BrisanceBaker baker;
        BrisanceHull hull;
        uint32_t count, corners[3];
        float point[3];
        OK(brisance_fracture_begin(&fracture, &solid, SITES, 1, NULL, workspace, 9999, NULL));
        OK(brisance_fracture_next(&fracture, &fragment, NULL));
        OK(brisance_baker_begin(&baker, &solid, &options, output, 9999, scratch, 9999, NULL));
        OK(brisance_baker_add(&baker, &fragment, NULL));
        CHECK(brisance_baker_step(&baker, NULL) == BRISANCE_WORKING);
        while (brisance_baker_step(&baker, NULL) == BRISANCE_WORKING) continue;
        CHECK(brisance_baker_step(&baker, NULL) == BRISANCE_DONE);
        OK(brisance_baker_finish(&baker, &asset, NULL, NULL));
        OK(brisance_asset_open_trusted(&asset, output, sizeof output, NULL));
        OK(brisance_asset_hull_count(&asset, 0, &count));
        CHECK(count == expected && brisance_asset_nth_hull(&asset, 0, count, &hull) < 0);
        int tips = 0;
        for (uint32_t nth = 0; nth < count; nth++) {
            OK(brisance_asset_nth_hull(&asset, 0, nth, &hull));
            OK(brisance_asset_nth_hull_triangle(&asset, 0, nth, hull.triangle_count - 1, corners));
            CHECK(corners[2] < hull.vertex_count && !hull.may_overlap);
            for (uint32_t at = 0; at < hull.vertex_count; at++) {
                OK(brisance_asset_nth_hull_vertex(&asset, 0, nth, at, point));
                if (point[0] > 3.9f) tips++;
            }
        }
        CHECK(tips == 4);
    }
}

static void note_break(void *context, uint32_t bond) {
    *(uint32_t *)context = bond;
    CHECK(brisance_body_reset(&body) == BRISANCE_ERROR_NOT_OPEN);
}

static void every_kind_of_hit_drops_the_top(void) {
    const float points[][4][3] = {
        {{.5f, 3.05f, .5f}},
        {{-1, 3.05f, .5f}, {2, 3.05f, .5f}},
        {{-1, 3.05f, -1}, {2, 3.05f, -1}, {-1, 3.05f, 2}, {2, 3.05f, 2}},
        {{0, 3, 0}},
        {{.5f, 9, .5f}},
        {{0}},
        {{0}},
    };
    CHECK(brisance_body_begin(&body, &asset, state, info.state_bytes - 1, &error) < 0);
    CHECK(error.needed == info.state_bytes);
    OK(brisance_body_begin(&body, &asset, state + 1, info.state_bytes, NULL));
    for (uint32_t kind = 0; kind <= BRISANCE_HIT_BOND; kind++) {
        BrisanceHit hit = brisance_hit_default(kind);
        BrisanceOutcome outcome;
        BrisanceGroup top, foot;
        uint32_t broken = BRISANCE_NONE;
        memcpy(hit.points, points[kind], sizeof hit.points);
        hit.direction[1] = -1;
        hit.radius = .1f;
        hit.index = kind == BRISANCE_HIT_BOND ? 2 : 3;
        if (kind >= BRISANCE_HIT_PLANE) hit.inner_radius = 9;
        hit.on_break = note_break;
        hit.context = &broken;
        OK(brisance_body_reset(&body));
        OK(brisance_body_hit(&body, &hit, &outcome, NULL));
        CHECK(outcome.broken == 1 && broken == 2);
        CHECK(brisance_body_split(&body, NULL) == BRISANCE_ERROR_NULL);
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
    OK(brisance_body_pick(&body, above, down, BRISANCE_SCOPE_ANCHORED, &pick, NULL));
    CHECK(pick.fragment == 2);
    NEAR(pick.distance, 6);
    CHECK(brisance_body_pick(&body, above, up, BRISANCE_SCOPE_ALL, &pick, NULL) == BRISANCE_DONE);

    BrisanceGroup group;
    uint32_t members[3], id, before, after;
    OK(brisance_body_group(&body, 2, &group));
    OK(brisance_body_group_id(&body, 2, &id));
    CHECK(brisance_body_group_fragments(&body, id, members, 2, NULL) ==
          BRISANCE_ERROR_BUFFER_TOO_SMALL);
    OK(brisance_body_group_fragments(&body, id, members, 3, NULL));
    CHECK(id == 0 && group.fragment_count == 3 && members[2] == 2);

    uint32_t count;
    CHECK(brisance_body_groups(&body, members, 1, &count, &error) < 0 && error.needed == 2);
    OK(brisance_body_groups(&body, members, 3, &count, NULL));
    CHECK(count == 2 && members[0] == 0 && members[1] == 3);
    CHECK(brisance_body_pick(&body, above, down, BRISANCE_NONE, &pick, &error) < 0);
    CHECK(error.status == BRISANCE_ERROR_INVALID_ARGUMENT);

    float health;
    BrisanceHit hit = brisance_hit_default(BRISANCE_HIT_FRAGMENT);
    hit.damage = -1;
    CHECK(brisance_body_hit(&body, &hit, NULL, NULL) == BRISANCE_ERROR_INVALID_ARGUMENT);
    hit.damage = .25f;
    OK(brisance_body_hit(&body, &hit, NULL, NULL));
    OK(brisance_body_bond_health(&body, 0, &health));
    NEAR(health, .75);

    unsigned char saved[256], moved[256] = {0};
    OK(brisance_body_checksum(&body, &before));
    CHECK(brisance_body_save(&body, saved, info.saved_bytes - 1, NULL) < 0);
    OK(brisance_body_save(&body, saved, info.saved_bytes, NULL));
    OK(brisance_body_reset(&body));
    CHECK(brisance_body_attach(&body, &asset, moved, sizeof moved, NULL) ==
          BRISANCE_ERROR_WRONG_ASSET);
    memcpy(moved, state + 1, info.state_bytes);
    OK(brisance_body_attach(&body, &asset, moved, sizeof moved, NULL));
    CHECK(brisance_body_restore(&body, saved, info.saved_bytes - 1, NULL) ==
          BRISANCE_ERROR_CORRUPT);
    OK(brisance_body_restore(&body, saved, info.saved_bytes, NULL));
    OK(brisance_body_checksum(&body, &after));
    CHECK(before == after);
}

static void a_body_can_be_moved_and_guards_its_state(void) {
    uint32_t words[BRISANCE_BODY_STATE_BYTES(4, 3) / 4], before, after;
    BrisanceBody bodies[2];
    OK(brisance_body_begin(bodies, &asset, words, sizeof words, NULL));
    OK(brisance_body_checksum(bodies, &before));
    bodies[1] = bodies[0];
    memset(bodies, 0, sizeof *bodies);
    CHECK(brisance_body_save(bodies + 1, words, sizeof words, NULL) == BRISANCE_ERROR_OVERLAP);
    CHECK(brisance_body_restore(bodies + 1, words, sizeof words, NULL) == BRISANCE_ERROR_OVERLAP);
    CHECK(brisance_body_group_fragments(bodies + 1, 0, words, 4, NULL) == BRISANCE_ERROR_OVERLAP);
    OK(brisance_body_checksum(bodies + 1, &after));
    CHECK(before == after);
}

static void a_shot_is_stepped_drawn_saved_and_released(void) {
    static unsigned char memory[32768], saved[32768];
    BrisanceShot shot = brisance_shot_default(BRISANCE_SHOT_SPHERE);
    BrisanceShotReport report, stepped;
    BrisanceShooting shooting;
    BrisanceBodyInfo empty, now;
    BrisanceAsset live;
    BrisanceAssetMesh mesh;
    uint32_t fired, count;
    shot.point[0] = .5f, shot.point[1] = 2.5f, shot.point[2] = 1, shot.radius = .25f;
    OK(brisance_body_begin(&body, &asset, state, sizeof state, NULL));
    CHECK(brisance_shot_fire(&body, &shot, workspace, sizeof workspace, NULL, NULL) ==
          BRISANCE_ERROR_INVALID_ARGUMENT);
    OK(brisance_body_begin_with_pool(&body, &asset, memory, sizeof memory, NULL));
    OK(brisance_asset_of_body(&live, &asset, memory, sizeof memory, NULL));
    OK(brisance_body_info(&body, &empty));
    OK(brisance_asset_mesh(&live, BRISANCE_WHOLE_MESH, &mesh));
    CHECK(empty.whole && info.has_whole_mesh && mesh.triangle_count == 12);
    CHECK(brisance_shot_fire(&body, &shot, memory + 9999, 9999, NULL, NULL) == BRISANCE_ERROR_OVERLAP);
    OK(brisance_shot_fire(&body, &shot, workspace, sizeof workspace, &report, NULL));
    CHECK(report.fallback == BRISANCE_FALLBACK_NONE && report.outcome.landed_on == 2);
    NEAR(report.landing.normal[2], 1);
    OK(brisance_body_checksum(&body, &fired));

    OK(brisance_body_reset(&body));
    OK(brisance_shot_begin(&shooting, &body, &shot, workspace, report.workspace_bytes, NULL));
    for (count = 0; brisance_shot_step(&shooting, &body, &stepped, NULL) == BRISANCE_WORKING;) count++;
    CHECK(count > report.parts && stepped.parts == report.parts);
    OK(brisance_body_checksum(&body, &count));
    CHECK(count == fired);

    BrisanceChange changes[64];
    BrisanceAssetFragment part;
    BrisanceVertex corners[3];
    float volume = 0;
    uint32_t visible[128], shown, hidden = 0;
    OK(brisance_body_changes(&body, changes, 1, &count, NULL));
    CHECK(count == 1 && changes[0].fragment == 2 && !changes[0].came);
    OK(brisance_body_changes(&body, changes, 64, &count, NULL));
    CHECK(count == report.parts);
    for (uint32_t at = 0; at < count; at++) {
        OK(brisance_asset_fragment(&live, changes[at].fragment, &part));
        OK(brisance_asset_corners(&live, changes[at].fragment, 0, corners));
        OK(brisance_body_visible_triangles(&body, changes[at].fragment, visible, 128, &shown, NULL));
        OK(brisance_asset_mesh(&live, changes[at].fragment, &mesh));
        CHECK(changes[at].came && shown <= mesh.triangle_count && mesh.layout.stride == 12);
        hidden += mesh.triangle_count - shown;
        volume += part.mass.volume;
    }
    NEAR(volume, 1);
    CHECK(hidden > 0);

    BrisanceSplit splits[64];
    OK(brisance_body_next_split(&body, splits));
    CHECK(brisance_body_release(&body, 0, NULL) == BRISANCE_ERROR_INVALID_ARGUMENT);
    for (count = 1; brisance_body_next_split(&body, splits + count) == BRISANCE_OK;) count++;
    CHECK(count >= 5 && splits[count - 1].anchored && !splits[0].anchored);
    OK(brisance_body_info(&body, &now));
    CHECK(!now.whole && now.pool_free_bytes < empty.pool_free_bytes);
    OK(brisance_body_save(&body, saved, now.saved_bytes, NULL));
    OK(brisance_body_restore(&body, saved, now.saved_bytes, NULL));
    for (uint32_t at = 0; at < count; at++) OK(brisance_body_release(&body, splits[at].id, NULL));
    CHECK(brisance_asset_fragment(&live, 2, &part) == BRISANCE_ERROR_INDEX_OUT_OF_RANGE);
    OK(brisance_body_info(&body, &now));
    CHECK(now.pool_free_bytes == empty.pool_free_bytes);
}

static BrisanceStatus lay_bricks(size_t scratch_bytes) {
    const BrisanceMesh mesh = column();
    const BrisanceText names[] = {{"clay", 4}};
    BrisanceBakeOptions options = brisance_bake_options_default();
    options.material_names = names;
    options.material_name_count = 1;
    BrisancePattern pattern = brisance_pattern_default(BRISANCE_PATTERN_MASONRY);
    pattern.proportions[0] = pattern.proportions[1] = pattern.proportions[2] = 1;
    BrisanceSolid solid;
    BrisanceFracture fracture;
    float sites[3 * 12];
    size_t count, substitutes;
    OK(brisance_solid_prepare(&solid, &mesh, storage, sizeof storage, NULL));
    OK(brisance_scatter_with_substitutes(&solid, &pattern, sites, 12, &count, &substitutes, NULL));
    CHECK(count == 12 && substitutes == 0);
    OK(brisance_fracture_begin(&fracture, &solid, sites, count, NULL, workspace,
                               sizeof workspace, NULL));
    CHECK(brisance_masonry_bake(&asset, &fracture, &solid, &options, output, sizeof output,
                                workspace, 9999, NULL) == BRISANCE_ERROR_OVERLAP);
    return brisance_masonry_bake(&asset, &fracture, &solid, &options, output, sizeof output,
                                 scratch + 1, scratch_bytes, &error);
}

// Four courses: a whole brick, two halves, a whole one and two halves.
static void half_bricks_are_joined(void) {
    const float volumes[] = {1, .5f, .5f, 1, .5f, .5f};
    for (size_t bytes = 0; bytes < 6000; bytes += 499)
        CHECK(lay_bricks(bytes) == BRISANCE_ERROR_BAKER_WORKSPACE_TOO_SMALL);
    OK(lay_bricks(8 * 2048));
    OK(brisance_asset_info(&asset, &info));
    CHECK(info.fragment_count == 6 && info.material_name_count == 1);
    for (uint32_t index = 0; index < 6; index++) {
        BrisanceAssetFragment brick;
        BrisanceSubstance substance;
        OK(brisance_asset_fragment(&asset, index, &brick));
        NEAR(brick.mass.volume, volumes[index]);
        OK(brisance_asset_substance(&asset, index, &substance));
        CHECK(substance.cut_material == BRISANCE_NONE && !substance.unbreakable);
    }
}

int main(void) {
    half_bricks_are_joined();
    a_baker_keeps_off_the_fractures_workspace();
    a_concave_fragment_has_several_hulls();
    baking_is_exact();
    the_asset_reads_back();
    every_kind_of_hit_drops_the_top();
    state_is_read_saved_and_restored();
    a_body_can_be_moved_and_guards_its_state();
    a_shot_is_stepped_drawn_saved_and_released();
    return 0;
}
