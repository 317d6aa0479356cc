/* compiler.h - from files and the shared options to a ShaleProgram, and its messages back out.
 *
 *     Compiler compiler;
 *     compiler_open(&compiler, &settings);
 *     ExitStatus status = compiler_add_file(&compiler, path, NULL);
 *     if (status == EXIT_OK) status = compiler_status(&compiler, shale_link(program, NULL), NULL);
 *     compiler_report(&compiler, NULL);
 *     compiler_close(&compiler);
 *
 * `messages` is as in report.h. */
#ifndef SHALE_CLI_COMPILER_H
#define SHALE_CLI_COMPILER_H

#include "compile/includes.h"
#include "usage/options.h"

typedef enum ColorChoice { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER } ColorChoice;

/* Zero is the default of every field. */
typedef struct CompileSettings {
    bool stage_is_given;
    ShaleStage stage;
    uint32_t default_version;
    Strings defines;
    Strings include_folders;
    Strings limits;
    uint32_t minimum_limits;
    Strings extensions;
    bool vulkan;
    bool webgl;
    bool shadertoy;
    bool lenient;

    Strings warnings;
    bool no_warnings;
    bool warnings_are_errors;
    bool warn_on_extensions;
    ShaleRenderStyle style;
    ColorChoice color;

    /* See optimizer.h. */
    bool skip_optimizer;
    bool exact;
    uint32_t unroll_limit;
    bool minify;
    bool for_running;
    bool across_stages;
    Strings specializations;
    Strings passes_off;
    const char *dump_after;
} CompileSettings;

/* The OptionGroups that fill in a CompileSettings. */
extern const Option LANGUAGE_OPTIONS[];
extern const Option LIMIT_OPTIONS[];
extern const Option MESSAGE_OPTIONS[];
/* clang-format off */
#define COMPILE_OPTION_GROUPS(offset) \
    {"Language", LANGUAGE_OPTIONS, offset}, {"Limits", LIMIT_OPTIONS, offset}, \
    {"Messages", MESSAGE_OPTIONS, offset}
/* clang-format on */

void compile_settings_free(CompileSettings *settings);

/* How messages are to look if they go to that file descriptor. */
ShaleRenderOptions compile_settings_rendering(const CompileSettings *settings, int descriptor);

/* Whether the suffix names a stage, as in a.frag, a.fs or a.frag.glsl. */
bool path_is_shader(const char *path);

/* Of the value of --to, which may be null. */
bool version_is_for_vulkan(const char *version);

/* No number is both a desktop and an ES version. */
static inline bool version_is_es(unsigned long number)
{
    return number == 100 || (number >= 300 && number <= 320);
}

typedef struct Compiler {
    const CompileSettings *settings;
    ShaleProgram *program;
    ShaleCompileOptions options;
    Includes includes;
    Buffer text;        /* of the file read last */
    const char *name;   /* likewise */
    const char *advice; /* for the first source that was refused; see advice.h */
    bool is_in_batch;   /* so a message must say which file it is about */
} Compiler;

/* Exits if the settings name a limit, warning, extension or pass that does not exist.  The compiler
 * points into itself, so it is never moved. */
void compiler_open(Compiler *compiler, const CompileSettings *settings);
void compiler_close(Compiler *compiler);

/* Empties the program, for the next one. */
void compiler_reset(Compiler *compiler);

/* Reads a file, finds its stage, and under --shadertoy completes it.  The source lasts until the
 * next file is read. */
ExitStatus compiler_read(Compiler *compiler, const char *path, ShaleSource *source,
                         Buffer *messages);

/* These compile into the program.  What is wrong with a shader waits for compiler_report(). */
ExitStatus compiler_add_source(Compiler *compiler, const ShaleSource *source, Buffer *messages);
ExitStatus compiler_add_file(Compiler *compiler, const char *path, Buffer *messages);

/* Compiles all the files, going on after a bad one, and links them if none was. */
ExitStatus compiler_link_files(Compiler *compiler, const Strings *paths,
                               const ShaleLinkOptions *options, Buffer *messages);

/* The exit status for the result of a call on the program.  Reports a failure that is not the
 * shader's. */
ExitStatus compiler_status(Compiler *compiler, ShaleStatus status, Buffer *messages);

/* Shows the program's errors and warnings.  Call it once, after the last step. */
void compiler_report(Compiler *compiler, Buffer *messages);

#endif
