/* steps.c - what follows compiling: link, optimize and emit. */
#include "api/program.h"

#include "emit/glsl/glsl.h"
#include "lower/lower.h"
#include "opt/opt.h"

enum {
    LINK_FLAGS = SHALE_LINK_SEPARABLE | SHALE_LINK_COMPLETE | SHALE_LINK_STAGES_APART,
    OPTIMIZE_FLAGS = SHALE_OPTIMIZE_EXACT | SHALE_OPTIMIZE_SIZE,
    EMIT_FLAGS = SHALE_EMIT_MINIFY | SHALE_EMIT_KEEP_UNIFORMS,
};

typedef struct Linking {
    ShaleProgram *program;
    ShaleLinkOptions options;
} Linking;

static void link_units(void *data)
{
    const Linking *linking = data;
    ShaleProgram *program = linking->program;
    uint64_t flags = linking->options.flags;
    LinkOptions options = {
        .mode = flags & SHALE_LINK_STAGES_APART ? LINK_STAGES_APART
                : flags & SHALE_LINK_COMPLETE   ? LINK_COMPLETE
                                                : LINK_PARTIAL,
        .is_separable = flags & SHALE_LINK_SEPARABLE,
        .limits = &program->settings.limits,
    };
    program->link_mode = options.mode;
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
    if (!program->modules[stage])
        program->modules[stage] =
            lower_unit(&program->context, &program->types, program->linked.stages[stage]);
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
        .unroll_limit = given->unroll_limit ? given->unroll_limit : OPT_DEFAULT_UNROLL_LIMIT,
        .disabled = (OptimizationSet)program->settings.disabled_passes,
        .dump = given->dump ? &dump : NULL,
        .dump_after = (Optimization)optimizing->dumped_pass,
    };
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        if (program->linked.stages[stage]) opt_module(program_module(program, stage), &options);
    }
    if (given->dump) *given->dump = api_text(&dump);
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

typedef struct Emission {
    ShaleProgram *program;
    Stage stage;
    ShaleEmitOptions options;
    ShaleText output;
} Emission;

static void dump_syntax(Text *out, const ShaleProgram *program, Stage stage)
{
    if (program->phase >= PHASE_LINKED) {
        ast_dump(out, program->linked.stages[stage]);
        return;
    }
    ARRAY_FOR(i, &program->units) {
        const Unit *unit = program->units.items[i];
        if (unit->interface.dialect.stage == stage) ast_dump(out, unit);
    }
}

static void emit(void *data)
{
    Emission *emission = data;
    ShaleProgram *program = emission->program;
    uint32_t flags = emission->options.flags;
    GlslOptions glsl = {
        .minify = flags & SHALE_EMIT_MINIFY,
        .keep_unused_uniforms =
            flags & SHALE_EMIT_KEEP_UNIFORMS || program->phase < PHASE_OPTIMIZED,
    };
    Text text = text_open(&program->context.arena);
    switch (emission->options.format) {
    case SHALE_FORMAT_GLSL:
        glsl_print(&text, program_module(program, emission->stage), &glsl);
        break;
    case SHALE_FORMAT_IR: ir_dump(&text, program_module(program, emission->stage)); break;
    case SHALE_FORMAT_AST: dump_syntax(&text, program, emission->stage); break;
    }
    emission->output = api_text(&text);
}

ShaleStatus shale_emit(ShaleProgram *program, ShaleStage stage, const ShaleEmitOptions *options,
                       ShaleText *output)
{
    if (!api_clear_text(output))
        return program_refuse(program, SHALE_ERROR_ARGUMENT, API_NO_OUTPUT);
    Emission emission = {.program = program, .stage = (Stage)stage};
    if (!api_read_struct(&emission.options, sizeof *options, options) ||
        emission.options.flags & ~(uint32_t)EMIT_FLAGS ||
        (unsigned)emission.options.format > SHALE_FORMAT_AST)
        return program_refuse(program, SHALE_ERROR_ARGUMENT, API_BAD_OPTIONS);

    bool needs_link = emission.options.format != SHALE_FORMAT_AST;
    ShaleStatus status =
        program_require_stage(program, needs_link ? PHASE_LINKED : PHASE_COMPILED, stage);
    if (status) return status;
    status = program_run(program, emit, &emission);
    if (status == SHALE_OK) *output = emission.output;
    return status;
}
