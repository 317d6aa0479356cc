/* survey.c - one walk over a module that counts uses and sums up what each function does. */
#include "emit/survey.h"

enum { SEEN_BY_CALLER = INST_READS_QUAD | INST_READS_MEMORY | INST_EFFECT };

typedef struct Surveyor {
    Survey survey;
    uint32_t floats[PRECISION_HIGH + 1]; /* how many values have each precision */
    uint32_t ints[PRECISION_HIGH + 1];
} Surveyor;

static bool is_local_place(const Module *module, const Func *func, Ref place)
{
    return variable_is_local(ir_inst(module, func, ir_place_root(func, place))->variable);
}

uint8_t survey_flags(const Survey *survey, const Func *func, const Inst *inst)
{
    if (inst->op != OP_CALL) return inst->flags;
    uint8_t flags = (inst->flags & INST_PRECISE) | survey->funcs[inst->callee->index].flags;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (ir_is_place(ir_inst(survey->module, func, inst->arg[i]))) flags |= INST_EFFECT;
    return flags;
}

static uint8_t flags_seen_by_caller(const Survey *survey, const Func *func, const Inst *inst)
{
    if (inst->op == OP_LOAD || inst->op == OP_STORE)
        if (is_local_place(survey->module, func, inst->arg[0])) return 0;
    return survey_flags(survey, func, inst) & SEEN_BY_CALLER;
}

static void count_leaves(Survey *survey, const Inst *inst)
{
    Precision wanted = inst->precision ? inst->precision : PRECISION_HIGH;
    uint32_t spare = survey->module->leaves.count;
    IR_FOR_STORED_ARGS(i, inst) {
        LeafUse *use = &survey->leaves[MIN(inst->arg[i] ^ REF_LEAF_BIT, spare)];
        use->count++;
        if (wanted > use->precision) use->precision = wanted;
    }
    if (inst->op == OP_INDEX && ref_is_leaf(inst->arg[0]))
        survey->leaves[ref_leaf_index(inst->arg[0])].is_indexed = true;
}

static void survey_body(Surveyor *surveyor, const Func *func)
{
    Survey *survey = &surveyor->survey;
    FuncUse *use = &survey->funcs[func->index];
    bool counts_precisions = survey->module->interface->dialect.es;
    if (!func->insts.count) use->flags = SEEN_BY_CALLER;
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        const Inst *inst = &func->insts.items[ref];
        count_leaves(survey, inst);
        if (inst->op == OP_CALL) survey->funcs[inst->callee->index].calls++;
        if (inst->flags & SEEN_BY_CALLER) use->flags |= flags_seen_by_caller(survey, func, inst);
        if (!counts_precisions) continue;
        surveyor->floats[inst->precision] += inst->type->scalar == SCALAR_FLOAT;
        surveyor->ints[inst->precision] += scalar_is_integer(inst->type->scalar);
    }
}

static Precision usual_precision(const uint32_t *counts)
{
    return counts[PRECISION_HIGH] > counts[PRECISION_MEDIUM] ? PRECISION_HIGH : PRECISION_MEDIUM;
}

Survey survey_module(Arena *arena, const Module *module)
{
    Surveyor surveyor = {.survey.module = module};
    Survey *survey = &surveyor.survey;
    survey->leaves = ARENA_NEW_N(arena, LeafUse, module->leaves.count + 1);
    survey->funcs = ARENA_NEW_N(arena, FuncUse, module->funcs.count);
    ARRAY_FOR(i, &module->funcs)
        survey_body(&surveyor, module->funcs.items[i]);

    survey->usual_float_precision = usual_precision(surveyor.floats);
    survey->usual_int_precision = usual_precision(surveyor.ints);
    if (!module->interface->dialect.es)
        survey->usual_float_precision = survey->usual_int_precision = PRECISION_HIGH;
    /* ES 1.00 section 4.5.2: a fragment shader may lack highp, so it is never brought in. */
    const Dialect *dialect = &module->interface->dialect;
    bool has_high = dialect->stage != STAGE_FRAGMENT || dialect->version > 100 ||
                    surveyor.floats[PRECISION_HIGH] || surveyor.ints[PRECISION_HIGH];
    survey->highest_precision = has_high ? PRECISION_HIGH : PRECISION_MEDIUM;

    ARRAY_FOR(i, &module->leaves) {
        const Inst *leaf = &module->leaves.items[i];
        LeafUse *use = &survey->leaves[i];
        if (use->precision > survey->highest_precision) use->precision = survey->highest_precision;
        survey->has_constant_array |= leaf->op == OP_CONSTANT && leaf->type->traits & HOLDS_ARRAY;
        if (leaf->op != OP_VARIABLE || !use->count) continue;
        pointer_map_put(arena, &survey->variables, leaf->variable, use);
        survey->has_locals |= variable_is_local(leaf->variable);
    }
    return *survey;
}

Ref survey_variable(const Survey *survey, const Variable *variable)
{
    const LeafUse *use = pointer_map_get(&survey->variables, variable);
    return use ? (Ref)(use - survey->leaves) | REF_LEAF_BIT : REF_NONE;
}
