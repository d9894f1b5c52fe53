// Preparing, scattering, fracturing and distances, and every way to call them wrongly.
#include <fenv.h>

#include "check.h"

static unsigned char storage[4096], workspace[32768];
static BrisanceSolid solid;
static BrisanceError error;

static BrisanceStatus prepare(const BrisanceMesh *mesh, void *buffer, size_t bytes) {
    return brisance_solid_prepare(&solid, mesh, buffer, bytes, &error);
}

static void faults_in_a_mesh_are_named(void) {
    BrisanceMesh mesh = column();
    BrisanceSolidInfo info;
    size_t needed;
    OK(brisance_mesh_prepare_bytes(&mesh, &needed, NULL));
    CHECK(prepare(&mesh, storage, needed - 1) == BRISANCE_ERROR_BUFFER_TOO_SMALL);
    CHECK(error.status == BRISANCE_ERROR_BUFFER_TOO_SMALL && error.needed == needed);
    CHECK(brisance_solid_info(&solid, &info) == BRISANCE_ERROR_NOT_OPEN);
    CHECK(prepare(&mesh, NULL, needed) == BRISANCE_ERROR_NULL && !strcmp(error.detail, "buffer"));
    CHECK(prepare(NULL, storage, needed) == BRISANCE_ERROR_NULL);
    CHECK(prepare(&mesh, storage, (size_t)-1) == BRISANCE_ERROR_INVALID_ARGUMENT);
    CHECK(brisance_solid_prepare(NULL, &mesh, storage, needed, NULL) == BRISANCE_ERROR_NULL);

    mesh.triangle_count = 11;
    CHECK(prepare(&mesh, storage, needed) == BRISANCE_ERROR_NOT_CLOSED && error.index < 11);
    mesh = column();
    mesh.vertex_count = 7;
    CHECK(prepare(&mesh, storage, needed) == BRISANCE_ERROR_INDEX_OUT_OF_RANGE && error.index == 2);
    mesh = column();
    mesh.uvs[2] = mesh.uvs[0];
    CHECK(prepare(&mesh, storage, needed) == BRISANCE_ERROR_NULL);
    mesh = column();
    mesh.struct_size = 0;
    CHECK(prepare(&mesh, storage, needed) == BRISANCE_ERROR_INVALID_ARGUMENT);

    float positions[1024];
    mesh = column();
    mesh.positions = memcpy(positions, mesh.positions, 24 * sizeof(float));
    CHECK(prepare(&mesh, positions + 23, needed) == BRISANCE_ERROR_OVERLAP);
    positions[16] = NAN;
    CHECK(prepare(&mesh, storage, needed) == BRISANCE_ERROR_NOT_FINITE && error.index == 5);
    mesh.positions = (const float *)((uintptr_t)positions + 1);
    CHECK(prepare(&mesh, storage, needed) == BRISANCE_ERROR_MISALIGNED);
}

static void a_solid_is_stored_and_opened(void) {
    const BrisanceMesh mesh = column();
    BrisanceSolidInfo info;
    OK(prepare(&mesh, workspace + 1, sizeof workspace - 1));
    OK(brisance_solid_info(&solid, &info));
    CHECK(info.triangle_count == 12 && info.uv_sets ==
          1 && info.has_materials && !info.has_normals);
    NEAR(info.volume, 4);
    NEAR(info.max[1], 4);
    memcpy(storage + 3, info.bytes, info.byte_count);
    CHECK(brisance_solid_open(&solid, storage + 3, info.byte_count - 1, NULL) ==
          BRISANCE_ERROR_CORRUPT);
    CHECK(brisance_solid_open(&solid, storage, 99, &error) < 0);
    CHECK(!strcmp(error.detail, "not a solid"));
    OK(brisance_solid_open(&solid, storage + 3, info.byte_count + 9, NULL));
    float corners[9];
    OK(brisance_solid_triangle(&solid, 11, corners));
    CHECK(brisance_solid_triangle(&solid, 12, corners) == BRISANCE_ERROR_INDEX_OUT_OF_RANGE);
}

