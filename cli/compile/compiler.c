/* compiler.c - the options that every subcommand shares, and how they reach the library. */
#include "compile/compiler.h"

#include "compile/advice.h"
#include "io/files.h"
#include "usage/vocabulary.h"

#include "shale/source.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define STAGE_CHOICES "vert, tesc, tese, geom, frag or comp"

bool path_is_shader(const char *path)
{
    ShaleStage stage;
    return shale_stage_from_path(path, &stage);
}

bool version_is_for_vulkan(const char *version)
{
    return version && strstr(version, "vulkan");
}

static const char *read_stage(const Option *option, const char *text, void *field)
{
    (void)option;
    CompileSettings *settings = field;
    Buffer suffix = {0};
    buffer_format(&suffix, ".%s", text);
    settings->stage_is_given =
        !strchr(text, '.') && shale_stage_from_path(suffix.bytes, &settings->stage);
    buffer_free(&suffix);
    return settings->stage_is_given ? NULL : STAGE_CHOICES;
}

static const char *read_version(const Option *option, const char *text, void *field)
{
    (void)option;
    for (size_t i = 0; *VERSION_WORDS[i]; i++) {
        /* No number is both a desktop and an ES version, so the "es" may be left out. */
        bool is_number = strlen(text) == 3 && strncmp(text, VERSION_WORDS[i], 3) == 0;
        if (!is_number && strcmp(text, VERSION_WORDS[i]) != 0) continue;
        *(uint32_t *)field = (uint32_t)strtoul(text, NULL, 10);
        return NULL;
    }
    return "a GLSL version: 100es, 300es to 320es, 110 to 150, 330, or 400 to 460";
}

static const char *read_limit(const Option *option, const char *text, void *field)
{
    const char *equals = strchr(text, '=');
    uint64_t magnitude;
    if (!equals || !parse_decimal(equals + 1 + (equals[1] == '-'), INT64_MAX, &magnitude))
        return option->value;
    return option_list(option, text, field);
}

#define FIELD(name) offsetof(CompileSettings, name)

const Option LANGUAGE_OPTIONS[] = {
    {"--stage", "STAGE", STAGE_CHOICES " (default: the suffix)", read_stage, 0},
    {"--default-version", "VERSION", "for files with no #version: 100es, 330, ... (default: 110)",
     read_version, FIELD(default_version)},
    {"-D", "NAME[=TEXT]", "define a macro", option_list, FIELD(defines)},
    {"-I", "FOLDER", "look there for #include files", option_list, FIELD(include_folders)},
    {"--vulkan", NULL, "read Vulkan GLSL (GL_KHR_vulkan_glsl)", option_flag, FIELD(vulkan)},
    {"--webgl", NULL, "add the restrictions of WebGL 1 or 2", option_flag, FIELD(webgl)},
    {"--shadertoy", NULL, "give a mainImage() its main() and uniforms, as run always does",
     option_flag, FIELD(shadertoy)},
    {"--lenient", NULL, "only warn about what glsl-optimizer let pass", option_flag,
     FIELD(lenient)},
    {"--extensions", "EXTENSION,...", "offer only these extensions, or 'none'", option_names,
     FIELD(extensions)},
    {0},
};

const Option LIMIT_OPTIONS[] = {
    {"--minimum-limits", "VERSION", "allow only the resources that this version guarantees",
     read_version, FIELD(minimum_limits)},
    {"--limit", "LIMIT=N", "set one, as in MaxDrawBuffers=4; see 'shale list limits'", read_limit,
     FIELD(limits)},
    {0},
};

const Option MESSAGE_OPTIONS[] = {
    {"-W", "[no-]WARNING", "switch a warning, or 'all', on or off", option_list, FIELD(warnings)},
    {"-w", NULL, "switch all warnings off", option_flag, FIELD(no_warnings)},
    {"-Werror", NULL, "treat warnings as errors", option_flag, FIELD(warnings_are_errors)},
    {"--warn-extensions", NULL, "warn at each use of an extension", option_flag,
     FIELD(warn_on_extensions)},
    {"--diagnostics", "full|short|json", "how messages are printed", option_choice, FIELD(style)},
    {"--color", "auto|always|never", "auto: on a terminal, unless NO_COLOR is set", option_choice,
     FIELD(color)},
    {0},
};

