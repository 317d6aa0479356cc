/* compile.c - fuzzes the whole compiler: every step, and then every back end on each stage. */
#include "targets/outputs.h"

#include "shale/reflect.h"

/* Returns false if it refuses, which fails the program. */
typedef bool BackEnd(const Input *input, ShaleProgram *program);

static bool emit(ShaleProgram *program, ShaleFormat format, uint32_t flags)
{
    ShaleEmitOptions options = {.size = sizeof options, .flags = flags, .format = format};
    for (ShaleStage stage = 0; stage < SHALE_STAGE_COUNT; stage++) {
        if (!shale_has_stage(program, stage)) continue;
        ShaleText text;
        if (!check_status(program, shale_emit(program, stage, &options, &text))) return false;
        if (strlen(text.bytes) != text.length) fuzz_fail("format %d gives a NUL", format);
    }
    return true;
}

static bool describe(const Input *input, ShaleProgram *program)
{
    for (ShaleStage stage = 0; stage < SHALE_STAGE_COUNT; stage++) {
        ShaleStatistics statistics = {.size = sizeof statistics};
        ShaleCounts counts = {.size = sizeof counts};
        if (shale_has_stage(program, stage) &&
            (!check_status(program, shale_get_statistics(program, stage, &statistics)) ||
             !check_status(program, shale_get_counts(program, stage, &counts))))
            return false;
    }
    ShaleText json;
    if (input_is_linked_whole(input) && !check_status(program, shale_reflect_json(program, &json)))
        return false;
    /* The dumps cost more than all the rest. */
    return !input_has(input, "dump") ||
           (emit(program, SHALE_FORMAT_AST, 0) &&
            emit(program, SHALE_FORMAT_IR, SHALE_EMIT_LOWER_PRECISION) &&
            emit(program, SHALE_FORMAT_BUILDER, 0));
}

static bool to_metal(const Input *input, ShaleProgram *program)
{
    (void)input;
    return emit(program, SHALE_FORMAT_METAL, 0);
}

static bool to_vec4(const Input *input, ShaleProgram *program)
{
    return emit(program, input_has(input, "arb") ? SHALE_FORMAT_ARB : SHALE_FORMAT_VEC4, 0);
}

static ShaleProgram *build(const Input *input)
{
    ShaleProgram *program = input_link(input);
    if (!program || input_optimize(input, program)) return program;
    checked_program_free(program);
    return NULL;
}

static bool run(const char *text, size_t length)
{
    static BackEnd *const BACK_ENDS[] = {describe, to_glsl,  to_other_version,
                                         to_spirv, to_metal, to_vec4};
    Input input = input_split(text, length);
    ShaleProgram *program = NULL;
    for (size_t i = 0; i < LENGTH_OF(BACK_ENDS); i++) {
        if (!program) program = build(&input);
        if (!program && i) fuzz_fail("an input compiles once, but not twice");
        if (!program) return false;
        if (BACK_ENDS[i](&input, program)) continue;
        checked_program_free(program);
        program = NULL;
    }
    if (program) checked_program_free(program);
    return true;
}

const FuzzTarget FUZZ_COMPILE = {"compile", run, LANGUAGE_GLSL};
