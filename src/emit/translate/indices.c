/* indices.c - replaces each variable index that the target does not take by a search.
 *
 * An array of samplers, images or blocks, or of outputs in GLSL ES, may want a constant; so the
 * instruction that uses the element is copied for each, under `if (i <= 0) ... else if ...`.
 * WebGL 1 also takes the index of a loop (ES 1.00 appendix A, section 5), so there one copy will
 * do:
 *
 *     for (int k = 0; k < 8; k++) if (i <= k || k == 7) { x = a[k]; break; }
 *
 * An index that is out of range so finds the nearest element, as it does in a browser.
 *
 * A place or a sampler cannot leave a branch.  The chain that leads to one is therefore held back,
 * and built again beside each copy of its user. */
#include "emit/translate/translator.h"

enum {
    MAX_INDEX_SIZE = 64, /* of an expression of loop indices that the printer keeps in place */
    MAX_SEARCH_DEPTH = 16,
    MAX_COPIES = 4096,
};

typedef enum Search { SEARCH_NONE, SEARCH_LOOP, SEARCH_CASES } Search;

/* What is known about an instruction. */
typedef struct Link {
    uint8_t size; /* if it is made of constants and loop indices; else past MAX_INDEX_SIZE */
    Search search : 8;
    bool is_held_back;
    Ref index; /* inside a search: what stands for its own */
} Link;

typedef struct Searcher {
    Translator *t;
    bool is_for_sampler_states; /* and for nothing else */
    Rebuild *rb;
    Link *links;
    Ref user;
    uint32_t copies;
} Searcher;

/* ---- Which indices ---- */

static uint32_t index_size(const Searcher *s, Ref ref)
{
    if (!ref_is_leaf(ref)) return s->links[ref].size;
    const Inst *leaf = ir_leaf(s->t->module, ref);
    return leaf->op == OP_CONSTANT && type_is_basic(leaf->type) ? 0 : MAX_INDEX_SIZE + 1;
}

static uint8_t measure(const Searcher *s, const Inst *inst)
{
    if (inst->op == OP_FOR) return 0;
    bool computes = (inst->op >= OP_NEG && !op_has(inst->op, OPF_INTRINSIC)) ||
                    (inst->op >= OP_CONSTRUCT && inst->op <= OP_INDEX && type_is_basic(inst->type));
    uint32_t size = computes ? 1 : MAX_INDEX_SIZE + 1;
    for (uint32_t i = 0; i < inst->arg_count && size <= MAX_INDEX_SIZE; i++)
        size += index_size(s, inst->arg[i]);
    return (uint8_t)MIN(size, MAX_INDEX_SIZE + 1);
}

/* GLSL 4.60 and ES 3.20, sections 4.1.7, 4.3.6 and 4.3.9. */
static bool wants_constant(Translator *t, const Inst *inst, Storage storage, bool is_of_array)
{
    const Type *element = type_innermost(inst->type);
    bool es = t->target->es;
    if (element->kind == TYPE_BLOCK) {
        if (storage == STORAGE_BUFFER && es) return true;
        return storage_is_resource(storage) && !target_has(t, FEATURE_DYNAMIC_BLOCK_INDEX);
    }
    if (element->kind == TYPE_IMAGE) return es;
    if (element->traits & HOLDS_OPAQUE)
        return element->kind != TYPE_SUBROUTINE && dialect_since(t->target, 130, 300) &&
               !target_has(t, FEATURE_DYNAMIC_SAMPLER_INDEX);
    return es && is_of_array && storage == STORAGE_OUTPUT && t->target->stage == STAGE_FRAGMENT;
}

