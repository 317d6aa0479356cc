/* metal.c - tells the host where the Metal output expects each resource. */
#include "shale/reflect.h"

#include "api/program.h"
#include "emit/metal/interface.h"

typedef struct Listing {
    ShaleProgram *program;
    Stage stage;
    const ShaleMetalBinding *first;
} Listing;

/* False for what the host does not bind. */
static bool find_kind(const Global *global, ShaleMetalKind *kind)
{
    Storage storage = global->variable->qualifiers.storage;
    bool is_color =
        storage == STORAGE_OUTPUT || global->variable->builtin == BUILTIN_LAST_FRAG_DATA;
    *kind = global->home == HOME_UNIFORM   ? SHALE_METAL_UNIFORM
            : global->home == HOME_TEXTURE ? SHALE_METAL_TEXTURE
            : global->home == HOME_BUFFER  ? SHALE_METAL_BUFFER
            : is_color                     ? SHALE_METAL_COLOR
                                           : SHALE_METAL_ATTRIBUTE;
    if (type_innermost(global->variable->type)->kind == TYPE_SAMPLER_STATE)
        *kind = SHALE_METAL_SAMPLER;
    return global->number >= 0;
}

static void list_bindings(void *data)
{
    Listing *listing = data;
    ShaleProgram *program = listing->program;
    Arena scratch = arena_open(&program->heap);
    Survey survey = survey_module(&scratch, program_module(program, listing->stage));
    Namer namer;
    MetalInterface interface;
    namer_init(&namer, &scratch, metal_is_reserved, false);
    metal_plan(&interface, &scratch, &survey, &namer);

    for (uint32_t i = interface.globals.count; i--;) {
        const Global *global = interface.globals.items[i];
        ShaleMetalBinding binding = {
            .next = listing->first, .number = (uint32_t)global->number, .byte_size = global->size};
        if (!find_kind(global, &binding.kind)) continue;
        binding.name = variable_host_name(global->variable)->text;
        listing->first = arena_copy(&program->context.arena, &binding, sizeof binding);
    }
    arena_close(&scratch);
}

ShaleStatus shale_metal_bindings(ShaleProgram *program, ShaleStage stage,
                                 const ShaleMetalBinding **first)
{
    if (!first) return program_refuse(program, SHALE_ERROR_ARGUMENT, API_NO_OUTPUT);
    Listing listing = {.program = program, .stage = (Stage)stage};
    ShaleStatus status = program_require_stage(program, PHASE_LINKED, stage);
    if (!status) status = program_run(program, list_bindings, &listing);
    *first = status ? NULL : listing.first;
    return status;
}
