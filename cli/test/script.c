/* script.c - a line that starts with '[' starts a section; what comes before the first is
 * a remark. */
#include "test/script.h"

#include "io/encoding.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SIDE = 250 };

static const struct {
    const char *title;
    SectionKind kind;
} PLAIN_SECTIONS[] = {
    {"[require]", SECTION_REQUIRE},         {"[vertex shader passthrough]", SECTION_PASSTHROUGH},
    {"[shader include]", SECTION_INCLUDE},  {"[shader include paths]", SECTION_INCLUDE_PATHS},
    {"[vertex data]", SECTION_VERTEX_DATA}, {"[test]", SECTION_TEST},
};

/* What follows the prefix, or NULL. */
static const char *after(const char *text, const char *prefix)
{
    return text && strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static bool read_heading(Section *section)
{
    for (size_t i = 0; i < LENGTH_OF(PLAIN_SECTIONS); i++) {
        section->kind = PLAIN_SECTIONS[i].kind;
        if (after(section->heading, PLAIN_SECTIONS[i].title)) return true;
    }
    for (section->stage = 0; section->stage < SHALE_STAGE_COUNT; section->stage++) {
        const char *rest = after(section->heading + 1, shale_stage_name(section->stage));
        section->kind = after(rest, " shader]") ? SECTION_SHADER : SECTION_SHADER_FILE;
        if (after(rest, " shader]") || after(rest, " shader file]")) return true;
    }
    return false;
}

static bool split(Script *script, const char *text, const char *end)
{
    Section *section = NULL;
    for (size_t line = 1; text < end; line++) {
        const char *next = memchr(text, '\n', (size_t)(end - text));
        next = next ? next + 1 : end;
        if (*text == '[') {
            script->sections =
                memory_resize(script->sections, script->section_count + 1, sizeof *section);
            section = &script->sections[script->section_count++];
            *section = (Section){.heading = text, .text = next, .line = line + 1};
            if (!read_heading(section)) {
                buffer_format(&script->problem, "line %zu: unknown section %.*s", line,
                              (int)strcspn(text, "\n"), text);
                encoding_name_lookalike(&script->problem, text, strcspn(text, "\n"));
                return false;
            }
        } else if (section) {
            section->length += (size_t)(next - text);
        }
        text = next;
    }
    return true;
}

bool script_finish_words(Script *script, Words *words)
{
    bool is_good = words_are_good(words);
    if (!is_good) {
        buffer_truncate(&script->problem, 0);
        buffer_format(&script->problem, "line %zu: %s", words->line_number, words->problem.bytes);
    }
    words_close(words);
    return is_good;
}

bool script_open(Script *script, const char *path, const char *text, size_t length,
                 const Compiler *compiler)
{
    *script = (Script){.path = path,
                       .version = compiler->settings->default_version,
                       .width = DEFAULT_SIDE,
                       .height = DEFAULT_SIDE,
                       .link_flags = SHALE_LINK_COMPLETE};
    if (!split(script, text, text + length)) return false;
    bool has_shader = false;
    for (size_t i = 0; i < script->section_count; i++) {
        const Section *section = &script->sections[i];
        has_shader |= section_is_shader(section);
        if (section->kind != SECTION_REQUIRE && section->kind != SECTION_TEST) continue;
        Words words = section_words(section);
        while (words_next_line(&words)) {
            if (section->kind == SECTION_REQUIRE)
                script_require(script, &words, compiler);
            else
                script->expects_link_error |= words_accept(&words, "link error");
        }
        if (!script_finish_words(script, &words)) return false;
    }
    if (!has_shader)
        buffer_add_string(&script->problem, "it has no section such as [fragment shader]");
    return has_shader;
}

void script_close(Script *script)
{
    memory_free(script->sections);
    buffer_free(&script->unmet);
    buffer_free(&script->problem);
}
