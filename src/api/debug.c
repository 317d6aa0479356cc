/* debug.c - the life of a debugger, and the calls that read its notes or run its entry. */
#include "api/debug.h"

#include "base/float_mode.h"
#include "debug/instrument.h"
#include "exec/raster/fragment_kernel.h"
#include "lower/lower.h"

#include <stdio.h>

enum { ALL_NOTES = (1 << LIST_RESULTS) - 1 };

_Static_assert(SHALE_DEBUG_TRACE == 1 << LIST_TRACE && SHALE_DEBUG_COSTS == 1 << LIST_COSTS,
               "ShaleDebugNotes has a bit for each ListKind");

/* Runs work(data) on the pipeline's heap. */
static ShaleStatus run_guarded(ShalePipeline *pipeline, void (*work)(void *data), void *data)
{
    Heap *heap = &pipeline->pipeline.heap;
    FloatMode hosts;
    float_mode_enter(&hosts);
    Outcome outcome = heap_guard(heap, work, data);
    float_mode_leave(&hosts);
    return outcome == OUTCOME_FINISHED ? SHALE_OK : pipeline_report(pipeline, memory_failure(heap));
}

/* ---- Making one ---- */

typedef struct Making {
    ShaleProgram *program;
    const Device *device;
    ShaleDebugOptions options;
    bool is_probed;
    const Module *modules[STAGE_COUNT];
    ShalePipeline *pipeline;
    ShaleDebugger *debugger;
} Making;

/* STAGE_COUNT if no stage has one. */
static Stage stage_of_entry(const ShaleProgram *program)
{
    Stage stage = 0;
    while (stage < STAGE_COUNT &&
           !(program->linked.stages[stage] && program->linked.stages[stage]->entry))
        stage++;
    return stage;
}

static Module *lower_probed(const Making *making, const Unit *unit)
{
    ShaleProgram *program = making->program;
    uint32_t notes = making->options.notes;
    Module *module =
        lower_unit(&program->context, &program->types, unit, (LowerOptions){.is_probed = true});
    module->limits = &program->settings.limits;
    debug_instrument(module, (InstrumentOptions){
                                 .finds_faults = notes & (SHALE_DEBUG_TRACE | SHALE_DEBUG_FAULTS),
                                 .counts_costs = notes & SHALE_DEBUG_COSTS,
                                 .narrows = making->device->narrows,
                             });
    return module;
}

static void lower_stages(void *data)
{
    Making *making = data;
    ShaleProgram *program = making->program;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        const Unit *unit = program->linked.stages[stage];
        if (!unit) continue;
        const Module *module =
            making->is_probed ? lower_probed(making, unit) : program_module(program, stage);
        making->modules[stage] = observer_view(&program->context.arena, module);
    }
}

static void attach(void *data)
{
    Making *making = data;
    Pipeline *pipeline = &making->pipeline->pipeline;
    ShaleDebugger *debugger = ARENA_NEW(&pipeline->arena, ShaleDebugger);
    debugger->pipeline = making->pipeline;
    debugger->answer = arena_open(&pipeline->heap);
    Notebook *book = &debugger->book;
    notebook_open(book, &pipeline->arena, &making->options, &making->program->context.sources);
    book->counts_from_top =
        fragment_coord_has(&pipeline->shaders[STAGE_FRAGMENT], LAYOUT_ORIGIN_UPPER_LEFT);
    book->names_invocations = stage_of_entry(making->program) == STAGE_COUNT;
    book->observer.is_exact = making->is_probed;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        if (making->modules[stage]) book->observer.followed_stage = stage;
    pipeline->observer = &book->observer;
    making->debugger = debugger;
}

ShaleStatus shale_debugger_new(ShaleDevice *device, ShaleProgram *program,
                               const ShaleDebugOptions *options, ShaleDebugger **debugger)
{
    if (debugger) *debugger = NULL;
    if (!device || !debugger)
        return program_refuse(program, SHALE_ERROR_ARGUMENT, "the device or the result is null");
    ShaleStatus status = program_require(program, PHASE_LINKED);
    if (status) return status;
    Making making = {program, &device->device, .is_probed = stage_of_entry(program) < STAGE_COUNT};
    if (!api_read_struct(&making.options, sizeof *options, options) ||
        making.options.notes & ~(uint32_t)ALL_NOTES ||
        MAX(making.options.width, making.options.height) >
            (uint32_t)program->settings.limits.value[LIMIT_MAX_FRAME_SIZE])
        return program_refuse(program, SHALE_ERROR_ARGUMENT, API_BAD_OPTIONS);
    if (program->link_mode == LINK_LONE_UNIT || program->link_mode == LINK_STAGES_APART)
        return program_refuse(program, SHALE_ERROR_ORDER, "the program was not linked to be run");

    making.is_probed |= (making.options.notes & ~(uint32_t)SHALE_DEBUG_PRINTS) != 0;
    if (making.is_probed) status = program_require_exactly(program, PHASE_LINKED);
    if (!status) status = program_run(program, lower_stages, &making);
    if (!status) status = pipeline_new(device, program, making.modules, &making.pipeline);
    if (!status && run_guarded(making.pipeline, attach, &making)) {
        status = program_refuse_memory(program, &making.pipeline->pipeline.heap);
        shale_pipeline_free(making.pipeline);
    }
    *debugger = making.debugger;
    return status;
}

