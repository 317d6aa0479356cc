/* survey.h - what a printer must know about a whole module before it prints any part of it. */
#ifndef SHALE_EMIT_SURVEY_H
#define SHALE_EMIT_SURVEY_H

#include "ir/ir.h"

typedef struct LeafUse {
    uint32_t count;
    Precision precision : 4; /* enough for every user */
    bool is_indexed;         /* a constant that is the first operand of an INDEX */
} LeafUse;

typedef struct FuncUse {
    uint32_t calls;
    uint8_t flags; /* InstFlag: what a call does, besides writing its arguments */
} FuncUse;

typedef struct Survey {
    const Module *module;
    LeafUse *leaves; /* by ref_leaf_index(); a spare one at the end counts all other operands */
    FuncUse *funcs;  /* by Func.index */
    PointerMap variables;    /* from a Variable to its element of `leaves` */
    bool has_locals;         /* that are kept in memory */
    bool has_constant_array; /* or a constant that holds one */
    /* These are at least medium. */
    Precision usual_float_precision;
    Precision usual_int_precision;
    Precision highest_precision;
} Survey;

Survey survey_module(Arena *arena, const Module *module);

/* The variable's leaf, or REF_NONE if no instruction names it. */
Ref survey_variable(const Survey *survey, const Variable *variable);

/* The InstFlag bits of an instruction; for a call, those of what the callee does. */
uint8_t survey_flags(const Survey *survey, const Func *func, const Inst *inst);

/* Whether only the running function can name the variable. */
static inline bool variable_is_local(const Variable *variable)
{
    Storage storage = variable->qualifiers.storage;
    return storage == STORAGE_LOCAL || storage_is_param(storage);
}

#endif
