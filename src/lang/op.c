/* op.c - the table of operations. */
#include "lang/op.h"

const OpInfo OP_TABLE[OP_COUNT] = {
    {.name = "NONE"},
#define OP(id, args, typing, flags, glsl) {args, TYPING_##typing, flags, glsl, #id},
#include "lang/ops.def"
#undef OP
};
