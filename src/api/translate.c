/* translate.c - the public face of emit/translate, and of C arrays. */
#include "api/translate.h"

#include "emit/c_array.h"

bool shale_is_version(const char *version)
{
    Dialect target;
    return version && translate_read_target(version, &target);
}

static bool are_stages_matched(const ShaleProgram *program)
{
    return program->link_mode == LINK_PARTIAL || program->link_mode == LINK_COMPLETE;
}

static bool goes_to_vulkan(const ShaleProgram *program, const TranslateOptions *options)
{
    return options->target.vulkan &&
           !program_stage_from(&program->linked, STAGE_VERTEX)->interface.dialect.vulkan;
}

ShaleStatus program_read_target(ShaleProgram *program, const char *version,
                                TranslateOptions *options)
{
    if (!translate_read_target(version, &options->target))
        return program_refuse(program, SHALE_ERROR_ARGUMENT,
                              "the version is not one such as 330, 300es or 450vulkan");
    if (are_stages_matched(program) || !goes_to_vulkan(program, options)) return SHALE_OK;
    return program_refuse(program, SHALE_ERROR_ORDER,
                          "Vulkan needs locations, which a link of the stages apart does not give");
}

static const Module *translate_stage(ShaleProgram *program, Stage stage, TranslateOptions options)
{
    const Module *module = program_module(program, stage);
    if (goes_to_vulkan(program, &options)) {
        module = translate_to_vulkan(module, &program->linked, options.moves);
        options.moves = NULL;
    } else {
        FOR_EACH_STAGE(unit, &program->linked)
            options.stages[unit_stage(unit)] = &unit->interface;
    }
    return translate_module(module, &options);
}

/* What the linker needs of a translation.  It may give the variables places, which are not
 * printed. */
static Unit *unit_to_link(ShaleProgram *program, const Module *module)
{
    Unit *unit = ARENA_NEW(&program->context.arena, Unit);
    unit->interface = *module->interface;
    unit->main = program->linked.stages[unit_stage(unit)]->main;
    ARRAY_FOR(i, &unit->interface.globals)
        unit->interface.globals.items[i]->placement = (Placement){-1, -1, -1};
    return unit;
}

static bool link_translations(ShaleProgram *program, Unit *const *units, uint32_t count)
{
    LinkOptions options = {.mode = program->link_mode,
                           .is_separable = program->is_separable,
                           .is_interface_only = true,
                           .limits = &program->settings.limits};
    Context *context = &program->context;
    if (link_program(context, &program->types, units, count, &options, &(Program){0})) return true;
    diag_note(&context->diag, span_at(SOURCE_POS_NONE),
              "the program links as it is written, but not by the rules of the target");
    return false;
}

/* The last stage comes first, since each declares what the next one reads.  Stages that were
 * matched must still link, so then the earlier ones are translated too. */
static const Module *translate_stages(ShaleProgram *program, Stage wanted, TranslateOptions options)
{
    const Module *result = NULL;
    Text *moves = options.moves;
    Unit *units[STAGE_COUNT];
    uint32_t count = 0;
    for (Stage stage = STAGE_COUNT; stage-- > 0;) {
        if (!program->linked.stages[stage]) continue;
        options.moves = stage == wanted ? moves : NULL;
        options.warns = stage == wanted;
        const Module *module = translate_stage(program, stage, options);
        if (!module) return NULL;
        if (stage == wanted) result = module;
        if (result && !are_stages_matched(program)) return result;
        options.next = module->interface;
        units[count++] = unit_to_link(program, module);
    }
    return link_translations(program, units, count) ? result : NULL;
}

const Module *program_translate(ShaleProgram *program, Stage stage, TranslateOptions options)
{
    options.extensions = &program->settings.extensions;
    options.tidies = program->phase == PHASE_OPTIMIZED;
    options.is_separable = program->is_separable;
    return options.is_interface_only ? translate_stage(program, stage, options)
                                     : translate_stages(program, stage, options);
}

typedef struct Embedding {
    ShaleProgram *program;
    const char *name;
    ShaleText data;
    ShaleText output;
} Embedding;

static void embed(void *data)
{
    static const char SPIRV_MAGIC[] = {0x03, 0x02, 0x23, 0x07};
    Embedding *embedding = data;
    ShaleText given = embedding->data;
    bool is_words = given.length && given.length % sizeof SPIRV_MAGIC == 0 &&
                    memcmp(given.bytes, SPIRV_MAGIC, sizeof SPIRV_MAGIC) == 0;
    Text text = text_open(&embedding->program->context.arena);
    (is_words ? c_array_print_words : c_array_print_text)(&text, embedding->name, given.bytes,
                                                          given.length);
    embedding->output = api_text(&text);
}

ShaleStatus shale_make_c_array(ShaleProgram *program, const char *name, ShaleText data,
                               ShaleText *output)
{
    if (!api_clear_text(output))
        return program_refuse(program, SHALE_ERROR_ARGUMENT, API_NO_OUTPUT);
    if (!data.bytes && data.length)
        return program_refuse(program, SHALE_ERROR_ARGUMENT, "the data is null");
    if (!name || !c_array_is_name(name))
        return program_refuse(program, SHALE_ERROR_ARGUMENT, "a C array cannot have that name");
    Embedding embedding = {.program = program, .name = name, .data = data};
    ShaleStatus status = program_require(program, PHASE_EMPTY);
    if (!status) status = program_run(program, embed, &embedding);
    if (!status) *output = embedding.output;
    return status;
}
