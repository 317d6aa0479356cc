/* listing.c - builds a stage's kernel in a pipeline of its own, with ordinary state bound. */
#include "exec/raster/listing.h"

#include "exec/pipeline/compiler.h"
#include "exec/pipeline/compute.h"
#include "exec/raster/fragment_kernel.h"
#include "exec/raster/vertex_kernel.h"

typedef struct Listing {
    Text *out;
    Arena scratch;
    const Module *module;
    Stage stage;
    Jit *jit;
    bool is_printed;
} Listing;

static Recipe ordinary_recipe(Arena *arena, const Shader *shader)
{
    if (shader->stage == STAGE_COMPUTE) return compute_recipe();
    if (shader->stage != STAGE_FRAGMENT) return vertex_recipe(shader);
    Target target = {.samples = 1};
    for (uint32_t t = 0; t < SHALE_COLOR_TARGETS; t++) {
        target.colors[t].pixels = &target; /* only marks it as bound */
        target.formats[t] = PIXEL_RGBA8;
    }
    ColorState *colors = ARENA_NEW(arena, ColorState);
    *colors = color_state(shader, &target, &(ShaleDrawState){0});
    return fragment_recipe(shader, colors);
}

static const TextureKey *ordinary_textures(Arena *arena, uint32_t count)
{
    TextureKey *keys = ARENA_TAKE_N(arena, TextureKey, count);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = (TextureKey){.is_bound = true,
                               .format = PIXEL_RGBA8,
                               .magnify = FILTER_LINEAR,
                               .minify = FILTER_LINEAR,
                               .has_usual_size = true};
    return keys;
}

static void print(void *data)
{
    Listing *listing = data;
    Arena *arena = &listing->scratch;
    Pipeline *pipeline = ARENA_NEW(arena, Pipeline);
    pipeline->device = ARENA_NEW(arena, Device);
    pipeline->arena = arena_open(arena->heap);
    const Module *modules[STAGE_COUNT] = {0};
    modules[listing->stage] = listing->module;
    pipeline_open(pipeline, modules);

    Variant *variant = ARENA_NEW(arena, Variant);
    variant->shader = &pipeline->shaders[listing->stage];
    variant->recipe = ordinary_recipe(arena, variant->shader);
    variant->textures = ordinary_textures(arena, pipeline->bindings.resources.count);
    Limit passed;
    const Module *module = listing->module;
    const LaneProgram *program = variant_build_for_jit(arena, variant, listing->jit, &passed);
    if (!program)
        diag_fatal(&module->context->diag, module->main->signature->span,
                   "the size of the shader for the JIT is past " LIMIT_FORMAT,
                   LIMIT_ARGUMENTS(module->limits, passed));
    listing->is_printed = kernel_print_llvm(listing->out, listing->jit, program);
    pipeline_close(pipeline);
    arena_close(&pipeline->arena);
}

bool listing_print_llvm(Text *out, const Module *module, Stage stage)
{
    Heap *heap = out->arena->heap;
    Listing listing = {out, arena_open(heap), module, stage, NULL, false};
    listing.jit = jit_open(&listing.scratch);
    Outcome outcome = listing.jit ? heap_guard(heap, print, &listing) : OUTCOME_FINISHED;
    jit_close(listing.jit);
    arena_close(&listing.scratch);
    if (outcome != OUTCOME_FINISHED) heap_abandon(heap, outcome);
    return listing.is_printed;
}
