/* validate.c - checks a module against the rules in ir.h, in one walk over each function. */
#include "ir/ir.h"

typedef struct Validator {
    const Module *module;
    const Func *func;
    Arena scratch;
    Ref *visible_until; /* for each instruction, the end of its region */
    ARRAY(Ref) markers; /* those that began the regions around the current instruction */
    Ref slots_until;    /* the end of the run of SLOTs that has to follow the last marker */
    const char *broken;
} Validator;

static bool require(Validator *v, bool holds, const char *rule)
{
    if (!holds && !v->broken) v->broken = rule;
    return holds;
}

static const Inst *at(const Validator *v, Ref ref)
{
    return ir_inst(v->module, v->func, ref);
}

static const Type *arg_type(const Validator *v, const Inst *inst, uint32_t i)
{
    return at(v, inst->arg[i])->type;
}

static bool wants_place(const Inst *inst, uint32_t i)
{
    switch (inst->op) {
    case OP_MEMBER:
    case OP_ELEMENT:
    case OP_LOAD:
    case OP_STORE:
    case OP_ARRAY_LENGTH: return i == 0;
    case OP_CALL: return inst->callee->signature->params[i]->qualifiers.storage != STORAGE_PARAM_IN;
    default: return intrinsic_takes_place(inst->op, i);
    }
}

static bool check_operands(Validator *v, Ref ref, const Inst *inst)
{
    uint32_t count = op_info(inst->op)->arg_count;
    if (inst->op == OP_CALL) count = inst->callee->signature->param_count;
    if (!require(v, count == ANY_ARGS || count == inst->arg_count, "wrong number of operands"))
        return false;
    for (uint32_t i = inst->arg_count; i < MIN_STORED_ARGS; i++)
        require(v, inst->arg[i] == REF_NONE, "the operands are not padded");
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        Ref arg = inst->arg[i];
        bool is_visible = ref_is_leaf(arg) ? ref_leaf_index(arg) < v->module->leaves.count
                                           : arg && arg < ref && ref < v->visible_until[arg];
        if (!require(v, is_visible, "an operand is not visible")) return false;
        const Inst *operand = at(v, arg);
        require(v, operand->type != type_void(), "an operand has no value");
        require(v, inst->op == OP_CALL_SUBROUTINE || ir_is_place(operand) == wants_place(inst, i),
                "a place stands for a value, or a value for a place");
        require(v, operand->op != OP_UNDEFINED || op_has(inst->op, OPF_CONTROL),
                "an undefined value is used");
    }
    return !v->broken;
}

static void check_by_component(Validator *v, const Inst *inst)
{
    Typing typing = op_info(inst->op)->typing;
    bool has_full_operand = false;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const Type *type = arg_type(v, inst, i);
        bool is_full = type->rows == inst->type->rows && type->columns == inst->type->columns;
        has_full_operand |= is_full;
        require(v, is_full || type->kind == TYPE_SCALAR, "an operand has another shape");
        if (typing == TYPING_SAME || (inst->op == OP_SELECT && i < 2))
            require(v, type->scalar == inst->type->scalar, "an operand has another scalar kind");
        if (typing == TYPING_COMPARE)
            require(v, type->scalar == arg_type(v, inst, 0)->scalar, "unlike kinds are compared");
    }
    require(v, has_full_operand, "no operand has the result's shape");
}

static void check_constructor(Validator *v, const Inst *inst)
{
    if (inst->type->kind != TYPE_VECTOR) {
        require(v, inst->arg_count == type_part_count(inst->type), "wrong number of parts");
        for (uint32_t i = 0; i < inst->arg_count && !v->broken; i++)
            require(v, arg_type(v, inst, i) == type_part(inst->type, i), "a part has another type");
        return;
    }
    uint32_t components = 0;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const Type *type = arg_type(v, inst, i);
        require(v, type_is_vector_or_scalar(type) && type->scalar == inst->type->scalar,
                "a part has another scalar kind");
        components += type->rows;
    }
    require(v, components == 1 || components == inst->type->rows, "the parts do not fill a vector");
}

