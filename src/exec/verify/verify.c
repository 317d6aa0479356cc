/* verify.c - the search: draw inputs, run both shaders, compare, and keep what finds a new branch.
 *
 * A result that differs is only a suspect.  Both shaders are then run again and again with their
 * rounding jittered, and a suspect that the jitter moves about as far is cleared. */
#include "exec/verify/verify.h"

#include "exec/verify/compare.h"
#include "exec/verify/harness.h"

enum {
    LEAST_ROUNDS = 48,     /* even when every branch has been reached */
    PATIENCE = 192,        /* rounds with no new branch, while some are left */
    WORK_BUDGET = 1 << 23, /* instructions, which bounds the time whatever the shaders do */
    JITTER_TRIALS = 160,
    MOST_JITTER_ULPS = 16,
    JITTER_SCALES = 5, /* each half of the one before */
};

/* Random bounds often make a loop endless, so a run is cut off early.  Only if that cuts off every
 * run is the first shader given long, for a few rounds, and the less long the larger it is.  The
 * second always gets several times as long, so that being a little slower is no difference. */
enum {
    SHORT_STEP_LIMIT = 1 << 14,
    LONG_STEP_LIMIT = 1 << 20,
    LONG_WORK = 1 << 28, /* instructions */
    LONG_ROUNDS = 3,
    SECOND_STEP_FACTOR = 8
};

typedef struct Runner {
    const LaneProgram *program;
    KernelFrame *frame;
} Runner;

typedef struct Search {
    Arena arena;
    const VerifyOptions *options;
    Text *report;
    World world;
    Inputs inputs;
    Subject subjects[SIDES];
    Runner plain[SIDES];
    Runner jittered[SIDES]; /* made when there is first a suspect */
    Cell *runs[SIDES];
    Cell *trial;
    Probes suspects;
    uint64_t work;
    VerifyResult result;
} Search;

static bool prepare(Search *search, Runner *runner, Side side, bool jitters)
{
    if (runner->program) return true;
    runner->program = harness_build(&search->world, &search->subjects[side], jitters);
    if (!runner->program) {
        search->result.verdict = VERDICT_TOO_LARGE;
        search->result.passed_limit = search->subjects[side].passed_limit;
        return false;
    }
    runner->frame =
        kernel_frame_new(&search->arena, kernel_interpret(&search->arena, runner->program));
    return true;
}

/* False if the shader did not end. */
static bool run(Search *search, const Runner *runner, Cell *cells)
{
    memcpy(cells, search->inputs.cells, search->world.cell_count * sizeof(Cell));
    kernel_begin(runner->frame, search->inputs.uniforms);
    bool has_ended = kernel_run(runner->frame, cells).reason == LANE_FINISHED;
    search->work +=
        (uint64_t)runner->program->count + search->world.cell_count + cells[WORK_CELL].narrow[0];
    return has_ended;
}

/* Whether the run reached a branch that none had before. */
static bool note_coverage(Search *search, Side side)
{
    uint64_t kept_lanes = 0;
    ARRAY_FOR(i, &search->subjects[side].branches) {
        Branch *branch = search->subjects[side].branches.items[i];
        for (uint32_t lane = 0; lane < LANES && !branch->is_reached; lane++) {
            if (!search->runs[side][branch->cell].narrow[lane]) continue;
            branch->is_reached = true;
            search->result.branches_reached++;
            if (!(kept_lanes >> lane & 1)) inputs_keep(&search->inputs, lane);
            kept_lanes |= UINT64_C(1) << lane;
        }
    }
    return kept_lanes != 0;
}

static void clear_suspects(Search *search, Side side)
{
    Probes *suspects = &search->suspects;
    /* A shader that ends only with one way of rounding promises nothing. */
    bool has_ended = run(search, &search->jittered[side], search->trial);
    uint32_t left = 0;
    for (uint32_t i = 0; has_ended && i < suspects->count; i++)
        if (!compare_explains(&search->world, search->runs, &suspects->items[i], side,
                              search->trial))
            suspects->items[left++] = suspects->items[i];
    suspects->count = left;
}

static uint32_t count_lanes(const Probes *probes)
{
    bool is_listed[LANES] = {0};
    uint32_t count = 0;
    ARRAY_FOR(i, probes) {
        count += !is_listed[probes->items[i].lane];
        is_listed[probes->items[i].lane] = true;
    }
    return count;
}

