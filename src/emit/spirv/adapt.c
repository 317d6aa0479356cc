/* adapt.c - copies a module, and moves each use of an interface variable to its Home.
 *
 * The way into something that was split or flattened has no counterpart until it ends.  So it is
 * followed as a Path, through places and through values alike, and only its end is built. */
#include "emit/spirv/adapt.h"

#include "emit/expand.h"
#include "opt/opt.h"

typedef struct Path {
    const Home *home; /* NULL if the instruction has a copy */
    Ref index;        /* into the dimensions passed so far, as one; or REF_NONE */
} Path;

typedef struct Adapter {
    const Plan *plan;
    const Home **homes; /* by leaf */
    Ref *stand_ins;     /* likewise */
    uint32_t fetched_count;
    Builder *b;
    Path *paths; /* by instruction of the function */
} Adapter;

/* The passes that follow replace instructions without changing them, so operands are shared. */
static Module *copy_module(const Module *source)
{
    Arena *arena = &source->context->arena;
    Module *module = ir_module_fork(source);
    module->funcs.items = ARENA_TAKE_N(arena, Func *, source->funcs.count);
    module->funcs.count = module->funcs.capacity = source->funcs.count;
    ARRAY_FOR(i, &source->funcs) {
        const Func *original = source->funcs.items[i];
        Func *func = module->funcs.items[i] = arena_copy(arena, original, sizeof *original);
        func->storage = arena_open(source->context->heap);
        func->is_exported = original == source->main;
        if (source->funcs.count == 1) continue;
        func->insts.items =
            arena_copy(&func->storage, original->insts.items, func->insts.count * sizeof(Inst));
        for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
            Inst *inst = &func->insts.items[ref];
            if (inst->op == OP_CALL) inst->callee = module->funcs.items[inst->callee->index];
        }
    }
    module->main = module->funcs.items[source->main->index];
    return module;
}

/* ---- Paths ---- */

static Ref build_int(Builder *b, uint32_t number)
{
    return build_number(b, type_scalar(SCALAR_INT), number);
}

/* outer * length + inner, which is not uniform if either is not. */
static Ref combine_indices(Builder *b, Ref outer, uint32_t length, Ref inner)
{
    Site site = b->site;
    b->site.precision = PRECISION_HIGH;
    Ref sum = build_convert(b, outer, SCALAR_INT);
    if (length != 1) sum = build_binary(b, OP_MUL, sum, build_int(b, length));
    sum = build_binary(b, OP_ADD, sum, build_convert(b, inner, SCALAR_INT));
    Inst mark = *builder_inst(b, builder_inst(b, outer)->op == OP_NONUNIFORM ? outer : inner);
    if (mark.op == OP_NONUNIFORM) {
        mark.type = builder_type(b, sum);
        mark.arg = &sum;
        sum = build_inst(b, &mark);
    }
    b->site = site;
    return sum;
}

Ref spirv_build_home(Builder *b, const Home *home, Ref index)
{
    Ref place = ir_variable(b->module, home->variable);
    if (home->member >= 0) place = build_member(b, place, (uint32_t)home->member);
    if (!home->is_array) return place;
    if (!index) return build_element(b, place, build_int(b, home->first));
    if (home->first) index = combine_indices(b, index, 1, build_int(b, home->first));
    return build_element(b, place, index);
}

/* A home may have another type than the code expects: another stage's declaration of the same
 * struct, a longer gl_TexCoord, or ints for bools.  Such values go part by part. */
static Ref load_as(Builder *b, Ref place, const Type *type)
{
    if (builder_type(b, place) == type || type_is_opaque(type)) return build_load(b, place);
    if (type_is_basic(type)) {
        Ref stored = build_load(b, place);
        return build_binary(b, OP_NOT_EQUAL, stored, ir_zero(b->module, builder_type(b, place)));
    }
    uint32_t count = type_part_count(type);
    Ref *parts = ARENA_TAKE_N(&b->scratch, Ref, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = load_as(b, build_part_of_place(b, place, i), type_part(type, i));
    return build_op(b, OP_CONSTRUCT, type, parts, count);
}

static void store_as(Builder *b, Ref place, Swizzle swizzle, Ref value)
{
    const Type *type = builder_type(b, value);
    if (builder_type(b, place) == type || type_is_basic(type)) {
        build_store(b, place, swizzle, value);
        return;
    }
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        Ref part = build_part_of_place(b, place, i);
        store_as(b, part, SWIZZLE_EMPTY, build_part(b, value, i));
    }
}

