/* checks.c - holds statuses and diagnostics to what shale.h says of them. */
#include "targets/checks.h"

enum { MEMORY_LIMIT = 1 << 29, MOST_STEPS = 256 };

ShaleProgram *checked_program_new(void)
{
    ShaleProgramOptions options = {.size = sizeof options, .memory_limit = MEMORY_LIMIT};
    ShaleProgram *program = shale_program_new(&options);
    if (!program) fuzz_fail("there is no memory for a program");
    shale_set_limit(program, "MaxSteps", MOST_STEPS);
    return program;
}

bool check_status(ShaleProgram *program, ShaleStatus status)
{
    if (status != SHALE_OK && status != SHALE_ERROR_SHADER)
        fuzz_fail("a call gives '%s': %s", shale_status_text(status), shale_last_error(program));
    if (status == SHALE_ERROR_SHADER && !shale_error_count(program))
        fuzz_fail("a shader is refused with no error");
    /* That is how the IR validator reports. */
    ShaleDiagnostic last = {.size = sizeof last};
    if (status != SHALE_OK &&
        shale_get_diagnostic(program, shale_diagnostic_count(program) - 1, &last) == SHALE_OK &&
        strncmp(last.message, "internal error", strlen("internal error")) == 0)
        fuzz_fail("%s", last.message);
    return status == SHALE_OK;
}

void check_printable(ShaleText text)
{
    for (size_t at = 0; at < text.length; at++) {
        at += shale_printable_length(text.bytes + at, text.length - at);
        if (at < text.length && text.bytes[at] != '\n' && text.bytes[at] != '\t')
            fuzz_fail("a message holds the raw byte %#x", (unsigned char)text.bytes[at]);
    }
}

void checked_program_free(ShaleProgram *program)
{
    static const ShaleRenderStyle STYLES[] = {SHALE_RENDER_FULL, SHALE_RENDER_JSON};
    for (size_t i = 0; i < LENGTH_OF(STYLES); i++) {
        ShaleRenderOptions options = {.size = sizeof options, .style = STYLES[i]};
        ShaleText text;
        check_status(program, shale_render_diagnostics(program, &options, &text));
        check_printable(text);
    }
    shale_program_free(program);
}

const char *program_messages(ShaleProgram *program)
{
    ShaleText text;
    shale_render_diagnostics(program, NULL, &text);
    return text.bytes;
}