void shale_debugger_free(ShaleDebugger *debugger)
{
    if (debugger) shale_pipeline_free(debugger->pipeline);
}

ShalePipeline *shale_debugger_pipeline(ShaleDebugger *debugger)
{
    return debugger ? debugger->pipeline : NULL;
}

ShaleStatus shale_debugger_follow(ShaleDebugger *debugger, ShaleStage stage, uint32_t x, uint32_t y,
                                  uint32_t z)
{
    if (!debugger) return SHALE_ERROR_ARGUMENT;
    if (!shale_has_stage(debugger->pipeline->program, stage))
        return pipeline_refuse(debugger->pipeline, SHALE_ERROR_ARGUMENT,
                               "the program has no such stage");
    Observer *observer = &debugger->book.observer;
    observer->followed_stage = stage;
    memcpy(observer->followed, (uint32_t[]){x, y, z}, sizeof observer->followed);
    notebook_forget(&debugger->book, LIST_TRACE);
    return SHALE_OK;
}

ShaleRect shale_debugger_followed_pixel(const ShaleDebugger *debugger, uint32_t height)
{
    if (!debugger) return (ShaleRect){0};
    const uint32_t *at = debugger->book.observer.followed;
    uint32_t row = debugger->book.counts_from_top ? height - 1 - at[1] : at[1];
    return (ShaleRect){(int32_t)at[0], (int32_t)row, 1, 1};
}

void shale_debugger_forget(ShaleDebugger *debugger, uint32_t notes)
{
    for (ListKind kind = 0; debugger && kind < LIST_RESULTS; kind++)
        if (notes >> kind & 1) notebook_forget(&debugger->book, kind);
}

bool shale_has_prints(const ShaleProgram *program)
{
    for (uint32_t i = 0; program && i < program->units.count; i++)
        if (program->units.items[i]->has_prints) return true;
    return false;
}

/* ---- Reading the notes ---- */

typedef struct Reading {
    ShaleDebugger *debugger;
    ListKind kind;
    size_t index;
    size_t count;
    ShaleEvent event;
    ShaleRenderOptions options;
    ShaleText text;
} Reading;

static ShaleStatus read_notes(Reading *reading, ShaleDebugNotes notes, void (*work)(void *data))
{
    if (!reading->debugger) return SHALE_ERROR_ARGUMENT;
    ShalePipeline *pipeline = reading->debugger->pipeline;
    while (reading->kind < LIST_RESULTS && (uint32_t)notes != 1U << reading->kind)
        reading->kind++;
    if (reading->kind == LIST_RESULTS)
        return pipeline_refuse(pipeline, SHALE_ERROR_ARGUMENT, "that is not one kind of notes");
    return run_guarded(pipeline, work, reading);
}

static void count_events(void *data)
{
    Reading *reading = data;
    reading->count = notebook_list(&reading->debugger->book, reading->kind)->count;
}

size_t shale_debugger_event_count(ShaleDebugger *debugger, ShaleDebugNotes notes)
{
    Reading reading = {.debugger = debugger};
    read_notes(&reading, notes, count_events);
    return reading.count;
}

static void describe_event(void *data)
{
    Reading *reading = data;
    ShaleDebugger *debugger = reading->debugger;
    const Notes *notes = notebook_list(&debugger->book, reading->kind);
    arena_close(&debugger->answer);
    if (reading->index < notes->count)
        reading->event =
            note_describe(&debugger->answer, debugger->book.sources, &notes->items[reading->index]);
}

ShaleStatus shale_debugger_get_event(ShaleDebugger *debugger, ShaleDebugNotes notes, size_t index,
                                     ShaleEvent *event)
{
    Reading reading = {.debugger = debugger, .index = index};
    ShaleStatus status = read_notes(&reading, notes, describe_event);
    if (status) return status;
    if (!reading.event.size)
        return pipeline_refuse(debugger->pipeline, SHALE_ERROR_ARGUMENT, "there is no event %zu",
                               index);
    if (api_write_struct(event, &reading.event, sizeof reading.event)) return SHALE_OK;
    return pipeline_refuse(debugger->pipeline, SHALE_ERROR_ARGUMENT, API_NO_OUTPUT);
}

static void write_report(void *data)
{
    Reading *reading = data;
    arena_close(&reading->debugger->answer);
    Text text = text_open(&reading->debugger->answer);
    debug_report(&text, &reading->debugger->book, reading->kind, &reading->options);
    reading->text = api_text(&text);
}

