/* build.c - compiles and links the shaders of a test.  An #include finds the test's own
 * [shader include] sections first, as ARB_shading_language_include has it, and then files. */
#include "test/script.h"

#include "io/files.h"

#include <string.h>

static const char PASSTHROUGH[] = "#if __VERSION__ >= 130\n"
                                  "in vec4 piglit_vertex;\n"
                                  "#else\n"
                                  "attribute vec4 piglit_vertex;\n"
                                  "#endif\n"
                                  "void main() { gl_Position = piglit_vertex; }\n";

/* ---- Includes ---- */

typedef struct Finder {
    const Script *script;
    Compiler *compiler;
    const char *section_name; /* of the shader that is being compiled */
    Buffer name;
} Finder;

/* Adds the steps of a path to an absolute one, resolving "." and "..". */
static void walk(Buffer *path, const char *steps, size_t length)
{
    for (const char *end = steps + length; steps < end;) {
        const char *slash = memchr(steps, '/', (size_t)(end - steps));
        size_t size = (size_t)((slash ? slash : end) - steps);
        if (size == 2 && memcmp(steps, "..", 2) == 0) {
            const char *last = strrchr(buffer_string(path), '/');
            buffer_truncate(path, last ? (size_t)(last - path->bytes) : 0);
        } else if (size > 1 || (size == 1 && *steps != '.')) {
            buffer_format(path, "/%.*s", (int)size, steps);
        }
        steps += size + (slash != NULL);
    }
}

static bool find_in_folder(Finder *finder, const char *folder, size_t length, ShaleInclude *include)
{
    buffer_truncate(&finder->name, 0);
    walk(&finder->name, folder, length);
    walk(&finder->name, include->path, strlen(include->path));
    bool is_found = false;
    for (size_t i = finder->script->section_count; i-- > 0 && !is_found;) { /* the last counts */
        const Section *section = &finder->script->sections[i];
        if (section->kind != SECTION_INCLUDE) continue;
        Words words = section_words(section);
        Buffer name = {0};
        if (words_next_line(&words)) walk(&name, words.line, (size_t)words.line_length);
        is_found = name.length && strcmp(name.bytes, buffer_string(&finder->name)) == 0;
        include->name = finder->name.bytes;
        include->text = words.rest;
        include->length = (size_t)(words.end - words.rest);
        buffer_free(&name);
        words_close(&words);
    }
    return is_found;
}

static bool find_section(Finder *finder, ShaleInclude *include)
{
    if (*include->path == '/') return find_in_folder(finder, "", 0, include);
    if (!include->is_angled && *include->includer == '/' &&
        find_in_folder(finder, include->includer, path_folder_length(include->includer), include))
        return true;
    bool is_found = false;
    for (size_t i = 0; i < finder->script->section_count && !is_found; i++) {
        if (finder->script->sections[i].kind != SECTION_INCLUDE_PATHS) continue;
        Words words = section_words(&finder->script->sections[i]);
        while (!is_found && words_next_line(&words))
            is_found = find_in_folder(finder, words.line, (size_t)words.line_length, include);
        words_close(&words);
    }
    return is_found;
}

static bool find_include(void *user, ShaleInclude *include)
{
    Finder *finder = user;
    if (find_section(finder, include)) return true;
    if (strcmp(include->includer, finder->section_name) == 0)
        include->includer = finder->script->path;
    return includes_find(&finder->compiler->includes, include);
}

/* ---- Compiling ---- */

void add_first_error(Buffer *out, ShaleProgram *program, const char *name, size_t first_line)
{
    ShaleDiagnostic error = {.size = sizeof error};
    for (size_t i = 0; i < shale_diagnostic_count(program); i++) {
        if (shale_get_diagnostic(program, i, &error) != SHALE_OK ||
            error.severity != SHALE_SEVERITY_ERROR)
            continue;
        if (error.file && strcmp(error.file, name) == 0)
            buffer_format(out, "line %zu: ", first_line + error.line - 1);
        else if (error.file)
            buffer_format(out, "%s:%u: ", error.file, error.line);
        buffer_add_string(out, error.message);
        return;
    }
    buffer_add_string(out, shale_last_error(program));
}

static bool read_shader_file(Script *script, const Section *section, Buffer *path, Buffer *text)
{
    Words words = section_words(section);
    if (!words_next_line(&words)) words_fail(&words, "expected the name of a file");
    if (*words.line != '/') buffer_add(path, script->path, path_folder_length(script->path));
    buffer_add(path, words.line, (size_t)words.line_length);
    Buffer messages = {0};
    if (words_are_good(&words) && file_read_text(path->bytes, text, &messages) != EXIT_OK)
        words_fail(&words, "cannot read '%s'", path->bytes);
    buffer_free(&messages);
    return script_finish_words(script, &words);
}

static bool compile_section(Script *script, Compiler *compiler, const Section *section)
{
    Buffer label = {0};
    Buffer path = {0};
    buffer_format(&label, "[%s shader]", shale_stage_name(section->stage));
    ShaleSource source = {sizeof source, section->stage, label.bytes, section->text,
                          section->length};
    bool is_good = true;
    if (section->kind == SECTION_PASSTHROUGH) {
        source.text = PASSTHROUGH;
        source.length = strlen(PASSTHROUGH);
    } else if (section->kind == SECTION_SHADER_FILE) {
        is_good = read_shader_file(script, section, &path, &compiler->text);
        source = (ShaleSource){sizeof source, section->stage, path.bytes,
                               buffer_string(&compiler->text), compiler->text.length};
    }

    Finder finder = {script, compiler, .section_name = label.bytes};
    ShaleCompileOptions options = compiler->options;
    options.default_version = script->version;
    options.include = find_include;
    options.include_user = &finder;
    if (is_good && shale_compile(compiler->program, &source, &options) != SHALE_OK) {
        add_first_error(&script->problem, compiler->program, label.bytes, section->line);
        is_good = false;
    }
    buffer_free(&finder.name);
    buffer_free(&path);
    buffer_free(&label);
    return is_good;
}

bool script_compile(Script *script, Compiler *compiler)
{
    for (size_t i = 0; i < script->section_count; i++)
        if (section_is_shader(&script->sections[i]) &&
            !compile_section(script, compiler, &script->sections[i]))
            return false;
    return true;
}

bool script_link(Script *script, Compiler *compiler)
{
    ShaleLinkOptions options = {sizeof options, script->link_flags};
    if (shale_link(compiler->program, &options) == SHALE_OK) return true;
    buffer_add_string(&script->problem, "the shaders do not link: ");
    add_first_error(&script->problem, compiler->program, "", 0);
    return false;
}
