/* statistics.c - estimates what a stage costs, from its IR.
 *
 * Calls and constant loops are counted as if they were written out, so that the figures before and
 * after inlining and unrolling can be compared.  A value is live from its definition to its last
 * use, or to the end of any loop that uses it from outside; a local variable is one such value. */
#include "api/program.h"

#include <math.h>

typedef struct LiveRange {
    Ref first;
    Ref last;
} LiveRange;

typedef struct Loop {
    Ref opener;
    uint64_t rounds; /* of its body in all, counting the loops around it */
} Loop;

typedef struct Meter {
    Arena *arena;
    const Module *module;
    PointerMap callees; /* from each Func that is done to its ShaleStatistics */

    const Func *func;
    ARRAY(Loop) loops;  /* the open ones, outermost first */
    LiveRange *values;  /* by Ref */
    LiveRange *locals;  /* by leaf index */
    ARRAY(Ref) touched; /* the locals of this function */
} Meter;

static uint64_t product(uint64_t a, uint64_t b)
{
    return b && a > UINT64_MAX / b ? UINT64_MAX : a * b;
}

static void add(uint64_t *total, uint64_t amount, uint64_t times)
{
    *total += MIN(product(amount, times), UINT64_MAX - *total);
}

static const Inst *operand(const Meter *meter, const Inst *inst, uint32_t index)
{
    return ir_inst(meter->module, meter->func, inst->arg[index]);
}

/* NaN unless the instruction is a constant. */
static double constant_number(const Inst *inst)
{
    if (inst->op != OP_CONSTANT) return NAN;
    if (inst->type->scalar == SCALAR_FLOAT) return scalar_float(inst->value[0]);
    return scalar_is_64_bit(inst->type->scalar) ? (double)NAN : scalar_int(inst->value[0]);
}

static uint64_t count_rounds(const Meter *meter, const Inst *loop)
{
    if (loop->op != OP_FOR) return 1;
    double distance =
        constant_number(operand(meter, loop, 1)) - constant_number(operand(meter, loop, 0));
    double steps = distance / constant_number(operand(meter, loop, 2));
    bool meets_bound = loop->compare == OP_LESS_EQUAL || loop->compare == OP_GREATER_EQUAL;
    double rounds = meets_bound ? floor(steps) + 1 : ceil(steps);
    return rounds >= 1 && rounds <= UINT32_MAX ? (uint64_t)rounds : 1;
}

/* As many as the widest operand has components: a dot product is not one operation. */
static uint64_t count_operations(const Meter *meter, const Inst *inst)
{
    uint64_t widest = inst->type->components;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        widest = MAX(widest, operand(meter, inst, i)->type->components);
    return widest;
}

static void count_work(const Meter *meter, const Inst *inst, uint64_t times, ShaleStatistics *total)
{
    switch (inst->op) {
    case OP_CALL: {
        const ShaleStatistics *callee = pointer_map_get(&meter->callees, inst->callee);
        add(&total->arithmetic, callee->arithmetic, times);
        add(&total->lookups, callee->lookups, times);
        add(&total->branches, callee->branches, times);
        break;
    }
    case OP_FOR: /* a comparison and a step */
        add(&total->arithmetic, 2, times);
        add(&total->branches, 1, times);
        break;
    case OP_IF:
    case OP_SWITCH:
    case OP_DISCARD: add(&total->branches, 1, times); break;
    case OP_TEXTURE:
    case OP_IMAGE_LOAD: add(&total->lookups, 1, times); break;
    case OP_DEBUG_PRINT: break;
    default:
        if (op_spelling(inst->op)[0] || op_is_by_component(inst->op) ||
            op_has(inst->op, OPF_INTRINSIC))
            add(&total->arithmetic, count_operations(meter, inst), times);
    }
}

static void extend_range(const Meter *meter, LiveRange *range, Ref use)
{
    ARRAY_FOR(i, &meter->loops) {
        Ref opener = meter->loops.items[i].opener;
        if (opener <= range->first) continue;
        use = meter->func->insts.items[opener].end;
        break;
    }
    range->last = MAX(range->last, use);
}