static bool ends_at(const Home *home, const Type *type)
{
    return !home->members && !(home->flattens && type->kind == TYPE_ARRAY);
}

static Path path_of(const Adapter *a, Ref ref)
{
    if (!ref_is_leaf(ref)) return a->paths[ref];
    const Home *home = a->homes[ref_leaf_index(ref)];
    return (Path){home && !ends_at(home, builder_type(a->b, ref)) ? home : NULL, REF_NONE};
}

static void extend_path(Adapter *a, Rebuild *rb, Ref ref, Path path)
{
    Builder *b = a->b;
    const Inst *inst = rebuild_source(rb, ref);
    const Type *whole = rebuild_source(rb, inst->arg[0])->type;
    if (inst->op != OP_LOAD && whole->kind != TYPE_ARRAY) {
        path.home = &path.home->members[inst->index];
    } else if (inst->op != OP_LOAD) {
        Ref index =
            inst->op == OP_EXTRACT ? build_int(b, inst->index) : rebuild_value(rb, inst->arg[1]);
        path.index = path.index ? combine_indices(b, path.index, whole->length, index) : index;
    }
    if (!ends_at(path.home, inst->type)) {
        a->paths[ref] = path;
        return;
    }
    Ref place = spirv_build_home(b, path.home, path.index);
    rebuild_set(rb, ref, ir_is_place(inst) ? place : load_as(b, place, inst->type));
}

static bool takes_part(Op op)
{
    return op == OP_MEMBER || op == OP_ELEMENT || op == OP_LOAD || op == OP_EXTRACT ||
           op == OP_INDEX;
}

/* ---- Instructions ---- */

static bool may_take_opaque(const Inst *inst, const Inst *operand)
{
    if (inst->op == OP_LOAD)
        return type_is_opaque(operand->type) &&
               (operand->op != OP_VARIABLE ||
                operand->variable->qualifiers.storage == STORAGE_UNIFORM);
    return (operand->op == OP_COMBINE || takes_part(operand->op)) &&
           (op_has(inst->op, OPF_INTRINSIC) || inst->op == OP_COMBINE ||
            operand->type->kind == TYPE_SUBROUTINE);
}

static void prepare_operands(Adapter *a, const Rebuild *rb, const Inst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        Ref arg = inst->arg[i];
        const Inst *operand = rebuild_source(rb, arg);
        if (operand->type->traits & HOLDS_OPAQUE && !may_take_opaque(inst, operand))
            spirv_refuse(a->plan, span_at(inst->pos), "a sampler that is chosen in this way");
        const Home *home = ref_is_leaf(arg) ? a->homes[ref_leaf_index(arg)] : NULL;
        if (home) a->stand_ins[ref_leaf_index(arg)] = spirv_build_home(a->b, home, REF_NONE);
    }
}

static bool completes_vertex(const Module *module, const Func *func, const Inst *inst)
{
    if (module->interface->dialect.stage == STAGE_GEOMETRY) return inst->op == OP_EMIT_VERTEX;
    return inst->op == OP_RETURN && func == module->main;
}

static Ref rewrite_call(Builder *b, const Inst *call, const Ref *args)
{
    Variable *const *params = call->callee->signature->params;
    Inst shape = *call;
    shape.arg = arena_copy(&b->scratch, args, call->arg_count * sizeof *args);
    for (uint32_t i = 0; i < call->arg_count; i++) {
        if (builder_type(b, args[i]) == params[i]->type) continue;
        shape.arg[i] = ir_local_like(b->module, params[i]);
        build_store(b, shape.arg[i], SWIZZLE_EMPTY, load_as(b, args[i], params[i]->type));
    }
    Ref result = build_inst(b, &shape);
    for (uint32_t i = 0; i < call->arg_count; i++)
        if (shape.arg[i] != args[i])
            store_as(b, args[i], SWIZZLE_EMPTY, build_load(b, shape.arg[i]));
    return result;
}

/* Places take their types from their homes.  REF_NONE if a plain copy will do. */
static Ref rewrite(const Adapter *a, const Inst *inst, Ref *args)
{
    switch (inst->op) {
    case OP_MEMBER: return build_member(a->b, args[0], inst->index);
    case OP_ELEMENT: return build_element(a->b, args[0], args[1]);
    case OP_LOAD: return load_as(a->b, args[0], inst->type);
    case OP_CALL: return rewrite_call(a->b, inst, args);
    default: return spirv_legalize(a->plan, a->b, inst, args);
    }
}

