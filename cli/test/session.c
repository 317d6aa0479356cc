/* session.c - takes a .shader_test file through requirements, compiling, linking and its commands.
 * The first thing that goes wrong ends the test. */
#include "test/session.h"

#include "compile/optimizer.h"
#include "host/engine.h"
#include "host/picture.h"

#include <stdlib.h>

bool session_check(Session *session, ShaleStatus status)
{
    return status == SHALE_OK ||
           words_fail(session->line, "%s", shale_pipeline_error(session->pipeline));
}

void *session_memory(Session *session, size_t size)
{
    void *memory = memory_new(size, 1);
    buffer_add(&session->owned, &memory, sizeof memory);
    return memory;
}

static bool start_pipeline(Session *session)
{
    if (session->pipeline) return true;
    if (session->script.expects_link_error)
        return words_fail(session->line, "a program that does not link cannot be used");
    session->device = engine_open(*session->device_options);
    ShaleStatus status = shale_pipeline_new(session->device, session->program, &session->pipeline);
    if (status != SHALE_OK)
        return words_fail(session->line, "cannot run the program: %s", shale_status_text(status));
    session->uniforms = uniforms_open(session->program, session->pipeline);
    state_begin(session);
    frames_begin(session);
    return true;
}

/* ---- Commands ---- */

const TestCommand *command_in(const TestCommand *table, Words *line)
{
    for (; table->phrase; table++)
        if (words_accept(line, table->phrase)) return table;
    return NULL;
}

static void run_line(Session *session, Words *line)
{
    static const TestCommand *const TABLES[] = {VALUE_COMMANDS, DRAW_COMMANDS,    STATE_COMMANDS,
                                                FRAME_COMMANDS, TEXTURE_COMMANDS, QUERY_COMMANDS};
    session->line = line;
    if (words_accept(line, "link success") || words_accept(line, "link error")) return;
    const TestCommand *command = NULL;
    for (size_t i = 0; i < LENGTH_OF(TABLES) && !command; i++)
        command = command_in(TABLES[i], line);
    if (!command)
        words_fail(line, "unknown command '%.*s'", line->line_length, line->line);
    else if (start_pipeline(session) && command->run)
        command->run(session, line);
}

/* A display list is kept as its lines, which `calllist` runs again. */
static void record_list(Session *session, Words *line)
{
    static const Keyword MODES[] = {{"GL_COMPILE", false}, {"GL_COMPILE_AND_EXECUTE", true}, {0}};
    bool executes = words_keyword(line, MODES);
    session->list = (Section){.text = line->rest, .line = line->line_number + 1};
    while (words_next_line(line) && !words_accept(line, "endlist")) {
        session->list.length = (size_t)(line->rest - session->list.text);
        if (executes) run_line(session, line);
    }
}

static void call_list(Session *session, Words *line)
{
    if (!session->list.length) return;
    Words listed = section_words(&session->list);
    while (words_next_line(&listed))
        run_line(session, &listed);
    if (!words_are_good(&listed))
        words_fail(line, "in the list, line %zu: %s", listed.line_number, listed.problem.bytes);
    words_close(&listed);
    session->line = line;
}

static bool run_commands(Session *session, const Section *section)
{
    Words line = section_words(section);
    while (words_next_line(&line)) {
        if (words_accept(&line, "newlist"))
            record_list(session, &line);
        else if (words_accept(&line, "calllist"))
            call_list(session, &line);
        else if (words_accept(&line, "deletelist"))
            session->list.length = 0;
        else
            run_line(session, &line);
    }
    session->line = NULL;
    return script_finish_words(&session->script, &line);
}

/* ---- The whole test ---- */

static bool build_program(Script *script, Compiler *compiler)
{
    if (!script_compile(script, compiler)) return false;
    bool is_linked = script_link(script, compiler);
    if (script->expects_link_error) {
        buffer_truncate(&script->problem, 0);
        if (is_linked)
            buffer_add_string(&script->problem,
                              "the shaders link, but the test expects a link error");
        return !is_linked;
    }
    if (!is_linked) return false;
    Buffer messages = {0};
    bool is_optimized = compiler_optimize(compiler, &messages) == EXIT_OK;
    if (!is_optimized) add_first_error(&script->problem, compiler->program, "", 0);
    buffer_free(&messages);
    return is_optimized;
}

static bool run_sections(Session *session, SectionKind kind,
                         bool (*run)(Session *, const Section *))
{
    for (size_t i = 0; i < session->script.section_count; i++)
        if (session->script.sections[i].kind == kind && !run(session, &session->script.sections[i]))
            return false;
    return true;
}

static void session_free(Session *session)
{
    uniforms_close(&session->uniforms);
    shale_pipeline_free(session->pipeline);
    shale_device_free(session->device);
    for (size_t i = 0; i < session->owned.length / sizeof(void *); i++)
        free(((void **)session->owned.bytes)[i]);
    buffer_free(&session->owned);
    for (size_t i = 0; i < session->column_count; i++) {
        buffer_free(&session->columns[i].input);
        buffer_free(&session->columns[i].values);
    }
    free(session->columns);
    for (size_t i = 0; i < SESSION_BINDINGS; i++) {
        buffer_free(&session->storage[i]);
        buffer_free(&session->counters[i]);
    }
    script_close(&session->script);
    free(session);
}

Verdict session_run(const Test *test, Buffer *reason)
{
    Session *session = memory_new(1, sizeof *session);
    session->program = test->compiler->program;
    session->device_options = test->device;
    Script *script = &session->script;
    bool is_read = script_open(script, test->path, test->text, test->length, test->compiler);
    Verdict verdict = VERDICT_PASS;
    if (script->unmet.length) {
        buffer_format(reason, "requires %s", script->unmet.bytes);
        verdict = VERDICT_SKIP;
    } else if (!is_read || !build_program(script, test->compiler) ||
               !run_sections(session, SECTION_VERTEX_DATA, draw_read_vertex_data) ||
               !run_sections(session, SECTION_TEST, run_commands)) {
        buffer_add_string(reason, buffer_string(&script->problem));
        verdict = VERDICT_FAIL;
    }
    if (verdict == VERDICT_FAIL && test->frame_path && session->read.count &&
        picture_write(test->frame_path, session->read.colors, PICTURE_MAKES_FOLDERS,
                      test->messages) == EXIT_OK)
        buffer_format(reason, "; the frame is in %s", test->frame_path);
    session_free(session);
    return verdict;
}
