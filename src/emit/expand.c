/* expand.c - operations that several targets lack, built from simpler ones. */
#include "emit/expand.h"

enum { MOST_OPERANDS = 4 }; /* of an operation by component */

Ref expand_whole_comparison(Builder *b, Op op, Ref x, Ref y)
{
    const Type *type = builder_type(b, x);
    bool for_equal = op == OP_ALL_EQUAL;
    if (type_is_vector_or_scalar(type)) {
        Ref each = build_binary(b, for_equal ? OP_EQUAL : OP_NOT_EQUAL, x, y);
        if (type->kind == TYPE_SCALAR) return each;
        return build_op(b, for_equal ? OP_ALL : OP_ANY, type_scalar(SCALAR_BOOL), &each, 1);
    }
    Ref result = REF_NONE;
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        if (type->record) b->site.precision = type->record->members[i].qualifiers.precision;
        Ref left = build_part(b, x, i);
        Ref part = expand_whole_comparison(b, op, left, build_part(b, y, i));
        result = result ? build_binary(b, for_equal ? OP_AND : OP_OR, result, part) : part;
    }
    return result;
}

Ref expand_by_columns(Builder *b, const Inst *inst, const Ref *args)
{
    Ref columns[4];
    for (uint32_t column = 0; column < inst->type->columns; column++) {
        Ref parts[MOST_OPERANDS];
        for (uint32_t i = 0; i < inst->arg_count; i++) {
            bool is_split = builder_type(b, args[i])->kind == TYPE_MATRIX ||
                            (inst->op == OP_OUTER_PRODUCT && i == 1);
            parts[i] = is_split ? build_part(b, args[i], column) : args[i];
        }
        columns[column] = build_op(b, inst->op == OP_OUTER_PRODUCT ? OP_MUL : inst->op,
                                   type_part(inst->type, 0), parts, inst->arg_count);
    }
    return build_op(b, OP_CONSTRUCT, inst->type, columns, inst->type->columns);
}

Ref expand_trinary(Builder *b, Op op, const Ref *args)
{
    Op pick = op == OP_MIN3 ? OP_MIN : OP_MAX;
    Ref of_two = build_binary(b, pick, args[0], args[1]);
    if (op != OP_MID3) return build_binary(b, pick, of_two, args[2]);
    Ref least = build_binary(b, OP_MIN, args[0], args[1]);
    return build_binary(b, OP_MAX, least, build_binary(b, OP_MIN, of_two, args[2]));
}

Ref expand_select(Builder *b, const Inst *inst, const Ref *args)
{
    SlotDecl slot = {inst->type, NULL, inst->precision, REF_NONE};
    build_if(b, args[2], &slot, 1);
    build_jump(b, OP_YIELD, &args[1], 1);
    build_else(b);
    build_jump(b, OP_YIELD, &args[0], 1);
    build_end(b);
    return builder_slot(b, 0);
}

Ref expand_with_carry(Builder *b, Op op, Ref x, Ref y, Ref *carry)
{
    bool adds = op == OP_ADD_CARRY;
    Ref result = build_binary(b, adds ? OP_ADD : OP_SUB, x, y);
    *carry = build_convert(b, build_binary(b, OP_LESS, adds ? result : x, y), SCALAR_UINT);
    return result;
}

Ref build_like(Builder *b, const Inst *inst, Ref *args)
{
    Inst shape = *inst;
    shape.arg = args;
    return build_inst(b, &shape);
}

Ref build_part_of_place(Builder *b, Ref place, uint32_t index)
{
    if (type_has_members(builder_type(b, place))) return build_member(b, place, index);
    return build_element(b, place, build_number(b, type_scalar(SCALAR_INT), index));
}
