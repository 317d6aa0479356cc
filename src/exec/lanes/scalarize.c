/* scalarize.c - the walk over a shader's IR, and the operations that only rearrange values. */
#include "exec/lanes/scalarizer.h"

/* Work is counted in IR instructions and their components, which take less memory than these. */
enum { WORK_OF_A_LANE_INST = 2, MOST_OPERANDS = 4 };

const Inst *scalarizer_inst(const LaneShader *s, Ref ref)
{
    return ir_inst(s->module, s->activation->func, ref);
}

LaneValue *scalarizer_new_value(LaneShader *s, const Type *type)
{
    s->work += type->components;
    return ARENA_NEW_N(s->arena, LaneValue, MAX(type->components, 1));
}

LaneType scalarizer_lane_type(const Type *component)
{
    return type_is_opaque(component) ? LANE_I32 : lane_type_of_scalar(component->scalar);
}

static const Type **flatten(const Type *type, const Type **flat)
{
    if (type->kind == TYPE_SCALAR || type_is_opaque(type)) {
        *flat = type;
        return flat + 1;
    }
    for (uint32_t i = 0; i < type_part_count(type); i++)
        flat = flatten(type_part(type, i), flat);
    return flat;
}

const Type *const *scalarizer_flat_types(LaneShader *s, const Type *type)
{
    const Type **flat = pointer_map_get(&s->flat_types, type);
    if (flat) return flat;
    flat = ARENA_TAKE_N(s->arena, const Type *, (size_t)type->components + 1);
    if (type->components) flatten(type, flat);
    pointer_map_put(s->arena, &s->flat_types, type, flat);
    return flat;
}

const LaneValue *scalarizer_value(LaneShader *s, Ref ref)
{
    if (!ref_is_leaf(ref)) return s->activation->bindings[ref].value;
    const LaneValue **known = &s->leaves[ref_leaf_index(ref)];
    const Inst *leaf = scalarizer_inst(s, ref);
    if (*known || leaf->op == OP_VARIABLE) return *known;
    const Type *const *types = scalarizer_flat_types(s, leaf->type);
    LaneValue *value = scalarizer_new_value(s, leaf->type);
    for (uint32_t i = 0; i < leaf->type->components; i++)
        value[i] = lane_constant(s->b, scalarizer_lane_type(types[i]),
                                 leaf->op == OP_CONSTANT ? leaf->value[i].bits : 0);
    return *known = value;
}

LaneVariable scalarizer_new_variables(LaneShader *s, const Type *type, const LaneValue *initial,
                                      LaneSpread spread)
{
    const Type *const *types = scalarizer_flat_types(s, type);
    LaneVariable first = 0;
    for (uint32_t i = 0; i < type->components; i++) {
        LaneValue value =
            initial ? initial[i] : lane_constant(s->b, scalarizer_lane_type(types[i]), 0);
        LaneVariable variable = lane_variable(s->b, value, spread);
        if (i == 0) first = variable;
    }
    return first;
}

LaneValue lane_shader_survivors(LaneShader *shader)
{
    return shader->discards ? lane_get(shader->b, shader->survivors) : shader->first_survivors;
}

LaneValue scalarizer_effect_mask(LaneShader *s)
{
    return lane_and(s->b, s->mask, lane_shader_survivors(s));
}

static LaneValue component_of(LaneOperand operand, uint32_t index)
{
    return operand.value[operand.type->components == 1 ? 0 : index];
}

static bool is_shared(const LaneShader *s, Ref ref)
{
    return !ref_is_leaf(ref) &&
           (s->activation->survey[ref].use_count > 1 || scalarizer_inst(s, ref)->op == OP_LOAD);
}

static void scalarize_by_component(LaneShader *s, const Inst *inst, const LaneOperand *args,
                                   LaneValue *result)
{
    for (uint32_t i = 0; i < inst->type->components; i++) {
        LaneValue x[MOST_OPERANDS] = {0};
        for (uint32_t arg = 0; arg < inst->arg_count; arg++)
            x[arg] = component_of(args[arg], i);
        for (uint32_t arg = 0; arg < COUNT_OF(s->shared) && arg < inst->arg_count; arg++)
            s->shared[arg] = is_shared(s, inst->arg[arg]) ? x[arg] : LANE_NONE;
        result[i] = scalarize_component(s, inst->op, inst->type->scalar, args[0].type->scalar, x);
    }
    s->shared[0] = s->shared[1] = LANE_NONE;
}

static void scalarize_construct(const Inst *inst, const LaneOperand *args, LaneValue *result)
{
    uint32_t filled = 0;
    for (uint32_t arg = 0; arg < inst->arg_count; arg++)
        for (uint32_t i = 0; i < args[arg].type->components; i++)
            result[filled++] = args[arg].value[i];
    while (filled < inst->type->components)
        result[filled++] = result[0];
}

