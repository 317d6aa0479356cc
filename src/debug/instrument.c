/* instrument.c - the one walk that adds probes to each function, and the weighing of its work.
 *
 * The unit of work is a simple operation on one component.  The weights are those of a typical GPU,
 * where moving data is free and special functions run at a quarter of the rate. */
#include "debug/instrumenter.h"

enum { SPECIAL_WEIGHT = 4, LOOKUP_WEIGHT = 16 };

static uint32_t weight_of_component(Op op)
{
    switch (op) {
    case OP_NEG:
    case OP_ABS:
    case OP_BITCAST:
    case OP_TRANSPOSE: return 0;
    case OP_CLAMP:
    case OP_MIX:
    case OP_DISTANCE:
    case OP_CROSS:
    case OP_NORMALIZE: return 2;
    case OP_REFLECT:
    case OP_DETERMINANT: return 3;
    case OP_DIV:
    case OP_REM:
    case OP_SIN:
    case OP_COS: return SPECIAL_WEIGHT;
    case OP_POW:
    case OP_MOD:
    case OP_SMOOTHSTEP:
    case OP_REFRACT:
    case OP_INVERSE: return 2 * SPECIAL_WEIGHT;
    default:
        if (op >= OP_TAN && op <= OP_ATANH) return 3 * SPECIAL_WEIGHT;
        return op >= OP_EXP && op <= OP_INVERSE_SQRT ? SPECIAL_WEIGHT : 1;
    }
}

static uint32_t cost_of(const Rebuild *rb, const Inst *inst)
{
    Op op = inst->op;
    if (op == OP_IF || op == OP_SWITCH || op == OP_CONTINUE) return 1;
    if (op < OP_NEG || op == OP_PROBE || op == OP_DEBUG_PRINT) return 0;
    if (op == OP_TEXTURE || (op >= OP_IMAGE_LOAD && op <= OP_COUNTER_ATOMIC)) return LOOKUP_WEIGHT;
    if (!inst->arg_count) return 1;

    const Type *first = rebuild_source(rb, inst->arg[0])->type;
    uint32_t size = MAX(inst->type->components, first->components);
    if (op == OP_MATMUL)
        size = inst->type->components * (first->kind == TYPE_MATRIX ? first->columns : first->rows);
    bool takes_root = op == OP_LENGTH || op == OP_DISTANCE || op == OP_NORMALIZE;
    return size * weight_of_component(op) + (takes_root ? SPECIAL_WEIGHT : 0);
}

static void flush_cost(Instrumenter *in)
{
    if (!in->cost) return;
    Site site = in->b->site;
    in->b->site = (Site){.pos = in->cost_pos};
    ProbeDraft draft = probe_draft(in->b, REF_NONE);
    probe_build(&draft, (Probe){PROBE_COST, .cost = in->cost});
    in->b->site = site;
    in->cost = 0;
}

static bool is_same_line(const Sources *sources, SourcePos x, SourcePos y)
{
    Location first = source_locate_line(sources, x);
    Location second = source_locate_line(sources, y);
    return first.line == second.line && first.file == second.file;
}

/* One probe counts a run of instructions that are on one line and run together. */
static void count_cost(Instrumenter *in, const Inst *inst)
{
    SourcePos pos =
        inst->op == OP_CONTINUE ? rebuild_source(&in->rb, inst->opener)->pos : inst->pos;
    uint32_t cost = pos ? cost_of(&in->rb, inst) : 0;
    if (cost) {
        if (!is_same_line(&in->module->context->sources, pos, in->cost_pos)) flush_cost(in);
        in->cost += cost;
        in->cost_pos = pos;
    }
    if (inst->op >= OP_IF && inst->op <= OP_CALL_SUBROUTINE) flush_cost(in);
}

static void instrument_inst(Instrumenter *in, Ref ref)
{
    const Inst *inst = rebuild_source(&in->rb, ref);
    if (in->options.counts_costs) count_cost(in, inst);
    if (in->options.finds_faults) {
        in->b->site = (Site){.pos = inst->pos};
        unset_follow_before(in, ref);
        if (inst->pos) faults_check_before(in, inst);
    }
    rebuild_set_site(&in->rb, inst);
    Ref result = rebuild_copy(&in->rb, ref);
    if (in->options.finds_faults && in->b->is_reachable) {
        in->b->site = (Site){.pos = inst->pos};
        unset_follow_after(in, ref);
        if (inst->pos) faults_check_after(in, inst, result);
    }
}

void debug_instrument(Module *module, InstrumentOptions options)
{
    Instrumenter in = {module, options, .scratch = arena_open(module->context->heap)};
    ARRAY_FOR(i, &module->funcs) {
        Func *func = module->funcs.items[i];
        Builder builder;
        builder_begin(&builder, module, (Rules){.exact = true}, 4 * func->insts.count);
        in.b = &builder;
        in.rb = rebuild_begin(&builder, func);
        in.marks = ARENA_NEW_N(&builder.scratch, Ref, func->insts.count);
        for (Ref ref; (ref = rebuild_next(&in.rb)) != REF_NONE;)
            instrument_inst(&in, ref);
        builder_finish(&builder, func);
    }
    arena_close(&in.scratch);
    ir_check(module, "instrumenting");
}
