/* promote.c - turn variables into SSA values.
 *
 * Leaves: in memory only what is indexed by a value, passed as a place, or seen by another
 * function.
 *
 * One walk keeps the current value of every cell (see cells.h).  A construct gets a slot for each
 * cell that it changes, and a log of the changes restores the values where its next region begins.
 * This is also copy and constant propagation, and the splitting of structs and arrays. */
#include "opt/cells.h"

typedef struct Change {
    uint32_t cell;
    Ref before;
} Change;

typedef struct Promotion {
    Rebuild rb;
    Cells cells;
    Ref *values; /* by cell; REF_NONE until it is set */
    Ref *unset;  /* by cell: the variable that is read until then */
    ARRAY(Change) log;
    ARRAY(uint32_t) log_marks; /* the length of the log where each open construct began */
} Promotion;

static Ref get_cell(Promotion *p, uint32_t cell)
{
    if (p->values[cell] != REF_NONE) return p->values[cell];
    Module *module = p->rb.b->module;
    const SlotDecl *decl = &p->cells.cells.items[cell].decl;
    if (p->cells.cells.items[cell].variable->keeps_stores) return ir_zero(module, decl->type);
    if (!p->unset[cell]) p->unset[cell] = ir_unset(module, decl->name, decl->type, decl->precision);
    return build_load(p->rb.b, p->unset[cell]);
}

static void set_cell(Promotion *p, uint32_t cell, Ref value)
{
    if (p->log_marks.count) ARRAY_PUSH(&p->rb.b->scratch, &p->log, (Change){cell, p->values[cell]});
    p->values[cell] = value;
    builder_name(p->rb.b, value, p->cells.cells.items[cell].decl.name);
}

/* ---- Loads and stores ---- */