void compile_settings_free(CompileSettings *settings)
{
    strings_free(&settings->defines);
    strings_free(&settings->include_folders);
    strings_free(&settings->limits);
    strings_free(&settings->extensions);
    strings_free(&settings->warnings);
    strings_free(&settings->specializations);
    strings_free(&settings->passes_off);
}

static void insist(const ShaleProgram *program, ShaleStatus status)
{
    if (status != SHALE_OK) report_usage("%s", shale_last_error(program));
}

static void set_limit(ShaleProgram *program, const char *assignment)
{
    Buffer name = {0};
    buffer_add(&name, assignment, strcspn(assignment, "="));
    const char *number = assignment + name.length + 1;
    uint64_t magnitude;
    parse_decimal(number + (*number == '-'), INT64_MAX, &magnitude);
    int64_t value = *number == '-' ? -(int64_t)magnitude : (int64_t)magnitude;
    insist(program, shale_set_limit(program, name.bytes, value));
    buffer_free(&name);
}

static void apply_settings(ShaleProgram *program, const CompileSettings *settings)
{
    if (settings->minimum_limits)
        insist(program, shale_set_minimum_limits(program, settings->minimum_limits));
    for (size_t i = 0; i < settings->limits.count; i++)
        set_limit(program, settings->limits.items[i]);

    if (settings->extensions.count) insist(program, shale_set_extension(program, "all", false));
    for (size_t i = 0; i < settings->extensions.count; i++) {
        const char *name = settings->extensions.items[i];
        if (strcmp(name, "none") != 0) insist(program, shale_set_extension(program, name, true));
    }

    for (size_t i = 0; i < settings->warnings.count; i++) {
        const char *name = settings->warnings.items[i];
        bool is_off = strncmp(name, "no-", strlen("no-")) == 0;
        insist(program, shale_set_warning(program, is_off ? name + strlen("no-") : name, !is_off));
    }
    if (settings->no_warnings) insist(program, shale_set_warning(program, "all", false));

    for (size_t i = 0; i < settings->passes_off.count; i++)
        insist(program, shale_set_pass(program, settings->passes_off.items[i], false));
}

void compiler_open(Compiler *compiler, const CompileSettings *settings)
{
    *compiler = (Compiler){
        .settings = settings,
        .program = shale_program_new(NULL),
        .includes = {.folders = &settings->include_folders},
    };
    if (!compiler->program) memory_run_out();
    apply_settings(compiler->program, settings);
    compiler->options = (ShaleCompileOptions){
        .size = sizeof compiler->options,
        .flags = (settings->warnings_are_errors ? SHALE_COMPILE_WARNINGS_ARE_ERRORS : 0) |
                 (settings->warn_on_extensions ? SHALE_COMPILE_WARN_EXTENSIONS : 0) |
                 (settings->vulkan ? SHALE_COMPILE_VULKAN : 0) |
                 (settings->webgl ? SHALE_COMPILE_WEBGL : 0) |
                 (settings->lenient ? SHALE_COMPILE_LENIENT : 0),
        .default_version = settings->default_version,
        .defines = settings->defines.items,
        .define_count = settings->defines.count,
        .include = includes_find,
        .include_user = &compiler->includes,
    };
}

void compiler_close(Compiler *compiler)
{
    shale_program_free(compiler->program);
    includes_clear(&compiler->includes);
    buffer_free(&compiler->text);
}

void compiler_reset(Compiler *compiler)
{
    shale_program_reset(compiler->program);
    compiler->name = NULL;
    compiler->advice = NULL;
    includes_clear(&compiler->includes);
}

