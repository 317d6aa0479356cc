/* glsl.c - prints each stage as GLSL, and requires that those texts compile and link as the sources
 * did. */
#include "targets/outputs.h"

/* Inlining may leave the output deeper than its source. */
enum { OUTPUT_NESTING = 1000 };

static const char *other_version(const Input *input)
{
    static const char *const OPTIONS[] = {
        "to-100es",       "to-300es", "to-310es", "to-320es", "to-110",
        "to-120",         "to-130",   "to-140",   "to-150",   "to-150compatibility",
        "to-330",         "to-410",   "to-420",   "to-460",   "to-450vulkan",
        "to-310esvulkan",
    };
    size_t picked = input->length % LENGTH_OF(OPTIONS);
    for (size_t i = 0; i < LENGTH_OF(OPTIONS); i++)
        if (input_has(input, OPTIONS[i])) picked = i;
    return OPTIONS[picked] + strlen("to-");
}

/* What was let pass is printed in a legal form.  A translation to ES 1.00 suits WebGL, though it
 * may need an extension that WebGL lacks. */
static ShaleCompileOptions options_for_output(const Input *input, const char *version,
                                              ShaleText text)
{
    ShaleCompileOptions options = input_compile_options(input);
    options.flags &= ~(uint32_t)SHALE_COMPILE_LENIENT;
    if (!version) return options;
    options.flags = strstr(version, "vulkan") ? SHALE_COMPILE_VULKAN : 0;
    if (strcmp(version, "100es") == 0 && !strstr(text.bytes, "#extension"))
        options.flags = SHALE_COMPILE_WEBGL;
    return options;
}

static bool compile_outputs(const Input *input, ShaleProgram *program, const char *version,
                            ShaleProgram *again)
{
    ShaleText renames = {0};
    ShaleText moves;
    ShaleEmitOptions print = {
        .size = sizeof print,
        .flags = input_flag(input, "minify", SHALE_EMIT_MINIFY) |
                 input_flag(input, "flatten", SHALE_EMIT_FLATTEN_BLOCKS) |
                 input_flag(input, "keep-uniforms", SHALE_EMIT_KEEP_UNIFORMS),
        .renames = input_has(input, "rename") ? &renames : NULL,
        .version = version,
        .moves = &moves,
    };
    for (ShaleStage stage = 0; stage < SHALE_STAGE_COUNT; stage++) {
        if (!shale_has_stage(program, stage)) continue;
        ShaleText text;
        if (!check_status(program, shale_emit(program, stage, &print, &text))) return false;
        ShaleSource source = {sizeof source, stage, version ? version : "output", text.bytes,
                              text.length};
        ShaleCompileOptions read = options_for_output(input, version, text);
        if (shale_compile(again, &source, &read) != SHALE_OK)
            fuzz_fail("the output does not compile: %s\n%s", program_messages(again), text.bytes);
    }
    return true;
}

/* With no `version`, each stage keeps its own. */
static bool round_trip(const Input *input, ShaleProgram *program, const char *version)
{
    ShaleProgram *again = checked_program_new();
    shale_set_warning(again, "all", false);
    shale_set_limit(again, "MaxNesting", OUTPUT_NESTING);
    bool is_printed = compile_outputs(input, program, version, again);
    if (is_printed && input_link_program(input, again) != SHALE_OK)
        fuzz_fail("the output does not link: %s", program_messages(again));
    shale_program_free(again);
    return is_printed;
}

bool to_glsl(const Input *input, ShaleProgram *program)
{
    return round_trip(input, program, NULL);
}

bool to_other_version(const Input *input, ShaleProgram *program)
{
    const char *version = other_version(input);
    bool lacks_locations = strstr(version, "vulkan") && !input_is_linked_whole(input);
    return lacks_locations || round_trip(input, program, version);
}