static void every_pattern_is_inside(void) {
    float sites[3 * 20];
    size_t count;
    for (uint32_t kind = 0; kind <= BRISANCE_PATTERN_MASONRY; kind++) {
        const BrisancePattern pattern = brisance_pattern_default(kind);
        OK(brisance_scatter(&solid, &pattern, sites, 20, &count, NULL));
        CHECK(count > 1 && count <= 20);
        for (uint32_t site = 0, inside; site < count; site++) {
            OK(brisance_solid_contains(&solid, sites + 3 * site, &inside));
            CHECK(inside == 1);
        }
        static BrisanceScatter scatter;
        float stepped[3 * 20];
        size_t stepped_count, substitutes;
        OK(brisance_scatter_begin(&scatter, &solid, &pattern, stepped, 20, NULL));
        if (kind == BRISANCE_PATTERN_EVEN)
            CHECK(brisance_scatter_step(&scatter, NULL) == BRISANCE_WORKING);
        while (kind % 2 == 0 && brisance_scatter_step(&scatter, NULL) == BRISANCE_WORKING) continue;
        OK(brisance_scatter_finish(&scatter, &stepped_count, &substitutes, NULL));
        CHECK(stepped_count == count && substitutes <= count);
        CHECK(!memcmp(stepped, sites, 3 * count * sizeof *sites));
        CHECK(brisance_scatter_step(&scatter, NULL) == BRISANCE_ERROR_NOT_OPEN);
    }
    BrisancePattern pattern = brisance_pattern_default(BRISANCE_PATTERN_IMPACT);
    pattern.radius = -1;
    CHECK(brisance_scatter(&solid, &pattern, sites, 20, &count, &error) < 0);
    CHECK(!strcmp(error.detail, "radius: finite and above 0"));
    pattern.kind = BRISANCE_PATTERN_PLANAR;
    OK(brisance_scatter(&solid, &pattern, sites, 20, &count, NULL));
    pattern = brisance_pattern_default(99);
    CHECK(brisance_scatter(&solid, &pattern, sites, 20, &count, NULL) ==
          BRISANCE_ERROR_INVALID_ARGUMENT);
}

typedef BrisanceStatus (*Advance)(BrisanceFracture *, BrisanceFragment *, BrisanceError *);

// The digest, or zero if the workspace runs out.
static uint64_t digest_in(size_t bytes, Advance advance, size_t *needed) {
    BrisanceFracture fracture;
    BrisanceFragment fragment;
    BrisanceDigest digest;
    uint64_t value;
    OK(brisance_digest_begin(&digest));
    BrisanceStatus status =
        brisance_fracture_begin(&fracture, &solid, SITES, 4, NULL, workspace + 1, bytes, NULL);
    while (status == BRISANCE_OK || status == BRISANCE_WORKING) {
        status = advance(&fracture, &fragment, NULL);
        if (status == BRISANCE_OK) OK(brisance_digest_add(&digest, &fragment));
    }
    if (status == BRISANCE_ERROR_WORKSPACE_TOO_SMALL) return 0;
    CHECK(status == BRISANCE_DONE);
    OK(brisance_fracture_workspace_bytes(&fracture, needed));
    OK(brisance_digest_value(&digest, &value));
    return value;
}

static void the_workspace_is_exact(void) {
    size_t estimate, needed, again;
    OK(brisance_fracture_estimate_bytes(&solid, 4, &estimate));
    CHECK(estimate < sizeof workspace);
    const uint64_t digest = digest_in(estimate, brisance_fracture_next, &needed);
    CHECK(digest != 0 && digest_in(needed, brisance_fracture_step, &again) == digest);
    for (size_t bytes = 0; bytes < needed; bytes++) {
        CHECK(digest_in(bytes, brisance_fracture_next, &again) == 0);
    }
}

static void check_unit_cube(const BrisanceFragment *fragment) {
    BrisanceMassProperties mass;
    OK(brisance_fragment_mass_properties(fragment, &mass));
    NEAR(fragment->volume, 1);
    NEAR(mass.centroid[1], fragment->cell + .5);
    NEAR(mass.inertia[2][2], 1. / 6);
    BrisanceContact contact;
    OK(brisance_fragment_contact(fragment, 0, &contact));
    NEAR(contact.area, 1);
    NEAR(contact.normal[1], (double)contact.neighbour - fragment->cell);
    CHECK(brisance_fragment_contact(fragment, fragment->contact_count, &contact) < 0);

    BrisanceInterior interior = brisance_interior_default();
    interior.repeats_per_unit = 0;
    interior.atlas_uv[0] = .25f;
    for (uint32_t index = 0; index < fragment->triangle_count; index++) {
        BrisanceTriangle triangle;
        OK(brisance_fragment_triangle(fragment, index, &interior, &triangle, NULL));
        const BrisanceVertex *vertex = &triangle.vertices[2];
        const float *position = fragment->positions + 3 * fragment->triangles[3 * index + 2];
        CHECK(!memcmp(vertex->position, position, sizeof vertex->position));
        const int is_cut = triangle.source == BRISANCE_NONE;
        CHECK(is_cut == (triangle.neighbour != BRISANCE_NONE));
        CHECK(triangle.material == (is_cut ? BRISANCE_NONE : triangle.source / 2));
        NEAR(vertex->uvs[0][0], is_cut ? .25 : position[0]);
    }

    BrisanceTriangle pair[2], last;
    const uint32_t count = fragment->triangle_count;
    interior = brisance_interior_default();
    OK(brisance_fragment_triangle(fragment, count - 1, &interior, &last, NULL));
    OK(brisance_fragment_triangles(fragment, count - 2, 2, NULL, pair, NULL));
    CHECK(!memcmp(&pair[1], &last, sizeof last));
    CHECK(brisance_fragment_triangles(fragment, count - 1, 2, NULL, pair, NULL) < 0);
}

