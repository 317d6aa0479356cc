/* op.c - the table of operations. */
#include "lang/op.h"

const OpInfo OP_TABLE[OP_COUNT] = {
    {0},
#define OP(id, args, typing, flags, glsl) {args, TYPING_##typing},
#include "lang/ops.def"
#undef OP
};

const uint16_t OP_FLAGS[OP_COUNT] = {
    0,
#define OP(id, args, typing, flags, glsl) flags,
#include "lang/ops.def"
#undef OP
};

#define OP(id, ...) STRING(#id)
#define STRINGS_TABLE "lang/ops.def"
#define STRINGS name_of_row
#include "base/strings.inc"
#undef OP

#define OP(id, args, typing, flags, glsl) STRING(glsl)
#define STRINGS_TABLE "lang/ops.def"
#define STRINGS spelling_of_row
#include "base/strings.inc"
#undef OP

const char *op_name(Op op)
{
    return op ? name_of_row(op - 1) : "NONE";
}

const char *op_spelling(Op op)
{
    return op ? spelling_of_row(op - 1) : "";
}

Op op_swapped(Op comparison)
{
    switch (comparison) {
    case OP_LESS: return OP_GREATER;
    case OP_LESS_EQUAL: return OP_GREATER_EQUAL;
    case OP_GREATER: return OP_LESS;
    case OP_GREATER_EQUAL: return OP_LESS_EQUAL;
    default: return comparison;
    }
}

Op op_opposite(Op comparison)
{
    switch (comparison) {
    case OP_LESS: return OP_GREATER_EQUAL;
    case OP_LESS_EQUAL: return OP_GREATER;
    case OP_GREATER: return OP_LESS_EQUAL;
    case OP_GREATER_EQUAL: return OP_LESS;
    case OP_EQUAL: return OP_NOT_EQUAL;
    default: return OP_EQUAL;
    }
}
