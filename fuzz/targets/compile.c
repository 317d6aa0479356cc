/* compile.c - fuzzes the whole compiler: every step, and then every back end on each stage. */
#include "targets/input.h"

#include "shale/reflect.h"

/* Returns false if it refuses, which fails the program. */
typedef bool BackEnd(const Input *input, ShaleProgram *program, ShaleStage stage);

static bool emit(ShaleProgram *program, ShaleStage stage, ShaleFormat format, uint32_t flags)
{
    ShaleEmitOptions options = {.size = sizeof options, .flags = flags, .format = format};
    ShaleText text;
    bool is_printed = check_status(program, shale_emit(program, stage, &options, &text));
    if (strlen(text.bytes) != text.length) fuzz_fail("the output of format %d holds a NUL", format);
    return is_printed;
}

static bool describe(const Input *input, ShaleProgram *program, ShaleStage stage)
{
    ShaleStatistics statistics = {.size = sizeof statistics};
    ShaleCounts counts = {.size = sizeof counts};
    ShaleText json;
    bool has_locations = !input_has(input, "open") && !input_has(input, "apart");
    /* The dumps are for people, and cost more than all the rest. */
    bool dumps = input_has(input, "dump");
    return check_status(program, shale_get_statistics(program, stage, &statistics)) &&
           check_status(program, shale_get_counts(program, stage, &counts)) &&
           (!has_locations || check_status(program, shale_reflect_json(program, &json))) &&
           (!dumps || (emit(program, stage, SHALE_FORMAT_AST, 0) &&
                       emit(program, stage, SHALE_FORMAT_IR, SHALE_EMIT_LOWER_PRECISION) &&
                       emit(program, stage, SHALE_FORMAT_BUILDER, 0)));
}

static bool to_metal(const Input *input, ShaleProgram *program, ShaleStage stage)
{
    (void)input;
    const ShaleMetalBinding *bindings;
    return emit(program, stage, SHALE_FORMAT_METAL, 0) &&
           check_status(program, shale_metal_bindings(program, stage, &bindings));
}

static bool to_vec4(const Input *input, ShaleProgram *program, ShaleStage stage)
{
    return emit(program, stage, input_has(input, "arb") ? SHALE_FORMAT_ARB : SHALE_FORMAT_VEC4, 0);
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
    static BackEnd *const BACK_ENDS[] = {describe, to_metal, to_vec4};
    Input input = input_split(text, length);
    ShaleProgram *program = build(&input);
    if (!program) return false;
    ShaleProgram *again = input_round_trip(&input, program);
    bool is_usable = again;
    shale_program_free(again);
    for (size_t i = 0; i < LENGTH_OF(BACK_ENDS); i++) {
        if (!is_usable) {
            checked_program_free(program);
            program = build(&input);
            if (!program) fuzz_fail("an input compiles once, but not twice");
        }
        is_usable = true;
        for (ShaleStage stage = 0; stage < SHALE_STAGE_COUNT && is_usable; stage++)
            if (shale_has_stage(program, stage)) is_usable = BACK_ENDS[i](&input, program, stage);
    }
    checked_program_free(program);
    return true;
}

const FuzzTarget FUZZ_COMPILE = {"compile", run, LANGUAGE_GLSL};
