/* advice.c - a right shader that is read in the wrong dialect gets errors that tell the dialect.
 * The library words them, and knows nothing of the command's options. */
#include "compile/advice.h"

#include <string.h>

static bool is_reported(ShaleProgram *program, size_t first, const char *words)
{
    ShaleDiagnostic found = {.size = sizeof found};
    for (size_t i = first; i < shale_diagnostic_count(program); i++) {
        if (shale_get_diagnostic(program, i, &found) == SHALE_OK &&
            found.severity == SHALE_SEVERITY_ERROR && strstr(found.message, words))
            return true;
    }
    return false;
}

static bool mentions(const ShaleSource *source, const char *word)
{
    size_t length = strlen(word);
    for (size_t at = 0; at + length <= source->length; at++) {
        if (memcmp(source->text + at, word, length) == 0) return true;
    }
    return false;
}

const char *advice_for(ShaleProgram *program, size_t first, const ShaleSource *source,
                       const ShaleCompileOptions *options)
{
    if (is_reported(program, first, "only in Vulkan GLSL")) return "give --vulkan for Vulkan GLSL";
    bool has_main = mentions(source, "main(") || mentions(source, "main (");
    if (source->stage == SHALE_STAGE_FRAGMENT && mentions(source, "mainImage") && !has_main)
        return "give --shadertoy for a shader from Shadertoy";
    bool is_chosen = options->default_version || options->flags & SHALE_COMPILE_WEBGL;
    if (!is_chosen && !mentions(source, "version") && is_reported(program, first, "needs GLSL"))
        return "with no #version, a shader is GLSL 1.10; "
               "give --default-version, such as 100es for WebGL 1";
    return NULL;
}