static void fragments_and_bonds_are_right(void) {
    unsigned char room[512];
    BrisanceFracture fracture;
    BrisanceFragment fragment;
    BrisanceBonds bonds;
    BrisanceBond bond;
    uint32_t count;
    OK(brisance_bonds_begin(&bonds, room, brisance_bonds_bytes(3), NULL));
    OK(brisance_fracture_begin(&fracture, &solid, SITES, 4, NULL, workspace,
                               sizeof workspace, NULL));
    CHECK(brisance_fracture_next(&fracture, NULL, NULL) == BRISANCE_ERROR_NULL);
    for (uint32_t cell = 0; cell < 4; cell++) {
        OK(brisance_fracture_next(&fracture, &fragment, NULL));
        CHECK(fragment.cell == cell);
        check_unit_cube(&fragment);
        OK(brisance_bonds_add(&bonds, &fragment, NULL));
    }
    CHECK(brisance_bonds_get(&bonds, 0, &bond) == BRISANCE_ERROR_NOT_OPEN);
    OK(brisance_bonds_finish(&bonds, &count));
    OK(brisance_bonds_get(&bonds, 2, &bond));
    CHECK(count == 3 && bond.fragments[0] == 2 && bond.fragments[1] == 3);
    NEAR(bond.centroid[1], 3);

    const float bad[] = {0, 0, 0, 1, INFINITY, 1};
    CHECK(brisance_fracture_begin(&fracture, &solid, bad, 2, NULL, workspace, 9999, &error) < 0);
    CHECK(error.status == BRISANCE_ERROR_NOT_FINITE && error.index == 1);
    CHECK(brisance_fracture_step(&fracture, &fragment, NULL) == BRISANCE_ERROR_NOT_OPEN);
    CHECK(brisance_fracture_begin(&fracture, &solid, SITES, 4, NULL, storage, 99, 0) ==
          BRISANCE_ERROR_OVERLAP);
}

static int is_open(const BrisanceFragment *fragment) {
    BrisanceMassProperties mass;
    const BrisanceStatus status = brisance_fragment_mass_properties(fragment, &mass);
    CHECK(status == BRISANCE_OK || status == BRISANCE_ERROR_NOT_OPEN);
    return status == BRISANCE_OK;
}

static BrisanceStatus begin(BrisanceFracture *fracture, size_t sites,
                            const BrisanceFractureOptions *options) {
    return brisance_fracture_begin(fracture, &solid, SITES, sites, options, workspace,
                                   sizeof workspace, &error);
}

static void a_fragment_lasts_until_the_next_advance(void) {
    BrisanceFracture fracture;
    BrisanceFragment first, fragment;
    OK(begin(&fracture, 4, NULL));
    OK(brisance_fracture_next(&fracture, &fragment, NULL));
    first = fragment;
    CHECK(is_open(&first));
    OK(brisance_fracture_next(&fracture, &fragment, NULL));
    CHECK(!is_open(&first) && is_open(&fragment));

    OK(begin(&fracture, 1, NULL));
    CHECK(!is_open(&fragment));
    CHECK(brisance_fracture_step(&fracture, &fragment, NULL) == BRISANCE_WORKING);
    CHECK(!is_open(&fragment) && fragment.triangle_count == 0 && !fragment.positions);
    OK(brisance_fracture_next(&fracture, &fragment, NULL));
    CHECK(!is_open(&first));
    first = fragment;
    CHECK(brisance_fracture_next(&fracture, &fragment, NULL) == BRISANCE_DONE);
    CHECK(!is_open(&first) && !is_open(&fragment) && fragment.triangle_count == 0);
}

static void a_fracture_keeps_its_place_and_its_workspace(void) {
    BrisanceFracture fractures[3];
    BrisanceFragment fragment;
    BrisanceBonds bonds;
    BrisanceFractureOptions options = brisance_fracture_options_default();
    OK(brisance_bonds_begin(&bonds, workspace + 64, 512, NULL));
    OK(begin(fractures, 4, &options));
    for (int copy = 1; copy < 3; copy++) {
        fractures[copy] = fractures[0];
        CHECK(brisance_fracture_next(fractures + copy, &fragment, &error) < 0);
        CHECK(error.status == BRISANCE_ERROR_NOT_OPEN && !strcmp(error.detail, "fracture"));
    }
    OK(brisance_fracture_next(fractures, &fragment, NULL));
    CHECK(brisance_bonds_add(&bonds, &fragment, NULL) == BRISANCE_ERROR_OVERLAP);
    BrisanceTriangle *on_handle = (void *)fractures;
    CHECK(brisance_fragment_triangle(&fragment, 0, NULL, on_handle, NULL) == BRISANCE_ERROR_OVERLAP);
    options.struct_size += 4;
    CHECK(begin(fractures, 4, &options) == BRISANCE_ERROR_INVALID_ARGUMENT);
}

