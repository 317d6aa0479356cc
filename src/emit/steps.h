/* steps.h - what the steps of body_build() share. */
#ifndef SHALE_EMIT_STEPS_H
#define SHALE_EMIT_STEPS_H

#include "emit/body.h"

/* ---- body.c ---- */

/* A new node that is printed in place.  It shares the operands of `inst`. */
Ref body_add(Body *body, Inst inst);

/* A new node that stands for a variable. */
Ref body_add_local(Body *body, Local *local);

/* Leaves the instruction that the node was copied from as it is. */
void body_replace_arg(Body *body, Ref user, uint32_t index, Ref arg);

/* A node that holds the constant in a variable, from the start of the function. */
Ref body_hold_constant(Body *body, Ref constant, Precision precision);

/* The SLOT that reads the first value which a jump, or the opener of a loop, writes. */
Ref body_first_slot(const Body *body, Ref writer);

/* Calls `visit` for each mention of a variable in the expression. */
typedef void ReadVisitor(void *data, const Local *local);
void body_visit_reads(const Body *body, Ref ref, ReadVisitor *visit, void *data);

static inline Ref body_region_opener(const Body *body, Ref region)
{
    return ir_region_opener(region, &body_node(body, region)->inst);
}

/* Whether `later` is in the region that holds `ref`. */
static inline bool body_sees(const Body *body, Ref ref, Ref later)
{
    Ref region = body_node(body, ref)->region;
    return !region || later < body_node(body, region)->inst.next;
}

/* Whether the node is in a region of an IF that has become an expression. */
static inline bool body_is_in_arm(const Body *body, const Node *node)
{
    return body_node(body, node->region)->form == FORM_ABSENT;
}

static inline bool is_loop_header_slot(const Body *body, Ref ref)
{
    const Node *node = body_node(body, ref);
    return node->inst.op == OP_SLOT && node->loop && node->loop == node->inst.opener;
}

/* ---- The steps ---- */

void inlining_choose_forms(Body *body);

/* Sets the node's precision.  Returns an operand that must be held for that to be true, if any. */
Ref precision_settle(Body *body, Ref ref);

/* What a variable that holds the node must be declared with. */
Precision precision_to_hold(const Body *body, const Node *node);

void locals_assign(Body *body);
void statements_build(Body *body);

/* ---- assignment.c ---- */

/* A list of statements that is being built. */
typedef struct Block {
    Statement *first;
    Statement *last;
} Block;

Statement *block_add(Body *body, Block *block, StatementKind kind, Ref value);

/* `target = value` at the node `at`, which also declares the target if that is due there. */
void assignment_add(Body *body, Block *block, Ref at, Ref target, Ref value);

typedef struct Copy {
    Ref target;
    Ref value;
} Copy;

/* Assigns as if all values were computed before any target is written.  Changes `copies`. */
void assignment_add_parallel(Body *body, Block *block, Ref at, Copy *copies, uint32_t count);

#endif