/* The type of some components of a vector, or NULL if it lacks one. */
static const Type *swizzled_type(const Type *vector, Swizzle swizzle)
{
    if (vector->kind != TYPE_VECTOR || swizzle_mask(swizzle) >> vector->rows) return NULL;
    return type_vector(vector->scalar, swizzle_count(swizzle));
}

static void check_types(Validator *v, const Inst *inst)
{
    const Type *first = inst->arg_count ? arg_type(v, inst, 0) : type_void();
    const char *rule = "the types do not fit the operation";
    switch (inst->op) {
    case OP_CONSTRUCT: check_constructor(v, inst); break;
    case OP_LOAD: require(v, inst->type == first && first->kind != TYPE_BLOCK, rule); break;
    case OP_SWIZZLE:
        require(v, inst->type == swizzled_type(first, (Swizzle)inst->index), rule);
        break;
    case OP_STORE:
        if (inst->index) first = swizzled_type(first, (Swizzle)inst->index);
        require(v, arg_type(v, inst, 1) == first, rule);
        break;
    case OP_MEMBER:
    case OP_EXTRACT:
        require(v,
                inst->index < type_part_count(first) && inst->type == type_part(first, inst->index),
                rule);
        break;
    case OP_ELEMENT:
    case OP_INDEX:
        require(
            v, inst->type == type_part(first, 0) && scalar_is_integer(arg_type(v, inst, 1)->scalar),
            rule);
        break;
    case OP_CALL:
        require(v, inst->callee->index < v->func->index, "a callee follows its caller");
        for (uint32_t i = 0; i < inst->arg_count; i++)
            require(v, arg_type(v, inst, i) == inst->callee->signature->params[i]->type, rule);
        break;
    case OP_RETURN: require(v, first == v->func->signature->result, rule); break;
    case OP_IF: require(v, first == type_scalar(SCALAR_BOOL), rule); break;
    case OP_FOR:
        for (uint32_t i = 0; i < ir_header_arg_count(OP_FOR); i++)
            require(v, arg_type(v, inst, i) == inst->type, rule);
        break;
    default:
        if (op_is_by_component(inst->op)) check_by_component(v, inst);
        break;
    }
}

static void check_slot_values(Validator *v, const Inst *opener, const Ref *values, uint32_t count)
{
    if (!require(v, count == opener->index, "wrong number of values for the slots")) return;
    for (uint32_t i = 0; i < count; i++)
        require(v, at(v, values[i])->type == at(v, ir_slot(opener->end, i))->type,
                "a value has another type than its slot");
}

static Ref opener_of(const Validator *v, Ref marker)
{
    return op_has(at(v, marker)->op, OPF_OPENS) ? marker : at(v, marker)->opener;
}

static Ref jump_target(const Validator *v, Op jump)
{
    for (uint32_t i = v->markers.count; i-- > 0;) {
        Ref opener = opener_of(v, v->markers.items[i]);
        Op op = at(v, opener)->op;
        if (jump == OP_YIELD) return op == OP_IF ? opener : REF_NONE;
        if (jump == OP_FALL_THROUGH) return op == OP_SWITCH ? opener : REF_NONE;
        if (op_is_loop(op) || (op == OP_SWITCH && jump == OP_BREAK)) return opener;
    }
    return REF_NONE;
}

static Ref region_end(const Validator *v)
{
    return v->markers.count ? at(v, ARRAY_LAST(&v->markers))->next : v->func->insts.count;
}

static void check_jump(Validator *v, Ref ref, const Inst *jump)
{
    require(v, ref + 1 == region_end(v), "a jump is not the last of its region");
    if (!op_writes_slots(jump->op)) return;
    if (require(v, jump->opener && jump->opener == jump_target(v, jump->op),
                "a jump has no target"))
        check_slot_values(v, at(v, jump->opener), jump->arg, jump->arg_count);
    if (jump->op == OP_FALL_THROUGH)
        require(v, at(v, ref + 1)->op == OP_CASE, "the last case falls through");
}

