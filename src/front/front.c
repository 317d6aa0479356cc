/* front.c - sets up the preprocessor and the checker for one unit, and runs them. */
#include "front/front.h"

#include "front/check/parser.h"
#include "front/check/vulkan.h"
#include "front/warnings.h"
#include "front/webgl.h"

static PreprocessOptions preprocess_options(const FrontOptions *options, ExtensionSet *storage)
{
    PreprocessOptions preprocess = options->preprocess;
    preprocess.limits = options->limits;
    preprocess.allow_late_extensions |= options->lenient || preprocess.vulkan;
    if (!options->webgl) return preprocess;
    *storage = webgl_extensions();
    for (size_t i = 0; preprocess.allowed_extensions && i < COUNT_OF(storage->words); i++)
        storage->words[i] &= preprocess.allowed_extensions->words[i];
    preprocess.allowed_extensions = storage;
    return preprocess;
}

/* Asked at the first token, since an `#extension` may bring the stage. */
static void require_stage(Checker *c)
{
    static const Feature FEATURES_OF_STAGES[STAGE_COUNT] = {
        [STAGE_TESS_CONTROL] = FEATURE_TESSELLATION_STAGE,
        [STAGE_TESS_EVALUATION] = FEATURE_TESSELLATION_STAGE,
        [STAGE_GEOMETRY] = FEATURE_GEOMETRY_STAGE,
        [STAGE_COMPUTE] = FEATURE_COMPUTE_STAGE,
    };
    Feature feature = FEATURES_OF_STAGES[c->dialect->stage];
    /* Desktop drivers take a geometry shader of any version. */
    if (feature == FEATURE_GEOMETRY_STAGE && !c->dialect->es && !check_has(c, feature))
        check_tolerate(c, cursor_span(c), "a geometry shader should have '#version 150' or later");
    else if (!check_require(c, feature, cursor_span(c)))
        heap_abandon(c->context->heap, OUTCOME_STOPPED);
}

typedef struct Reading {
    Checker *checker;
    bool is_vulkan;
    uint32_t errors_before;
} Reading;

static void read_unit(void *data)
{
    const Reading *reading = data;
    Checker *c = reading->checker;
    scope_begin_unit(c);
    if (reading->is_vulkan) vulkan_begin_unit(c);
    cursor_advance(c);
    require_stage(c);
    parse_unit(c);
    if (c->options->entry && c->diag->error_count == reading->errors_before)
        parse_entry(c, c->options->entry);
    interface_finish(c);
    recursion_check(c);
    c->unit->initializers = c->initializers.first;
}

Unit *front_compile(Context *context, Types *types, const SourceText *source,
                    const FrontOptions *options)
{
    uint32_t errors_before = context->diag.error_count;
    Unit *unit = ARENA_NEW(&context->arena, Unit);
    Checker checker = {.context = context,
                       .arena = &context->arena,
                       .scratch = arena_open(context->heap),
                       .diag = &context->diag,
                       .types = types,
                       .options = options,
                       .dialect = &unit->interface.dialect,
                       .unit = unit,
                       .earlier_structs = types->global_structs.count};
    ExtensionSet extensions;
    PreprocessOptions preprocess = preprocess_options(options, &extensions);
    checker.cursor.preprocessor = preprocessor_open(context, &preprocess, source, &unit->interface);
    /* More units may follow one that is stopped at a limit, and will need its memory. */
    Outcome outcome = heap_guard(context->heap, read_unit,
                                 &(Reading){&checker, preprocess.vulkan, errors_before});
    preprocessor_close(checker.cursor.preprocessor);
    arena_close(&checker.scratch);
    if (outcome != OUTCOME_FINISHED) heap_abandon(context->heap, outcome);

    if (options->webgl && context->diag.error_count == errors_before) webgl_check(context, unit);
    if (options->analyze && !options->entry && context->diag.error_count == errors_before)
        warn_about_unit(context, unit);
    return unit;
}
