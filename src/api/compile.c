/* compile.c - sources into a program: the public face of the front end. */
#include "api/program.h"

#include "front/front.h"
#include "shale/debug.h"

enum {
    KNOWN_FLAGS = SHALE_COMPILE_WARNINGS_ARE_ERRORS | SHALE_COMPILE_WARN_EXTENSIONS |
                  SHALE_COMPILE_WEBGL | SHALE_COMPILE_LENIENT | SHALE_COMPILE_VULKAN
};

typedef struct Compilation {
    ShaleProgram *program;
    ShaleSource source;
    ShaleCompileOptions options;
    SourceText text;
    FrontOptions front;
    ShaleText preprocessed;
    const char *entry;
} Compilation;

static bool find_include(void *user, const IncludeRequest *request, SourceText *found)
{
    const ShaleCompileOptions *options = user;
    ShaleInclude include = {.size = sizeof include,
                            .path = request->path,
                            .includer = request->includer,
                            .is_angled = request->is_angled};
    if (!options->include(options->include_user, &include) || (!include.text && include.length))
        return false;
    *found = (SourceText){include.name ? include.name : request->path,
                          include.text ? include.text : "", include.length};
    return true;
}

/* NULL if the arguments make sense, or else what is wrong with them. */
static const char *read_arguments(Compilation *compilation, const ShaleSource *source,
                                  const ShaleCompileOptions *given_options)
{
    const ShaleCompileOptions *options = &compilation->options;
    if (!source || !api_read_struct(&compilation->source, sizeof *source, source))
        return "the source is null, or its size is wrong";
    if (!shale_stage_name(compilation->source.stage)) return "there is no such stage";
    if (!compilation->source.text && compilation->source.length) return "the text is null";

    if (!api_read_struct(&compilation->options, sizeof *options, given_options) ||
        options->flags & ~(uint32_t)KNOWN_FLAGS)
        return API_BAD_OPTIONS;
    if (options->default_version && !api_version_exists(options->default_version))
        return "the default version is not a GLSL version";
    for (size_t i = 0; i < options->define_count; i++) {
        if (!options->defines || !options->defines[i]) return "a define is null";
    }
    return NULL;
}

/* The checker gives the first few warnings as it goes; the rest take a walk of their own. */
static bool warnings_need_analysis(uint64_t silenced)
{
    for (Warning warning = WARNING_UNINITIALIZED; warning < WARNING_COUNT; warning++)
        if (!(silenced >> warning & 1)) return true;
    return false;
}

static void prepare_front_end(Compilation *compilation)
{
    const ShaleSource *source = &compilation->source;
    const ShaleCompileOptions *options = &compilation->options;
    const Settings *settings = &compilation->program->settings;
    compilation->text = (SourceText){source->name ? source->name : "<source>",
                                     source->text ? source->text : "", source->length};
    /* WebGL takes only GLSL ES, in which no #version means 1.00 (ES 1.00 section 3.4). */
    uint32_t default_version = options->default_version;
    if (!default_version && options->flags & SHALE_COMPILE_WEBGL) default_version = 100;
    compilation->front = (FrontOptions){
        .preprocess.stage = (Stage)source->stage,
        .preprocess.default_version = (uint16_t)default_version,
        .preprocess.default_is_es = api_version_is_es(default_version),
        .preprocess.vulkan = options->flags & SHALE_COMPILE_VULKAN,
        .preprocess.defines = options->defines,
        .preprocess.define_count = (uint32_t)options->define_count,
        .preprocess.allowed_extensions = &settings->extensions,
        .preprocess.warn_on_extensions = options->flags & SHALE_COMPILE_WARN_EXTENSIONS,
        .preprocess.find_include = options->include ? find_include : NULL,
        .preprocess.include_user = &compilation->options,
        .preprocess.limits = &settings->limits,
        .limits = &settings->limits,
        .webgl = options->flags & SHALE_COMPILE_WEBGL,
        .lenient = options->flags & SHALE_COMPILE_LENIENT,
        .entry = compilation->entry,
        .analyze = warnings_need_analysis(settings->silenced_warnings),
    };
    Diagnostics *diag = &compilation->program->context.diag;
    diag->silenced = (uint32_t)settings->silenced_warnings;
    diag->warnings_are_errors = options->flags & SHALE_COMPILE_WARNINGS_ARE_ERRORS;
}

static ShaleStatus run_front_end(Compilation *compilation, const ShaleSource *source,
                                 const ShaleCompileOptions *options, void (*work)(void *data))
{
    ShaleProgram *program = compilation->program;
    if (!program) return SHALE_ERROR_ARGUMENT;
    if (program->failure == SHALE_ERROR_MEMORY) return program_require(program, PHASE_EMPTY);
    if (program->phase > PHASE_COMPILED) return program_require_exactly(program, PHASE_COMPILED);
    const char *mistake = read_arguments(compilation, source, options);
    if (mistake) return program_refuse(program, SHALE_ERROR_ARGUMENT, "%s", mistake);
    prepare_front_end(compilation);
    return program_run(program, work, compilation);
}

static void compile(void *data)
{
    Compilation *compilation = data;
    ShaleProgram *program = compilation->program;
    const char *name = compilation->text.name;
    program->name =
        program->stages ? NULL : arena_string(&program->context.arena, name, strlen(name));
    program->phase = PHASE_COMPILED;
    program->stages |= (StageSet)STAGE_BIT(compilation->source.stage);
    Unit *unit =
        front_compile(&program->context, &program->types, &compilation->text, &compilation->front);
    ARRAY_PUSH(&program->context.arena, &program->units, unit);
}

ShaleStatus shale_compile(ShaleProgram *program, const ShaleSource *source,
                          const ShaleCompileOptions *options)
{
    Compilation compilation = {.program = program};
    return run_front_end(&compilation, source, options, compile);
}

ShaleStatus shale_compile_entry(ShaleProgram *program, const ShaleSource *source,
                                const ShaleCompileOptions *options, const char *entry)
{
    if (!entry) return program_refuse(program, SHALE_ERROR_ARGUMENT, "the entry is null");
    Compilation compilation = {.program = program, .entry = entry};
    return run_front_end(&compilation, source, options, compile);
}

static void preprocess(void *data)
{
    Compilation *compilation = data;
    Context *context = &compilation->program->context;
    Text text = text_open(&context->arena);
    preprocess_to_text(context, &compilation->front.preprocess, &compilation->text, &text);
    compilation->preprocessed = api_text(&text);
}

ShaleStatus shale_preprocess(ShaleProgram *program, const ShaleSource *source,
                             const ShaleCompileOptions *options, ShaleText *output)
{
    if (!api_clear_text(output))
        return program_refuse(program, SHALE_ERROR_ARGUMENT, API_NO_OUTPUT);
    Compilation compilation = {.program = program};
    ShaleStatus status = run_front_end(&compilation, source, options, preprocess);
    if (status == SHALE_OK) *output = compilation.preprocessed;
    return status;
}
