/* emit.c - prints a stage of a program, through the back end for the format that is asked for. */
#include "api/program.h"

#include "api/spirv.h"
#include "api/translate.h"
#include "emit/glsl/glsl.h"
#include "emit/metal/metal.h"
#include "emit/vec4/vec4.h"
#include "exec/raster/listing.h"
#include "ir/replay.h"

enum {
    EMIT_FLAGS = SHALE_EMIT_MINIFY | SHALE_EMIT_KEEP_UNIFORMS | SHALE_EMIT_LOWER_PRECISION |
                 SHALE_EMIT_FLATTEN_BLOCKS
};

typedef struct Emission {
    ShaleProgram *program;
    Stage stage;
    ShaleEmitOptions options;
    ShaleSpirvOptions spirv;
    TranslateOptions translation; /* if the options have a version */
    ShaleText output;
    uint32_t bad_rename_line;
    bool lacks_jit;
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

/* The module in the version that is asked for; NULL if that cannot express it. */
static const Module *module_to_print(Emission *emission, const PrintOptions *print)
{
    ShaleProgram *program = emission->program;
    const ShaleEmitOptions *options = &emission->options;
    Text moves = text_open(&program->context.arena);
    if (options->moves) text_add(&moves, "shale-moves 1\n");
    TranslateOptions translation = emission->translation;
    translation.keeps_unused_uniforms = print->keep_unused_uniforms;
    translation.flattens_blocks = options->flags & SHALE_EMIT_FLATTEN_BLOCKS;
    translation.moves = options->moves ? &moves : NULL;
    const Module *module = options->version
                               ? program_translate(program, emission->stage, translation)
                               : program_module(program, emission->stage);
    if (module && options->moves) *options->moves = api_text(&moves);
    return module;
}

static bool is_joined(const ShaleProgram *program, Stage stage)
{
    ARRAY_FOR(i, &program->units)
        if (program->units.items[i] == program->linked.stages[stage]) return false;
    return true;
}

static void print_glsl(Text *out, Emission *emission)
{
    ShaleProgram *program = emission->program;
    uint32_t flags = emission->options.flags;
    PrintOptions options = {
        .minify = flags & SHALE_EMIT_MINIFY,
        .keep_unused_uniforms =
            flags & SHALE_EMIT_KEEP_UNIFORMS || program->phase < PHASE_OPTIMIZED,
        .is_translation = emission->options.version,
        .is_joined = is_joined(program, emission->stage),
    };
    ShaleText *map = emission->options.renames;
    Renames renames;
    if (map) {
        renames_init(&renames, out->arena, glsl_is_reserved);
        emission->bad_rename_line =
            renames_read(&renames, map->bytes, map->bytes ? map->length : 0);
        if (emission->bad_rename_line) return;
        options.renames = &renames;
    }
    const Module *module = module_to_print(emission, &options);
    if (!module) return;
    glsl_print(out, module, &options);
    if (map) {
        Text grown = text_open(out->arena);
        renames_print(&grown, &renames);
        *map = api_text(&grown);
    }
}

static void print_ir(Text *out, const Emission *emission)
{
    bool narrows = emission->options.flags & SHALE_EMIT_LOWER_PRECISION;
    (narrows ? ir_dump_narrowed : ir_dump)(out, program_module(emission->program, emission->stage));
}

static void print_vec4(Text *out, const Emission *emission)
{
    ShaleProgram *program = emission->program;
    bool is_arb = emission->options.format == SHALE_FORMAT_ARB;
    ShaleVec4Options options = is_arb ? arb_options(emission->stage) : (ShaleVec4Options){0};
    const ShaleVec4Code *code =
        vec4_generate(program_module(program, emission->stage), &program->linked, &options);
    if (is_arb)
        arb_print(out, code, &program->context.diag);
    else
        vec4_print(out, code);
}

static void write_spirv(Text *out, const Emission *emission)
{
    const Plan *plan = api_spirv_plan(emission->program, &emission->spirv);
    spirv_write(out, plan, program_module(emission->program, emission->stage),
                emission->options.flags & SHALE_EMIT_MINIFY);
}

static void emit(void *data)
{
    Emission *emission = data;
    ShaleProgram *program = emission->program;
    Text text = text_open(&program->context.arena);
    switch (emission->options.format) {
    case SHALE_FORMAT_GLSL: print_glsl(&text, emission); break;
    case SHALE_FORMAT_IR: print_ir(&text, emission); break;
    case SHALE_FORMAT_BUILDER: replay_print(&text, program_module(program, emission->stage)); break;
    case SHALE_FORMAT_AST: dump_syntax(&text, program, emission->stage); break;
    case SHALE_FORMAT_VEC4:
    case SHALE_FORMAT_ARB: print_vec4(&text, emission); break;
    case SHALE_FORMAT_SPIRV: write_spirv(&text, emission); break;
    case SHALE_FORMAT_METAL:
        metal_print(&text, program_module(program, emission->stage), emission->options.entry);
        break;
    case SHALE_FORMAT_LLVM:
        emission->lacks_jit =
            !listing_print_llvm(&text, program_module(program, emission->stage), emission->stage);
        break;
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
        (unsigned)emission.options.format > SHALE_FORMAT_SPIRV)
        return program_refuse(program, SHALE_ERROR_ARGUMENT, API_BAD_OPTIONS);
    if (emission.options.entry && !metal_is_entry_name(emission.options.entry))
        return program_refuse(program, SHALE_ERROR_ARGUMENT,
                              "an entry point cannot have that name");
    api_clear_text(emission.options.moves);
    if (emission.options.version && emission.options.format != SHALE_FORMAT_GLSL)
        return program_refuse(program, SHALE_ERROR_ARGUMENT, "only GLSL has a version");

    bool needs_link = emission.options.format != SHALE_FORMAT_AST;
    ShaleStatus status =
        program_require_stage(program, needs_link ? PHASE_LINKED : PHASE_COMPILED, stage);
    if (!status && emission.options.format == SHALE_FORMAT_LLVM)
        status = program_require_whole(program);
    if (!status && emission.options.format == SHALE_FORMAT_SPIRV)
        status = api_read_spirv_options(program, &emission.spirv, emission.options.spirv);
    if (!status && emission.options.version)
        status = program_read_target(program, emission.options.version, &emission.translation);
    if (status) return status;
    status = program_run(program, emit, &emission);
    if (emission.bad_rename_line)
        return program_refuse(program, SHALE_ERROR_ARGUMENT,
                              "line %u of the rename map is malformed, or repeats a name",
                              (unsigned)emission.bad_rename_line);
    if (status == SHALE_OK && emission.lacks_jit)
        return program_refuse(program, SHALE_ERROR_UNSUPPORTED,
                              "the JIT is not built, or cannot be used on this machine");
    if (status == SHALE_OK) *output = emission.output;
    return status;
}