static Search search_for(const Searcher *s, const Func *func, const Inst *inst)
{
    Translator *t = s->t;
    if ((inst->op != OP_ELEMENT && inst->op != OP_INDEX) || ref_is_leaf(inst->arg[1]))
        return SEARCH_NONE;
    const Type *whole = operand_type(t, func, inst, 0);
    const Variable *root = inst->op == OP_ELEMENT
                               ? ir_leaf(t->module, ir_place_root(func, inst->arg[0]))->variable
                               : NULL;
    Storage storage = root ? root->qualifiers.storage : STORAGE_LOCAL;
    bool is_sample_mask = root && root->builtin == BUILTIN_SAMPLE_MASK;
    if (!type_part_count(whole) || is_sample_mask) return SEARCH_NONE;
    if (s->is_for_sampler_states)
        return type_innermost(whole)->kind == TYPE_SAMPLER_STATE ? SEARCH_CASES : SEARCH_NONE;
    if (wants_constant(t, inst, storage, whole->kind == TYPE_ARRAY)) return SEARCH_CASES;
    bool takes_any = t->target->stage == STAGE_VERTEX && storage == STORAGE_UNIFORM &&
                     !(inst->type->traits & HOLDS_OPAQUE);
    return target_is_webgl_1(t) && !takes_any && index_size(s, inst->arg[1]) > MAX_INDEX_SIZE
               ? SEARCH_LOOP
               : SEARCH_NONE;
}

static bool is_held_back(const Searcher *s, Ref ref)
{
    return !ref_is_leaf(ref) && s->links[ref].is_held_back;
}

static bool find_searches(Searcher *s, const Func *func)
{
    bool has_any = false;
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        const Inst *inst = &func->insts.items[ref];
        Link *link = &s->links[ref];
        link->size = measure(s, inst);
        link->search = search_for(s, func, inst);
        if (inst->arg_count && op_only_moves(inst->op) &&
            (ir_is_place(inst) || inst->type->traits & HOLDS_OPAQUE))
            link->is_held_back = link->search || is_held_back(s, inst->arg[0]);
        if (inst->op == OP_COMBINE)
            link->is_held_back = is_held_back(s, inst->arg[0]) || is_held_back(s, inst->arg[1]);
        has_any |= link->search != SEARCH_NONE;
    }
    return has_any;
}

/* ---- Searching ---- */

/* The first link that has no index yet, among an instruction and what is held back for it. */
static Ref next_open_link(const Searcher *s, Ref ref)
{
    const Inst *inst = rebuild_source(s->rb, ref);
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        Ref open = is_held_back(s, inst->arg[i]) ? next_open_link(s, inst->arg[i]) : REF_NONE;
        if (open) return open;
    }
    return s->links[ref].search && !s->links[ref].index ? ref : REF_NONE;
}

static Ref build_copy(const Searcher *s, Ref ref)
{
    const Inst *inst = rebuild_source(s->rb, ref);
    Inst shape = translator_shape(s->rb, ref);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (is_held_back(s, inst->arg[i])) shape.arg[i] = build_copy(s, inst->arg[i]);
    if (s->links[ref].search) shape.arg[1] = s->links[ref].index;
    rebuild_set_site(s->rb, inst);
    return build_inst(s->rb->b, &shape);
}

static Ref build_searches(Searcher *s, uint32_t depth);

/* One search: for which element, and the slot that takes the user's value if it has one. */
typedef struct Quest {
    Link *link;
    Ref wanted;
    uint32_t length;
    SlotDecl slot;
    uint32_t slot_count;
    uint32_t depth;
} Quest;

static Ref has_reached(Builder *b, const Quest *q)
{
    b->site.precision = builder_inst(b, q->wanted)->precision;
    return build_binary(b, OP_LESS_EQUAL, q->wanted, q->link->index);
}

