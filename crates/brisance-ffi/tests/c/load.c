// A column of four cubes under its weight, and under forces.
#include "check.h"

static unsigned char storage[4096], workspace[32768], output[32768], scratch[32768], state[256];
static BrisanceAsset asset;
static BrisanceBody body;
static BrisanceSolver solver;
static BrisanceSettled settled;
static BrisanceError error;

static void begin_column(float anchor_below, float strength) {
    const BrisanceMesh mesh = column();
    BrisanceBakeOptions options = brisance_bake_options_default();
    BrisanceSolid solid;
    BrisanceFracture fracture;
    BrisanceFragment fragment;
    BrisanceBaker baker;
    options.anchor_below = anchor_below;
    options.strength = strength;
    OK(brisance_solid_prepare(&solid, &mesh, storage, sizeof storage, NULL));
    OK(brisance_fracture_begin(&fracture, &solid, SITES, 4, NULL, workspace, sizeof workspace,
                               NULL));
    OK(brisance_baker_begin(&baker, &solid, &options, output, sizeof output, scratch,
                            sizeof scratch, NULL));
    while (brisance_fracture_next(&fracture, &fragment, NULL) == BRISANCE_OK)
        OK(brisance_baker_add(&baker, &fragment, NULL));
    OK(brisance_baker_finish(&baker, &asset, NULL, NULL));
    OK(brisance_body_begin(&body, &asset, state, sizeof state, NULL));
}

// Gives the number of steps.
static int settle(const BrisanceLoad *load, uint32_t budget) {
    int steps = 1;
    BrisanceStatus status;
    OK(brisance_solver_begin(&solver, &body, load, workspace, sizeof workspace, NULL));
    while ((status = brisance_solver_step(&solver, &body, budget, &settled, NULL)) != BRISANCE_DONE) {
        CHECK(status == BRISANCE_WORKING);
        steps++;
    }
    CHECK(settled.converged);
    return steps;
}

static void it_bears_its_weight(void) {
    BrisanceStress stresses[4];
    begin_column(0, 0);
    CHECK(settle(NULL, 1000) > 10 && settled.broken == 0);
    NEAR(settled.peak_stress / 9.81 / 4, 1);
    NEAR(settled.strength / settled.peak_stress, 3);
    CHECK(brisance_solver_stresses(&solver, &body, stresses, 3, &error) ==
          BRISANCE_ERROR_BUFFER_TOO_SMALL);
    CHECK(error.needed == 4);
    OK(brisance_solver_stresses(&solver, &body, stresses, 4, NULL));
    CHECK(stresses[2].known && stresses[2].tension == 0);
    NEAR(stresses[2].compression / 9.81, 1);
    NEAR(stresses[2].demand / 9.81, 0.1);
}

static void a_baked_strength_is_too_little(void) {
    BrisanceGroup group;
    begin_column(0, 3.5f);
    CHECK(settle(NULL, UINT32_MAX) == 1 && settled.broken == 1 && settled.strength == 3.5f);
    OK(brisance_body_split(&body, &group));
    CHECK(!group.anchored && group.fragment_count == 4);
}

static void each_kind_of_force_stretches_a_free_column(void) {
    const BrisanceForce forces[] = {{BRISANCE_FORCE_STEADY, 3, {.5f, 4, .5f}, {0, 8, 0}},
                                    {BRISANCE_FORCE_IMPULSE, 3, {.5f, 4, .5f}, {0, 8, 0}},
                                    {BRISANCE_FORCE_SPIN, 1, {0, 0, 0}, {2, 0, 0}}};
    const float expected[] = {6, 12, 8};
    BrisanceLoad load = brisance_load_default();
    begin_column(-INFINITY, 0);
    load.strength = INFINITY;
    load.contact_time = .5f;
    load.force_count = 1;
    for (int kind = 0; kind < 3; kind++) {
        load.forces = forces + kind;
        settle(&load, UINT32_MAX);
        NEAR(settled.peak_stress / expected[kind], 1);
    }
}

static void bad_arguments_are_refused(void) {
    BrisanceLoad load = brisance_load_default();
    const BrisanceForce unknown = {3, 0, {0, 0, 0}, {0, 0, 0}};
    size_t bytes;
    begin_column(0, 0);
    OK(brisance_solver_workspace_bytes(&body, &bytes));
    CHECK(bytes == brisance_solver_workspace_bytes_for(4, 4));
    CHECK(brisance_solver_begin(&solver, &body, NULL, workspace, bytes - 1, &error) ==
          BRISANCE_ERROR_BUFFER_TOO_SMALL);
    CHECK(error.needed == bytes);
    CHECK(brisance_solver_step(&solver, &body, 1, NULL, NULL) == BRISANCE_ERROR_NOT_OPEN);
    CHECK(brisance_solver_begin(&solver, &body, NULL, output, bytes, NULL) ==
          BRISANCE_ERROR_OVERLAP);
    OK(brisance_solver_begin(&solver, &body, NULL, workspace, bytes, NULL));
    load.force_count = 1;
    CHECK(brisance_solver_restart(&solver, &body, &load, NULL) == BRISANCE_ERROR_NULL);
    load.forces = &unknown;
    CHECK(brisance_solver_restart(&solver, &body, &load, NULL) == BRISANCE_ERROR_INVALID_ARGUMENT);
    load.force_count = 0;
    load.strength = NAN;
    CHECK(brisance_solver_restart(&solver, &body, &load, NULL) == BRISANCE_ERROR_INVALID_ARGUMENT);
    CHECK(brisance_solver_step(&solver, &body, UINT32_MAX, NULL, NULL) == BRISANCE_DONE);
}

int main(void) {
    it_bears_its_weight();
    a_baked_strength_is_too_little();
    each_kind_of_force_stretches_a_free_column();
    bad_arguments_are_refused();
    return 0;
}
