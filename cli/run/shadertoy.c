/* shadertoy.c - makes a whole shader of one from Shadertoy, and keeps the usual uniforms up to date
 * in any shader that declares them. */
#include "run/run.h"

#include "files.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* ---- Looking through the text ---- */

/* A name or a number, a whole directive, or one other character; empty at the end. */
typedef struct Piece {
    const char *start;
    size_t length;
} Piece;

static bool is_in_name(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static const char *skip_space(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\n\v\f");
        if (strncmp(at, "//", 2) == 0) {
            at += strcspn(at, "\n");
        } else if (strncmp(at, "/*", 2) == 0) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

static Piece piece_after(Piece before)
{
    const char *start = skip_space(before.start + before.length);
    size_t length = *start == '#' ? strcspn(start, "\n") : *start != '\0';
    while (is_in_name(*start) && is_in_name(start[length]))
        length++;
    return (Piece){start, length};
}

static bool piece_is(Piece piece, const char *text)
{
    return piece.length == strlen(text) && strncmp(piece.start, text, piece.length) == 0;
}

static bool is_directive(Piece piece, const char *name)
{
    return *piece.start == '#' && piece_is(piece_after((Piece){piece.start, 1}), name);
}

#define FOR_PIECES(piece, text)                                                                    \
    for (Piece piece = piece_after((Piece){text, 0}); (piece).length; (piece) = piece_after(piece))

/* Some authors reach mainImage through a macro, so any mention of it will do. */
bool shadertoy_recognizes(const char *text)
{
    if (!strstr(text, "mainImage")) return false;
    FOR_PIECES(piece, text)
    {
        if (piece_is(piece, "main") && piece_is(piece_after(piece), "(")) return false;
    }
    return true;
}

static bool declares_uniform(const char *text, const char *name)
{
    bool is_in_uniform = false;
    FOR_PIECES(piece, text)
    {
        is_in_uniform = piece_is(piece, "uniform") || (is_in_uniform && !piece_is(piece, ";"));
        if (is_in_uniform && piece_is(piece, name)) return true;
    }
    return false;
}

/* The length of the #version and #extension lines at the start, before which no code may go. */
static size_t head_length(const char *text)
{
    size_t length = 0;
    FOR_PIECES(piece, text)
    {
        if (!is_directive(piece, "version") && !is_directive(piece, "extension")) break;
        length = (size_t)(piece.start - text) + piece.length;
    }
    return length;
}

/* ---- Wrapping ---- */

enum { CHANNEL_COUNT = 4 };

static const char *const CHANNELS[CHANNEL_COUNT] = {"iChannel0", "iChannel1", "iChannel2",
                                                    "iChannel3"};

static const struct {
    const char *type;
    const char *name;
} INPUTS[] = {
    {"vec3", "iResolution"},
    {"float", "iTime"},
    {"float", "iTimeDelta"},
    {"int", "iFrame"},
    {"float", "iFrameRate"},
    {"vec4", "iMouse"},
    {"vec4", "iDate"},
    {"float", "iSampleRate"},
    {"float[4]", "iChannelTime"},
    {"vec3[4]", "iChannelResolution"},
    {"float", "iGlobalTime"},
};

static const char PRELUDE[] = "#define HW_PERFORMANCE 1\n"
                              "precision highp float;\n"
                              "precision highp int;\n"
                              "out vec4 shaleFragColor;\n"
                              "void mainImage(out vec4 color, in vec2 position);\n"
                              "void main() { mainImage(shaleFragColor, gl_FragCoord.xy); }\n";

static void declare(Buffer *out, const char *code, const char *type, const char *name)
{
    if (!declares_uniform(code, name)) buffer_format(out, "uniform highp %s %s;\n", type, name);
}

/* Messages then name this file and line. */
static void add_line_mark(Buffer *out, size_t line, const char *path)
{
    buffer_format(out, "\n#line %zu \"", line);
    for (; *path; path++)
        buffer_add(out, strchr("\"\n\\", *path) ? "?" : path, 1);
    buffer_add_string(out, "\"\n");
}

ExitStatus shadertoy_wrap(const Run *run, const Pass *pass, const ShaleSource *source, Buffer *out)
{
    const char *common = run->settings.common;
    Buffer code = {0};
    ExitStatus status = common ? file_read_text(common, &code, NULL) : EXIT_OK;
    size_t head = head_length(source->text);
    size_t line = 1;
    for (size_t i = 0; i < head; i++)
        line += source->text[i] == '\n';
    add_line_mark(&code, line, source->name);
    buffer_add(&code, source->text + head, source->length - head);

    if (!is_directive(piece_after((Piece){source->text, 0}), "version"))
        buffer_add_string(out, "#version 300 es\n#line 1\n");
    buffer_add(out, source->text, head);
    buffer_add_string(out, "\n#extension GL_GOOGLE_cpp_style_line_directive : enable");
    add_line_mark(out, 1, "<Shadertoy's declarations>");
    buffer_add_string(out, PRELUDE);
    for (size_t i = 0; i < LENGTH_OF(INPUTS); i++)
        declare(out, code.bytes, INPUTS[i].type, INPUTS[i].name);
    for (size_t i = 0; i < CHANNEL_COUNT; i++) {
        const Assignment *texture = assignment_for(&run->settings.textures, pass, CHANNELS[i]);
        declare(out, code.bytes, texture_sampler_type(texture ? texture->value : ""), CHANNELS[i]);
    }
    if (common) add_line_mark(out, 1, path_for_messages(common));
    buffer_add(out, code.bytes, code.length);
    buffer_free(&code);
    return status;
}

/* ---- The usual uniforms ---- */

/* A shader may declare fewer components than are offered, as in `vec2 iResolution`. */
static void offer(const Run *run, const Pass *pass, const char *name, const double values[3])
{
    ShaleResource uniform;
    uint32_t element;
    if (!resource_named(pass->compiler.program, SHALE_RESOURCES_UNIFORMS, name, &uniform,
                        &element) ||
        assignment_for(&run->settings.uniforms, pass, uniform.name) ||
        assignment_for(&run->settings.uniforms, pass, name))
        return;
    shale_set_uniform(pass->pipeline, name, SHALE_DATA_DOUBLE, values,
                      uniform.rows < 3 ? uniform.rows : 3);
}

void shadertoy_begin_frame(const Run *run, const Pass *pass, uint32_t frame)
{
    const RunSettings *settings = &run->settings;
    const double time[3] = {settings->start + frame / settings->fps};
    offer(run, pass, "iTime", time);
    offer(run, pass, "iGlobalTime", time);
    offer(run, pass, "u_time", time);
    offer(run, pass, "iFrame", (const double[3]){frame});
    if (frame) return;

    const double size[3] = {settings->size.width, settings->size.height, 1};
    offer(run, pass, "iResolution", size);
    offer(run, pass, "u_resolution", size);
    offer(run, pass, "iTimeDelta", (const double[3]){1 / settings->fps});
    offer(run, pass, "iFrameRate", (const double[3]){settings->fps});
    offer(run, pass, "iSampleRate", (const double[3]){44100});
}

void shadertoy_note_texture(const Run *run, const Pass *pass, const char *name,
                            const ShaleTexture *texture)
{
    for (int i = 0; i < CHANNEL_COUNT; i++) {
        if (strcmp(name, CHANNELS[i]) != 0) continue;
        char element[sizeof "iChannelResolution[0]"];
        snprintf(element, sizeof element, "iChannelResolution[%d]", i);
        offer(run, pass, element,
              (const double[3]){texture->width, texture->height,
                                texture->is_3d ? texture->layers : 1});
    }
}
