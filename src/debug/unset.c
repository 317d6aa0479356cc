/* unset.c - follows values that were never set, and probes the places where one has an effect.
 *
 * Each value has marks: floats in the value's own shape, which are 0 for a component that is set,
 * and otherwise name the variable that it was first read from.  Each variable that only its
 * invocation sees has a home for its marks.  Copying and arithmetic pass marks on, component by
 * component, so a half-filled vector or struct may be moved about freely.  A fault is a marked
 * value that decides a branch, is an index, goes to a built-in with effects, or leaves the shader.
 *
 * No function calls itself, so the marks of parameters and results can pass through homes too.
 * Throughout, REF_NONE stands for marks that are all 0. */
#include "debug/instrumenter.h"

static Ref mark_for(Instrumenter *in, Variable *variable)
{
    return build_number(in->b, type_scalar(SCALAR_FLOAT),
                        ref_leaf_index(ir_variable(in->module, variable)) + 1);
}

const Variable *unset_origin(const Module *module, float mark)
{
    return module->leaves.items[(uint32_t)mark - 1].variable;
}

/* ---- Shapes ---- */

/* Recursion here and below is bounded by LIMIT_MAX_TYPE_DEPTH. */
static const Type *mark_type(Instrumenter *in, const Type *type)
{
    Types *types = in->module->types;
    if (type_is_basic(type)) return type_with_scalar(type, SCALAR_FLOAT);
    if (type->kind == TYPE_ARRAY)
        return type_array(types, mark_type(in, type->element), type->length);
    if (type->kind != TYPE_STRUCT) return type_scalar(SCALAR_FLOAT);
    const Type *known = pointer_map_get(&in->mark_types, type);
    if (known) return known;

    Record *record = arena_copy(types->arena, type->record, sizeof *record);
    record->members = ARENA_NEW_N(types->arena, Member, record->member_count);
    for (uint32_t i = 0; i < record->member_count; i++) {
        const Member *member = &type->record->members[i];
        record->members[i] = (Member){member->name, .type = mark_type(in, member->type)};
    }
    known = type_declare(types, TYPE_STRUCT, record);
    pointer_map_put(&in->scratch, &in->mark_types, type, (void *)known);
    return known;
}

