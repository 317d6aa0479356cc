/* shader_test.c - fuzzes the readers of `shale test`, and runs the commands that they read. */
#include "fuzz.h"

#include "io/encoding.h"
#include "io/files.h"
#include "test/test.h"

#include <ctype.h>
#include <stdlib.h>

enum { STEP_LIMIT = 256, MOST_ITEMS = 1 << 12 };

static const char SMALL_FRAME[] = "[require]\nSIZE 16 16\n";

/* The linker sends the command's file functions here, so that no input reaches a real file.  Every
 * path names the same small shader. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,readability-identifier-naming) */
bool __wrap_file_identify(const char *path, FileIdentity *identity);
ExitStatus __wrap_file_read_text(const char *path, Buffer *contents, Buffer *messages);

bool __wrap_file_identify(const char *path, FileIdentity *identity)
{
    *identity = (FileIdentity){0};
    return path_has_suffix(path, ".glsl");
}

ExitStatus __wrap_file_read_text(const char *path, Buffer *contents, Buffer *messages)
{
    if (!path_has_suffix(path, ".glsl")) return report_error(messages, "there is no such file");
    buffer_truncate(contents, 0);
    buffer_add_string(contents, "void main() {}\n");
    return EXIT_OK;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,readability-identifier-naming) */

/* Of the numbers on the line.  One that no command accepts is left out, to try the refusal. */
static double product_of(Slice line)
{
    double product = 1;
    for (const char *at = line.bytes; at < line.bytes + line.length; at++) {
        if (!isdigit((unsigned char)*at) || (at > line.bytes && isalpha((unsigned char)at[-1])))
            continue;
        char *end;
        double number = strtod(at, &end);
        if (number > 1 && number <= INT32_MAX) product *= number;
        at = end - 1;
    }
    return product;
}

/* A test that orders a billion vertices or texels is slow by its own wish, and so no finding. */
static bool asks_for_much(const Buffer *file)
{
    static const char *const SIZED[] = {"SIZE",    "texture", "fb",    "draw",
                                        "compute", "ssbo",    "atomic"};
    for (const char *at = file->bytes; at < file->bytes + file->length; at++) {
        const char *end = memchr(at, '\n', (size_t)(file->bytes + file->length - at));
        Slice line = {at, (size_t)((end ? end : file->bytes + file->length) - at)};
        for (size_t i = 0; i < LENGTH_OF(SIZED); i++)
            if (slice_has(line, SIZED[i]) && product_of(line) > MOST_ITEMS) return true;
        at += line.length;
    }
    return false;
}

static Verdict run_test(Verdict (*reader)(const Test *, Buffer *), const char *path,
                        const Buffer *file)
{
    static const CompileSettings SETTINGS = {.no_warnings = true, .skip_optimizer = true};
    static const ShaleDeviceOptions DEVICE = {
        .engine = SHALE_ENGINE_INTERPRETER, .threads = 1, .step_limit = STEP_LIMIT};
    Compiler compiler;
    compiler_open(&compiler, &SETTINGS);
    Buffer messages = {0};
    Test test = {path, file->bytes, file->length, &compiler, &DEVICE, .messages = &messages};
    TestResult result = {.path = path};
    result.verdict = reader(&test, &result.reason);
    if (result.verdict != VERDICT_PASS && !result.reason.length)
        fuzz_fail("a test does not pass, and gives no reason");
    junit_write(&result, 1, &messages);
    buffer_free(&result.reason);
    buffer_free(&messages);
    compiler_close(&compiler);
    return result.verdict;
}

static bool run(const char *text, size_t length)
{
    Buffer saved = {0};
    buffer_add(&saved, text, length);
    encoding_normalize(&saved);
    Buffer file = {0};
    buffer_add_string(&file, SMALL_FRAME);
    buffer_add(&file, saved.bytes, saved.length);

    bool passes = false;
    if (slice_has((Slice){saved.bytes, saved.length}, "[config]"))
        passes = run_test(compile_test_run, "a.frag", &saved) == VERDICT_PASS;
    else if (!asks_for_much(&file))
        passes = run_test(session_run, "a.shader_test", &file) == VERDICT_PASS;
    buffer_free(&file);
    buffer_free(&saved);
    return passes;
}

const FuzzTarget FUZZ_SHADER_TEST = {"shader_test", run, LANGUAGE_WORDS};
