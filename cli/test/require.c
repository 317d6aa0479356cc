/* require.c - the lines of [require]: versions, extensions, limits and the size of the frame. */
#include "test/script.h"

#include "host/picture.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* These add nothing to the language. */
static const char *const API_EXTENSIONS[] = {
    "GL_ARB_ES2_compatibility",
    "GL_ARB_ES3_compatibility",
    "GL_ARB_blend_func_extended",
    "GL_ARB_depth_texture",
    "GL_ARB_fragment_shader",
    "GL_ARB_framebuffer_object",
    "GL_ARB_program_interface_query",
    "GL_ARB_provoking_vertex",
    "GL_ARB_shader_objects",
    "GL_ARB_shading_language_100",
    "GL_ARB_shadow",
    "GL_ARB_texture_border_clamp",
    "GL_ARB_texture_cube_map",
    "GL_ARB_texture_float",
    "GL_ARB_texture_non_power_of_two",
    "GL_ARB_texture_rg",
    "GL_ARB_texture_storage",
    "GL_ARB_texture_swizzle",
    "GL_ARB_vertex_shader",
    "GL_EXT_color_buffer_float",
    "GL_EXT_framebuffer_blit",
    "GL_EXT_framebuffer_multisample",
    "GL_EXT_framebuffer_object",
    "GL_EXT_provoking_vertex",
    "GL_EXT_texture_integer",
    "GL_EXT_texture_swizzle",
};

static bool is_listed(const char *name, const char *const *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, list[i]) == 0) return true;
    return false;
}

bool extension_is_offered(const CompileSettings *settings, const char *name)
{
    if (is_listed(name, API_EXTENSIONS, LENGTH_OF(API_EXTENSIONS))) return true;
    if (settings->extensions.count)
        return is_listed(name, settings->extensions.items, settings->extensions.count);
    const char *known;
    for (size_t i = 0; (known = shale_name_at(SHALE_NAMES_EXTENSIONS, i)); i++)
        if (strcmp(name, known) == 0) return true;
    return false;
}

ShaleCompare words_relation(Words *words)
{
    static const Keyword RELATIONS[] = {
        {"==", SHALE_COMPARE_EQUAL},
        {"!=", SHALE_COMPARE_NOT_EQUAL},
        {"<", SHALE_COMPARE_LESS},
        {"<=", SHALE_COMPARE_LESS_EQUAL},
        {">", SHALE_COMPARE_GREATER},
        {">=", SHALE_COMPARE_GREATER_EQUAL},
        {0},
    };
    return words_keyword(words, RELATIONS);
}

bool relation_holds(ShaleCompare relation, double left, double right)
{
    if (left == right) return relation & SHALE_COMPARE_EQUAL;
    if (left < right) return relation & SHALE_COMPARE_LESS;
    return left > right ? relation & SHALE_COMPARE_GREATER : relation == SHALE_COMPARE_NOT_EQUAL;
}

/* GL_MAX_DRAW_BUFFERS is MaxDrawBuffers.  A quantity that shale has no limit for counts as zero. */
static int64_t limit_of(ShaleProgram *program, const char *constant)
{
    Buffer name = {0};
    for (const char *at = constant + strlen("GL_"); *at; at++) {
        if (strncmp(at, "SHADER_STORAGE", strlen("SHADER_STORAGE")) == 0) at += strlen("SHADER_");
        if (*at != '_')
            buffer_format(&name, "%c", at[-1] == '_' ? *at : tolower((unsigned char)*at));
    }
    int64_t value;
    if (shale_get_limit(program, buffer_string(&name), &value) != SHALE_OK) value = 0;
    buffer_free(&name);
    return value;
}

static bool has_version(Script *script, Words *line, bool is_language)
{
    enum { LATEST_ES = 320, LATEST_DESKTOP = 460 };
    bool is_es = words_accept(line, "ES");
    if (!words_accept(line, "COMPAT")) words_accept(line, "CORE");
    ShaleCompare relation = words_relation(line);
    double version = round(100 * words_number(line));
    script->is_es |= is_es;
    if (is_language && version >= 0 && version <= LATEST_DESKTOP)
        script->version = (uint32_t)version;
    return relation_holds(relation, is_es ? LATEST_ES : LATEST_DESKTOP, version);
}

/* Reads the line.  One that is no requirement is a remark, and is met. */
static bool is_met(Script *script, Words *line, const Compiler *compiler)
{
    if (words_accept(line, "GLSL")) return has_version(script, line, true);
    if (words_accept(line, "GL")) return has_version(script, line, false);
    if (words_accept(line, "SIZE")) {
        script->width = (uint32_t)words_integer(line, 1, PICTURE_MOST_SIDE);
        script->height = (uint32_t)words_integer(line, 1, PICTURE_MOST_SIDE);
    }
    /* Stages that are each a program of their own need no partners. */
    if (words_accept(line, "SSO ENABLED")) script->link_flags = 0;
    if (words_accept(line, "SEPARABLE PROGRAM ENABLED")) script->link_flags |= SHALE_LINK_SEPARABLE;
    script->ignores_missing_uniforms |= words_accept(line, "ignore_missing_uniforms");

    words_accept(line, "INT");
    const char *name = words_peek(line);
    if (*name == '!') return !extension_is_offered(compiler->settings, name + 1);
    if (strncmp(name, "GL_", strlen("GL_")) != 0) return true;
    words_take(line, "a name");
    if (!*words_peek(line)) return extension_is_offered(compiler->settings, name);
    ShaleCompare relation = words_relation(line);
    return relation_holds(relation, (double)limit_of(compiler->program, name), words_number(line));
}

void script_require(Script *script, Words *line, const Compiler *compiler)
{
    if (!is_met(script, line, compiler) && !script->unmet.length)
        buffer_add(&script->unmet, line->line, (size_t)line->line_length);
}