static Ref search_cases(Searcher *s, const Quest *q)
{
    Builder *b = s->rb->b;
    Ref value = REF_NONE;
    for (uint32_t i = 0; i < q->length; i++) {
        bool is_last = i + 1 == q->length;
        q->link->index = build_number(b, builder_type(b, q->wanted), i);
        if (!is_last) build_if(b, has_reached(b, q), &q->slot, q->slot_count);
        value = build_searches(s, q->depth);
        if (is_last) break;
        build_jump(b, OP_YIELD, &value, q->slot_count);
        build_else(b);
    }
    for (uint32_t i = 1; i < q->length; i++) {
        build_jump(b, OP_YIELD, &value, q->slot_count);
        build_end(b);
        if (q->slot_count) value = builder_slot(b, 0);
    }
    return value;
}

static Ref search_loop(Searcher *s, const Quest *q)
{
    Builder *b = s->rb->b;
    const Type *type = builder_type(b, q->wanted);
    Ref header[] = {build_number(b, type, 0), build_number(b, type, q->length),
                    build_number(b, type, 1)};
    Inst shape = {.op = OP_FOR,
                  .compare = OP_LESS,
                  .type = type,
                  .arg = header,
                  .name = name_intern_string(&s->t->context->names, "k")};
    b->site.precision = q->length > 1024 ? PRECISION_HIGH : PRECISION_MEDIUM;
    q->link->index = build_open(b, &shape, &q->slot, q->slot_count);
    Ref so_far = q->slot_count ? builder_slot(b, 0) : REF_NONE;
    Ref is_wanted = has_reached(b, q);
    Ref is_last = build_with_number(b, OP_EQUAL, q->link->index, q->length - 1);
    build_if(b, build_binary(b, OP_OR, is_wanted, is_last), NULL, 0);
    Ref value = build_searches(s, q->depth);
    build_jump(b, OP_BREAK, &value, q->slot_count);
    build_end_if(b);
    build_jump(b, OP_CONTINUE, &so_far, q->slot_count);
    build_end(b);
    return q->slot_count ? builder_slot(b, 0) : REF_NONE;
}

static Ref build_searches(Searcher *s, uint32_t depth)
{
    const Inst *user = rebuild_source(s->rb, s->user);
    Ref ref = next_open_link(s, s->user);
    if (depth > MAX_SEARCH_DEPTH || ++s->copies > MAX_COPIES)
        diag_fatal(&s->t->context->diag, span_at(user->pos),
                   "the target needs constant indices here, and there are too many to try");
    if (!ref) return build_copy(s, s->user);

    const Inst *inst = rebuild_source(s->rb, ref);
    Quest q = {.link = &s->links[ref],
               .wanted = rebuild_value(s->rb, inst->arg[1]),
               .length = type_part_count(rebuild_source(s->rb, inst->arg[0])->type),
               .slot = {user->type, user->name, user->precision, REF_NONE},
               .slot_count = user->type != type_void(),
               .depth = depth + 1};
    if (q.slot_count) q.slot.first = ir_zero(s->t->module, user->type);
    Ref value = q.link->search == SEARCH_LOOP ? search_loop(s, &q) : search_cases(s, &q);
    q.link->index = REF_NONE;
    return value;
}

static bool rewrite_index(Translator *t, Rebuild *rb, Ref ref, void *state)
{
    (void)t;
    Searcher *s = state;
    if (is_held_back(s, ref)) return true;
    s->rb = rb;
    s->user = ref;
    s->copies = 0;
    if (!next_open_link(s, ref)) return false;
    rebuild_set(rb, ref, build_searches(s, 0));
    return true;
}

static void search_all(Translator *t, bool is_for_sampler_states)
{
    ARRAY_FOR(i, &t->module->funcs) {
        Func *func = t->module->funcs.items[i];
        Arena scratch = arena_open(t->context->heap);
        Searcher s = {t, is_for_sampler_states,
                      .links = ARENA_NEW_N(&scratch, Link, func->insts.count)};
        if (find_searches(&s, func)) translator_rewrite(t, func, rewrite_index, &s);
        arena_close(&scratch);
    }
}

void translate_indices(Translator *t)
{
    search_all(t, false);
}

void translate_sampler_state_indices(Translator *t)
{
    search_all(t, true);
}