/* Marks of that type, with `mark` in every component. */
static Ref spread(Instrumenter *in, const Type *type, Ref mark)
{
    if (!mark) return ir_zero(in->module, type);
    if (type_is_basic(type)) return build_splat(in->b, type, mark);
    uint32_t count = type_part_count(type);
    Ref *parts = ARENA_TAKE_N(&in->b->scratch, Ref, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = i && type->kind == TYPE_ARRAY ? parts[0] : spread(in, type_part(type, i), mark);
    return build_op(in->b, OP_CONSTRUCT, type, parts, count);
}

static Ref join(Builder *b, Ref x, Ref y)
{
    return x && y ? build_binary(b, OP_MAX, x, y) : x ? x : y;
}

/* One mark for all the components. */
static Ref gather(Builder *b, Ref marks)
{
    if (!marks || builder_type(b, marks)->kind == TYPE_SCALAR) return marks;
    Ref mark = REF_NONE;
    for (uint32_t i = 0; i < type_part_count(builder_type(b, marks)); i++)
        mark = join(b, mark, gather(b, build_part(b, marks, i)));
    return mark;
}

/* ---- Homes ---- */

static Ref home_for(Instrumenter *in, const void *owner, const Type *type)
{
    Variable *home = pointer_map_get(&in->mark_homes, owner);
    if (!home) {
        home = variable_new(&in->module->context->arena, NULL, mark_type(in, type), STORAGE_GLOBAL);
        pointer_map_put(&in->scratch, &in->mark_homes, owner, home);
    }
    return ir_variable(in->module, home);
}

static bool is_followed(const Module *module, const Variable *variable)
{
    const Qualifiers *qualifiers = &variable->qualifiers;
    if (qualifiers->storage != STORAGE_OUTPUT) return !storage_is_interface(qualifiers->storage);
    return module->interface->dialect.stage != STAGE_TESS_CONTROL &&
           type_innermost(variable->type)->kind != TYPE_BLOCK &&
           !(qualifiers->flags & QUALIFIER_FETCHED);
}

/* Of a value of the source; or, of a place, where its marks are kept. */
static Ref marks_of(Instrumenter *in, Ref ref)
{
    if (!ref_is_leaf(ref)) return in->marks[ref];
    const Inst *leaf = ir_leaf(in->module, ref);
    if (leaf->op != OP_VARIABLE || !is_followed(in->module, leaf->variable)) return REF_NONE;
    return home_for(in, leaf->variable, leaf->type);
}

static Ref whole_marks_of(Instrumenter *in, Ref value)
{
    Ref marks = marks_of(in, value);
    return marks ? marks
                 : spread(in, mark_type(in, rebuild_source(&in->rb, value)->type), REF_NONE);
}

static void fill(Instrumenter *in, Ref home, Ref mark)
{
    build_store(in->b, home, SWIZZLE_EMPTY, spread(in, builder_type(in->b, home), mark));
}

static void declare_unset(Instrumenter *in, Variable *variable)
{
    fill(in, home_for(in, variable, variable->type), mark_for(in, variable));
}

static void declare_globals(Instrumenter *in)
{
    for (uint32_t i = 0, count = in->module->leaves.count; i < count; i++) {
        if (in->module->leaves.items[i].op != OP_VARIABLE) continue;
        Variable *variable = in->module->leaves.items[i].variable;
        Storage storage = variable->qualifiers.storage;
        if (variable->name && is_followed(in->module, variable) &&
            (storage == STORAGE_GLOBAL || storage == STORAGE_OUTPUT))
            declare_unset(in, variable);
    }
}

/* ---- Uses ---- */

static void check_use(Instrumenter *in, Ref value, const char *use, const char *name)
{
    Builder *b = in->b;
    const Inst *used = rebuild_source(&in->rb, value);
    Ref marks = ir_is_place(used) ? REF_NONE : marks_of(in, value);
    if (!marks) return;
    Ref mark = gather(b, marks);
    Ref zero = ir_zero(in->module, type_scalar(SCALAR_FLOAT));
    ProbeDraft draft = probe_draft(b, build_binary(b, OP_NOT_EQUAL, mark, zero));
    text_format(&draft.text, name ? "%s '%s'" : "%s", use, name);
    probe_add_value(&draft, used->type->kind == TYPE_VECTOR ? marks : mark);
    probe_build(&draft, (Probe){.kind = PROBE_UNSET});
}

static void check_operands(Instrumenter *in, const Inst *inst, const char *use, const char *name)
{
    for (uint32_t i = 0; i < inst->arg_count; i++)
        check_use(in, inst->arg[i], use, name);
}

/* The next stage need not read all of a varying or of an array, and so it is common to
 * set a part. */
static void check_output(Instrumenter *in, const Variable *output, Ref value)
{
    Builder *b = in->b;
    Ref marks = marks_of(in, value);
    if (!marks || !type_is_vector_or_scalar(output->type)) return;
    if (!output->builtin && in->module->interface->dialect.stage != STAGE_FRAGMENT) {
        in->marks[value] = build_part(b, marks, 0);
        for (uint32_t i = 1; i < output->type->rows; i++)
            in->marks[value] = build_binary(b, OP_MIN, in->marks[value], build_part(b, marks, i));
    }
    check_use(in, value, "reaches the output", output->name->text);
}

static void follow_probe(Instrumenter *in, const Inst *inst)
{
    const Probe *probe = inst->probe;
    if (probe->kind == PROBE_START) declare_globals(in);
    if (probe->kind == PROBE_DECLARATION) declare_unset(in, probe->variable);
    if (probe->kind == PROBE_RESULT) check_operands(in, inst, "reaches the result", NULL);
    if (probe->kind == PROBE_OUTPUT) check_output(in, probe->variable, inst->arg[1]);
}

static void follow_store(Instrumenter *in, const Inst *inst)
{
    Ref home = marks_of(in, inst->arg[0]);
    if (home)
        build_store(in->b, home, (Swizzle)inst->index, whole_marks_of(in, inst->arg[1]));
    else
        check_use(in, inst->arg[1], "is stored where others can read it", NULL);
}

/* ---- Calls ---- */

/* A subroutine cannot be known at its call, so its parameters carry no marks in. */
static bool passes_marks(const Inst *call)
{
    return call->op == OP_CALL && !call->callee->signature->subroutine_types.count;
}

static void enter_call(Instrumenter *in, const Inst *call)
{
    if (!passes_marks(call)) {
        check_operands(in, call, "is passed to a subroutine", NULL);
        return;
    }
    for (uint32_t i = 0; i < call->arg_count; i++) {
        const Variable *param = call->callee->signature->params[i];
        Ref home = home_for(in, param, param->type);
        Ref marks = marks_of(in, call->arg[i]);
        if (marks && param->qualifiers.storage != STORAGE_PARAM_IN)
            marks = build_load(in->b, marks);
        if (marks)
            build_store(in->b, home, SWIZZLE_EMPTY, marks);
        else
            fill(in, home, REF_NONE);
    }
}

static Ref leave_call(Instrumenter *in, const Inst *call)
{
    for (uint32_t i = 0; i < call->arg_count; i++) {
        const Inst *arg = rebuild_source(&in->rb, call->arg[i]);
        Ref home = ir_is_place(arg) ? marks_of(in, call->arg[i]) : REF_NONE;
        if (home && passes_marks(call)) {
            Ref inside = home_for(in, call->callee->signature->params[i], arg->type);
            build_store(in->b, home, SWIZZLE_EMPTY, build_load(in->b, inside));
        } else if (home) {
            fill(in, home, REF_NONE);
        }
    }
    if (call->type == type_void() || call->op != OP_CALL) return REF_NONE;
    return build_load(in->b, home_for(in, call->callee, call->type));
}

/* ---- Values ---- */

/* The same operation on the marks of its first `count` operands. */
static Ref mirror(Instrumenter *in, const Inst *inst, uint32_t count)
{
    bool is_marked = false;
    for (uint32_t i = 0; i < count; i++)
        is_marked |= marks_of(in, inst->arg[i]) != REF_NONE;
    if (!is_marked) return REF_NONE;
    Inst shape = *inst;
    shape.type = mark_type(in, inst->type);
    shape.arg = rebuild_operands(&in->rb, inst, 0);
    for (uint32_t i = 0; i < count; i++)
        shape.arg[i] = whole_marks_of(in, inst->arg[i]);
    return build_inst(in->b, &shape);
}

static Ref marks_of_arithmetic(Instrumenter *in, const Inst *inst)
{
    Builder *b = in->b;
    const Type *type = mark_type(in, inst->type);
    bool selects = inst->op == OP_SELECT;
    Ref marks = selects ? mirror(in, inst, 2) : REF_NONE;
    for (uint32_t i = selects ? 2 : 0; i < inst->arg_count; i++) {
        Ref more = marks_of(in, inst->arg[i]);
        marks = join(b, marks, op_is_by_component(inst->op) ? more : gather(b, more));
    }
    return marks && builder_type(b, marks) != type ? spread(in, type, marks) : marks;
}

static Ref marks_of_result(Instrumenter *in, const Inst *inst)
{
    switch (inst->op) {
    case OP_MEMBER:
    case OP_ELEMENT:
    case OP_LOAD:
    case OP_SWIZZLE:
    case OP_EXTRACT:
    case OP_INDEX: return mirror(in, inst, 1);
    case OP_CONSTRUCT: return mirror(in, inst, inst->arg_count);
    case OP_PARAM:
        return build_load(in->b,
                          home_for(in, in->rb.source->signature->params[inst->index], inst->type));
    case OP_CALL:
    case OP_CALL_SUBROUTINE: return leave_call(in, inst);
    default:
        return inst->op >= OP_NEG && inst->op <= OP_FIND_MSB ? marks_of_arithmetic(in, inst)
                                                             : REF_NONE;
    }
}

void unset_follow_before(Instrumenter *in, Ref ref)
{
    const Inst *inst = rebuild_source(&in->rb, ref);
    Ref home = REF_NONE;
    switch (inst->op) {
    case OP_IF:
    case OP_SWITCH: check_operands(in, inst, "decides this branch", NULL); break;
    case OP_FOR: check_operands(in, inst, "decides this loop", NULL); break;
    case OP_ELEMENT:
    case OP_INDEX: check_use(in, inst->arg[1], "is used as an index", NULL); break;
    case OP_STORE: follow_store(in, inst); break;
    case OP_PROBE: follow_probe(in, inst); break;
    case OP_DEBUG_PRINT: check_operands(in, inst, "is printed", NULL); break;
    case OP_CALL:
    case OP_CALL_SUBROUTINE: enter_call(in, inst); break;
    case OP_RETURN:
        if (inst->arg_count) home = home_for(in, in->rb.source, in->rb.source->signature->result);
        break;
    case OP_YIELD: home = in->marks[inst->opener]; break;
    default:
        if (op_has(inst->op, OPF_INTRINSIC))
            check_operands(in, inst, "is passed to", builtin_name(inst->builtin));
    }
    if (home) build_store(in->b, home, SWIZZLE_EMPTY, whole_marks_of(in, inst->arg[0]));
}

/* The lowering leaves just one kind of slot: that of an IF which stands for an operator. */
void unset_follow_after(Instrumenter *in, Ref ref)
{
    const Inst *inst = rebuild_source(&in->rb, ref);
    if (inst->op == OP_IF && inst->index) {
        const Type *type = rebuild_source(&in->rb, ir_slot(inst->end, 0))->type;
        in->marks[ref] = ir_local(in->module, NULL, mark_type(in, type), PRECISION_NONE);
    } else if (inst->op == OP_END && in->marks[inst->opener]) {
        in->marks[ir_slot(ref, 0)] = build_load(in->b, in->marks[inst->opener]);
    } else {
        in->marks[ref] = marks_of_result(in, inst);
    }
}
