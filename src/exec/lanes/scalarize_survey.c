/* scalarize_survey.c - what the lowering must know about code before it gets there. */
#include "exec/lanes/scalarizer.h"

/* In rough units of one vector instruction. */
enum { BRANCH_COST = 12, DIVISION_COST = 4, FUNCTION_COST = 14, EFFECT_COST = 100 };

/* Slots that depend on one another in a longer chain are all taken to vary. */
enum { MOST_SLOT_PASSES = 4 };

static uint32_t cost_of(const Inst *inst)
{
    uint32_t size = MIN(inst->type->components, (uint32_t)EFFECT_COST);
    if (op_is_loop(inst->op) || inst->op == OP_SWITCH || inst->op == OP_CALL ||
        inst->op == OP_CALL_SUBROUTINE || inst->op >= OP_TEXTURE)
        return EFFECT_COST;
    if (inst->op == OP_STORE || inst->op == OP_ELEMENT || inst->op == OP_INDEX)
        return FUNCTION_COST;
    if (inst->op <= OP_EXTRACT) return 0;
    if (inst->op >= OP_SIN && inst->op <= OP_LOG2) return size * FUNCTION_COST;
    bool divides = inst->op == OP_DIV || inst->op == OP_REM || inst->op == OP_MOD ||
                   inst->op == OP_SQRT || inst->op == OP_SMOOTHSTEP ||
                   inst->op >= OP_PACK_UNORM_2X16;
    return divides ? size * DIVISION_COST : size;
}

const Survey *scalarize_survey(LaneShader *s, const Func *func)
{
    Survey *survey = pointer_map_get(&s->surveys, func);
    if (survey) return survey;
    survey = ARENA_NEW_N(s->arena, Survey, (size_t)func->insts.count + 1);
    Ref last_return = REF_NONE;
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        const Inst *inst = &func->insts.items[ref];
        survey[ref + 1].cost_before = survey[ref].cost_before + cost_of(inst);
        for (uint32_t i = 0; i < inst->arg_count; i++)
            if (!ref_is_leaf(inst->arg[i]) && survey[inst->arg[i]].use_count < 2)
                survey[inst->arg[i]].use_count++;
        if (inst->op == OP_RETURN) last_return = ref;
        if (inst->op == OP_BREAK) survey[inst->opener].is_broken = true;
        if (inst->op == OP_CONTINUE && ref + 1 != func->insts.items[inst->opener].end)
            survey[inst->opener].continues_early = true;
        if (inst->op == OP_END) survey[inst->opener].has_return = last_return > inst->opener;
    }
    pointer_map_put(s->arena, &s->surveys, func, survey);
    return survey;
}

bool scalarize_is_worth_a_branch(const LaneShader *s, Ref begin, Ref end)
{
    const Survey *survey = s->activation->survey;
    return survey[end].cost_before - survey[begin].cost_before > BRANCH_COST;
}

uint64_t scalarize_least_work(Arena *arena, const Module *module)
{
    uint64_t *work_of = ARENA_NEW_N(arena, uint64_t, module->funcs.count);
    ARRAY_FOR(i, &module->funcs) {
        const Func *func = module->funcs.items[i];
        uint64_t work = func->insts.count;
        for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
            const Inst *inst = &func->insts.items[ref];
            if (inst->op == OP_CALL) work += work_of[inst->callee->index];
            if (inst->op != OP_PARAM && !ir_is_place(inst)) work += inst->type->components;
        }
        work_of[i] = MIN(work, UINT32_MAX);
    }
    return work_of[module->main->index];
}

/* Uniform slots. */

typedef struct LoopScan {
    const LaneShader *s;
    Ref loop;
    bool *varies; /* for each instruction from the FOR on */
} LoopScan;

static bool may_vary(const LoopScan *scan, Ref ref)
{
    if (ref_is_leaf(ref)) return false;
    if (ref >= scan->loop) return scan->varies[ref - scan->loop];
    const LaneValue *value = scan->s->activation->bindings[ref].value;
    for (uint32_t i = 0; value && i < scalarizer_inst(scan->s, ref)->type->components; i++)
        if (lane_is_varying(scan->s->b, value[i])) return true;
    return !value;
}

static bool is_pure(Op op)
{
    return (op >= OP_CONSTRUCT && op <= OP_INDEX) || (op >= OP_NEG && op <= OP_FIND_MSB);
}

/* Returns whether another slot has turned out to vary. */
static bool spread_through_body(const LoopScan *scan, const Inst *loop)
{
    for (Ref ref = ir_slot(scan->loop, loop->index); ref < loop->end; ref++) {
        const Inst *inst = scalarizer_inst(scan->s, ref);
        bool varies = !is_pure(inst->op);
        for (uint32_t i = 0; !varies && i < inst->arg_count; i++)
            varies = may_vary(scan, inst->arg[i]);
        scan->varies[ref - scan->loop] = varies;
    }
    const Inst *jump = scalarizer_inst(scan->s, loop->end - 1);
    bool has_changed = false;
    for (uint32_t slot = 0; slot < jump->arg_count; slot++) {
        bool *varies = &scan->varies[ir_slot(0, slot)];
        if (!*varies && may_vary(scan, jump->arg[slot])) *varies = has_changed = true;
    }
    return has_changed;
}

const bool *scalarize_find_varying_slots(LaneShader *s, Ref ref)
{
    const Inst *loop = scalarizer_inst(s, ref);
    LoopScan scan = {s, ref, ARENA_NEW_N(s->arena, bool, loop->end - ref)};
    for (uint32_t slot = 0; slot < loop->index; slot++)
        scan.varies[ir_slot(0, slot)] =
            may_vary(&scan, loop->arg[ir_header_arg_count(OP_FOR) + slot]);
    for (uint32_t pass = 0; pass < MOST_SLOT_PASSES; pass++)
        if (!spread_through_body(&scan, loop)) return &scan.varies[ir_slot(0, 0)];
    return NULL;
}
