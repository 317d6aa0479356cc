/* standalone.c - compiles each file alone, for its log and its dumps, and then all as one
 * program. */
#include "glsl_standalone.h"

#include "io/files.h"
#include "test/script.h"

#include <stdlib.h>
#include <string.h>

static const uint32_t VERSIONS[] = {100, 110, 120, 130, 140, 150, 300, 310, 320,
                                    330, 400, 410, 420, 430, 440, 450, 460};

static const Keyword SUFFIXES[] = {
    {".vert", SHALE_STAGE_VERTEX},       {".glsl", SHALE_STAGE_VERTEX},
    {".tesc", SHALE_STAGE_TESS_CONTROL}, {".tese", SHALE_STAGE_TESS_EVALUATION},
    {".geom", SHALE_STAGE_GEOMETRY},     {".frag", SHALE_STAGE_FRAGMENT},
    {".comp", SHALE_STAGE_COMPUTE},      {".shader_test", SHALE_STAGE_COUNT},
};

typedef struct Standalone {
    StandaloneOptions options;
    CompileSettings settings;
    Compiler compiler;
    ShaleProgram *scratch; /* for finding the version of a source */
    Buffer log;
    size_t logged; /* how many of the program's diagnostics the log has seen */
    bool is_optimized;
    const char *const *files;
    size_t file_count;
    ExitStatus status;
} Standalone;

/* ---- Arguments ---- */

static const Keyword *suffix_of(const char *path)
{
    for (size_t i = 0; i < LENGTH_OF(SUFFIXES); i++)
        if (path_has_suffix(path, SUFFIXES[i].word)) return &SUFFIXES[i];
    return NULL;
}

static ExitStatus check_version(uint32_t version)
{
    for (size_t i = 0; i < LENGTH_OF(VERSIONS); i++)
        if (VERSIONS[i] == version) return EXIT_OK;
    Buffer list = {0};
    for (size_t i = 0; i < LENGTH_OF(VERSIONS); i++)
        buffer_format(&list, "%s%u", i ? ", " : "", VERSIONS[i]);
    report_error(NULL, "give --version one of %s", list.bytes);
    buffer_free(&list);
    return EXIT_TROUBLE;
}

static ExitStatus check_suffix(const char *path)
{
    if (suffix_of(path)) return EXIT_OK;
    Buffer list = {0};
    for (size_t i = 0; i < LENGTH_OF(SUFFIXES); i++)
        buffer_format(&list, "%s%s", i ? ", " : "", SUFFIXES[i].word);
    report_error(NULL, "'%s' must end with one of %s", path, list.bytes);
    buffer_free(&list);
    return EXIT_TROUBLE;
}

/* ---- Logs and dumps ---- */

static void log_line(Standalone *s, const ShaleDiagnostic *message)
{
    buffer_format(&s->log, "%u:%u(%u): %s: ", message->source_number, message->line,
                  message->column, message->severity == SHALE_SEVERITY_ERROR ? "error" : "warning");
    add_printable(&s->log, message->message);
    buffer_add_string(&s->log, "\n");
}

static ExitStatus log_error(Standalone *s, const char *text)
{
    log_line(s, &(ShaleDiagnostic){.severity = SHALE_SEVERITY_ERROR, .message = text});
    return EXIT_WRONG;
}

/* Prints what has been said since the last log, if anything. */
static void print_log(Standalone *s, const char *subject)
{
    ShaleDiagnostic message = {.size = sizeof message};
    for (; s->logged < shale_diagnostic_count(s->compiler.program); s->logged++)
        if (shale_get_diagnostic(s->compiler.program, s->logged, &message) == SHALE_OK &&
            message.severity != SHALE_SEVERITY_NOTE)
            log_line(s, &message);
    Buffer heading = {0};
    add_printable(&heading, subject);
    if (s->log.length && !s->options.just_log)
        fprintf(s->options.output, "Info log for %s:\n", heading.bytes);
    fputs(buffer_string(&s->log), s->options.output);
    buffer_truncate(&s->log, 0);
    buffer_free(&heading);
}

static ExitStatus dump(Standalone *s, bool is_wanted, ShaleFormat format, uint32_t flags)
{
    ShaleProgram *program = s->compiler.program;
    ShaleEmitOptions options = {sizeof options, flags, .format = format};
    for (ShaleStage stage = 0; stage < SHALE_STAGE_COUNT && is_wanted; stage++) {
        if (!shale_has_stage(program, stage)) continue;
        ShaleText text;
        ShaleStatus status = shale_emit(program, stage, &options, &text);
        if (status != SHALE_OK) return compiler_status(&s->compiler, status, NULL);
        const char *what = format == SHALE_FORMAT_AST ? "syntax tree"
                           : s->is_optimized          ? "optimized IR"
                                                      : "IR";
        fprintf(s->options.output, "// %s shader: %s\n%s\n", shale_stage_name(stage), what,
                text.bytes);
    }
    return EXIT_OK;
}

static ExitStatus optimize(Standalone *s)
{
    const StandaloneOptions *options = &s->options;
    s->is_optimized = true;
    ExitStatus status =
        compiler_status(&s->compiler, shale_optimize(s->compiler.program, NULL), NULL);
    if (status == EXIT_OK)
        status = dump(s, options->dump_lir, SHALE_FORMAT_IR,
                      options->lower_precision ? SHALE_EMIT_LOWER_PRECISION : 0);
    return status == EXIT_OK ? dump(s, options->dump_builder, SHALE_FORMAT_BUILDER, 0) : status;
}

/* ---- Compiling ---- */

static void start_program(Standalone *s)
{
    compiler_reset(&s->compiler);
    s->logged = 0;
    s->is_optimized = false;
}