static LaneValue scalarize_reduction(LaneBuilder *b, Op op, const LaneOperand *args)
{
    bool is_any = op == OP_ANY || op == OP_ANY_UNEQUAL;
    LaneValue result = lane_bool(b, !is_any);
    for (uint32_t i = 0; i < args[0].type->components; i++) {
        LaneValue term = args[0].value[i];
        if (op == OP_ALL_EQUAL || op == OP_ANY_UNEQUAL)
            term = lane_binary(b, is_any ? LANE_NOT_EQUAL : LANE_EQUAL, term, args[1].value[i]);
        result = lane_binary(b, is_any ? LANE_OR : LANE_AND, result, term);
    }
    return result;
}

static void scalarize_store_inst(LaneShader *s, const Inst *inst, const LaneValue *value)
{
    const Place *place = scalarize_place(s, inst->arg[0]);
    Swizzle swizzle = (Swizzle)inst->index;
    if (!swizzle || place->path.type->kind == TYPE_SCALAR) {
        scalarize_store(s, place, value, s->mask);
        return;
    }
    for (uint32_t i = 0; i < swizzle_count(swizzle); i++) {
        const Place *part = scalarize_part(s, place, lane_uint(s->b, swizzle_get(swizzle, i)));
        scalarize_store(s, part, &value[i], s->mask);
    }
}

const LaneCall *lane_shader_call(LaneShader *shader, Arena *arena)
{
    ARRAY(Activation *) fresh = {0};
    Activation *at = shader->activation;
    for (; at->caller && !at->described; at = at->caller)
        ARRAY_PUSH(shader->arena, &fresh, at);
    while (fresh.count) {
        const LaneCall *caller = at->described;
        SourcePos pos = at->func->insts.items[at->at - 1].pos;
        at = ARRAY_POP(&fresh);
        LaneCall call = {caller, at->func->signature->name, pos, caller ? caller->depth + 1 : 1};
        at->described = arena_copy(arena, &call, sizeof call);
    }
    return at->described;
}

static void scalarize_probe(LaneShader *s, const Inst *inst, const LaneOperand *args)
{
    if (!s->host.probe) return;
    uint32_t first = inst->op == OP_PROBE;
    LaneProbe probe = {inst, args + first, inst->arg_count - first, scalarizer_effect_mask(s), s};
    if (first) probe.mask = lane_and(s->b, probe.mask, *args[0].value);
    s->host.probe(s->host.user, &probe);
}

static void scalarize_operation(LaneShader *s, const Inst *inst, const LaneOperand *args,
                                LaneValue *result)
{
    switch (inst->op) {
    case OP_LOAD: scalarize_load(s, scalarize_place(s, inst->arg[0]), result); break;
    case OP_STORE: scalarize_store_inst(s, inst, args[1].value); break;
    case OP_ARRAY_LENGTH:
        *result = scalarize_array_length(s, scalarize_place(s, inst->arg[0]));
        break;
    case OP_COMBINE: *result = *args[0].value; break; /* its users look at both operands */
    case OP_CONSTRUCT: scalarize_construct(inst, args, result); break;
    case OP_SWIZZLE:
        for (uint32_t i = 0; i < inst->type->components; i++)
            result[i] = args[0].value[swizzle_get((Swizzle)inst->index, i)];
        break;
    case OP_EXTRACT: scalarize_index(s, args[0], lane_uint(s->b, inst->index), result); break;
    case OP_INDEX: scalarize_index(s, args[0], args[1].value[0], result); break;
    case OP_DEBUG_PRINT:
    case OP_PROBE: scalarize_probe(s, inst, args); break;
    case OP_ANY:
    case OP_ALL:
    case OP_ALL_EQUAL:
    case OP_ANY_UNEQUAL: *result = scalarize_reduction(s->b, inst->op, args); break;
    default:
        if (op_is_by_component(inst->op))
            scalarize_by_component(s, inst, args, result);
        else if (op_has(inst->op, OPF_INTRINSIC))
            scalarize_intrinsic(s, inst, args, result);
        else
            scalarize_vector(s, inst->op, args, result);
    }
}

static bool is_control(Op op)
{
    return op >= OP_IF && op <= OP_CALL_SUBROUTINE;
}

static const LaneValue *adjusted(LaneShader *s, const Inst *inst, LaneOperand operand,
                                 bool is_result)
{
    bool is_arithmetic = (inst->op >= OP_NEG && inst->op <= OP_INVERSE) ||
                         (inst->op >= OP_DFDX && inst->op <= OP_FWIDTH);
    if (!s->host.adjust || !is_arithmetic || !type_is_basic(operand.type) ||
        !scalar_is_float(operand.type->scalar))
        return operand.value;
    LaneValue *value = scalarizer_new_value(s, operand.type);
    for (uint32_t i = 0; i < operand.type->components; i++)
        value[i] = s->host.adjust(s->host.user, inst, operand.value[i], is_result, s->mask);
    return value;
}

