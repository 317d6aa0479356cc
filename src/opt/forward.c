/* forward.c - replace a load with the value that was last stored or loaded there.
 *
 * This is for what promotion leaves in memory: arrays that are indexed by values, buffers, shared
 * memory and `out` parameters.  It remembers a few places at a time, and only along straight code
 * and into a first arm.  Any effect but a store forgets them all, barriers among those. */
#include "opt/passes.h"

enum { MAX_KNOWN = 16 };

typedef struct Known {
    Ref place;
    Ref value;
} Known;

typedef struct Forwarding {
    const Module *module;
    const Func *func;
    Known known[MAX_KNOWN];
    uint32_t count;
} Forwarding;

static const Inst *at(const Forwarding *f, Ref ref)
{
    return ir_inst(f->module, f->func, ref);
}

static const Variable *variable_of(const Forwarding *f, Ref place)
{
    return at(f, ir_place_root(f->func, place))->variable;
}

/* Whether other invocations may change the place between two accesses, with no barrier. */
static bool is_volatile(const Forwarding *f, Ref place)
{
    unsigned flags = variable_of(f, place)->qualifiers.flags;
    for (; !ref_is_leaf(place); place = at(f, place)->arg[0]) {
        const Inst *part = at(f, place);
        if (part->op == OP_MEMBER)
            flags |= at(f, part->arg[0])->type->record->members[part->index].qualifiers.flags;
    }
    return flags & (QUALIFIER_VOLATILE | QUALIFIER_COHERENT);
}

static bool may_overlap(const Forwarding *f, Ref x, Ref y)
{
    /* Two buffers can be bound to the same memory. */
    if (variable_of(f, x)->qualifiers.storage == STORAGE_BUFFER &&
        variable_of(f, y)->qualifiers.storage == STORAGE_BUFFER)
        return true;
    if (variable_of(f, x) != variable_of(f, y)) return false;
    if (ref_is_leaf(x) || ref_is_leaf(y) || x == y || at(f, x)->arg[0] != at(f, y)->arg[0])
        return true;
    return at(f, x)->op == OP_ELEMENT &&
           !(ref_is_leaf(at(f, x)->arg[1]) && ref_is_leaf(at(f, y)->arg[1]));
}

static void remember(Forwarding *f, Ref place, Ref value)
{
    if (is_volatile(f, place)) return;
    if (f->count == MAX_KNOWN) memmove(f->known, f->known + 1, --f->count * sizeof *f->known);
    f->known[f->count++] = (Known){place, value};
}

static void visit_store(Forwarding *f, const Inst *store)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < f->count; i++) {
        if (!may_overlap(f, f->known[i].place, store->arg[0])) f->known[kept++] = f->known[i];
    }
    f->count = kept;
    if (!store->index) remember(f, store->arg[0], store->arg[1]);
}

/* Returns the value that the instruction would load, if that is known. */
static Ref visit(Forwarding *f, Ref ref)
{
    const Inst *inst = at(f, ref);
    if (inst->op == OP_LOAD && inst->flags & INST_READS_MEMORY) {
        for (uint32_t i = 0; i < f->count; i++) {
            if (f->known[i].place == inst->arg[0]) return f->known[i].value;
        }
        remember(f, inst->arg[0], ref);
    } else if (inst->op == OP_STORE) {
        visit_store(f, inst);
    } else if (inst->flags & INST_EFFECT || (op_has(inst->op, OPF_CONTROL) && inst->op != OP_IF)) {
        f->count = 0;
    }
    return REF_NONE;
}

bool pass_forward(Optimizer *o, Func *func)
{
    Arena scratch = arena_open(o->module->context->heap);
    Ref *loaded = ARENA_TAKE_N(&scratch, Ref, func->insts.count);
    Forwarding f = {.module = o->module, .func = func};
    bool found = false;
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        loaded[ref] = visit(&f, ref);
        found |= loaded[ref] != REF_NONE;
    }
    if (found) {
        Builder b;
        Rebuild rb = pass_begin(o, &b, func);
        for (Ref ref; (ref = rebuild_next(&rb)) != REF_NONE;) {
            if (loaded[ref] != REF_NONE)
                rebuild_set(&rb, ref, rebuild_value(&rb, loaded[ref]));
            else
                rebuild_copy_until(&rb, ref, OPS_OF(OP_LOAD));
        }
        builder_finish(&b, func);
    }
    arena_close(&scratch);
    return found;
}