static void check_opener(Validator *v, Ref ref, const Inst *opener)
{
    if (!require(v, opener->end > ref && opener->end + opener->index < region_end(v),
                 "a construct ends outside its region"))
        return;
    uint32_t header_count = ir_header_arg_count(opener->op);
    if (opener->op != OP_IF)
        check_slot_values(v, opener, opener->arg + header_count, opener->arg_count - header_count);

    uint32_t dividers = 0;
    uint32_t defaults = 0;
    for (Ref marker = opener->next; marker != opener->end; marker = at(v, marker)->next) {
        if (!require(v, at(v, marker)->op == (opener->op == OP_IF ? OP_ELSE : OP_CASE),
                     "a marker is of another construct"))
            return;
        dividers++;
        defaults += (at(v, marker)->flags & INST_DEFAULT) != 0;
    }
    require(v, opener->op == OP_SWITCH ? defaults == 1 : dividers == (opener->op == OP_IF),
            "a construct has the wrong regions");
    if (opener->op == OP_FOR) v->visible_until[ref] = opener->end;
    if (op_is_loop(opener->op)) v->slots_until = ir_slot(ref, opener->index);
    ARRAY_PUSH(&v->scratch, &v->markers, ref);
}

static void check_marker(Validator *v, Ref ref, const Inst *marker)
{
    if (!require(v, v->markers.count && ref == region_end(v), "a marker is not linked")) return;
    Ref opener = opener_of(v, ARRAY_POP(&v->markers));
    Op before = at(v, ref - 1)->op;
    require(v, marker->opener == opener, "a marker names another opener");
    require(v, before == OP_SWITCH || op_has(before, OPF_JUMPS), "a region ends with no jump");
    if (marker->op == OP_END || before == OP_FALL_THROUGH)
        v->slots_until = ir_slot(ref, at(v, opener)->index);
    if (marker->op != OP_END) ARRAY_PUSH(&v->scratch, &v->markers, ref);
}

static void check_inst(Validator *v, Ref ref)
{
    const Inst *inst = at(v, ref);
    v->visible_until[ref] = region_end(v);
    require(v, (inst->op == OP_SLOT) == (ref < v->slots_until),
            "the slots do not follow their marker");
    require(v, !(ir_contents_of(inst) & ~v->func->contents), "the contents are not all recorded");
    if (!check_operands(v, ref, inst)) return;
    check_types(v, inst);
    if (op_has(inst->op, OPF_OPENS)) check_opener(v, ref, inst);
    if (op_has(inst->op, OPF_DIVIDES | OPF_CLOSES)) check_marker(v, ref, inst);
    if (op_has(inst->op, OPF_JUMPS)) check_jump(v, ref, inst);
    if (ref + 1 == v->func->insts.count)
        require(v, op_has(inst->op, OPF_JUMPS), "the function ends with no jump");
}

static const char *validate_func(const Module *module, const Func *func)
{
    Validator v = {.module = module, .func = func, .scratch = arena_open(module->context->heap)};
    v.visible_until = ARENA_NEW_N(&v.scratch, Ref, func->insts.count);
    Ref ref = REF_NONE;
    while (!v.broken && ++ref < func->insts.count)
        check_inst(&v, ref);
    arena_close(&v.scratch);
    if (!v.broken) return NULL;

    return arena_format(&module->context->arena, "%s, at %%%u (%s) in %s()", v.broken, ref,
                        op_name(func->insts.items[ref].op), func->signature->name->text);
}

const char *ir_validate(const Module *module)
{
    const char *broken = NULL;
    for (uint32_t i = 0; i < module->funcs.count && !broken; i++)
        broken = validate_func(module, module->funcs.items[i]);
    return broken;
}

void ir_check(const Module *module, const char *step)
{
#ifdef NDEBUG
    (void)module;
    (void)step;
#else
    const char *broken = ir_validate(module);
    if (broken)
        diag_fatal(&module->context->diag, span_at(SOURCE_POS_NONE),
                   "internal error: invalid IR after %s: %s", step, broken);
#endif
}