static void note_uses(Meter *meter, Ref user)
{
    const Inst *inst = &meter->func->insts.items[user];
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        Ref ref = inst->arg[i];
        const Inst *used = operand(meter, inst, i);
        if (!ref_is_leaf(ref)) {
            if (!ir_is_place(used)) extend_range(meter, &meter->values[ref], user);
        } else if (used->op == OP_VARIABLE && used->variable->qualifiers.storage == STORAGE_LOCAL) {
            LiveRange *range = &meter->locals[ref_leaf_index(ref)];
            if (range->first == REF_NONE) {
                range->first = user;
                ARRAY_PUSH(meter->arena, &meter->touched, ref);
            }
            extend_range(meter, range, user);
        }
    }
}

static void mark_range(int64_t *changes, LiveRange range, const Type *type)
{
    if (range.last <= range.first || type_is_opaque(type)) return;
    changes[range.first] += type->components;
    changes[range.last] -= type->components;
}

static uint64_t count_live_values(Meter *meter)
{
    const Func *func = meter->func;
    int64_t *changes = ARENA_NEW_N(meter->arena, int64_t, func->insts.count);
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++)
        mark_range(changes, meter->values[ref], func->insts.items[ref].type);
    while (meter->touched.count) {
        Ref local = ARRAY_POP(&meter->touched);
        LiveRange *range = &meter->locals[ref_leaf_index(local)];
        mark_range(changes, *range, ir_inst(meter->module, func, local)->type);
        *range = (LiveRange){0};
    }

    int64_t live = 0;
    uint64_t most = 0;
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        const Inst *inst = &func->insts.items[ref];
        live += changes[ref];
        const ShaleStatistics *callee =
            inst->op == OP_CALL ? pointer_map_get(&meter->callees, inst->callee) : NULL;
        most = MAX(most, (uint64_t)live + (callee ? callee->live_values : 0));
    }
    return most;
}

static ShaleStatistics *measure_function(Meter *meter, const Func *func)
{
    ShaleStatistics *total = ARENA_NEW(meter->arena, ShaleStatistics);
    meter->func = func;
    meter->values = ARENA_NEW_N(meter->arena, LiveRange, func->insts.count);
    uint64_t times = 1;
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        const Inst *inst = &func->insts.items[ref];
        meter->values[ref].first = ref;
        note_uses(meter, ref);
        if (op_is_loop(inst->op)) {
            times = product(times, count_rounds(meter, inst));
            ARRAY_PUSH(meter->arena, &meter->loops, (Loop){ref, times});
        } else if (inst->op == OP_END && meter->loops.count &&
                   ARRAY_LAST(&meter->loops).opener == inst->opener) {
            meter->loops.count--;
            times = meter->loops.count ? ARRAY_LAST(&meter->loops).rounds : 1;
        }
        count_work(meter, inst, times, total);
    }
    total->live_values = count_live_values(meter);
    return total;
}

typedef struct Measurement {
    ShaleProgram *program;
    Stage stage;
    ShaleStatistics result;
} Measurement;

static void measure(void *data)
{
    Measurement *measurement = data;
    const Module *module = program_module(measurement->program, measurement->stage);
    Arena scratch = arena_open(&measurement->program->heap);
    Meter meter = {.arena = &scratch,
                   .module = module,
                   .locals = ARENA_NEW_N(&scratch, LiveRange, module->leaves.count)};
    ARRAY_FOR(i, &module->funcs) {
        const Func *func = module->funcs.items[i];
        ShaleStatistics *statistics = measure_function(&meter, func);
        pointer_map_put(&scratch, &meter.callees, func, statistics);
        if (func == module->main) measurement->result = *statistics;
    }
    arena_close(&scratch);
}

ShaleStatus shale_get_statistics(ShaleProgram *program, ShaleStage stage,
                                 ShaleStatistics *statistics)
{
    Measurement measurement = {.program = program, .stage = (Stage)stage};
    ShaleStatus status = program_require_stage(program, PHASE_LINKED, stage);
    if (status == SHALE_OK) status = program_run(program, measure, &measurement);
    if (status || api_write_struct(statistics, &measurement.result, sizeof *statistics))
        return status;
    return program_refuse(program, SHALE_ERROR_ARGUMENT, API_NO_OUTPUT);
}
