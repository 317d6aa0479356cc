/* reflect.c - the functions of reflect.h. */
#include "api/reflection.h"

#include "base/suggest.h"

static void update(void *program)
{
    reflection_update(program);
}

static ShaleStatus find_list(ShaleProgram *program, ShaleResourceList kind,
                             const ResourceList **list)
{
    ShaleStatus status = program_require(program, PHASE_LINKED);
    if (status) return status;
    if ((unsigned)kind >= RESOURCE_LIST_COUNT) {
        program_refuse(program, SHALE_ERROR_ARGUMENT, "there is no resource list %d", (int)kind);
        return SHALE_ERROR_ARGUMENT;
    }
    status = program_run(program, update, program);
    if (!status) *list = &program->reflection->lists[kind];
    return status;
}

static ShaleStatus give(ShaleProgram *program, void *given, const void *ours, size_t size)
{
    if (api_write_struct(given, ours, size)) return SHALE_OK;
    return program_refuse(program, SHALE_ERROR_ARGUMENT, API_NO_OUTPUT);
}

ShaleStatus shale_resource_count(ShaleProgram *program, ShaleResourceList list, size_t *count)
{
    if (!count) return program_refuse(program, SHALE_ERROR_ARGUMENT, API_NO_OUTPUT);
    const ResourceList *found;
    ShaleStatus status = find_list(program, list, &found);
    *count = status ? 0 : found->resources.count;
    return status;
}

ShaleStatus shale_get_resource(ShaleProgram *program, ShaleResourceList list, size_t index,
                               ShaleResource *resource)
{
    const ResourceList *found;
    ShaleStatus status = find_list(program, list, &found);
    if (status) return status;
    if (index >= found->resources.count)
        return program_refuse(program, SHALE_ERROR_ARGUMENT,
                              "there is no resource %zu: the list has %u", index,
                              found->resources.count);
    return give(program, resource, found->resources.items[index], sizeof *resource);
}

static ShaleStatus refuse_name(ShaleProgram *program, const ResourceList *list, const char *name)
{
    Suggestion suggestion = suggest_begin(name);
    ARRAY_FOR(i, &list->resources)
        suggest_consider(&suggestion, list->resources.items[i]->name);
    return program_refuse_name(program, "resource", name, suggestion.best);
}

ShaleStatus shale_find_resource(ShaleProgram *program, ShaleResourceList list, const char *name,
                                ShaleResource *resource)
{
    if (!name) return program_refuse(program, SHALE_ERROR_ARGUMENT, "the name is null");
    const ResourceList *found;
    ShaleStatus status = find_list(program, list, &found);
    if (status) return status;
    const Name *key = name_find(&program->context.names, name, strlen(name));
    for (size_t i = 0; key && i < COUNT_OF(found->by_name); i++) {
        const ShaleResource *ours = pointer_map_get(&found->by_name[i], key);
        if (ours) return give(program, resource, ours, sizeof *ours);
    }
    return refuse_name(program, found, name);
}

ShaleStatus shale_get_stage_info(ShaleProgram *program, ShaleStage stage, ShaleStageInfo *info)
{
    ShaleStatus status = program_require_stage(program, PHASE_LINKED, stage);
    if (status) return status;
    ShaleStageInfo ours = reflection_stage_info(program->linked.stages[stage]);
    return give(program, info, &ours, sizeof ours);
}

typedef struct Report {
    ShaleProgram *program;
    ShaleStatistics statistics[STAGE_COUNT];
    ShaleText *output;
} Report;

static void print_report(void *data)
{
    const Report *report = data;
    reflection_update(report->program);
    Text text = text_open(&report->program->context.arena);
    reflection_print_json(&text, report->program, report->statistics);
    *report->output = api_text(&text);
}

ShaleStatus shale_reflect_json(ShaleProgram *program, ShaleText *output)
{
    if (!api_clear_text(output))
        return program_refuse(program, SHALE_ERROR_ARGUMENT, API_NO_OUTPUT);
    Report report = {.program = program, .output = output};
    ShaleStatus status = program_require(program, PHASE_LINKED);
    for (ShaleStage stage = 0; !status && stage < SHALE_STAGE_COUNT; stage++) {
        report.statistics[stage].size = sizeof(ShaleStatistics);
        if (shale_has_stage(program, stage))
            status = shale_get_statistics(program, stage, &report.statistics[stage]);
    }
    return status ? status : program_run(program, print_report, &report);
}