ShaleStatus shale_debugger_report(ShaleDebugger *debugger, ShaleDebugNotes notes,
                                  const ShaleRenderOptions *options, ShaleText *output)
{
    bool has_output = api_clear_text(output);
    if (!debugger) return SHALE_ERROR_ARGUMENT;
    Reading reading = {.debugger = debugger};
    if (!has_output || !messages_read_options(&reading.options, options))
        return pipeline_refuse(debugger->pipeline, SHALE_ERROR_ARGUMENT,
                               has_output ? API_BAD_OPTIONS : API_NO_OUTPUT);
    ShaleStatus status = read_notes(&reading, notes, write_report);
    if (!status) *output = reading.text;
    return status;
}

const uint64_t *shale_debugger_pixel_costs(ShaleDebugger *debugger)
{
    return debugger ? notebook_pixel_costs(&debugger->book) : NULL;
}

/* ---- Calling the entry ---- */

static ShaleStatus pass_arguments(ShalePipeline *pipeline, const Signature *entry,
                                  const double *arguments, size_t count)
{
    size_t wanted = 0;
    for (uint32_t i = 0; i < entry->param_count; i++)
        if (entry->params[i]->qualifiers.storage != STORAGE_PARAM_OUT)
            wanted += entry->params[i]->type->components;
    if (count != wanted)
        return pipeline_refuse(pipeline, SHALE_ERROR_ARGUMENT,
                               "'%.80s' takes %zu number%s, not %zu", entry->name->text, wanted,
                               wanted == 1 ? "" : "s", count);
    ShaleStatus status = SHALE_OK;
    for (uint32_t i = 0; i < entry->param_count && !status; i++) {
        const Variable *param = entry->params[i];
        if (param->qualifiers.storage == STORAGE_PARAM_OUT) continue;
        char name[sizeof ENTRY_ARGUMENT_NAME + 10];
        (void)snprintf(name, sizeof name, ENTRY_ARGUMENT_NAME, (unsigned)i);
        status = shale_set_uniform(pipeline, name, SHALE_DATA_DOUBLE, arguments,
                                   param->type->components);
        arguments += param->type->components;
    }
    return status;
}

/* Makes the stage's first invocation run. */
static ShaleStatus run_stage(ShalePipeline *pipeline, Stage stage)
{
    ShaleTarget target = {sizeof target, .width = 1, .height = 1};
    if (stage == STAGE_COMPUTE) return shale_dispatch(pipeline, 1, 1, 1);
    if (stage == STAGE_FRAGMENT) return shale_draw_frame(pipeline, &target, NULL);
    if (stage == STAGE_VERTEX)
        return shale_draw(pipeline, &target, NULL,
                          &(ShaleDraw){sizeof(ShaleDraw), SHALE_TOPOLOGY_POINTS, .count = 1});
    return pipeline_refuse(pipeline, SHALE_ERROR_UNSUPPORTED,
                           "only a vertex, fragment or compute shader can be evaluated");
}

typedef struct Results {
    ShaleDebugger *debugger;
    ShaleValue *values;
    size_t count;
} Results;

static void describe_results(void *data)
{
    const Results *results = data;
    ShaleDebugger *debugger = results->debugger;
    const Notes *notes = &debugger->book.lists[LIST_RESULTS].notes;
    arena_close(&debugger->answer);
    for (size_t i = 0; i < MIN(results->count, notes->count); i++)
        results->values[i] =
            note_describe(&debugger->answer, debugger->book.sources, &notes->items[i]).value;
}

ShaleStatus shale_debugger_call(ShaleDebugger *debugger, const double *arguments,
                                size_t argument_count, ShaleValue *results, size_t result_count)
{
    if (!debugger) return SHALE_ERROR_ARGUMENT;
    ShalePipeline *pipeline = debugger->pipeline;
    if ((argument_count && !arguments) || (result_count && !results))
        return pipeline_refuse(pipeline, SHALE_ERROR_ARGUMENT, "the arguments or results are null");
    for (size_t i = 0; i < result_count; i++)
        results[i] = (ShaleValue){0};
    Stage stage = stage_of_entry(pipeline->program);
    if (stage == STAGE_COUNT)
        return pipeline_refuse(pipeline, SHALE_ERROR_ORDER, "call shale_compile_entry() first");

    const Function *entry = pipeline->program->linked.stages[stage]->entry;
    ShaleStatus status = pass_arguments(pipeline, &entry->signature, arguments, argument_count);
    if (!status) status = shale_debugger_follow(debugger, (ShaleStage)stage, 0, 0, 0);
    notebook_forget(&debugger->book, LIST_RESULTS);
    if (!status) status = run_stage(pipeline, stage);
    if (status) return status;
    return run_guarded(pipeline, describe_results, &(Results){debugger, results, result_count});
}
