/* hints.c - finds the constants that each input is compared with, so that `mode == 371` is tried.
 *
 * Every value is traced to one input that it is made from, its origin.  The trace is only a guess:
 * it ignores control flow, and follows the first operand that has an origin. */
#include "exec/verify/inputs.h"

#include "lang/eval.h"

#include <math.h>

enum { MAX_CONSTANTS = 1024, MAX_HINTS = 64 };

typedef struct Study {
    Inputs *inputs;
    const Module *module;
    const Func *func;
    Slot **origins;      /* by Ref */
    PointerMap assigned; /* a variable or parameter to the origin of a value that it was given */
    Arena *arena;
} Study;

static double component_value(const Inst *constant, uint32_t index)
{
    return scalar_as_double(constant->type->scalar, constant->value[index]);
}

static bool is_number(const Inst *inst)
{
    return inst->op == OP_CONSTANT && type_is_basic(inst->type);
}

static Slot *origin_of(const Study *study, Ref ref)
{
    return ref_is_leaf(ref) ? NULL : study->origins[ref];
}

static void add_hints(const Study *study, Slot *slot, Ref compared_with)
{
    const Inst *constant = ir_inst(study->module, study->func, compared_with);
    if (!slot || !is_number(constant)) return;
    for (uint32_t i = 0; i < constant->type->components && slot->hints.count < MAX_HINTS; i++) {
        double hint = component_value(constant, i);
        bool is_new = isfinite(hint);
        ARRAY_FOR(k, &slot->hints)
            is_new &= slot->hints.items[k] != hint;
        if (is_new) ARRAY_PUSH(study->inputs->world->arena, &slot->hints, hint);
    }
}

static const Variable *root_of(const Study *study, Ref place)
{
    return ir_inst(study->module, study->func, ir_place_root(study->func, place))->variable;
}

static Slot *origin_of_load(const Study *study, Ref place)
{
    const Variable *variable = root_of(study, place);
    if (!storage_is_interface(variable->qualifiers.storage))
        return pointer_map_get(&study->assigned, variable);
    /* The member of a block is the one nearest to the variable. */
    uint32_t member = 0;
    for (; !ref_is_leaf(place); place = study->func->insts.items[place].arg[0]) {
        const Inst *step = &study->func->insts.items[place];
        if (step->op == OP_MEMBER) member = step->index;
    }
    return world_slot(study->inputs->world, variable, member);
}

static void assign(Study *study, const Variable *variable, Ref value)
{
    Slot *origin = origin_of(study, value);
    if (origin) pointer_map_put(study->arena, &study->assigned, variable, origin);
}

static bool is_comparison(Op op)
{
    return (op >= OP_LESS && op <= OP_ANY_UNEQUAL) || op == OP_STEP || op == OP_BIT_AND ||
           op == OP_MIN || op == OP_MAX;
}

static Slot *trace(Study *study, const Inst *inst)
{
    switch (inst->op) {
    case OP_LOAD: return origin_of_load(study, inst->arg[0]);
    case OP_PARAM:
        return pointer_map_get(&study->assigned, study->func->signature->params[inst->index]);
    case OP_STORE: assign(study, root_of(study, inst->arg[0]), inst->arg[1]); return NULL;
    case OP_CALL:
        for (uint32_t i = 0; i < inst->arg_count; i++)
            assign(study, inst->callee->signature->params[i], inst->arg[i]);
        break;
    case OP_CASE: {
        Slot *selector = origin_of(study, study->func->insts.items[inst->opener].arg[0]);
        for (uint32_t i = 0; i < inst->arg_count; i++)
            add_hints(study, selector, inst->arg[i]);
        return NULL;
    }
    default:
        for (uint32_t i = 0; is_comparison(inst->op) && i < 2; i++)
            add_hints(study, origin_of(study, inst->arg[i]), inst->arg[1 - i]);
    }
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (origin_of(study, inst->arg[i])) return origin_of(study, inst->arg[i]);
    return NULL;
}

static void gather_constants(Inputs *inputs, const Module *module)
{
    ARRAY_FOR(i, &module->leaves) {
        const Inst *leaf = &module->leaves.items[i];
        for (uint32_t k = 0; is_number(leaf) && k < leaf->type->components; k++) {
            double value = component_value(leaf, k);
            if (isfinite(value) && inputs->constants.count < MAX_CONSTANTS)
                ARRAY_PUSH(inputs->world->arena, &inputs->constants, value);
        }
    }
}

void inputs_study(Inputs *inputs, const Module *module)
{
    gather_constants(inputs, module);
    Arena scratch = arena_open(inputs->world->arena->heap);
    Study study = {.inputs = inputs, .module = module, .arena = &scratch};
    /* Callers first, so that a parameter has its origin by the time that it is read. */
    for (uint32_t i = module->funcs.count; i-- > 0;) {
        study.func = module->funcs.items[i];
        study.origins = ARENA_NEW_N(&scratch, Slot *, study.func->insts.count);
        for (Ref ref = REF_FIRST; ref < study.func->insts.count; ref++)
            study.origins[ref] = trace(&study, &study.func->insts.items[ref]);
    }
    arena_close(&scratch);
}
