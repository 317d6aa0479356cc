/* cells.c - the analysis behind promote.c, in three walks: how each variable is used, how long it
 * is live, and which cells each construct stores to. */
#include "opt/cells.h"

/* A larger variable stays in memory: every copy of it would touch each cell. */
enum { MAX_SPLIT_COMPONENTS = 1024 };

/* Slots times jumps can grow as the square of a function's size.  Past this many for each
 * instruction, the variables that would need more stay in memory. */
enum { MAX_SLOT_VALUES_PER_INST = 16, FREE_SLOT_VALUES = 16384 };

static const Inst *at(const Cells *cells, Ref ref)
{
    return ir_inst(cells->module, cells->func, ref);
}

static bool is_one_cell(const Type *type)
{
    return type->kind != TYPE_ARRAY && !type_has_members(type);
}

static uint32_t cell_count(const Type *type);

static uint32_t cells_before_part(const Type *type, uint32_t index)
{
    if (type->kind == TYPE_ARRAY) return index * cell_count(type->element);
    uint32_t count = 0;
    for (uint32_t i = 0; i < index; i++)
        count += cell_count(type_part(type, i));
    return count;
}

static uint32_t cell_count(const Type *type)
{
    return is_one_cell(type) ? 1 : cells_before_part(type, type_part_count(type));
}

bool cells_place_is_inside(const Cells *cells, Ref place)
{
    return !ref_is_leaf(place) && (type_is_basic(at(cells, at(cells, place)->arg[0])->type) ||
                                   cells_of_place(cells, place)->is_one_cell);
}

uint32_t cells_first(const Cells *cells, Ref place)
{
    const VariableCells *variable = cells_of_place(cells, place);
    uint32_t cell = variable->first_cell;
    for (; !ref_is_leaf(place) && !variable->is_one_cell; place = at(cells, place)->arg[0]) {
        const Inst *part = at(cells, place);
        const Type *whole = at(cells, part->arg[0])->type;
        if (type_is_basic(whole)) continue;
        cell += cells_before_part(whole, part->op == OP_MEMBER
                                             ? part->index
                                             : scalar_uint(*at(cells, part->arg[1])->value));
    }
    return cell;
}

/* ---- How variables are used ---- */

/* A part of a vector or matrix can be read from its value by any index, but not replaced. */
static bool has_dynamic_index(const Cells *cells, Ref place, bool is_store)
{
    for (; !ref_is_leaf(place); place = at(cells, place)->arg[0]) {
        const Inst *part = at(cells, place);
        if (part->op == OP_ELEMENT && at(cells, part->arg[1])->op != OP_CONSTANT &&
            (is_store || !type_is_basic(at(cells, part->arg[0])->type)))
            return true;
    }
    return false;
}

static void note_use(Cells *cells, Ref ref, Ref place, Ref region_end)
{
    const Inst *inst = at(cells, ref);
    VariableCells *variable = cells_of_place(cells, place);
    if (inst->op == OP_LOAD) {
        variable->is_loaded = true;
        variable->has_dynamic_load |= has_dynamic_index(cells, place, false);
    } else {
        variable->store_count++;
        variable->is_pinned |= inst->op != OP_STORE || has_dynamic_index(cells, place, true);
    }
    if (!variable->is_used && inst->op == OP_STORE && ref_is_leaf(place) && !inst->index) {
        variable->birth = ref;
        variable->birth_ends = region_end;
    }
    if (ref > variable->birth_ends) variable->birth = REF_NONE;
    variable->is_used = true;
}

static void list_events(Cells *cells, Arena *arena)
{
    const Func *func = cells->func;
    ARRAY_RESERVE(arena, &cells->events, func->insts.count);
    Ref *events = cells->events.items;
    uint32_t count = 0;
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        const Inst *inst = ir_at(func, ref);
        events[count] = ref;
        count += ((inst->flags & (INST_READS_MEMORY | INST_EFFECT)) != 0) |
                 op_has(inst->op, OPF_CONTROL);
    }
    cells->events.count = count;
}

