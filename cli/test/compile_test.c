/* compile_test.c - piglit's compile tests: one shader, with what to expect of it in a comment.
 *
 *     [config]
 *     expect_result: fail
 *     glsl_version: 3.00 es
 *     require_extensions: GL_EXT_frag_depth !GL_OES_texture_3D
 *     check_link: true
 *     [end config] */
#include "test/test.h"

#include "shale/source.h"
#include "test/script.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct Config {
    bool has_expectation, must_pass, links, is_es;
    Buffer unmet;
} Config;

static void read_version(Config *config, Words *line)
{
    long version = lround(100 * strtod(words_take(line, "a version"), NULL));
    config->is_es = version == 100 || version == 300 || version == 310 || version == 320;
}

static void read_extensions(Config *config, Words *line, const CompileSettings *settings)
{
    while (*words_peek(line)) {
        const char *word = words_take(line, "an extension");
        bool is_unwanted = *word == '!';
        if (extension_is_offered(settings, word + is_unwanted) == is_unwanted &&
            !config->unmet.length)
            buffer_add_string(&config->unmet, word);
    }
}

/* Words that are no key, such as the marks of the comment, are passed over. */
static void read_line(Config *config, Words *line, const CompileSettings *settings)
{
    while (*words_peek(line)) {
        const char *word = words_take(line, "a key");
        word += strspn(word, "/*");
        if (strcmp(word, "expect_result:") == 0) {
            config->must_pass =
                words_keyword(line, (const Keyword[]){{"pass", true}, {"fail", false}, {0}});
            config->has_expectation = true;
        } else if (strcmp(word, "check_link:") == 0) {
            config->links =
                words_keyword(line, (const Keyword[]){{"true", true}, {"false", false}, {0}});
        } else if (strcmp(word, "glsl_version:") == 0) {
            read_version(config, line);
        } else if (strcmp(word, "require_extensions:") == 0) {
            read_extensions(config, line, settings);
        }
    }
}

static bool read_config(const Test *test, Config *config, Buffer *reason)
{
    const char *start = NULL;
    const char *end = NULL;
    size_t line_number = 1;
    /* A test of the lexer may hold NULs, which would stop a search. */
    for (const char *at = test->text; at < test->text + test->length && !end; at++) {
        if (!start && strncmp(at, "[config]", strlen("[config]")) == 0) start = at;
        if (start && strncmp(at, "[end config]", strlen("[end config]")) == 0) end = at;
        line_number += !start && *at == '\n';
    }
    if (!end) {
        buffer_add_string(
            reason, "it is no .shader_test file, and has no [config] ... [end config] comment");
        return false;
    }
    Words line = words_open(start, (size_t)(end - start), line_number);
    while (words_next_line(&line))
        read_line(config, &line, test->compiler->settings);
    if (!config->has_expectation) words_fail(&line, "[config] lacks expect_result");
    if (!words_are_good(&line))
        buffer_format(reason, "line %zu: %s", line.line_number, line.problem.bytes);
    words_close(&line);
    return !reason->length;
}

static Verdict compile(const Test *test, const Config *config, Buffer *reason)
{
    ShaleProgram *program = test->compiler->program;
    const CompileSettings *settings = test->compiler->settings;
    ShaleSource source = {sizeof source, settings->stage, test->path, test->text, test->length};
    if (!settings->stage_is_given && !shale_stage_from_path(test->path, &source.stage)) {
        buffer_add_string(reason, "its name does not tell its stage; add --stage");
        return VERDICT_FAIL;
    }
    ShaleCompileOptions options = test->compiler->options;
    if (config->is_es) options.default_version = 100;
    ShaleStatus status = shale_compile(program, &source, &options);
    if (status == SHALE_OK && config->links) status = shale_link(program, NULL);
    if (status == (config->must_pass ? SHALE_OK : SHALE_ERROR_SHADER)) return VERDICT_PASS;

    if (status == SHALE_OK)
        buffer_format(reason, "the shader %s, but the test expects an error",
                      config->links ? "links" : "compiles");
    else
        add_first_error(reason, program, test->path, 1);
    return VERDICT_FAIL;
}

Verdict compile_test_run(const Test *test, Buffer *reason)
{
    Config config = {0};
    Verdict verdict = VERDICT_SKIP;
    if (!read_config(test, &config, reason))
        verdict = VERDICT_FAIL;
    else if (config.unmet.length)
        buffer_format(reason, "requires %s", config.unmet.bytes);
    else
        verdict = compile(test, &config, reason);
    buffer_free(&config.unmet);
    return verdict;
}
