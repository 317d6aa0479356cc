/* shadertoy.c - makes a whole shader of one from Shadertoy, by putting declarations in front of it.
 *
 * The text is only skimmed, not preprocessed: it is enough to find `main`, the uniforms that the
 * author has declared, and the lines that must stay first. */
#include "shale/source.h"

#include "api/program.h"
#include "base/ascii.h"
#include "base/encoding.h"

/* ---- Looking through the text ---- */

/* A name or a number, a whole directive, or one other character; empty at the end. */
typedef struct Piece {
    const char *start;
    size_t length;
} Piece;

static const char *skip_space(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\n\v\f\r");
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
    while (is_name_character(*start) && is_name_character(start[length]))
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
static bool is_from_shadertoy(const char *text)
{
    if (!strstr(text, "mainImage")) return false;
    FOR_PIECES(piece, text) {
        if (piece_is(piece, "main") && piece_is(piece_after(piece), "(")) return false;
    }
    return true;
}

static bool declares_uniform(const char *text, const char *name)
{
    bool is_in_uniform = false;
    FOR_PIECES(piece, text) {
        is_in_uniform = piece_is(piece, "uniform") || (is_in_uniform && !piece_is(piece, ";"));
        if (is_in_uniform && piece_is(piece, name)) return true;
    }
    return false;
}

/* The length of the #version and #extension lines at the start, before which no code may go. */
static size_t head_length(const char *text)
{
    size_t length = 0;
    FOR_PIECES(piece, text) {
        if (!is_directive(piece, "version") && !is_directive(piece, "extension")) break;
        length = (size_t)(piece.start - text) + piece.length;
    }
    return length;
}

/* ---- Wrapping ---- */

static const struct {
    char type[12];
    char name[20];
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

typedef struct Wrapping {
    Arena *arena;
    ShaleSource source;
    ShaleSource common;
    ShaleShadertoyOptions options;
    ShaleText *output;
} Wrapping;

static void declare(Text *out, const char *code, const char *type, const char *name)
{
    if (!declares_uniform(code, name)) text_format(out, "uniform highp %s %s;\n", type, name);
}

static void declare_inputs(Text *out, const char *code, const ShaleShadertoyOptions *options)
{
    for (size_t i = 0; i < COUNT_OF(INPUTS); i++)
        declare(out, code, INPUTS[i].type, INPUTS[i].name);
    char channel[] = "iChannel0";
    for (size_t i = 0; i < SHALE_SHADERTOY_CHANNELS; i++, channel[strlen("iChannel")]++) {
        const char *type = options->channel_types[i];
        declare(out, code, type ? type : "sampler2D", channel);
    }
}

/* WebGL has no such extension, and the caller may have withheld it. */
#define IF_LINES_NAME_FILES "\n#ifdef GL_GOOGLE_cpp_style_line_directive\n"

/* Messages then name this line, and if they can, this file. */
static void add_line_mark(Text *out, size_t line, const char *path)
{
    text_add(out, IF_LINES_NAME_FILES "#line 1 \"");
    for (; path && *path; path++)
        text_add_bytes(out, strchr("\"\r\n\\", *path) ? "?" : path, 1);
    text_format(out, "\"\n#endif\n#line %lu\n", (unsigned long)line);
}

static void wrap(void *data)
{
    Wrapping *wrapping = data;
    ShaleSource *source = &wrapping->source;
    ShaleSource *common = &wrapping->common;
    source->text = encoding_to_plain(wrapping->arena, source->text, &source->length);
    if (common->text)
        common->text = encoding_to_plain(wrapping->arena, common->text, &common->length);
    Text copy = text_open(wrapping->arena);
    text_add_bytes(&copy, source->text, source->length);
    const char *text = text_string(&copy);
    if (source->stage != SHALE_STAGE_FRAGMENT || !is_from_shadertoy(text)) {
        *wrapping->output = api_text(&copy);
        return;
    }

    size_t head = head_length(text);
    size_t line = 1;
    for (size_t i = 0; i < head; i++)
        line += text[i] == '\n';
    Text code = text_open(wrapping->arena);
    if (common->text) {
        add_line_mark(&code, 1, common->name);
        text_add_bytes(&code, common->text, common->length);
    }
    add_line_mark(&code, line, source->name);
    text_add_bytes(&code, text + head, source->length - head);

    Text out = text_open(wrapping->arena);
    if (!is_directive(piece_after((Piece){text, 0}), "version"))
        text_add(&out, "#version 300 es\n#line 1\n");
    text_add_bytes(&out, text, head);
    text_add(&out, IF_LINES_NAME_FILES);
    text_add(&out, "#extension GL_GOOGLE_cpp_style_line_directive : enable\n#endif");
    add_line_mark(&out, 1, "<Shadertoy's declarations>");
    text_add(&out, PRELUDE);
    declare_inputs(&out, text_string(&code), &wrapping->options);
    text_add_bytes(&out, code.bytes, code.length);
    *wrapping->output = api_text(&out);
}

ShaleStatus shale_wrap_shadertoy(ShaleProgram *program, const ShaleSource *source,
                                 const ShaleShadertoyOptions *options, ShaleText *output)
{
    Wrapping wrapping = {.output = output};
    if (!api_clear_text(output) || !program)
        return program_refuse(program, SHALE_ERROR_ARGUMENT, API_NO_OUTPUT);
    if (!api_read_struct(&wrapping.options, sizeof wrapping.options, options) ||
        !api_read_struct(&wrapping.common, sizeof wrapping.common, wrapping.options.common))
        return program_refuse(program, SHALE_ERROR_ARGUMENT, API_BAD_OPTIONS);
    if (!api_read_struct(&wrapping.source, sizeof wrapping.source, source) || !wrapping.source.text)
        return program_refuse(program, SHALE_ERROR_ARGUMENT,
                              "the source or its text is null, or its size is wrong");
    wrapping.arena = &program->context.arena;
    return program_run(program, wrap, &wrapping);
}
