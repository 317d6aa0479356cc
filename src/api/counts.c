/* counts.c - counts what the code of a stage holds, as glsl-optimizer's statistics do. */
#include "api/program.h"

typedef struct Counting {
    ShaleProgram *program;
    Stage stage;
    ShaleCounts counts;
} Counting;

static void count_function(const Module *module, const Func *func, ShaleCounts *counts)
{
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        const Inst *inst = &func->insts.items[ref];
        switch (inst->op) {
        case OP_TEXTURE:
        case OP_DISCARD: counts->lookups++; break;
        case OP_RETURN: counts->branches += inst->arg_count || ref + 1 < func->insts.count; break;
        case OP_STORE:
            counts->operations += ir_inst(module, func, inst->arg[1])->op == OP_CONSTANT;
            break;
        default:
            counts->branches += op_has(inst->op, OPF_OPENS);
            counts->operations += inst->op == OP_FOR ? 2 : inst->op >= OP_NEG;
        }
    }
}

static void count(void *data)
{
    Counting *counting = data;
    const Module *module = program_module(counting->program, counting->stage);
    ARRAY_FOR(i, &module->funcs)
        count_function(module, module->funcs.items[i], &counting->counts);
}

ShaleStatus shale_get_counts(ShaleProgram *program, ShaleStage stage, ShaleCounts *counts)
{
    Counting counting = {.program = program, .stage = (Stage)stage};
    ShaleStatus status = program_require_stage(program, PHASE_LINKED, stage);
    if (!status) status = program_run(program, count, &counting);
    if (status || api_write_struct(counts, &counting.counts, sizeof *counts)) return status;
    return program_refuse(program, SHALE_ERROR_ARGUMENT, API_NO_OUTPUT);
}