static Ref gather(Promotion *p, const Type *type, uint32_t *cell)
{
    if (p->cells.cells.items[*cell].decl.type == type) return get_cell(p, (*cell)++);
    uint32_t count = type_part_count(type);
    Ref *parts = ARENA_TAKE_N(&p->rb.b->scratch, Ref, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = gather(p, type_part(type, i), cell);
    return build_op(p->rb.b, OP_CONSTRUCT, type, parts, count);
}

static void scatter(Promotion *p, Ref value, uint32_t *cell)
{
    const Type *type = builder_type(p->rb.b, value);
    if (p->cells.cells.items[*cell].decl.type == type) {
        set_cell(p, (*cell)++, value);
        return;
    }
    for (uint32_t i = 0; i < type_part_count(type); i++)
        scatter(p, build_part(p->rb.b, value, i), cell);
}

static Ref read_place(Promotion *p, Ref place)
{
    const Inst *part = rebuild_source(&p->rb, place);
    if (!cells_place_is_inside(&p->cells, place))
        return gather(p, part->type, &(uint32_t){cells_first(&p->cells, place)});
    Ref whole = read_place(p, part->arg[0]);
    if (part->op == OP_MEMBER) return build_part(p->rb.b, whole, part->index);
    return build_index(p->rb.b, whole, rebuild_value(&p->rb, part->arg[1]));
}

static void write_place(Promotion *p, Ref place, Ref value)
{
    while (cells_place_is_inside(&p->cells, place)) {
        const Inst *part = rebuild_source(&p->rb, place);
        uint32_t index = scalar_uint(*rebuild_source(&p->rb, part->arg[1])->value);
        place = part->arg[0];
        value = build_with_part(p->rb.b, read_place(p, place), index, value);
    }
    scatter(p, value, &(uint32_t){cells_first(&p->cells, place)});
}

static void promote_store(Promotion *p, const Inst *store)
{
    Builder *b = p->rb.b;
    Ref place = store->arg[0];
    Ref value = rebuild_value(&p->rb, store->arg[1]);
    b->site.precision = rebuild_source(&p->rb, place)->precision;
    if (store->index)
        value = build_with_components(b, read_place(p, place), (Swizzle)store->index, value);
    write_place(p, place, value);
}

/* ---- Constructs ---- */

static void take_slots(Promotion *p, Ref opener)
{
    CellList list = p->cells.slots[opener];
    uint32_t own_count = rebuild_source(&p->rb, opener)->index;
    for (uint32_t i = 0; i < list.count; i++)
        set_cell(p, list.items[i], builder_slot(p->rb.b, own_count + i));
}

static void open_construct(Promotion *p, Ref ref, const Inst *opener)
{
    CellList list = p->cells.slots[ref];
    SlotDecl *slots = rebuild_slots(&p->rb, opener, list.count);
    for (uint32_t i = 0; i < list.count; i++) {
        slots[opener->index + i] = p->cells.cells.items[list.items[i]].decl;
        if (opener->op != OP_IF) slots[opener->index + i].first = get_cell(p, list.items[i]);
    }
    rebuild_open(&p->rb, ref, slots, opener->index + list.count);
    rebuild_keep_slots(&p->rb, ref);
    ARRAY_PUSH(&p->rb.b->scratch, &p->log_marks, p->log.count);
    if (op_is_loop(opener->op)) take_slots(p, ref);
}

static void end_region(Promotion *p, Ref ref, const Inst *marker)
{
    while (p->log.count > ARRAY_LAST(&p->log_marks)) {
        Change change = ARRAY_POP(&p->log);
        p->values[change.cell] = change.before;
    }
    if (marker->op == OP_END) p->log_marks.count--;
    rebuild_marker(&p->rb, ref);
    rebuild_keep_slots(&p->rb, ref);
    if (marker->op != OP_ELSE) take_slots(p, marker->opener);
}

static void copy_jump(Promotion *p, const Inst *jump)
{
    CellList list = p->cells.slots[jump->opener];
    Ref *values = rebuild_operands(&p->rb, jump, list.count);
    for (uint32_t i = 0; i < list.count; i++)
        values[jump->arg_count + i] = get_cell(p, list.items[i]);
    build_jump(p->rb.b, jump->op, values, jump->arg_count + list.count);
}

/* Returns true if nothing is left to copy. */
static bool promote_access(Promotion *p, Ref ref, const Inst *inst)
{
    const VariableCells *variable = cells_of_place(&p->cells, inst->arg[0]);
    if (!variable->is_promoted) return false;
    if (inst->op == OP_STORE) promote_store(p, inst);
    if (inst->op != OP_LOAD) return !variable->keeps_stores;
    rebuild_set(&p->rb, ref, read_place(p, inst->arg[0]));
    return true;
}

static void promote_inst(Promotion *p, Ref ref)
{
    const OpSet accesses =
        OPS_OF(OP_MEMBER) | OPS_OF(OP_ELEMENT) | OPS_OF(OP_LOAD) | OPS_OF(OP_STORE);
    const Inst *inst = &p->rb.source->insts.items[ref];
    if (!op_has(inst->op, OPF_CONTROL)) {
        if (!op_is_in(inst->op, accesses) || !promote_access(p, ref, inst))
            rebuild_copy_until(&p->rb, ref, accesses);
    } else if (op_has(inst->op, OPF_OPENS)) {
        open_construct(p, ref, inst);
    } else if (op_has(inst->op, OPF_DIVIDES | OPF_CLOSES)) {
        end_region(p, ref, inst);
    } else if (op_writes_slots(inst->op)) {
        copy_jump(p, inst);
    } else {
        rebuild_copy(&p->rb, ref);
    }
}

bool pass_promote(Optimizer *o, Func *func)
{
    Arena analysis = arena_open(o->module->context->heap);
    Promotion p = {0};
    bool found = cells_find(&p.cells, o, func, &analysis);
    if (found) {
        Builder b;
        p.rb = pass_begin(o, &b, func);
        p.values = ARENA_NEW_N(&analysis, Ref, p.cells.cells.count);
        p.unset = ARENA_NEW_N(&analysis, Ref, p.cells.cells.count);
        for (Ref ref; (ref = rebuild_next(&p.rb)) != REF_NONE;)
            promote_inst(&p, ref);
        builder_finish(&b, func);
    }
    arena_close(&analysis);
    return found;
}
