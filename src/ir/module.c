/* module.c - a module's leaves, and the order of its functions. */
#include "ir/ir.h"

#include "base/hash.h"

Module *ir_module_new(Context *context, Types *types, const Interface *interface)
{
    Module *module = ARENA_NEW(&context->arena, Module);
    *module = (Module){.context = context, .types = types, .interface = interface};
    module->limits = &LIMITS_DEFAULT;
    ARRAY_RESERVE(&context->arena, &module->leaves, 128);
    table_reserve(&context->arena, &module->leaf_table, 128);
    return module;
}

Module *ir_module_fork(const Module *source)
{
    Arena *arena = &source->context->arena;
    Module *module = ARENA_NEW(arena, Module);
    *module = (Module){source->context,          source->types,
                       source->interface,        source->limits,
                       .leaves = source->leaves, .leaf_table = source->leaf_table};
    module->leaves.items =
        arena_copy(arena, source->leaves.items, source->leaves.capacity * sizeof(Inst));
    module->leaf_table.entries = arena_copy(arena, source->leaf_table.entries,
                                            source->leaf_table.capacity * sizeof(TableEntry));
    return module;
}

Func *ir_func_new(Module *module, const Signature *signature)
{
    Func *func = ARENA_NEW(&module->context->arena, Func);
    func->signature = signature;
    func->storage = arena_open(module->context->heap);
    return func;
}

void ir_copy_body(Func *func, const Func *source)
{
    func->contents = source->contents;
    ARRAY_RESERVE(&func->storage, &func->insts, source->insts.count);
    ARRAY_FOR(ref, &source->insts) {
        Inst inst = source->insts.items[ref];
        inst.arg = arena_copy(&func->storage, inst.arg, ir_stored_arg_count(&inst) * sizeof(Ref));
        func->insts.items[func->insts.count++] = inst;
    }
}

static Ref add_leaf(Module *module, uint32_t hash, Op op, const Type *type)
{
    Arena *arena = &module->context->arena;
    Ref ref = module->leaves.count | REF_LEAF_BIT;
    ARRAY_PUSH(arena, &module->leaves, (Inst){.op = op, .type = type});
    table_add(arena, &module->leaf_table, hash, ref);
    return ref;
}

Ref ir_constant(Module *module, const Type *type, const Scalar *value)
{
    uint64_t state = hash_mix_pointer(OP_CONSTANT, type);
    for (uint32_t i = 0; i < type->components; i++)
        state = hash_mix(state, value[i].bits);
    uint32_t hash = hash_finish(state);
    size_t size = type->components * sizeof *value;

    TableProbe probe = table_probe(&module->leaf_table, hash);
    for (Ref ref; (ref = table_next(&probe)) != REF_NONE;) {
        const Inst *leaf = ir_leaf(module, ref);
        if (leaf->op == OP_CONSTANT && leaf->type == type && leaf->value->bits == value->bits &&
            (type->components == 1 || memcmp(leaf->value, value, size) == 0))
            return ref;
    }
    const Scalar *copy = arena_copy(&module->context->arena, value, size);
    Ref ref = add_leaf(module, hash, OP_CONSTANT, type);
    ARRAY_LAST(&module->leaves).value = copy;
    return ref;
}

Ref ir_zero(Module *module, const Type *type)
{
    static const Scalar zeros[MAX_BASIC_COMPONENTS];
    if (type->components <= COUNT_OF(zeros)) return ir_constant(module, type, zeros);
    Arena scratch = arena_open(module->context->heap);
    Ref zero = ir_constant(module, type, ARENA_NEW_N(&scratch, Scalar, type->components));
    arena_close(&scratch);
    return zero;
}

Ref ir_undefined(Module *module, const Type *type)
{
    uint32_t hash = hash_finish(hash_mix_pointer(OP_UNDEFINED, type));
    TableProbe probe = table_probe(&module->leaf_table, hash);
    for (Ref ref; (ref = table_next(&probe)) != REF_NONE;) {
        const Inst *leaf = ir_leaf(module, ref);
        if (leaf->op == OP_UNDEFINED && leaf->type == type) return ref;
    }
    return add_leaf(module, hash, OP_UNDEFINED, type);
}

Ref ir_variable(Module *module, Variable *variable)
{
    uint32_t hash = hash_finish(hash_mix_pointer(OP_VARIABLE, variable));
    TableProbe probe = table_probe(&module->leaf_table, hash);
    for (Ref ref; (ref = table_next(&probe)) != REF_NONE;) {
        const Inst *leaf = ir_leaf(module, ref);
        if (leaf->op == OP_VARIABLE && leaf->variable == variable) return ref;
    }
    Storage storage = variable->qualifiers.storage;
    bool is_fixed = storage == STORAGE_INPUT || storage == STORAGE_UNIFORM;
    Ref ref = add_leaf(module, hash, OP_VARIABLE, variable->type);
    Inst *leaf = &ARRAY_LAST(&module->leaves);
    leaf->precision = ir_precision(module, variable->qualifiers.precision);
    leaf->flags = is_fixed ? INST_READ_ONLY : 0;
    leaf->pos = variable->span.begin;
    leaf->name = variable->name;
    leaf->variable = variable;
    return ref;
}

