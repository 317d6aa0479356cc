/* copy.c - copies a module with its interface, variables, signatures and structs, so that the other
 * passes may change any of them.  On the way, names become legal, and precisions the target's.
 *
 * Desktop GLSL computes all in 32 bits whatever it declares, so in
 * GLSL ES all that comes from it is highp. */
#include "emit/translate/translator.h"

typedef struct Copier {
    Translator *t;
    Arena *arena;
    const Module *source;
    PointerMap copies;  /* of types and variables */
    PointerMap globals; /* the copies of those that are not constants, by name */
    Ref *leaves;        /* by the index of the source's */
} Copier;

static Precision copy_precision(const Copier *c, Precision precision)
{
    if (!c->t->source->es && dialect_has_precision(c->t->target)) {
        precision = ir_precision(c->source, precision);
        return precision ? precision : PRECISION_HIGH;
    }
    return ir_precision(c->t->module, ir_precision(c->source, precision));
}

/* Without the keyword, the instructions still say which operations keep their order. */
static void copy_precise(const Copier *c, Qualifiers *qualifiers)
{
    if (qualifiers->flags & QUALIFIER_PRECISE &&
        !target_takes(c->t, availability_of(FEATURE_PRECISE), REACH_EXTENSION))
        qualifiers->flags &= (uint16_t)~QUALIFIER_PRECISE;
}

/* The printer finds its own name for anything private, but takes any form of name to be allowed. */
static const Name *copy_private_name(const Copier *c, const Name *name)
{
    return name && names_is_ill_formed(c->t, name) ? NULL : name;
}

static const Type *copy_type(Copier *c, const Type *type);
static const Signature *copy_signature(Copier *c, const Signature *source, bool is_public);

/* A struct of the built-in state that the target lacks is defined like any other. */
static const Name *copy_record_name(const Copier *c, const Type *type)
{
    Translator *t = c->t;
    const Name *name = type->record->name;
    if (type->kind != TYPE_STRUCT || !name || !name_starts_with(name, "gl_"))
        return names_legal(t, name, true);
    BuiltinEnvironment environment = {&t->context->names, c->source->types, t->target,
                                      c->source->limits};
    if (!t->target->vulkan && builtin_struct(&environment, name->text)) return name;
    return names_fresh(t, "shale_%s", name->text + strlen("gl_"));
}

static const Type *copy_record(Copier *c, const Type *type)
{
    Record *record = arena_copy(c->arena, type->record, sizeof *record);
    record->name = copy_record_name(c, type);
    record->members =
        arena_copy(c->arena, record->members, record->member_count * sizeof *record->members);
    for (uint32_t i = 0; i < record->member_count; i++) {
        Member *member = &record->members[i];
        member->name = names_legal(c->t, member->name, type->kind == TYPE_BLOCK);
        member->type = copy_type(c, member->type);
        member->qualifiers.precision = copy_precision(c, member->qualifiers.precision);
    }
    if (record->signature) record->signature = copy_signature(c, record->signature, false);
    return type_declare(c->source->types, type->kind, record);
}

static const Type *copy_type(Copier *c, const Type *type)
{
    if (type->kind == TYPE_ARRAY) {
        const Type *element = copy_type(c, type->element);
        return c->t->target->vulkan ? type_array_like(c->source->types, element, type)
                                    : type_array(c->source->types, element, type->length);
    }
    /* to_vulkan.c has scaled the coordinates for this. */
    if (type->dimension == DIM_RECT && c->t->target->vulkan)
        return type_opaque_like(type->kind, &(Type){.scalar = type->scalar, .dimension = DIM_2D},
                                type->is_shadow);
    if (!type->record) return type;
    const Type *copy = pointer_map_get(&c->copies, type);
    if (copy) return copy;
    copy = copy_record(c, type);
    pointer_map_put(&c->t->scratch, &c->copies, type, (void *)copy);
    return copy;
}

static Variable *copy_variable(Copier *c, const Variable *source)
{
    Variable *copy = pointer_map_get(&c->copies, source);
    if (copy) return copy;
    copy = arena_copy(c->arena, source, sizeof *source);
    pointer_map_put(&c->t->scratch, &c->copies, source, copy);
    Storage storage = source->qualifiers.storage;
    bool is_public =
        storage_is_interface(storage) || (storage == STORAGE_GLOBAL && c->source->is_lone_unit);
    copy->name =
        is_public ? names_legal(c->t, source->name, true) : copy_private_name(c, source->name);
    copy->type = copy_type(c, source->type);
    if (!storage_is_interface(storage)) copy_precise(c, &copy->qualifiers);
    /* The next stage may read what this never writes, which the earliest versions do not allow. */
    if (storage == STORAGE_OUTPUT && dialect_since(&c->source->interface->dialect, 130, 100))
        copy->usage |= USAGE_WRITTEN;
    if (!type_innermost(source->type)->record)
        copy->qualifiers.precision = copy_precision(c, source->qualifiers.precision);
    /* What to_vulkan.c adds for framebuffer fetch has none, and no default. */
    if (source->type->kind == TYPE_SUBPASS_INPUT && !copy->qualifiers.precision)
        copy->qualifiers.precision = ir_precision(c->t->module, PRECISION_HIGH);
    return copy;
}

