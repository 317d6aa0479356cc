/* input.c - from a fuzzer's text to a linked and optimized program. */
#include "targets/input.h"

#include <ctype.h>
#include <stdio.h>

static bool starts_with(Slice text, const char *prefix)
{
    return text.length >= strlen(prefix) && memcmp(text.bytes, prefix, strlen(prefix)) == 0;
}

static Slice take_line(Slice *text)
{
    const char *newline = memchr(text->bytes, '\n', text->length);
    Slice line = {text->bytes, newline ? (size_t)(newline + 1 - text->bytes) : text->length};
    *text = (Slice){text->bytes + line.length, text->length - line.length};
    return line;
}

/* SHALE_STAGE_COUNT if the heading is not that of a shader. */
static ShaleStage stage_of_heading(Slice line)
{
    ShaleStage stage = 0;
    for (; stage < SHALE_STAGE_COUNT; stage++) {
        char heading[48];
        snprintf(heading, sizeof heading, "[%s shader]", shale_stage_name(stage));
        if (starts_with(line, heading)) break;
    }
    return stage;
}

Input input_split(const char *text, size_t length)
{
    Slice rest = {text, length};
    Input input = {length, .options = {text, 0}};
    while (starts_with(rest, INPUT_OPTION_PREFIX))
        input.options.length += take_line(&rest).length;
    ShaleStage stage = SHALE_STAGE_FRAGMENT;
    while (rest.length && input.source_count < INPUT_MOST_SOURCES) {
        if (starts_with(rest, "[")) stage = stage_of_heading(take_line(&rest));
        ShaleSource source = {sizeof source, stage, shale_stage_name(stage), rest.bytes, 0};
        while (rest.length && !starts_with(rest, "["))
            source.length += take_line(&rest).length;
        if (stage < SHALE_STAGE_COUNT) input.sources[input.source_count++] = source;
    }
    return input;
}

bool input_has(const Input *input, const char *option)
{
    bool is_on = false;
    const char *end = input->options.bytes + input->options.length;
    for (const char *at = input->options.bytes; at < end; at++) {
        const char *word = at;
        while (at < end && !isspace((unsigned char)*at))
            at++;
        is_on ^= slice_is((Slice){word, (size_t)(at - word)}, option);
    }
    return is_on;
}

uint32_t input_flag(const Input *input, const char *option, uint32_t flag)
{
    return input_has(input, option) ? flag : 0;
}

bool input_is_linked_whole(const Input *input)
{
    return !input_has(input, "open") && !input_has(input, "apart");
}

ShaleCompileOptions input_compile_options(const Input *input)
{
    return (ShaleCompileOptions){
        .size = sizeof(ShaleCompileOptions),
        .flags = input_flag(input, "webgl", SHALE_COMPILE_WEBGL) |
                 input_flag(input, "lenient", SHALE_COMPILE_LENIENT) |
                 input_flag(input, "vulkan", SHALE_COMPILE_VULKAN),
        .default_version = input_flag(input, "es", 100),
    };
}

ShaleStatus input_link_program(const Input *input, ShaleProgram *program)
{
    ShaleLinkOptions options = {sizeof options, input_has(input, "open") ? SHALE_LINK_OPEN
                                                : input_has(input, "apart")
                                                    ? SHALE_LINK_STAGES_APART
                                                    : SHALE_LINK_ASSIGN_BINDINGS};
    options.flags |= input_flag(input, "separable", SHALE_LINK_SEPARABLE);
    return shale_link(program, &options);
}

ShaleProgram *input_link(const Input *input)
{
    if (!input->source_count) return NULL;
    ShaleProgram *program = checked_program_new();
    const char *pass;
    for (size_t i = 0; (pass = shale_name_at(SHALE_NAMES_PASSES, i)); i++) {
        char option[48];
        snprintf(option, sizeof option, "no-%s", pass);
        if (input_has(input, option)) shale_set_pass(program, pass, false);
    }
    ShaleCompileOptions options = input_compile_options(input);
    for (size_t i = 0; i < input->source_count; i++)
        check_status(program, shale_compile(program, &input->sources[i], &options));
    if (check_status(program, input_link_program(input, program))) return program;
    checked_program_free(program);
    return NULL;
}

bool input_optimize(const Input *input, ShaleProgram *program)
{
    ShaleOptimizeOptions options = {
        .size = sizeof options,
        .flags = input_flag(input, "exact", SHALE_OPTIMIZE_EXACT) |
                 input_flag(input, "minify", SHALE_OPTIMIZE_SIZE) |
                 input_flag(input, "running", SHALE_OPTIMIZE_FOR_RUNNING) |
                 input_flag(input, "across", SHALE_OPTIMIZE_ACROSS_STAGES),
    };
    return input_has(input, "O0") || check_status(program, shale_optimize(program, &options));
}