static void find_uses(Cells *cells, Arena *arena)
{
    ARRAY(Ref) outer_ends = {0};
    Ref region_end = cells->func->insts.count;
    ARRAY_FOR(event, &cells->events) {
        Ref ref = cells->events.items[event];
        const Inst *inst = &cells->func->insts.items[ref];
        if (op_has(inst->op, OPF_OPENS)) ARRAY_PUSH(arena, &outer_ends, region_end);
        if (op_has(inst->op, OPF_OPENS | OPF_DIVIDES)) region_end = inst->next;
        if (inst->op == OP_END && outer_ends.count) region_end = ARRAY_POP(&outer_ends);
        cells->has_constructs |= inst->op == OP_END;
        if (!(inst->flags & (INST_READS_MEMORY | INST_EFFECT))) continue;
        for (uint32_t i = 0; i < inst->arg_count; i++) {
            if (ir_is_place(at(cells, inst->arg[i])))
                note_use(cells, ref, inst->arg[i], region_end);
        }
    }
}

/* ---- Which of them are promoted ---- */

static void add_cells(Cells *cells, Arena *arena, VariableCells *variable, SlotDecl decl)
{
    if (is_one_cell(decl.type) || variable->is_one_cell) {
        ARRAY_PUSH(arena, &cells->cells, (Cell){decl, variable});
        return;
    }
    for (uint32_t i = 0; i < type_part_count(decl.type); i++) {
        SlotDecl part = decl;
        part.type = type_part(decl.type, i);
        if (type_has_members(decl.type)) {
            const Member *member = &decl.type->record->members[i];
            part.name = member->name;
            part.precision = ir_precision(cells->module, member->qualifiers.precision);
        }
        add_cells(cells, arena, variable, part);
    }
}

/* An output that has not been written is undefined, so it may as well read zero. */
static bool may_promote(const Optimizer *o, const Func *func, Ref leaf, const VariableCells *uses)
{
    const Variable *variable = ir_inst(o->module, func, leaf)->variable;
    if (uses->is_pinned || storage_is_param(variable->qualifiers.storage) ||
        !variable_is_per_invocation(o->module, variable) || !variable_belongs_to(o, leaf, func))
        return false;
    return variable->qualifiers.storage != STORAGE_OUTPUT ||
           (uses->is_loaded && !(variable->qualifiers.flags & QUALIFIER_FETCHED));
}

/* Its parts could be joined again only by a constructor, and Mesa orders the members of
 * gl_LightSourceParameters in its own way. */
static bool holds_builtin_struct(const Type *type)
{
    const Record *record = type_innermost(type)->record;
    for (uint32_t i = 0; record && i < record->member_count; i++) {
        if (holds_builtin_struct(record->members[i].type)) return true;
    }
    return record && record->name && name_starts_with(record->name, "gl_");
}

static bool may_split(const Type *type)
{
    return type->components <= MAX_SPLIT_COMPONENTS &&
           !(type->traits & (HOLDS_UNSIZED_ARRAY | HOLDS_SPECIALIZED_ARRAY)) &&
           !holds_builtin_struct(type);
}

static void choose_variables(Cells *cells, const Optimizer *o, Arena *arena)
{
    cells->cells.count = 0;
    ARRAY_FOR(i, &o->module->leaves) {
        VariableCells *variable = &cells->variables[i];
        variable->is_promoted = false;
        if (!variable->is_used || !may_promote(o, cells->func, i | REF_LEAF_BIT, variable))
            continue;
        const Inst *leaf = &o->module->leaves.items[i];
        variable->is_one_cell = variable->birth && variable->store_count == 1;
        if (!variable->is_one_cell && (variable->has_dynamic_load || !may_split(leaf->type)))
            continue;
        variable->is_promoted = true;
        variable->keeps_stores = leaf->variable->qualifiers.storage == STORAGE_OUTPUT;
        variable->first_cell = cells->cells.count;
        const Name *name = variable->keeps_stores ? NULL : leaf->name;
        add_cells(cells, arena, variable, (SlotDecl){leaf->type, name, leaf->precision, REF_NONE});
    }
}

/* ---- Where they need slots ---- */

/* A load inside a loop keeps the variable live to the end of that loop, unless it is born there. */
static void find_lifetimes(Cells *cells, Arena *arena)
{
    ARRAY(Ref) loops = {0};
    ARRAY_FOR(event, &cells->events) {
        Ref ref = cells->events.items[event];
        const Inst *inst = &cells->func->insts.items[ref];
        if (op_is_loop(inst->op)) ARRAY_PUSH(arena, &loops, ref);
        if (loops.count && ref == at(cells, ARRAY_LAST(&loops))->end) loops.count--;
        if (inst->op != OP_LOAD) continue;
        VariableCells *variable = cells_of_place(cells, inst->arg[0]);
        Ref until = ref;
        for (uint32_t i = loops.count; i-- > 0 && loops.items[i] > variable->birth;)
            until = at(cells, loops.items[i])->end;
        variable->live_until = MAX(variable->live_until, until);
    }
}