static const LaneValue *scalarize_value_inst(LaneShader *s, const Inst *inst)
{
    LaneOperand *args = ARENA_TAKE_N(s->arena, LaneOperand, inst->arg_count);
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        args[i] = (LaneOperand){scalarizer_inst(s, inst->arg[i])->type,
                                scalarizer_value(s, inst->arg[i])};
        args[i].value = adjusted(s, inst, args[i], false);
        if (s->host.narrows)
            args[i].value =
                scalarize_at_precision(s, scalarize_operand_precision(s, inst, i), args[i]);
    }
    LaneValue *result = scalarizer_new_value(s, inst->type);
    scalarize_operation(s, inst, args, result);
    LaneOperand value = {inst->type, adjusted(s, inst, (LaneOperand){inst->type, result}, true)};
    return s->host.narrows ? scalarize_at_precision(s, scalarize_result_precision(inst), value)
                           : value.value;
}

static void scalarize_inst(LaneShader *s, Ref ref, const Inst *inst)
{
    Binding *binding = &s->activation->bindings[ref];
    if (inst->pos != SOURCE_POS_NONE) lane_set_position(s->b, inst->pos);
    s->fuses = !s->host.is_exact && !(inst->flags & INST_PRECISE);
    s->is_narrow = scalarizer_narrows(s, inst->precision);
    if (is_control(inst->op)) {
        scalarize_control(s, ref, inst);
    } else if (inst->op == OP_PARAM) {
        binding->value = scalarize_at_precision(
            s, inst->precision, (LaneOperand){inst->type, s->activation->params[inst->index]});
    } else if (ir_is_place(inst)) {
        LaneValue index = inst->op == OP_MEMBER ? lane_uint(s->b, inst->index)
                                                : *scalarizer_value(s, inst->arg[1]);
        binding->place = scalarize_part(s, scalarize_place(s, inst->arg[0]), index);
    } else {
        binding->value = scalarize_value_inst(s, inst);
    }
}

static bool is_too_large(const LaneShader *s, const Inst *inst)
{
    uint64_t size = ir_is_place(inst) ? 0 : inst->type->components;
    uint64_t most = (uint64_t)s->module->limits->value[LIMIT_MAX_EXPANDED_SIZE];
    return (lane_size(s->b) + size) * WORK_OF_A_LANE_INST > most || s->work > most;
}

static LaneShader *refuse(const LaneHost *host, Limit limit)
{
    if (host->passed_limit) *host->passed_limit = limit;
    return NULL;
}

static bool module_has(const Module *module, bool (*is_wanted)(const Inst *inst))
{
    ARRAY_FOR(i, &module->funcs) {
        const Func *func = module->funcs.items[i];
        for (Ref ref = REF_FIRST; ref < func->insts.count; ref++)
            if (is_wanted(&func->insts.items[ref])) return true;
    }
    return false;
}

static bool is_discard(const Inst *inst)
{
    return inst->op == OP_DISCARD || inst->op == OP_DEMOTE;
}

static bool reads_quad(const Inst *inst)
{
    return inst->flags & INST_READS_QUAD;
}

bool lane_module_reads_quads(const Module *module)
{
    return module_has(module, reads_quad);
}

LaneShader *lane_lower_shader(LaneBuilder *b, const Module *module, const LaneHost *host,
                              LaneValue mask, LaneValue helpers)
{
    Arena *arena = lane_arena(b);
    const int32_t *limits = module->limits->value;
    if (scalarize_least_work(arena, module) > (uint64_t)limits[LIMIT_MAX_EXPANDED_SIZE])
        return refuse(host, LIMIT_MAX_EXPANDED_SIZE);
    LaneShader *s = ARENA_NEW(arena, LaneShader);
    *s = (LaneShader){
        .b = b, .arena = arena, .module = module, .host = *host, .mask = mask, .entry_mask = mask};
    s->leaves = ARENA_NEW_N(arena, const LaneValue *, module->leaves.count);
    s->discards = module_has(module, is_discard);
    s->first_survivors = lane_and_not(b, mask, helpers);
    s->survivors = lane_variable(b, s->first_survivors, LANE_VARYING);
    s->discarded = lane_variable(b, lane_bool(b, false), LANE_VARYING);
    s->clock = lane_variable(b, lane_int(b, 0), LANE_VARYING);
    uint32_t step_limit = host->step_limit ? host->step_limit : (uint32_t)limits[LIMIT_MAX_STEPS];
    s->steps_left = lane_variable(b, lane_uint(b, step_limit), LANE_UNIFORM);
    if (!scalarize_declare_variables(s)) return refuse(host, LIMIT_MAX_PRIVATE_COMPONENTS);

    if (s->discards) s->whole = lane_block(b);
    scalarize_enter_main(s);
    while (s->activation) {
        Ref ref = s->activation->at++;
        if (ref == s->activation->func->insts.count) {
            scalarize_leave_function(s);
            continue;
        }
        const Inst *inst = scalarizer_inst(s, ref);
        if (is_too_large(s, inst)) return refuse(host, LIMIT_MAX_EXPANDED_SIZE);
        scalarize_inst(s, ref, inst);
    }
    if (s->discards) lane_end(b);
    return s;
}
