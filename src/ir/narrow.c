/* narrow.c - lowers mediump and lowp to 16 bits, which ES 3.20 section 4.7.1 allows.
 *
 * Arithmetic and slots are narrowed.  Memory, parameters, indices and the operands of lookups stay
 * 32 bits wide, so no interface changes.  A value is converted once, where it is made. */
#include "ir/narrow.h"

static bool can_be_narrow(const Type *type)
{
    return type_is_basic(type) && type->scalar != SCALAR_BOOL && !scalar_is_64_bit(type->scalar);
}

bool narrow_is_arithmetic(Op op)
{
    return (op >= OP_NEG && op <= OP_MID3 && op != OP_BITCAST) ||
           (op >= OP_LENGTH && op <= OP_INVERSE) || (op >= OP_DFDX && op <= OP_FWIDTH);
}

static bool gives_narrow(const Inst *inst, const Width *widths)
{
    if (!can_be_narrow(inst->type)) return false;
    if (inst->op == OP_SWIZZLE || inst->op == OP_EXTRACT || inst->op == OP_INDEX)
        return !ref_is_leaf(inst->arg[0]) && widths[inst->arg[0]].is_narrow;
    return precision_is_reduced(inst->precision) &&
           (narrow_is_arithmetic(inst->op) || inst->op == OP_CONSTRUCT || inst->op == OP_SLOT ||
            inst->op == OP_FOR || inst->op == OP_TEXTURE);
}

static bool takes_narrow(const Func *func, const Width *widths, Ref user, uint32_t arg)
{
    const Inst *inst = &func->insts.items[user];
    if (op_writes_slots(inst->op))
        return widths[ir_slot(func->insts.items[inst->opener].end, arg)].is_narrow;
    if (op_has(inst->op, OPF_OPENS) && arg >= ir_header_arg_count(inst->op))
        return widths[ir_slot(inst->end, arg - ir_header_arg_count(inst->op))].is_narrow;
    if (narrow_is_arithmetic(inst->op)) return precision_is_reduced(inst->precision);
    return widths[user].is_narrow && inst->op != OP_TEXTURE && !(inst->op == OP_INDEX && arg);
}

bool narrow_converts(const Module *module, const Func *func, const Width *widths, Ref user,
                     uint32_t arg)
{
    Ref ref = func->insts.items[user].arg[arg];
    const Inst *operand = ir_inst(module, func, ref);
    return !ref_is_leaf(ref) && !ir_is_place(operand) && can_be_narrow(operand->type) &&
           widths[ref].is_narrow != takes_narrow(func, widths, user, arg);
}

const Width *narrow_find(const Module *module, const Func *func, Arena *arena)
{
    Width *widths = ARENA_NEW_N(arena, Width, func->insts.count);
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++)
        widths[ref].is_narrow = gives_narrow(&func->insts.items[ref], widths);
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        const Inst *inst = &func->insts.items[ref];
        for (uint32_t i = 0; i < inst->arg_count; i++)
            if (narrow_converts(module, func, widths, ref, i))
                widths[inst->arg[i]].is_converted = true;
    }
    return widths;
}

void narrow_print_type(Text *out, const Type *type)
{
    if (type->kind == TYPE_SCALAR)
        text_format(out, "%s16_t", type->keyword);
    else if (type->scalar == SCALAR_FLOAT)
        text_format(out, "f16%s", type->keyword);
    else
        text_format(out, "%c16%s", type->keyword[0], type->keyword + 1);
}