static const Signature *copy_signature(Copier *c, const Signature *source, bool is_public)
{
    Signature *copy = arena_copy(c->arena, source, sizeof *source);
    copy_precise(c, &copy->qualifiers);
    if ((is_public && !name_is(source->name, "main")) || !copy_private_name(c, source->name))
        copy->name = names_legal(c->t, source->name, true);
    copy->result = copy_type(c, source->result);
    if (source->result != type_void())
        copy->qualifiers.precision = copy_precision(c, source->qualifiers.precision);
    copy->params = ARENA_TAKE_N(c->arena, Variable *, source->param_count);
    for (uint32_t i = 0; i < source->param_count; i++)
        copy->params[i] = copy_variable(c, source->params[i]);
    memset(&copy->subroutine_types, 0, sizeof copy->subroutine_types);
    if (c->t->target->vulkan) {
        copy->qualifiers.layout = NULL; /* a subroutine has become a plain function */
        return copy;
    }
    ARRAY_FOR(i, &source->subroutine_types) {
        const Type *type = copy_type(c, source->subroutine_types.items[i]);
        ARRAY_PUSH(c->arena, &copy->subroutine_types, type);
    }
    return copy;
}

static Ref copy_leaf(Copier *c, const Inst *leaf)
{
    Module *module = c->t->module;
    const Type *type = copy_type(c, leaf->type);
    Ref ref = leaf->op == OP_CONSTANT   ? ir_constant(module, type, leaf->value)
              : leaf->op == OP_VARIABLE ? ir_variable(module, copy_variable(c, leaf->variable))
                                        : ir_undefined(module, type);
    Inst *copy = &module->leaves.items[ref_leaf_index(ref)];
    copy->flags = leaf->flags;
    if (leaf->op == OP_CONSTANT) copy->name = copy_private_name(c, leaf->name);
    return ref;
}

/* GLSL 1.10 alone keeps the names of variables apart from those of functions.  A variable called
 * `main` gives way, since every unit knows that it must. */
static bool is_also_a_variable(const Copier *c, const Name *name)
{
    return c->t->source->version == 110 && c->t->target->version != 110 && !name_is(name, "main") &&
           pointer_map_get(&c->globals, name);
}

static void copy_function(Copier *c, const Func *source)
{
    Module *module = c->t->module;
    bool is_public = source->is_exported || !source->insts.count;
    Func *func = ir_func_new(module, copy_signature(c, source->signature, is_public));
    /* ES 1.00 section 4.2.6; other units call the function by this name, so it cannot be
     * changed. */
    const Name *name = func->signature->name;
    if (is_public && name && c->t->target->es && !c->t->source->es &&
        builtin_is_declared(builtin_find(name->text), c->t->target))
        target_need(c->t, availability_of(FEATURE_NEVER), source, source->signature->span,
                    "in an unlinked unit, a function named '%s'", name->text);
    if (is_public && name && is_also_a_variable(c, name))
        target_need(c->t, availability_of(FEATURE_NEVER), source, source->signature->span,
                    "in an unlinked unit, a function and a variable both named '%s'", name->text);
    func->index = source->index;
    func->is_exported = source->is_exported;
    ARRAY_PUSH(c->arena, &module->funcs, func);
    ir_copy_body(func, source);
    ARRAY_FOR(ref, &func->insts) {
        Inst *inst = &func->insts.items[ref];
        inst->type = copy_type(c, inst->type);
        inst->precision = copy_precision(c, inst->precision);
        inst->name = copy_private_name(c, inst->name);
        for (uint32_t i = 0; i < inst->arg_count; i++)
            if (ref_is_leaf(inst->arg[i])) inst->arg[i] = c->leaves[ref_leaf_index(inst->arg[i])];
        if (inst->op == OP_CALL) inst->callee = module->funcs.items[inst->callee->index];
    }
}

static void copy_interface(Copier *c, const Interface *source)
{
    Interface *interface = c->t->interface;
    *interface = (Interface){.dialect = interface->dialect,
                             .input_layout = source->input_layout,
                             .output_layout = source->output_layout,
                             .xfb_strides = source->xfb_strides,
                             .per_vertex_layout = source->per_vertex_layout,
                             .all_outputs_invariant = source->all_outputs_invariant};
    if (c->t->target->vulkan) interface->formulas = source->formulas;
    for (size_t axis = 0; axis < COUNT_OF(source->work_group_size); axis++)
        if (source->work_group_size[axis])
            interface->work_group_size[axis] = copy_variable(c, source->work_group_size[axis]);
    ARRAY_FOR(i, &source->globals) {
        const Variable *variable = source->globals.items[i];
        Variable *copy = copy_variable(c, variable);
        names_set_origin(c->t, copy, "%s", names_origin(c->t, variable));
        ARRAY_PUSH(c->arena, &interface->globals, copy);
        if (copy->name && !(copy->qualifiers.flags & QUALIFIER_CONST))
            pointer_map_put(&c->t->scratch, &c->globals, copy->name, copy);
    }
}

void translate_copy(Translator *t, const Module *source)
{
    Copier c = {.t = t, .arena = &t->context->arena, .source = source};
    t->module = ir_module_new(t->context, source->types, t->interface);
    t->module->limits = source->limits;
    t->module->is_lone_unit = source->is_lone_unit;
    copy_interface(&c, source->interface);
    c.leaves = ARENA_TAKE_N(&t->scratch, Ref, source->leaves.count);
    ARRAY_FOR(i, &source->leaves)
        c.leaves[i] = copy_leaf(&c, &source->leaves.items[i]);
    ARRAY_FOR(i, &source->funcs)
        copy_function(&c, source->funcs.items[i]);
    if (source->main) t->module->main = t->module->funcs.items[source->main->index];
}
