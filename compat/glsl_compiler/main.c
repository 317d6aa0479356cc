/* main.c - glsl_compiler: the command line of Mesa's standalone compiler, and of Android's. */
#include "demo.h"
#include "glsl_standalone.h"
#include "io/files.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct Arguments {
    StandaloneOptions options;
    bool is_es;
    bool do_jit;
    Strings files;
} Arguments;

#define FLAG(name, field, help)                                                                    \
    {                                                                                              \
        name, offsetof(Arguments, field), help                                                     \
    }

static const struct {
    const char *name;
    size_t offset;
    const char *help;
} FLAGS[] = {
    FLAG("--link", options.do_link, "link the files as one program"),
    FLAG("--just-log", options.just_log, "print logs without their headings"),
    FLAG("--dump-ast", options.dump_ast, "print the syntax tree"),
    FLAG("--dump-hir", options.dump_hir, "print the IR before optimization"),
    FLAG("--dump-lir", options.dump_lir, "print the IR after it"),
    FLAG("--dump-builder", options.dump_builder, "print C that builds the optimized IR"),
    FLAG("--lower-precision", options.lower_precision,
         "show mediump and lowp as 16 bits in --dump-lir"),
    FLAG("--glsl-es", is_es, "the same as --version 100"),
    FLAG("--do-jit", do_jit, "link, list the interface, and draw the fragment shader to mesa.bmp"),
};

_Noreturn static void print_help(void)
{
    printf("usage: glsl_compiler --version N [OPTION...] FILE...\n\n"
           "A FILE ends with .vert, .glsl, .tesc, .tese, .geom, .frag, .comp or .shader_test.\n"
           "With no arguments, draws the fs.frag and vs.vert that come with the program.\n\n"
           "  %-19s the language level, such as 100, 120, 300 or 450\n",
           "--version N");
    for (size_t i = 0; i < LENGTH_OF(FLAGS); i++)
        printf("  %-19s %s\n", FLAGS[i].name, FLAGS[i].help);
    exit((int)finish_standard_output());
}

/* What is no number becomes a version that does not exist. */
static uint32_t read_version(const char *text)
{
    char *end = NULL;
    unsigned long version = text ? strtoul(text, &end, 10) : 0;
    return version && version < UINT32_MAX && !*end ? (uint32_t)version : UINT32_MAX;
}

static void set_flag(Arguments *arguments, const char *word)
{
    const char *names[LENGTH_OF(FLAGS) + 1] = {"--version"};
    for (size_t i = 0; i < LENGTH_OF(FLAGS); i++) {
        names[i + 1] = FLAGS[i].name;
        if (strcmp(word, FLAGS[i].name) != 0) continue;
        *(bool *)((char *)arguments + FLAGS[i].offset) = true;
        return;
    }
    const char *near = shale_suggest(word, names, LENGTH_OF(names));
    if (near) report_usage("unknown option '%s'; did you mean '%s'?", word, near);
    report_usage("unknown option '%s'; see 'glsl_compiler --help'", word);
}

static void read_arguments(Arguments *arguments, char **words)
{
    for (const char *word; (word = *words++) != NULL;) {
        if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) print_help();
        if (strcmp(word, "--version") == 0)
            arguments->options.glsl_version = read_version(*words ? *words++ : NULL);
        else if (strncmp(word, "--version=", strlen("--version=")) == 0)
            arguments->options.glsl_version = read_version(strchr(word, '=') + 1);
        else if (*word == '-')
            set_flag(arguments, word);
        else
            strings_add(&arguments->files, word, strlen(word));
    }
}

static void find_own_folder(const char *invoked_as, Buffer *folder)
{
    char path[PATH_MAX] = "";
    const char *self = readlink("/proc/self/exe", path, sizeof path - 1) > 0 ? path : invoked_as;
    buffer_add(folder, self, path_folder_length(self));
}

static void use_defaults(Arguments *arguments, const char *folder)
{
    static const char *const NAMES[] = {"fs.frag", "vs.vert"};
    static const char INSTALLED[] = "../share/shale/";
    arguments->options.dump_hir = arguments->do_jit = arguments->is_es = true;
    for (size_t i = 0; i < LENGTH_OF(NAMES); i++) {
        Buffer path = {0};
        buffer_format(&path, "%s%s", folder, NAMES[i]);
        if (access(path.bytes, F_OK) != 0) {
            buffer_truncate(&path, strlen(folder));
            buffer_format(&path, "%s%s", INSTALLED, NAMES[i]);
        }
        strings_add(&arguments->files, path.bytes, path.length);
        buffer_free(&path);
    }
}

int main(int count, char **words)
{
    Arguments arguments = {.options.size = sizeof arguments.options};
    StandaloneOptions *options = &arguments.options;
    Buffer folder = {0};
    find_own_folder(count ? words[0] : "", &folder);
    if (count > 1)
        read_arguments(&arguments, words + 1);
    else
        use_defaults(&arguments, buffer_string(&folder));
    /* Without --glsl-es, Android's compiler takes desktop GLSL up to 1.20. */
    if (!options->glsl_version)
        options->glsl_version = arguments.is_es ? 100 : arguments.do_jit ? 120 : 0;
    options->do_link |= arguments.do_jit;

    int status;
    ShaleProgram *program =
        standalone_compile(options, arguments.files.count, arguments.files.items, &status);
    if (program && arguments.do_jit) status = (int)demo_run(program, buffer_string(&folder));
    shale_program_free(program);
    strings_free(&arguments.files);
    buffer_free(&folder);
    return (int)exit_worse((ExitStatus)status, finish_standard_output());
}