static void adapt_inst(Adapter *a, Rebuild *rb, Ref ref)
{
    Builder *b = a->b;
    const Inst *inst = rebuild_source(rb, ref);
    Path path = takes_part(inst->op) ? path_of(a, inst->arg[0]) : (Path){0};
    if (path.home) {
        extend_path(a, rb, ref, path);
        return;
    }
    /* Inlining leaves these behind, unused. */
    if (inst->op == OP_CONSTRUCT && inst->type->traits & HOLDS_OPAQUE) return;
    prepare_operands(a, rb, inst);
    if (completes_vertex(b->module, rb->source, inst)) spirv_bridge_outputs(a->plan, b);

    if (inst->op == OP_STORE) {
        const Ref *args = rebuild_operands(rb, inst, 0);
        store_as(b, args[0], (Swizzle)inst->index, args[1]);
        return;
    }
    bool computes = inst->arg_count && !op_has(inst->op, OPF_CONTROL);
    Ref value = computes ? rewrite(a, inst, rebuild_operands(rb, inst, 0)) : REF_NONE;
    if (value)
        rebuild_set(rb, ref, value);
    else
        rebuild_copy(rb, ref);
}

static void adapt_function(Adapter *a, Module *module, Func *func)
{
    Builder builder;
    builder_begin(&builder, module, ADAPTING_RULES, func->insts.count + func->insts.count / 2);
    a->b = &builder;
    a->paths = ARENA_NEW_N(&builder.scratch, Path, func->insts.count);
    Rebuild rb = rebuild_begin(&builder, func);
    rb.leaves = a->stand_ins;
    if (func == module->main) spirv_bridge_inputs(a->plan, &builder, a->fetched_count);
    for (Ref ref; (ref = rebuild_next(&rb)) != REF_NONE;)
        adapt_inst(a, &rb, ref);
    builder_finish(&builder, func);
    a->b = NULL;
}

/* ---- The whole ---- */

/* How many of the first elements of an array the code may use. */
static uint32_t elements_used(const Module *module, const Variable *array)
{
    uint32_t count = 0;
    ARRAY_FOR(f, &module->funcs) {
        const Func *func = module->funcs.items[f];
        for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
            const Inst *inst = &func->insts.items[ref];
            for (uint32_t i = 0; i < inst->arg_count; i++) {
                const Inst *operand = ir_inst(module, func, inst->arg[i]);
                if (operand->op != OP_VARIABLE || operand->variable != array) continue;
                const Inst *index = ir_inst(module, func, inst->arg[inst->arg_count - 1]);
                if (inst->op != OP_ELEMENT || index->op != OP_CONSTANT ||
                    scalar_uint(*index->value) >= array->type->length)
                    return array->type->length;
                count = MAX(count, scalar_uint(*index->value) + 1);
            }
        }
    }
    return count;
}

/* gl_FragData has room for more attachments than most devices have. */
static void shorten_colors(Module *module, const Variable *source, Variable *port)
{
    uint32_t length = MAX(elements_used(module, source), 1);
    port->type = type_array(module->types, source->type->element, length);
}

static void find_homes(Adapter *a, Module *module, Arena *arena)
{
    a->homes = ARENA_NEW_N(arena, const Home *, module->leaves.count);
    a->stand_ins = ARENA_NEW_N(arena, Ref, module->leaves.count);
    ARRAY_FOR(i, &module->leaves) {
        const Inst *leaf = &module->leaves.items[i];
        if (leaf->op != OP_VARIABLE) continue;
        const Home *home = a->homes[i] = pointer_map_get(&a->plan->homes, leaf->variable);
        BuiltinVariableId id = leaf->variable->builtin;
        if (home && (id == BUILTIN_FRAG_DATA || id == BUILTIN_SECONDARY_FRAG_DATA))
            shorten_colors(module, leaf->variable, home->variable);
        if (id == BUILTIN_LAST_FRAG_DATA) a->fetched_count = elements_used(module, leaf->variable);
    }
}

Module *spirv_adapt(const Plan *plan, const Module *source)
{
    Module *module = copy_module(source);
    spirv_dispatch_subroutines(plan, module);
    opt_inline_opaque(module);

    Arena scratch = arena_open(module->context->heap);
    Adapter adapter = {.plan = plan, .fetched_count = UINT32_MAX};
    find_homes(&adapter, module, &scratch);
    ARRAY_FOR(i, &module->funcs)
        adapt_function(&adapter, module, module->funcs.items[i]);
    arena_close(&scratch);
    ir_check(module, "adapting to SPIR-V");
    return module;
}