typedef struct Stores {
    Arena *arena;
    ARRAY(uint32_t) cells;  /* those stored to in the open constructs, outermost first */
    ARRAY(uint32_t) starts; /* where each open construct's cells begin */
    Ref *listed_by;         /* by cell: the last END that listed it */
    uint32_t *jump_counts;  /* by opener */
    uint64_t slot_values_left;
    bool is_over_budget;
} Stores;

static void note_store(const Cells *cells, Stores *stores, Ref place)
{
    if (!stores->starts.count || !cells_of_place(cells, place)->is_promoted) return;
    uint32_t first = cells_first(cells, place);
    bool is_one = cells_of_place(cells, place)->is_one_cell;
    uint32_t count = is_one ? 1 : cell_count(at(cells, place)->type);
    for (uint32_t i = 0; i < count; i++)
        ARRAY_PUSH(stores->arena, &stores->cells, first + i);
}

static bool has_fall_through(const Cells *cells, const Inst *opener)
{
    for (Ref marker = opener->next; marker != opener->end; marker = at(cells, marker)->next) {
        if (at(cells, marker - 1)->op == OP_FALL_THROUGH) return true;
    }
    return false;
}

/* A cell that needs no slot here needs none further out either, so it is dropped for good. */
static void list_slots(Cells *cells, Stores *stores, Ref opener)
{
    const Inst *inst = at(cells, opener);
    Ref read_from = op_is_loop(inst->op) || has_fall_through(cells, inst) ? opener : inst->end;
    uint32_t start = ARRAY_POP(&stores->starts);
    uint32_t kept = start;
    for (uint32_t i = start; i < stores->cells.count; i++) {
        uint32_t cell = stores->cells.items[i];
        VariableCells *variable = cells->cells.items[cell].variable;
        if (stores->listed_by[cell] == inst->end || variable->birth > opener ||
            variable->live_until < read_from)
            continue;
        stores->listed_by[cell] = inst->end;
        if (stores->slot_values_left < stores->jump_counts[opener]) {
            variable->is_pinned = stores->is_over_budget = true;
            continue;
        }
        stores->slot_values_left -= stores->jump_counts[opener];
        stores->cells.items[kept++] = cell;
    }
    stores->cells.count = kept;
    if (kept == start) return;
    size_t size = (kept - start) * sizeof(uint32_t);
    cells->slots[opener] =
        (CellList){arena_copy(stores->arena, stores->cells.items + start, size), kept - start};
}

/* False if some variables had to be pinned. */
static bool find_slots(Cells *cells, Arena *arena)
{
    uint32_t count = cells->func->insts.count;
    Stores stores = {.arena = arena,
                     .listed_by = ARENA_NEW_N(arena, Ref, cells->cells.count),
                     .jump_counts = ARENA_NEW_N(arena, uint32_t, count),
                     .slot_values_left =
                         FREE_SLOT_VALUES + (uint64_t)MAX_SLOT_VALUES_PER_INST * count};
    cells->slots = ARENA_NEW_N(arena, CellList, count);
    ARRAY_FOR(event, &cells->events) {
        Ref ref = cells->events.items[event];
        const Inst *inst = &cells->func->insts.items[ref];
        if (op_has(inst->op, OPF_OPENS)) ARRAY_PUSH(arena, &stores.starts, stores.cells.count);
        if (op_writes_slots(inst->op)) stores.jump_counts[inst->opener]++;
        if (inst->op == OP_STORE) note_store(cells, &stores, inst->arg[0]);
        if (inst->op == OP_END && stores.starts.count) list_slots(cells, &stores, inst->opener);
    }
    return !stores.is_over_budget;
}

bool cells_find(Cells *cells, const Optimizer *o, const Func *func, Arena *arena)
{
    *cells = (Cells){.module = o->module,
                     .func = func,
                     .variables = ARENA_NEW_N(arena, VariableCells, o->module->leaves.count)};
    list_events(cells, arena);
    find_uses(cells, arena);
    do {
        choose_variables(cells, o, arena);
        if (!cells->cells.count) return false;
        if (!cells->has_constructs) return true;
        find_lifetimes(cells, arena);
    } while (!find_slots(cells, arena));
    return true;
}