static void try_suspects(Search *search)
{
    uint32_t lanes = count_lanes(&search->suspects);
    for (uint32_t trial = 0; trial < JITTER_TRIALS && search->suspects.count; trial++) {
        Side side = trial % SIDES;
        if (!prepare(search, &search->jittered[side], side, true)) return;
        search->inputs.uniforms[JITTER_SEED] = scalar_from_uint(trial << 24);
        /* The first trial only follows what is undefined. */
        uint32_t ulps = trial ? MOST_JITTER_ULPS >> (trial / SIDES % JITTER_SCALES) : 0;
        search->inputs.uniforms[JITTER_ULPS] = scalar_from_uint(ulps);
        clear_suspects(search, side);
    }
    search->result.rounding_inputs += lanes - count_lanes(&search->suspects);
}

static void compare_round(Search *search)
{
    search->result.inputs += LANES;
    compare_runs(&search->world, search->runs, search->options->exact, &search->suspects);
    if (!search->options->exact) try_suspects(search);
    if (search->result.verdict != VERDICT_SAME || !search->suspects.count) return;

    search->result.verdict = VERDICT_DIFFERENT;
    compare_print_difference(search->report, search->runs, &search->suspects.items[0]);
    compare_print_inputs(search->report, &search->inputs, search->suspects.items[0].lane);
}

/* Whether the round reached a new branch. */
static bool play_round(Search *search)
{
    inputs_draw(&search->inputs);
    if (!run(search, &search->plain[FIRST], search->runs[FIRST])) return false;
    if (!run(search, &search->plain[SECOND], search->runs[SECOND])) {
        search->result.verdict = VERDICT_DIFFERENT;
        text_add(search->report, "the first shader ends, but the second does not\n");
        return false;
    }
    bool has_found = note_coverage(search, FIRST);
    has_found |= note_coverage(search, SECOND);
    compare_round(search);
    return has_found;
}

static bool goes_on(const Search *search, uint32_t round, uint32_t last_find)
{
    const VerifyResult *result = &search->result;
    if (result->verdict != VERDICT_SAME) return false;
    if (search->options->rounds) return round < search->options->rounds;
    /* Rounds in which the first shader never ends are costly, and must not be the only ones. */
    if (search->work > WORK_BUDGET && (result->inputs || round >= LEAST_ROUNDS)) return false;
    return round < LEAST_ROUNDS ||
           (result->branches_reached < result->branches && round - last_find < PATIENCE);
}

static bool prepare_both(Search *search, uint32_t step_limit)
{
    uint32_t most_steps = (uint32_t)search->subjects[FIRST].module->limits->value[LIMIT_MAX_STEPS];
    step_limit = MIN(step_limit, most_steps);
    for (Side side = FIRST; side < SIDES; side++) {
        search->subjects[side].step_limit = step_limit * (side == SECOND ? SECOND_STEP_FACTOR : 1);
        search->plain[side] = (Runner){0};
        if (!prepare(search, &search->plain[side], side, false)) return false;
    }
    return true;
}

static void search_for_difference(Search *search)
{
    const World *world = &search->world;
    VerifyResult *result = &search->result;
    if (!prepare_both(search, SHORT_STEP_LIMIT)) return;
    if (world->conflict) {
        result->verdict = VERDICT_DIFFERENT;
        text_format(search->report, "the shaders give %s different types\n", world->conflict->name);
        return;
    }
    for (Side side = FIRST; side < SIDES; side++)
        search->runs[side] = ARENA_TAKE_N(&search->arena, Cell, world->cell_count);
    search->trial = ARENA_TAKE_N(&search->arena, Cell, world->cell_count);

    uint32_t last_find = 0;
    for (uint32_t round = 0; goes_on(search, round, last_find); round++)
        if (play_round(search)) last_find = round;

    if (result->inputs || result->verdict != VERDICT_SAME) return;
    uint32_t affordable = LONG_WORK / MAX(search->plain[FIRST].program->count, 1);
    if (affordable <= SHORT_STEP_LIMIT || !prepare_both(search, MIN(affordable, LONG_STEP_LIMIT)))
        return;
    for (uint32_t round = 0; round < LONG_ROUNDS && result->verdict == VERDICT_SAME; round++)
        play_round(search);
}

VerifyResult verify_modules(Heap *heap, const Module *first, const Module *second,
                            const VerifyOptions *options, Text *report)
{
    Search search = {.arena = arena_open(heap), .options = options, .report = report};
    world_init(&search.world, &search.arena, first->interface->dialect.stage);
    search.inputs = (Inputs){.world = &search.world, .random = options->seed};
    for (Side side = FIRST; side < SIDES; side++) {
        const Module *module = side == FIRST ? first : second;
        subject_init(&search.subjects[side], &search.world, module, side);
        inputs_study(&search.inputs, module);
        search.result.branches += search.subjects[side].branches.count;
    }
    search_for_difference(&search);
    arena_close(&search.arena);
    return search.result;
}