/* A desktop level takes GLSL ES too, as ARB_ES3_2_compatibility has it. */
static ExitStatus check_level(Standalone *s, const ShaleSource *source)
{
    shale_program_reset(s->scratch);
    ShaleText text;
    ShaleStatus status = shale_preprocess(s->scratch, source, &s->compiler.options, &text);
    if (status == SHALE_ERROR_MEMORY) memory_run_out();
    const char *line = strstr(text.bytes, "#version");
    uint32_t version = line ? (uint32_t)strtoul(line + strlen("#version"), NULL, 10) : 0;
    uint32_t level = s->options.glsl_version;
    if (!version || (version_is_es(version) == version_is_es(level) ? version <= level
                                                                    : version_is_es(version)))
        return EXIT_OK;
    char message[64];
    snprintf(message, sizeof message, "GLSL %u is not supported with --version %u", version, level);
    return log_error(s, message);
}

static ExitStatus add_test(Standalone *s, const char *path, const Buffer *text)
{
    Script script = {0};
    bool is_good = script_open(&script, path, buffer_string(text), text->length, &s->compiler) &&
                   script_compile(&script, &s->compiler);
    if (!is_good && !shale_error_count(s->compiler.program))
        log_error(s, buffer_string(&script.problem));
    script_close(&script);
    return is_good ? EXIT_OK : EXIT_WRONG;
}

static ExitStatus add_file(Standalone *s, const char *path)
{
    Buffer text = {0};
    ExitStatus status = file_read_text(path, &text, NULL);
    ShaleSource source = {sizeof source, (ShaleStage)suffix_of(path)->value, path,
                          buffer_string(&text), text.length};
    if (status == EXIT_OK && source.stage == SHALE_STAGE_COUNT) {
        status = add_test(s, path, &text);
    } else if (status == EXIT_OK) {
        status = check_level(s, &source);
        if (status == EXIT_OK) status = compiler_add_source(&s->compiler, &source, NULL);
    }
    buffer_free(&text);
    return status;
}

static ExitStatus link_as(Standalone *s, uint64_t flags)
{
    ShaleLinkOptions options = {sizeof options, flags};
    return compiler_status(&s->compiler, shale_link(s->compiler.program, &options), NULL);
}

/* A file may be one of several for its stage, so it keeps what the others could use. */
static ExitStatus show_file(Standalone *s, const char *path)
{
    const StandaloneOptions *options = &s->options;
    bool dumps_late = !options->do_link && (options->dump_lir || options->dump_builder);
    start_program(s);
    ExitStatus status = add_file(s, path);
    print_log(s, path);
    if (status == EXIT_OK) status = dump(s, options->dump_ast, SHALE_FORMAT_AST, 0);
    if (status == EXIT_OK && (options->dump_hir || dumps_late))
        status = link_as(s, SHALE_LINK_OPEN);
    if (status == EXIT_OK) status = dump(s, options->dump_hir, SHALE_FORMAT_IR, 0);
    if (status == EXIT_OK && dumps_late) status = optimize(s);
    print_log(s, path);
    return status;
}

static ExitStatus make_program(Standalone *s, size_t count, const char *const *files)
{
    start_program(s);
    ExitStatus status = EXIT_OK;
    for (size_t i = 0; i < count && status == EXIT_OK; i++)
        status = add_file(s, files[i]);
    if (status != EXIT_OK || !s->options.do_link) return status;
    s->logged = shale_diagnostic_count(s->compiler.program);
    status = link_as(s, 0);
    if (status == EXIT_OK) status = optimize(s);
    print_log(s, "linking");
    return status;
}

static ExitStatus check_arguments(const Standalone *s)
{
    if (s->options.size != sizeof s->options)
        return report_error(NULL, "the options are null, or their size is wrong");
    if (!s->file_count || !s->files) return report_error(NULL, "no file to compile");
    ExitStatus status = check_version(s->options.glsl_version);
    for (size_t i = 0; i < s->file_count && status == EXIT_OK; i++)
        status = check_suffix(s->files[i] ? s->files[i] : "");
    return status;
}

/* Leaves the two programs to its caller, who must free them even if this is abandoned. */
static void compile_all(void *data)
{
    Standalone *s = data;
    s->status = check_arguments(s);
    if (s->status != EXIT_OK) return;
    uint32_t version = s->options.glsl_version;
    s->settings = (CompileSettings){.default_version = version_is_es(version) ? 100 : 110,
                                    .minimum_limits = version};
    if (!s->options.output) s->options.output = stdout;
    s->scratch = shale_program_new(NULL);
    if (!s->scratch) memory_run_out();
    compiler_open(&s->compiler, &s->settings);

    for (size_t i = 0; i < s->file_count; i++)
        s->status = exit_worse(s->status, show_file(s, s->files[i]));
    if (s->status == EXIT_OK) s->status = make_program(s, s->file_count, s->files);
    Compiler rest = s->compiler;
    rest.program = NULL;
    compiler_close(&rest);
    buffer_free(&s->log);
}

ShaleProgram *standalone_compile(const StandaloneOptions *options, size_t file_count,
                                 const char *const *files, int *status)
{
    Standalone s = {.files = files, .file_count = file_count};
    if (options && options->size == sizeof *options) s.options = *options;
    if (!memory_attempt(compile_all, &s)) {
        fputs("shale: error: out of memory\n", stderr);
        s.status = EXIT_TROUBLE;
    }
    shale_program_free(s.scratch);
    if (status) *status = (int)s.status;
    if (s.status == EXIT_OK) return s.compiler.program;
    shale_program_free(s.compiler.program);
    return NULL;
}
