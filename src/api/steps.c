/* steps.c - what lies between compiling and printing: link, lower and optimize. */
#include "api/program.h"

#include "lower/lower.h"
#include "opt/opt.h"

enum {
    LINK_FLAGS = SHALE_LINK_ASSIGN_BINDINGS | SHALE_LINK_SEPARABLE | SHALE_LINK_COMPLETE |
                 SHALE_LINK_STAGES_APART | SHALE_LINK_OPEN,
    OPTIMIZE_FLAGS = SHALE_OPTIMIZE_EXACT | SHALE_OPTIMIZE_SIZE | SHALE_OPTIMIZE_FOR_RUNNING |
                     SHALE_OPTIMIZE_ACROSS_STAGES,
};

typedef struct Linking {
    ShaleProgram *program;
    ShaleLinkOptions options;
} Linking;

static LinkMode link_mode(uint64_t flags)
{
    if (flags & SHALE_LINK_OPEN) return LINK_LONE_UNIT;
    if (flags & SHALE_LINK_STAGES_APART) return LINK_STAGES_APART;
    return flags & SHALE_LINK_COMPLETE ? LINK_COMPLETE : LINK_PARTIAL;
}

static void link_units(void *data)
{
    const Linking *linking = data;
    ShaleProgram *program = linking->program;
    uint64_t flags = linking->options.flags;
    LinkOptions options = {
        .mode = link_mode(flags),
        .is_separable = flags & SHALE_LINK_SEPARABLE,
        .assigns_bindings = flags & SHALE_LINK_ASSIGN_BINDINGS,
        .limits = &program->settings.limits,
    };
    program->link_mode = options.mode;
    program->is_separable = options.is_separable;
    link_program(&program->context, &program->types, program->units.items, program->units.count,
                 &options, &program->linked);
}

ShaleStatus shale_link(ShaleProgram *program, const ShaleLinkOptions *options)
{
    ShaleStatus status = program_require_exactly(program, PHASE_COMPILED);
    if (status) return status;
    Linking linking = {.program = program};
    if (!api_read_struct(&linking.options, sizeof *options, options) ||
        linking.options.flags & ~(uint64_t)LINK_FLAGS)
        return program_refuse(program, SHALE_ERROR_ARGUMENT, API_BAD_OPTIONS);
    program->phase = PHASE_LINKED;
    return program_run(program, link_units, &linking);
}

Module *program_module(ShaleProgram *program, Stage stage)
{
    if (program->modules[stage]) return program->modules[stage];
    /* Binding does some of the work of these two. */
    uint64_t spared = OPT_BIT(OPT_PROMOTE) | OPT_BIT(OPT_CONSTANTS);
    LowerOptions options = {.is_lone_unit = program->link_mode == LINK_LONE_UNIT,
                            .binds_values = program->phase == PHASE_OPTIMIZED &&
                                            !(program->settings.disabled_passes & spared)};
    program->modules[stage] =
        lower_unit(&program->context, &program->types, program->linked.stages[stage], options);
    program->modules[stage]->limits = &program->settings.limits;
    return program->modules[stage];
}

typedef struct Optimizing {
    ShaleProgram *program;
    ShaleOptimizeOptions options;
    size_t dumped_pass;
} Optimizing;

static void optimize(void *data)
{
    const Optimizing *optimizing = data;
    ShaleProgram *program = optimizing->program;
    const ShaleOptimizeOptions *given = &optimizing->options;
    Text dump = text_open(&program->context.arena);
    OptOptions options = {
        .exact = given->flags & SHALE_OPTIMIZE_EXACT,
        .favour_size = given->flags & SHALE_OPTIMIZE_SIZE,
        .for_running = given->flags & SHALE_OPTIMIZE_FOR_RUNNING,
        .unroll_limit = given->unroll_limit ? given->unroll_limit : OPT_DEFAULT_UNROLL_LIMIT,
        .disabled = (OptimizationSet)program->settings.disabled_passes,
        .dump = given->dump ? &dump : NULL,
        .dump_after = (Optimization)optimizing->dumped_pass,
    };
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (program->linked.stages[stage]) opt_module(program_module(program, stage), &options);
    }
    bool are_matched = program->link_mode == LINK_PARTIAL || program->link_mode == LINK_COMPLETE;
    if (given->flags & SHALE_OPTIMIZE_ACROSS_STAGES && are_matched && !program->is_separable)
        opt_across_stages(&program->linked, program->modules, &options);
    if (given->dump) *given->dump = api_text(&dump);
    if (options.for_running) heap_trim(program->context.arena.heap); /* for a pipeline to use */
}

ShaleStatus shale_optimize(ShaleProgram *program, const ShaleOptimizeOptions *options)
{
    ShaleStatus status = program_require_exactly(program, PHASE_LINKED);
    if (status) return status;
    Optimizing optimizing = {.program = program};
    if (!api_read_struct(&optimizing.options, sizeof *options, options) ||
        optimizing.options.flags & ~(uint32_t)OPTIMIZE_FLAGS)
        return program_refuse(program, SHALE_ERROR_ARGUMENT, API_BAD_OPTIONS);
    if (api_clear_text(optimizing.options.dump)) {
        status = settings_find_name(program, SHALE_NAMES_PASSES, optimizing.options.dump_after,
                                    &optimizing.dumped_pass);
        if (status) return status;
    }
    program->phase = PHASE_OPTIMIZED;
    return program_run(program, optimize, &optimizing);
}
