/* observer.c - the code of a probe in a kernel, and the reading of what it leaves. */
#include "exec/pipeline/observer.h"

#include "exec/pipeline/host.h"

enum { VALUE_ROW_SIZE = OBSERVED_LANES * sizeof(uint64_t), LEAST_CAPACITY = 32 };

/* The built-ins whose first components name an invocation, one after another. */
typedef struct Naming {
    BuiltinVariableId id : 16;
    ScalarKind scalar : 8;
    uint8_t size, used;
} Naming;

static const Naming NAMINGS[STAGE_COUNT][2] = {
    [STAGE_VERTEX] = {{BUILTIN_VERTEX_ID, SCALAR_INT, 1, 1},
                      {BUILTIN_INSTANCE_ID, SCALAR_INT, 1, 1}},
    [STAGE_TESS_CONTROL] = {{BUILTIN_PRIMITIVE_ID, SCALAR_INT, 1, 1},
                            {BUILTIN_INVOCATION_ID, SCALAR_INT, 1, 1}},
    [STAGE_TESS_EVALUATION] = {{BUILTIN_PRIMITIVE_ID, SCALAR_INT, 1, 1}},
    [STAGE_GEOMETRY] = {{BUILTIN_PRIMITIVE_ID_IN, SCALAR_INT, 1, 1},
                        {BUILTIN_INVOCATION_ID, SCALAR_INT, 1, 1}},
    [STAGE_FRAGMENT] = {{BUILTIN_FRAG_COORD, SCALAR_FLOAT, 4, 2}},
    [STAGE_COMPUTE] = {{BUILTIN_GLOBAL_INVOCATION_ID, SCALAR_UINT, 3, 3}},
};

static Variable *find_input(const Module *module, BuiltinVariableId id)
{
    ARRAY_FOR(i, &module->leaves) {
        const Inst *leaf = &module->leaves.items[i];
        if (leaf->op == OP_VARIABLE && leaf->variable->builtin == id &&
            leaf->variable->qualifiers.storage == STORAGE_INPUT)
            return leaf->variable;
    }
    return NULL;
}

const Module *observer_view(Arena *arena, const Module *module)
{
    Module *view = arena_copy(arena, module, sizeof *module);
    view->leaves.capacity = view->leaves.count; /* so that a push copies them */
    const Naming *namings = NAMINGS[module->interface->dialect.stage];
    for (const Naming *naming = namings; naming < namings + 2 && naming->id; naming++) {
        if (find_input(module, naming->id)) continue;
        const Type *type = type_vector(naming->scalar, naming->size);
        Variable *input = variable_new(arena, NULL, type, STORAGE_INPUT);
        input->builtin = naming->id;
        ARRAY_PUSH(arena, &view->leaves,
                   (Inst){.op = OP_VARIABLE, .type = type, .variable = input});
    }
    return view;
}

/* ---- In the kernel ---- */

static Observer *observer_of(const Host *host)
{
    return host->shader->pipeline->observer;
}

static LaneValue address_constant(LaneBuilder *b, const void *address)
{
    return lane_constant(b, LANE_POINTER, (uintptr_t)address);
}

static LaneValue equals_setting(LaneBuilder *b, LaneValue value, const uint32_t *setting)
{
    return lane_equal(b, value, lane_field(b, LANE_I32, address_constant(b, setting), 0));
}

static LaneValue load_name_part(Host *host, const Naming *naming, uint32_t component)
{
    LaneBuilder *b = host->b;
    const Variable *input = find_input(host->shader->module, naming->id);
    LaneStep step = {input->type, lane_uint(b, component)};
    LanePlace place = {input, &step, naming->size > 1, type_scalar(naming->scalar), step.index};
    LaneValue value = host->hooks.load(host, &place);
    return naming->scalar == SCALAR_FLOAT ? lane_convert(b, LANE_I32, value) : value;
}

static void name_invocations(Host *host)
{
    LaneBuilder *b = host->b;
    ObserverCode *code = &host->observing;
    const Observer *observer = observer_of(host);
    const Naming *naming = NAMINGS[host->shader->stage];
    code->is_followed =
        equals_setting(b, lane_uint(b, host->shader->stage), &observer->followed_stage);
    for (uint32_t axis = 0; axis < 3; axis++) {
        LaneValue part = lane_uint(b, 0);
        if (axis < naming[0].used)
            part = load_name_part(host, &naming[0], axis);
        else if (axis < naming[0].used + naming[1].used)
            part = load_name_part(host, &naming[1], 0);
        size_t row = offsetof(ObservedLanes, invocation) + axis * sizeof(uint32_t[OBSERVED_LANES]);
        lane_store_lanes(b, code->lanes, lane_uint(b, (uint32_t)row), part);
        code->is_followed =
            lane_and(b, code->is_followed, equals_setting(b, part, &observer->followed[axis]));
    }
}

