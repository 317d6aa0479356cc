/* support.c - names the first thing in a shader that cannot be printed as Metal. */
#include "emit/metal/interface.h"

_Noreturn void metal_refuse(const Module *module, SourcePos pos, const char *what)
{
    diag_fatal(&module->context->diag, span_at(pos), "%s cannot be translated to Metal", what);
}

static const char *quoted_type(const Module *module, const Type *type)
{
    Arena *arena = &module->context->arena;
    return arena_format(arena, "the type '%s'", type_name(arena, type));
}

/* NULL if Metal has the type. */
static const char *type_fault(const Module *module, const Type *type)
{
    const Type *inner = type_innermost(type);
    bool is_resource = type_is_opaque(inner) || inner->kind == TYPE_BLOCK;
    if (inner->kind == TYPE_SUBROUTINE) return "a subroutine";
    if (inner->kind == TYPE_ATOMIC_COUNTER) return "an atomic counter";
    if (inner->kind == TYPE_IMAGE && inner->dimension == DIM_2D_MULTISAMPLE)
        return quoted_type(module, inner);
    if (inner->record && inner->traits & HOLDS_64_BITS)
        return "a struct or block that holds a 'double' or a 64-bit integer";
    if (inner->traits & HOLDS_64_BITS) return quoted_type(module, inner);
    if (inner->record && inner->traits & HOLDS_OPAQUE) return "a sampler or image in a struct";
    if (is_resource && type != inner && type->element != inner)
        return "an array of arrays of samplers, images or blocks";
    return NULL;
}

static bool is_missing(Op intrinsic)
{
    switch (intrinsic) {
    case OP_INTERPOLATE_AT_CENTROID:
    case OP_INTERPOLATE_AT_SAMPLE:
    case OP_INTERPOLATE_AT_OFFSET:
    case OP_IMAGE_ATOMIC:
    case OP_BALLOT:
    case OP_SUBGROUP:
    case OP_READ_INVOCATION:
    case OP_CLOCK: return true;
    default: return false;
    }
}

static void check_instruction(const Module *module, const Func *func, const Inst *inst)
{
    const char *fault = type_fault(module, inst->type);
    for (uint32_t i = 0; !fault && i < inst->arg_count; i++)
        fault = type_fault(module, ir_inst(module, func, inst->arg[i])->type);
    if (is_missing(inst->op) || (inst->op == OP_ATOMIC && inst->type->scalar == SCALAR_FLOAT))
        fault =
            arena_format(&module->context->arena, "this use of '%s'", builtin_name(inst->builtin));
    if (fault) metal_refuse(module, inst->pos, fault);
}

void metal_check_variable(const Module *module, const Variable *variable)
{
    const char *fault = type_fault(module, variable->type);
    if (layout_has(variable->qualifiers.layout, LAYOUT_YUV)) fault = "'layout(yuv)'";
    if (variable->is_runtime_array) fault = "an array of descriptors with no size";
    if (fault) metal_refuse(module, variable->span.begin, fault);
}

void metal_check_code(const Module *module)
{
    Stage stage = module->interface->dialect.stage;
    if (stage != STAGE_VERTEX && stage != STAGE_FRAGMENT && stage != STAGE_COMPUTE)
        metal_refuse(module, SOURCE_POS_NONE,
                     arena_format(&module->context->arena, "a %s shader", stage_name(stage)));
    ARRAY_FOR(f, &module->funcs) {
        const Func *func = module->funcs.items[f];
        const Signature *signature = func->signature;
        const char *fault = type_fault(module, signature->result);
        if (fault) metal_refuse(module, signature->span.begin, fault);
        for (uint32_t i = 0; i < signature->param_count; i++)
            metal_check_variable(module, signature->params[i]);
        for (Ref ref = REF_FIRST; ref < func->insts.count; ref++)
            check_instruction(module, func, &func->insts.items[ref]);
    }
}
