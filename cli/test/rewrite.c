/* rewrite.c - copies a test section by section.  A stage is printed where its first section was. */
#include "test/rewrite.h"

#include "io/files.h"
#include "test/script.h"

#include <stdlib.h>
#include <string.h>

/* ---- Another version ---- */

/* The commands never name a varying, draw to the first output, and can feed `piglit_vertex`. */
static bool move_is_harmless(Words *move, bool has_vertex_shader)
{
    if (words_accept(move, "frag input")) return has_vertex_shader;
    if (words_accept(move, "vert input")) return words_accept(move, "gl_Vertex");
    if (words_accept(move, "frag output")) {
        const char *location = strstr(move->line, "location=");
        return !location || location > move->line + move->line_length ||
               location[strlen("location=")] == '0';
    }
    words_take(move, "a stage");
    return words_accept(move, "input") || words_accept(move, "output");
}

ExitStatus shader_test_add_stage(const Compiler *compiler, ShaleText text, const char *moves,
                                 Buffer *out, Buffer *messages)
{
    static const char VERTEX[] = "shale_Vertex";
    ExitStatus status = EXIT_OK;
    Words lines = words_open(moves, strlen(moves), 1);
    words_next_line(&lines);
    while (status == EXIT_OK && words_next_line(&lines)) {
        if (move_is_harmless(&lines, shale_has_stage(compiler->program, SHALE_STAGE_VERTEX)))
            continue;
        report_error(messages, "the test's commands cannot follow this move: %.*s",
                     lines.line_length, lines.line);
        status = EXIT_WRONG;
    }
    words_close(&lines);

    const char *rest = text.bytes;
    for (const char *at; strstr(moves, VERTEX) && (at = strstr(rest, VERTEX));
         rest = at + strlen(VERTEX))
        buffer_format(out, "%.*spiglit_vertex", (int)(at - rest), rest);
    buffer_add_string(out, rest);
    return status;
}

/* Why the test could not be run in that version, or NULL. */
static const char *version_fault(const char *version, const Script *script,
                                 const ShaleProgram *program)
{
    if (!version) return NULL;
    if (version_is_for_vulkan(version)) return "a test is not for Vulkan";
    bool is_half = shale_has_stage(program, SHALE_STAGE_VERTEX) !=
                   shale_has_stage(program, SHALE_STAGE_FRAGMENT);
    return is_half && version_is_es(strtoul(version, NULL, 10)) && !script->is_es
               ? "OpenGL ES needs both a vertex and a fragment shader"
               : NULL;
}

static void add_requirements(Buffer *output, const Section *section, const char *version)
{
    unsigned long number = strtoul(version, NULL, 10);
    bool is_es = version_is_es(strtoul(version, NULL, 10));
    buffer_add_string(output, "[require]\n");
    if (is_es)
        buffer_format(output, "GL ES >= %lu.%lu\n", number == 100 ? 2 : number / 100,
                      number / 10 % 10);
    if (strstr(version, "compatibility")) buffer_add_string(output, "GL COMPAT >= 3.2\n");
    buffer_format(output, "GLSL %s>= %lu.%02lu\n", is_es ? "ES " : "", number / 100, number % 100);
    Words lines = section_words(section);
    while (words_next_line(&lines))
        if (!words_accept(&lines, "GLSL") && !words_accept(&lines, "GL"))
            buffer_format(output, "%.*s\n", lines.line_length, lines.line);
    words_close(&lines);
    buffer_add_string(output, "\n");
}

/* ---- Sections ---- */

static size_t count_sections(const Section *sections, size_t count, ShaleStage stage)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += section_is_shader(&sections[i]) && sections[i].stage == stage;
    return found;
}

static bool stays(const Script *script, const Section *section)
{
    return !section_is_shader(section) ||
           (section->kind == SECTION_PASSTHROUGH &&
            count_sections(script->sections, script->section_count, section->stage) == 1);
}

static ExitStatus splice(const Script *script, Compiler *compiler, const char *version,
                         StagePrinter *print, void *user, Buffer *output)
{
    ExitStatus status = EXIT_OK;
    for (size_t i = 0; i < script->section_count && status == EXIT_OK; i++) {
        const Section *section = &script->sections[i];
        if (version && section->kind == SECTION_REQUIRE) {
            add_requirements(output, section, version);
        } else if (stays(script, section)) {
            buffer_add(output, section->heading,
                       (size_t)(section->text - section->heading) + section->length);
        } else if (!count_sections(script->sections, i, section->stage)) {
            buffer_format(output, "[%s shader]\n", shale_stage_name(section->stage));
            status = print(user, compiler, section->stage, output);
            buffer_add_string(output, output->bytes[output->length - 1] == '\n' ? "\n" : "\n\n");
        }
    }
    return status;
}

ExitStatus shader_test_rewrite(Compiler *compiler, const char *path, const char *version,
                               StagePrinter *print, void *user, Buffer *output, Buffer *messages)
{
    Buffer file = {0};
    ExitStatus status = file_read_text(path, &file, messages);
    if (status != EXIT_OK) {
        buffer_free(&file);
        return status;
    }
    Script script;
    bool is_open = script_open(&script, path, buffer_string(&file), file.length, compiler);
    if (is_open && script.expects_link_error) {
        buffer_add(output, file.bytes, file.length);
    } else if (is_open && script_compile(&script, compiler) && script_link(&script, compiler)) {
        buffer_add(output, file.bytes, (size_t)(script.sections->heading - file.bytes));
        const char *fault = version_fault(version, &script, compiler->program);
        if (fault) report_error(messages, "%s: %s", path_for_messages(path), fault);
        status = fault ? EXIT_WRONG : splice(&script, compiler, version, print, user, output);
    } else {
        report_error(messages, "%s: %s", path_for_messages(path), script.problem.bytes);
        status = EXIT_WRONG;
    }
    script_close(&script);
    buffer_free(&file);
    return status;
}
