/* rewrite.c - copies a test section by section.  A stage is printed where its first section was. */
#include "test/rewrite.h"

#include "files.h"
#include "test/script.h"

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

static ExitStatus splice(const Script *script, Compiler *compiler, StagePrinter *print, void *user,
                         Buffer *output)
{
    ExitStatus status = EXIT_OK;
    for (size_t i = 0; i < script->section_count && status == EXIT_OK; i++) {
        const Section *section = &script->sections[i];
        if (stays(script, section)) {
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

ExitStatus shader_test_rewrite(Compiler *compiler, const char *path, StagePrinter *print,
                               void *user, Buffer *output, Buffer *messages)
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
        status = splice(&script, compiler, print, user, output);
    } else {
        report_error(messages, "%s: %s", path_for_messages(path), script.problem.bytes);
        status = EXIT_WRONG;
    }
    script_close(&script);
    buffer_free(&file);
    return status;
}
