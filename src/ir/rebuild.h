/* rebuild.h - copies a function through a builder, so that a pass writes only what it changes:
 *
 *     Rebuild rb = rebuild_begin(&builder, func);
 *     for (Ref ref; (ref = rebuild_next(&rb)) != REF_NONE;)
 *         if (!rewrite(&rb, ref)) rebuild_copy(&rb, ref);
 *     builder_finish(&builder, func);
 *
 * A pass never sees code that cannot be reached, nor a SLOT, nor the markers of a branch whose
 * outcome is known: such a construct is dissolved, and the region that is taken stands in its
 * place. */
#ifndef SHALE_IR_REBUILD_H
#define SHALE_IR_REBUILD_H

#include "ir/builder.h"

/* The rules have nothing new to say about an instruction whose operands are unchanged this deep. */
enum { CALM = 2 };

typedef struct Rebuild {
    Builder *b;
    const Func *source;
    Ref *copies;   /* the value that stands for each instruction of the source */
    uint8_t *calm; /* by instruction: how many levels of it were copied as they were, up to CALM */
    bool *is_dissolved;     /* by opener */
    Ref next;               /* a pass may move this, to skip or repeat instructions */
    const Ref *leaves;      /* if not NULL, a stand-in or REF_NONE for each leaf of the source */
    const uint8_t *is_live; /* if not NULL, values and constructs with a 0 here are skipped */
} Rebuild;

Rebuild rebuild_begin(Builder *b, const Func *source);

/* Returns the copy's value, which has been recorded. */
Ref rebuild_copy(Rebuild *rb, Ref ref);

/* Copies what rebuild_next() gave and, unless that is control, all that follows it before the next
 * control or `wanted` operation.  This is quicker than one by one.  `is_live` must be NULL. */
void rebuild_copy_until(Rebuild *rb, Ref ref, OpSet wanted);

static inline const Inst *rebuild_source(const Rebuild *rb, Ref ref)
{
    return ir_inst(rb->b->module, rb->source, ref);
}

static inline Ref rebuild_value(const Rebuild *rb, Ref ref)
{
    Ref value = ref_look_up(rb->copies, ref);
    if (LIKELY(!rb->leaves)) return value;
    const Ref *stand_in = ref_is_leaf(ref) ? &rb->leaves[ref_leaf_index(ref)] : rb->copies;
    return *stand_in != REF_NONE ? *stand_in : value;
}

/* Records the value that stands for an instruction, and passes the author's name on to it. */
static inline void rebuild_set(Rebuild *rb, Ref ref, Ref value)
{
    rb->copies[ref] = value;
    rb->calm[ref] = 0;
    const Name *name = rb->source->insts.items[ref].name;
    if (name && value != REF_NONE) builder_name(rb->b, value, name);
}

static inline void rebuild_set_site(Rebuild *rb, const Inst *inst)
{
    rb->b->site = (Site){inst->pos, inst->precision, inst->flags & INST_PRECISE};
}

Ref rebuild_next_slowly(Rebuild *rb);

/* The next instruction for the pass, or REF_NONE.  Also sets the builder's site to that of it. */
static inline Ref rebuild_next(Rebuild *rb)
{
    Ref ref = rb->next;
    if (!rb->b->is_reachable || ref == rb->source->insts.count) return rebuild_next_slowly(rb);
    const Inst *inst = &rb->source->insts.items[ref];
    if (op_shapes_control(inst->op) || (rb->is_live && !rb->is_live[ref]))
        return rebuild_next_slowly(rb);
    rebuild_set_site(rb, inst);
    return rb->next++;
}

/* The values of an instruction's operands, with room for `extra` more. */
Ref *rebuild_operands(Rebuild *rb, const Inst *inst, uint32_t extra);

/* The slots of a construct as they are, with room for `extra` more. */
SlotDecl *rebuild_slots(Rebuild *rb, const Inst *opener, uint32_t extra);

/* Opens the copy of a construct with other slots.  The caller says what stands for the old ones. */
void rebuild_open(Rebuild *rb, Ref opener, const SlotDecl *slots, uint32_t slot_count);

/* Copies an ELSE, a CASE or an END; likewise. */
void rebuild_marker(Rebuild *rb, Ref marker);

/* How many SLOTs follow an opener or marker of the source. */
uint32_t rebuild_slots_after(const Rebuild *rb, Ref marker);

/* Lets one of the builder's slots stand for a SLOT of the source. */
void rebuild_take_slot(Rebuild *rb, Ref slot, uint32_t index);

/* Lets the builder's first slots stand for those after an opener or marker. */
void rebuild_keep_slots(Rebuild *rb, Ref marker);

/* Goes on after a marker of a dissolved construct, with these source values in its slots. */
void rebuild_resume_at(Rebuild *rb, Ref marker, const Ref *values);

#endif