Ref ir_local(Module *module, const Name *name, const Type *type, Precision precision)
{
    Variable *local = variable_new(&module->context->arena, name, type, STORAGE_LOCAL);
    local->qualifiers.precision = precision;
    local->usage = USAGE_READ | USAGE_WRITTEN;
    return ir_variable(module, local);
}

Ref ir_local_like(Module *module, const Variable *model)
{
    Ref leaf = ir_local(module, model->name, model->type, model->qualifiers.precision);
    ir_leaf(module, leaf)->variable->qualifiers.flags = model->qualifiers.flags & QUALIFIER_PRECISE;
    return leaf;
}

Ref ir_unset(Module *module, const Name *name, const Type *type, Precision precision)
{
    Ref leaf = ir_local(module, name, type, precision);
    module->leaves.items[ref_leaf_index(leaf)].flags |= INST_READ_ONLY;
    return leaf;
}

/* A function whose calls are being followed, and how far that has come. */
typedef struct Visit {
    Func *func;
    Ref next;
} Visit;

enum { UNORDERED = INT32_MAX, BEING_ORDERED = INT32_MAX - 1 };

static Func *next_unordered_callee(Visit *visit)
{
    while (visit->func->contents & CONTAINS_CALL && visit->next < visit->func->insts.count) {
        const Inst *inst = &visit->func->insts.items[visit->next++];
        if (inst->op == OP_CALL && inst->callee->index == UNORDERED) return inst->callee;
    }
    return NULL;
}

/* A depth-first walk on a stack of its own: a chain of calls is as long as the source likes. */
static void order_from(Module *module, Func *root, Arena *scratch)
{
    ARRAY(Visit) path = {0};
    for (Func *found = root; found || path.count;) {
        if (found) {
            found->index = BEING_ORDERED;
            ARRAY_PUSH(scratch, &path, (Visit){found, REF_FIRST});
        } else {
            Func *done = ARRAY_POP(&path).func;
            done->index = module->funcs.count;
            module->funcs.items[module->funcs.count++] = done;
        }
        found = path.count ? next_unordered_callee(&ARRAY_LAST(&path)) : NULL;
    }
}

void ir_order_functions(Module *module)
{
    Arena scratch = arena_open(module->context->heap);
    uint32_t count = module->funcs.count;
    Func **all = arena_copy(&scratch, module->funcs.items, count * sizeof(Func *));
    for (uint32_t i = 0; i < count; i++)
        all[i]->index = UNORDERED;

    module->funcs.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (all[i]->is_exported && all[i] != module->main && all[i]->index == UNORDERED)
            order_from(module, all[i], &scratch);
    }
    if (module->main && module->main->index == UNORDERED)
        order_from(module, module->main, &scratch);

    for (uint32_t i = 0; i < count; i++) {
        if (all[i]->index == UNORDERED) arena_close(&all[i]->storage);
    }
    arena_close(&scratch);
}

const Ref *ir_find_regions(const Func *func, Arena *arena)
{
    Ref *regions = ARENA_TAKE_N(arena, Ref, func->insts.count);
    Ref region = REF_NONE;
    regions[REF_NONE] = REF_NONE;
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        const Inst *inst = &func->insts.items[ref];
        if (op_has(inst->op, OPF_DIVIDES | OPF_CLOSES)) region = regions[inst->opener];
        regions[ref] = region;
        if (op_has(inst->op, OPF_OPENS | OPF_DIVIDES)) region = ref;
    }
    return regions;
}

const Ref *ir_find_sole_users(const Func *func, Arena *arena)
{
    Ref *users = ARENA_NEW_N(arena, Ref, func->insts.count);
    bool *is_used = ARENA_NEW_N(arena, bool, func->insts.count);
    Ref *outer_regions = ARENA_TAKE_N(arena, Ref, func->insts.count); /* by opener */
    Ref region = REF_NONE;
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        const Inst *inst = &func->insts.items[ref];
        /* A value that is visible is of this region if it follows the region's marker. */
        IR_FOR_STORED_ARGS(i, inst) {
            Ref arg = ref_unless_leaf(inst->arg[i]);
            users[arg] = ref * (!is_used[arg] & (arg > region));
            is_used[arg] = true;
        }
        if (!op_has(inst->op, OPF_OPENS | OPF_DIVIDES | OPF_CLOSES)) continue;
        outer_regions[ref] = region;
        region = inst->op == OP_END ? outer_regions[inst->opener] : ref;
    }
    return users;
}
