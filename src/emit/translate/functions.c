/* functions.c - picks the row of builtins.def that spells an operation in the target. */
#include "emit/translate/translator.h"
#include "lang/builtin_table.h"

static void index_rows(Translator *t)
{
    t->rows = ARENA_NEW_N(&t->scratch, Rows, OP_COUNT);
    for (const Builtin *first = builtin_next_name(NULL); first; first = builtin_next_name(first))
        for (const Builtin *row = first; row; row = builtin_next(row))
            ARRAY_PUSH(&t->scratch, &t->rows[row->op], row);
}

static bool row_fits(const Builtin *row, const Inst *inst, const Type *first)
{
    /* The old shadow lookups differ from the new in their result alone. */
    size_t from = inst->op == OP_TEXTURE;
    if (op_has(inst->op, OPF_INTRINSIC) &&
        (row->variant != inst->builtin->variant ||
         strcmp(row->pattern + from, inst->builtin->pattern + from) != 0))
        return false;
    if (!strpbrk(row->pattern, "TtS")) return true;
    return row->scalars >> first->scalar & 1 &&
           (row->pattern[1] != 'S' || row->shapes & builtin_shape_of(first));
}

/* The nearest is best, and then the newest.  Of those out of reach, the oldest is to be named. */
static unsigned row_merit(const Translator *t, const Builtin *row)
{
    enum { VERSIONS = 1000 };
    Availability availability = builtin_availability(row);
    unsigned version = t->target->es ? availability.es : availability.desktop;
    Reach reach = target_reach(t, &availability);
    if (reach != REACH_NEVER)
        return 2 * ((REACH_NEVER - reach) * VERSIONS + version) + !availability.left_core;
    return version > t->target->version ? VERSIONS - version : 1 + (availability.desktop != 0);
}

/* NULL for an operator or a constructor.  `first` is the type of the first operand. */
static const Builtin *find_row(const Translator *t, const Inst *inst, const Type *first)
{
    const Builtin *best = NULL;
    unsigned best_merit = 0;
    ARRAY_FOR(i, &t->rows[inst->op]) {
        const Builtin *row = t->rows[inst->op].items[i];
        unsigned merit = row_fits(row, inst, first) ? row_merit(t, row) : 0;
        if (merit <= best_merit) continue;
        best = row;
        best_merit = merit;
    }
    return best;
}

const Builtin *function_of(Translator *t, const Func *func, const Inst *inst)
{
    if (!t->rows) index_rows(t);
    const Type *first = operand_type(t, func, inst, 0);
    bool is_operator =
        inst->op < OP_SELECT ||
        (inst->op == OP_SELECT && operand_type(t, func, inst, 2)->kind == TYPE_SCALAR) ||
        (inst->op == OP_BITCAST && !((first->traits | inst->type->traits) & HOLDS_FLOAT));
    return is_operator ? NULL : find_row(t, inst, first);
}

const Builtin *fetch_row(unsigned lookup)
{
    const Builtin *row = builtin_find(lookup & LOOKUP_OFFSET ? "texelFetchOffset" : "texelFetch");
    while (row->variant != lookup)
        row = builtin_next(row);
    return row;
}
