/* preprocess.c - fuzzes the preprocessor.  Form feeds part an input into files: the first is the
 * source, and `#include "1"` finds the next. */
#include "targets/checks.h"

enum { MOST_FILES = 4 };

typedef struct Files {
    Slice items[MOST_FILES];
    size_t count;
} Files;

static Files split_files(Slice text)
{
    Files files = {0};
    for (const char *feed; files.count < MOST_FILES - 1 && text.length &&
                           (feed = memchr(text.bytes, '\f', text.length));) {
        size_t length = (size_t)(feed - text.bytes);
        files.items[files.count++] = (Slice){text.bytes, length};
        text = (Slice){feed + 1, text.length - length - 1};
    }
    files.items[files.count++] = text;
    return files;
}

static bool find_include(void *user, ShaleInclude *include)
{
    const Files *files = user;
    size_t number = (size_t)(include->path[0] - '0');
    if (number >= files->count) return false;
    include->name = include->path;
    include->text = files->items[number].bytes;
    include->length = files->items[number].length;
    return true;
}

static bool run(const char *text, size_t length)
{
    static const char *const DEFINES[] = {"ONE", "TWO=(ONE + ONE)"};
    Files files = split_files((Slice){text, length});
    ShaleSource source = {sizeof source, SHALE_STAGE_FRAGMENT, "0", files.items[0].bytes,
                          files.items[0].length};
    ShaleCompileOptions options = {.size = sizeof options,
                                   .defines = DEFINES,
                                   .define_count = LENGTH_OF(DEFINES),
                                   .include = find_include,
                                   .include_user = &files};
    ShaleProgram *program = checked_program_new();
    ShaleText output;
    bool is_good = check_status(program, shale_preprocess(program, &source, &options, &output));
    if (output.bytes[output.length]) fuzz_fail("no NUL follows the output");
    checked_program_free(program);

    /* The parser draws tokens by another path, and must refuse whatever that one does. */
    program = checked_program_new();
    if (check_status(program, shale_compile(program, &source, &options)) && !is_good)
        fuzz_fail("a source compiles, but cannot be preprocessed");
    checked_program_free(program);
    return is_good;
}

const FuzzTarget FUZZ_PREPROCESS = {"preprocess", run, LANGUAGE_WORDS};