static const ProbeSite *store_values(Host *host, const LaneProbe *probe)
{
    LaneBuilder *b = host->b;
    ObserverCode *code = &host->observing;
    Arena *arena = &host->shader->pipeline->arena;
    ProbeSite *site = ARENA_NEW(arena, ProbeSite);
    *site = (ProbeSite){.inst = probe->inst,
                        .module = host->shader->module,
                        .types = ARENA_TAKE_N(arena, const Type *, probe->value_count),
                        .value_count = probe->value_count,
                        .call = lane_shader_call(probe->shader, arena)};
    for (uint32_t i = 0; i < probe->value_count; i++) {
        site->types[i] = probe->values[i].type;
        site->component_count += site->types[i]->components;
    }
    if (site->component_count > code->capacity || !code->values) {
        code->capacity = 2 * site->component_count + LEAST_CAPACITY;
        code->values = lane_scratch(b, code->capacity * VALUE_ROW_SIZE);
    }
    LaneType *formats = ARENA_TAKE_N(arena, LaneType, site->component_count);
    for (uint32_t i = 0, row = 0; i < probe->value_count; i++) {
        for (uint32_t j = 0; j < site->types[i]->components; j++, row++) {
            LaneValue value = probe->values[i].value[j];
            formats[row] = lane_type(b, value);
            lane_store_lanes(b, code->values, lane_uint(b, row * VALUE_ROW_SIZE), value);
        }
    }
    site->formats = formats;
    site->lanes_offset = (uint32_t)lane_inst(b, code->lanes)->bits;
    site->values_offset = (uint32_t)lane_inst(b, code->values)->bits;
    return site;
}

static void emit_probe(void *user, const LaneProbe *probe)
{
    Host *host = user;
    LaneBuilder *b = host->b;
    const Observer *observer = observer_of(host);
    ProbeKinds kind = PROBE_BIT(probe_kind(probe->inst));
    LaneValue wanted = observer->kinds_of_followed & kind & ~observer->kinds_of_all
                           ? host->observing.is_followed
                           : lane_bool(b, observer->kinds_of_all & kind);
    LaneValue mask = lane_and(b, probe->mask, wanted);
    if (mask == lane_bool(b, false)) return;

    LaneRegion guard = lane_block(b);
    lane_break_unless(b, guard, lane_any(b, mask));
    lane_store_lanes(b, host->observing.lanes, lane_uint(b, offsetof(ObservedLanes, mask)), mask);
    LaneValue site = address_constant(b, store_values(host, probe));
    lane_store(b, LANE_POINTER, address_constant(b, &observer->site), lane_uint(b, 0), site,
               lane_bool(b, true));
    lane_suspend_for(b, LANE_PROBED);
    lane_end(b);
}

void observer_begin_run(Host *host)
{
    /* The stand-in for a missing stage is no view, and has no probes. */
    if (!find_input(host->shader->module, NAMINGS[host->shader->stage][0].id)) return;
    host->hooks.probe = emit_probe;
    host->hooks.is_exact |= observer_of(host)->is_exact;
    host->observing.lanes = lane_scratch(host->b, sizeof(ObservedLanes));
    name_invocations(host);
}

/* ---- Outside it ---- */

typedef struct Look {
    Observer *observer;
    Sighting sighting;
} Look;

static void notice(void *data)
{
    Look *look = data;
    look->observer->notice(look->observer, &look->sighting);
}

bool observer_look(Observer *observer, Heap *heap, const KernelFrame *frame)
{
    const unsigned char *scratch = kernel_frame_scratch(frame);
    const ProbeSite *site = observer->site;
    Look look = {
        observer,
        {site, (const void *)(scratch + site->lanes_offset), scratch + site->values_offset}};
    return heap_guard(heap, notice, &look) == OUTCOME_FINISHED;
}

void sighting_read(const Sighting *sighting, uint32_t lane, Scalar *values)
{
    const ProbeSite *site = sighting->site;
    for (uint32_t i = 0; i < site->component_count; i++) {
        const void *row = sighting->values + (size_t)i * VALUE_ROW_SIZE;
        values[i].bits = lane_type_is_wide(site->formats[i]) ? ((const uint64_t *)row)[lane]
                                                             : ((const uint32_t *)row)[lane];
        if (site->formats[i] == LANE_BOOL) values[i].bits &= 1;
    }
}