static void distances_are_right(void) {
    const BrisanceLinear blade = {BRISANCE_LINEAR_SEGMENT, {0, 0, 0}, {4, 0, 0}};
    BrisanceLinear rope = {BRISANCE_LINEAR_LINE, {1, 2, 6}, {0, 0, 2}};
    BrisanceApproach approach;
    OK(brisance_closest(&blade, &rope, &approach, NULL));
    CHECK(approach.parameters[0] == .25f && approach.parameters[1] == -3 && approach.distance == 2);
    rope.kind = BRISANCE_LINEAR_RAY;
    OK(brisance_closest(&blade, &rope, &approach, NULL));
    CHECK(approach.parameters[1] == 0 && approach.points[1][2] == 6);
    rope.origin[0] = NAN;
    CHECK(brisance_closest(&blade, &rope, &approach, NULL) == BRISANCE_ERROR_NOT_FINITE);
    CHECK(brisance_closest(&blade, NULL, &approach, NULL) == BRISANCE_ERROR_NULL);
}

static void the_self_test_passes_until_rounding_is_changed(void) {
    static unsigned char memory[BRISANCE_SELF_TEST_BYTES];
    BrisanceError error;
    OK(brisance_self_test(memory, sizeof memory, NULL));
    CHECK(brisance_self_test(NULL, sizeof memory, NULL) == BRISANCE_ERROR_NULL);
    CHECK(brisance_self_test(memory, 100, &error) == BRISANCE_ERROR_BUFFER_TOO_SMALL);
    CHECK(error.needed == sizeof memory);
    fesetround(FE_TOWARDZERO);
    CHECK(brisance_self_test(memory, sizeof memory, &error) == BRISANCE_ERROR_SELF_TEST);
    fesetround(FE_TONEAREST);
    CHECK(strstr(error.detail, "arithmetic") != NULL);
}

static void rough_cuts_keep_the_volume_and_count_lost_cells(void) {
    static unsigned char memory[96 * 1024];
    /* The last site is too close to two others for its cell to hold a facet. */
    const float sites[] = {0.5f, 1, 0.5f, 0.5f, 1.002f, 0.5f, 0.5f, 3, 0.5f, 0.5f, 1.001f, 0.5f};
    BrisanceFracture fracture;
    BrisanceFragment fragment;
    BrisanceRough rough = brisance_rough_default();
    for (int has_grain = 0; has_grain < 2; has_grain++) {
        rough.grain[1] = (float)has_grain;
        OK(brisance_fracture_begin_rough(&fracture, &solid, sites, 4, has_grain ? &rough : NULL,
                                         memory, sizeof memory, &error));
        double volume = 0;
        size_t triangles = 0, lost;
        while (brisance_fracture_next(&fracture, &fragment, &error) == BRISANCE_OK) {
            volume += fragment.volume;
            triangles += fragment.triangle_count;
        }
        NEAR(volume, 4);
        OK(brisance_fracture_lost_cells(&fracture, &lost));
        CHECK(triangles > 150 && lost == 1);
    }
    rough.amount = 3;
    CHECK(brisance_fracture_begin_rough(&fracture, &solid, sites, 4, &rough, memory, sizeof memory,
                                        &error) == BRISANCE_ERROR_INVALID_ARGUMENT);
    CHECK(!strcmp(error.detail, "roughness: a number from 0 to 2"));
}

enum { LAST_ERROR = BRISANCE_ERROR_SELF_TEST };

int main(void) {
    CHECK(sizeof BRISANCE_NONE == 4 && BRISANCE_NONE > 0);
    CHECK(brisance_version() == BRISANCE_VERSION);
    for (BrisanceStatus status = BRISANCE_WORKING; status >= LAST_ERROR; status--) {
        CHECK(strcmp(brisance_status_message(status), brisance_status_message(99)) != 0);
    }
    faults_in_a_mesh_are_named();
    a_solid_is_stored_and_opened();
    every_pattern_is_inside();
    the_workspace_is_exact();
    fragments_and_bonds_are_right();
    a_fragment_lasts_until_the_next_advance();
    a_fracture_keeps_its_place_and_its_workspace();
    rough_cuts_keep_the_volume_and_count_lost_cells();
    distances_are_right();
    the_self_test_passes_until_rounding_is_changed();
    return 0;
}