static ExitStatus find_stage(const CompileSettings *settings, const char *path, ShaleSource *source,
                             Buffer *messages)
{
    source->stage = settings->stage_is_given ? settings->stage : SHALE_STAGE_FRAGMENT;
    if (settings->stage_is_given || shale_stage_from_path(path, &source->stage) ||
        settings->shadertoy)
        return EXIT_OK;
    return report_error(messages, "the stage of '%s' is not clear; give %s", source->name,
                        strstr(source->text, "mainImage") ? "--shadertoy or --stage"
                                                          : "--stage " STAGE_CHOICES);
}

ExitStatus compiler_read(Compiler *compiler, const char *path, ShaleSource *source,
                         Buffer *messages)
{
    ExitStatus status = file_read_text(path, &compiler->text, messages);
    *source = (ShaleSource){sizeof *source, compiler->settings->stage, path_for_messages(path),
                            buffer_string(&compiler->text), compiler->text.length};
    compiler->name = source->name;
    if (status == EXIT_OK) status = find_stage(compiler->settings, path, source, messages);
    if (status != EXIT_OK || !compiler->settings->shadertoy) return status;
    ShaleText whole;
    ShaleStatus result = shale_wrap_shadertoy(compiler->program, source, NULL, &whole);
    source->text = whole.bytes;
    source->length = whole.length;
    return compiler_status(compiler, result, messages);
}

ExitStatus compiler_add_source(Compiler *compiler, const ShaleSource *source, Buffer *messages)
{
    size_t first = shale_diagnostic_count(compiler->program);
    ShaleStatus status = shale_compile(compiler->program, source, &compiler->options);
    if (status == SHALE_ERROR_SHADER && !compiler->advice)
        compiler->advice = advice_for(compiler->program, first, source, &compiler->options);
    return compiler_status(compiler, status, messages);
}

ExitStatus compiler_add_file(Compiler *compiler, const char *path, Buffer *messages)
{
    ShaleSource source;
    ExitStatus status = compiler_read(compiler, path, &source, messages);
    return status == EXIT_OK ? compiler_add_source(compiler, &source, messages) : status;
}

ExitStatus compiler_link_files(Compiler *compiler, const Strings *paths,
                               const ShaleLinkOptions *options, Buffer *messages)
{
    ExitStatus status = EXIT_OK;
    for (size_t i = 0; i < paths->count; i++)
        status = exit_worse(status, compiler_add_file(compiler, paths->items[i], messages));
    if (status != EXIT_OK) return status;
    return compiler_status(compiler, shale_link(compiler->program, options), messages);
}

ExitStatus compiler_status(Compiler *compiler, ShaleStatus status, Buffer *messages)
{
    if (status == SHALE_OK) return EXIT_OK;
    if (status == SHALE_ERROR_SHADER) return EXIT_WRONG;
    const char *reason = shale_last_error(compiler->program);
    if (compiler->is_in_batch && compiler->name)
        report_error(messages, "%s: %s", compiler->name, reason);
    else
        report_error(messages, "%s", reason);
    /* A shader that needs more memory than there is has passed a limit, like any other. */
    return status == SHALE_ERROR_MEMORY ? EXIT_WRONG : EXIT_TROUBLE;
}

ShaleRenderOptions compile_settings_rendering(const CompileSettings *settings, int descriptor)
{
    ColorChoice color = settings->color;
    bool has_color = color == COLOR_AUTO ? terminal_has_color(descriptor) : color == COLOR_ALWAYS;
    return (ShaleRenderOptions){sizeof(ShaleRenderOptions), has_color ? SHALE_RENDER_COLOR : 0,
                                settings->style};
}

void compiler_report(Compiler *compiler, Buffer *messages)
{
    if (!shale_diagnostic_count(compiler->program)) return;
    ShaleRenderOptions options = compile_settings_rendering(compiler->settings, STDERR_FILENO);
    ShaleText text;
    if (shale_render_diagnostics(compiler->program, &options, &text) == SHALE_OK)
        report_verbatim(messages, text.bytes, text.length);
    if (compiler->advice && options.style == SHALE_RENDER_FULL)
        report_note(messages, "%s", compiler->advice);
}
