/* probe.h - instructions that show a debugger what a shader is doing.
 *
 *     PROBE condition, values      if the condition holds, `probe` happens, with these values
 *
 * The lowering adds the probes that tell the author's statements, and debug/instrument.c those that
 * find faults and count costs.  A module that has probes is only run: no pass or printer
 * sees it. */
#ifndef SHALE_IR_PROBE_H
#define SHALE_IR_PROBE_H

#include "ir/builder.h"

/* Up to PROBE_COST, these are the ShaleEventKinds, and shale/debug.h gives their meaning. */
typedef enum ProbeKind {
    PROBE_START,
    PROBE_INPUT,
    PROBE_OUTPUT,
    PROBE_ARGUMENT,
    PROBE_ASSIGNMENT,
    PROBE_STATEMENT,
    PROBE_CONDITION,
    PROBE_ENTER,
    PROBE_RETURN,
    PROBE_ROUND,
    PROBE_LOOP_END,
    PROBE_DISCARD,
    PROBE_GAP,        /* no instruction has this kind */
    PROBE_PRINT,      /* that of a DEBUG_PRINT */
    PROBE_NOT_FINITE, /* the last value may not be finite; it was computed from the others */
    PROBE_DOMAIN,
    PROBE_INDEX,
    PROBE_UNSET, /* its value is a mark: see debug/unset.c */
    PROBE_COST,
    PROBE_LOOP,        /* a loop is about to start */
    PROBE_DECLARATION, /* `variable` is declared with no value */
    PROBE_RESULT,      /* of an entry: see lower/probes.c */
} ProbeKind;

typedef uint32_t ProbeKinds;
#define PROBE_BIT(kind) ((ProbeKinds)1 << (kind))

/* In a probe's text, each of these stands for the next value. */
#define PROBE_HOLE "$"

typedef struct Probe {
    ProbeKind kind;
    /* What a fault is.  For other kinds, NULL or the name of the value that follows its holes. */
    const char *text;
    union {
        Variable *variable;
        uint32_t cost;
        bool is_by_component; /* of PROBE_NOT_FINITE */
    };
} Probe;

/* The text and the values of a probe, while they are put together. */
typedef struct ProbeDraft {
    Builder *b;
    Text text;
    ARRAY(Ref) operands;
} ProbeDraft;

/* `condition` is REF_NONE for always. */
ProbeDraft probe_draft(Builder *b, Ref condition);

void probe_add_value(ProbeDraft *draft, Ref value);

/* Adds the value, and a hole for it. */
void probe_add_hole(ProbeDraft *draft, Ref value);

/* Adds the author's name for a place, with holes for its indices: `lights[$].color`.  False if
 * it has none, as a block need not. */
bool probe_add_place(ProbeDraft *draft, Ref place);

/* Builds the instruction, with the draft's text. */
void probe_build(ProbeDraft *draft, Probe probe);

static inline ProbeKind probe_kind(const Inst *inst)
{
    return inst->op == OP_DEBUG_PRINT ? PROBE_PRINT : inst->probe->kind;
}

#endif
