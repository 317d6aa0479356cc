/* lower.c - copies each function, and expands what Metal lacks or means otherwise. */
#include "emit/metal/lower.h"

#include "emit/expand.h"
#include "ir/rebuild.h"

#define PI 3.14159265358979323846

typedef struct Lowering {
    const MetalInterface *interface;
    Builder *b;
} Lowering;

/* ---- Memory ---- */

static const Global *global_of(const Lowering *lowering, const Inst *place)
{
    return place->op == OP_VARIABLE
               ? pointer_map_get(&lowering->interface->by_variable, place->variable)
               : NULL;
}

/* NULL unless the place is in a buffer. */
static const MemoryLayout *layout_at(const Lowering *lowering, Ref ref)
{
    const Inst *place = builder_inst(lowering->b, ref);
    if (place->op != OP_VARIABLE)
        return memory_layout_of_part(layout_at(lowering, place->arg[0]),
                                     builder_type(lowering->b, place->arg[0]), place->index);
    const Global *global = global_of(lowering, place);
    return global ? global->layout : NULL;
}

static bool is_scattered_column(const Lowering *lowering, Ref place)
{
    const MemoryLayout *layout = layout_at(lowering, place);
    return builder_type(lowering->b, place)->kind == TYPE_VECTOR && layout &&
           layout->type->kind == TYPE_MATRIX && layout->is_row_major;
}

/* A row-major matrix is stored as its transpose, so m[c][r] becomes m[r][c]. */
static Ref element_of_place(const Lowering *lowering, Ref place, Ref index)
{
    Builder *b = lowering->b;
    if (!is_scattered_column(lowering, place)) return build_element(b, place, index);
    const Ref *column = builder_inst(b, place)->arg;
    Inst stored = *builder_inst(b, column[0]);
    stored.type = type_matrix(SCALAR_FLOAT, stored.type->rows, stored.type->columns);
    return build_element(b, build_element(b, build_inst(b, &stored), index), column[1]);
}

/* Whether the place has another type in Metal than its value has. */
static bool needs_splitting(const Lowering *lowering, Ref ref)
{
    const Inst *place = builder_inst(lowering->b, ref);
    const MemoryLayout *layout = layout_at(lowering, ref);
    switch (place->type->kind) {
    case TYPE_VECTOR: return is_scattered_column(lowering, ref);
    case TYPE_MATRIX: return layout && !matrix_is_native(layout);
    case TYPE_STRUCT: return layout != NULL;
    case TYPE_ARRAY: break;
    default: return false;
    }
    while (place->op == OP_ELEMENT)
        place = builder_inst(lowering->b, place->arg[0]);
    const Global *global = global_of(lowering, place);
    return layout || (global && global_is_c_array(global));
}

static Ref part_of_place(const Lowering *lowering, Ref place, uint32_t index)
{
    Builder *b = lowering->b;
    const Type *type = builder_type(b, place);
    if (type->components > METAL_MOST_COPIED)
        metal_refuse(b->module, b->site.pos, "a copy of so large a value");
    if (type_has_members(type)) return build_member(b, place, index);
    return element_of_place(lowering, place, build_number(b, type_scalar(SCALAR_INT), index));
}

static Ref load(const Lowering *lowering, Ref place)
{
    Builder *b = lowering->b;
    if (!needs_splitting(lowering, place)) return build_load(b, place);
    const Type *type = builder_type(b, place);
    ARRAY(Ref) parts = {0};
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        Ref part = load(lowering, part_of_place(lowering, place, i));
        ARRAY_PUSH(&b->scratch, &parts, part);
    }
    return build_op(b, OP_CONSTRUCT, type, parts.items, parts.count);
}

static void store(const Lowering *lowering, Ref place, Swizzle swizzle, Ref value)
{
    Builder *b = lowering->b;
    if (!needs_splitting(lowering, place)) {
        build_store(b, place, swizzle, value);
        return;
    }
    uint32_t count = swizzle ? swizzle_count(swizzle) : type_part_count(builder_type(b, place));
    for (uint32_t i = 0; i < count; i++)
        store(lowering, part_of_place(lowering, place, swizzle ? swizzle_get(swizzle, i) : i),
              SWIZZLE_EMPTY, build_part(b, value, i));
}

/* ---- Calls ---- */

static Ref build_reshaped(Builder *b, const Inst *inst, const Type *type, Ref *args, uint32_t count)
{
    Inst shape = *inst;
    shape.type = type;
    shape.arg = args;
    shape.arg_count = count;
    return build_inst(b, &shape);
}

/* A reference binds only to the thread's own memory of the very type, and would alias where GLSL
 * copies.  So most places are passed by way of a new variable. */
static bool can_pass_directly(const Builder *b, const Ref *args, uint32_t count, uint32_t index,
                              Precision wanted)
{
    const Inst *place = builder_inst(b, args[index]);
    if (place->op != OP_VARIABLE || !variable_is_local(place->variable) ||
        metal_element(place->type, place->precision) == ELEMENT_HALF ||
        metal_element(place->type, wanted) == ELEMENT_HALF)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (i != index && args[i] == args[index]) return false;
    return true;
}

/* Of a function, or of modf() or frexp(). */
static Ref lower_call(const Lowering *lowering, const Inst *inst, const Ref *args)
{
    Builder *b = lowering->b;
    Ref *passed = ARENA_TAKE_N(&b->scratch, Ref, 2 * inst->arg_count);
    Ref *copies = ARENA_NEW_N(&b->scratch, Ref, inst->arg_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const Variable *param = inst->op == OP_CALL ? inst->callee->signature->params[i] : NULL;
        const Inst *arg = builder_inst(b, args[i]);
        Precision precision =
            ir_precision(b->module, param ? param->qualifiers.precision : PRECISION_HIGH);
        if (ir_is_place(arg) && !can_pass_directly(b, args, inst->arg_count, i, precision)) {
            copies[i] = ir_local(b->module, param ? param->name : NULL, arg->type, precision);
            if (param && param->qualifiers.storage == STORAGE_PARAM_INOUT)
                build_store(b, copies[i], SWIZZLE_EMPTY, load(lowering, args[i]));
        }
        passed[count++] = copies[i] ? copies[i] : args[i];
        if (type_innermost(arg->type)->kind == TYPE_SAMPLER) passed[count++] = args[i];
    }
    Ref result = build_reshaped(b, inst, inst->type, passed, count);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (copies[i]) store(lowering, args[i], SWIZZLE_EMPTY, build_load(b, copies[i]));
    return result;
}

static Ref lower_extended(const Lowering *lowering, const Inst *inst, Ref *args)
{
    Builder *b = lowering->b;
    b->site.precision = PRECISION_HIGH;
    if (inst->op == OP_MUL_EXTENDED) {
        Ref high = build_reshaped(b, inst, builder_type(b, args[0]), args, 2);
        store(lowering, args[2], SWIZZLE_EMPTY, high);
        store(lowering, args[3], SWIZZLE_EMPTY, build_binary(b, OP_MUL, args[0], args[1]));
        return high;
    }
    Ref carry;
    Ref result = expand_with_carry(b, inst->op, args[0], args[1], &carry);
    store(lowering, args[2], SWIZZLE_EMPTY, carry);
    return result;
}

/* ---- Arithmetic ---- */

/* Metal's `==` goes by component, and takes no matrix, array or struct. */
static Ref compare_whole(Builder *b, Op op, Ref x, Ref y)
{
    if (builder_type(b, x)->components > METAL_MOST_COPIED)
        metal_refuse(b->module, b->site.pos, "a comparison of such large values");
    return expand_whole_comparison(b, op, x, y);
}

/* Metal adds and subtracts matrices, and scales them; it does nothing else by component. */
static bool needs_columns(const Builder *b, const Inst *inst, const Ref *args)
{
    if (inst->type->kind != TYPE_MATRIX || !op_is_by_component(inst->op)) return false;
    if (inst->op == OP_SELECT) return false;
    bool are_alike = inst->arg_count == 2 && builder_type(b, args[0]) == builder_type(b, args[1]);
    if (inst->op == OP_ADD || inst->op == OP_SUB) return !are_alike;
    return inst->op != OP_MUL || are_alike;
}

/* Metal's geometry is for vectors only, so a scalar x becomes (x, 0). */
static Ref lower_scalar_geometry(Builder *b, const Inst *inst, Ref *args)
{
    const Type *pair = type_vector(SCALAR_FLOAT, 2);
    Ref zero = ir_zero(b->module, inst->type);
    for (uint32_t i = 0; i < (inst->op == OP_REFRACT ? 2 : inst->arg_count); i++)
        args[i] = build_op(b, OP_CONSTRUCT, pair, (Ref[]){args[i], zero}, 2);
    bool gives_scalar = inst->op == OP_LENGTH || inst->op == OP_DISTANCE || inst->op == OP_DOT;
    Ref result = build_op(b, inst->op, gives_scalar ? inst->type : pair, args, inst->arg_count);
    return build_part(b, result, 0);
}

/* GLSL 4.60 section 8.3.  Metal's fmod() rounds the quotient towards zero instead. */
static Ref lower_mod(Builder *b, Ref x, Ref y)
{
    Ref quotient = build_unary(b, OP_FLOOR, build_binary(b, OP_DIV, x, y));
    return build_binary(b, OP_SUB, x, build_binary(b, OP_MUL, y, quotient));
}

static Ref scale(Builder *b, Ref x, double factor)
{
    return build_binary(b, OP_MUL, x, build_number(b, type_scalar(SCALAR_FLOAT), factor));
}

static Ref lower_integer_sign(Builder *b, Ref x)
{
    Ref lowest = build_number(b, builder_type(b, x), -1);
    return build_ternary(b, OP_CLAMP, x, lowest, build_number(b, builder_type(b, x), 1));
}

/* REF_NONE if Metal has the operation as it is. */
static Ref lower_operation(const Lowering *lowering, const Inst *inst, Ref *args)
{
    Builder *b = lowering->b;
    const Type *first = builder_type(b, args[0]);
    if (needs_columns(b, inst, args)) return expand_by_columns(b, inst, args);
    if (inst->op >= OP_LENGTH && inst->op <= OP_REFRACT && first->kind == TYPE_SCALAR)
        return lower_scalar_geometry(b, inst, args);
    if (inst->op >= OP_TEXTURE && inst->op <= OP_IMAGE_STORE)
        return metal_lower_texture(b, inst, args);
    switch (inst->op) {
    case OP_ELEMENT: return element_of_place(lowering, args[0], args[1]);
    case OP_LOAD: return needs_splitting(lowering, args[0]) ? load(lowering, args[0]) : REF_NONE;
    case OP_ALL_EQUAL:
    case OP_ANY_UNEQUAL: return compare_whole(b, inst->op, args[0], args[1]);
    case OP_XOR: return build_binary(b, OP_NOT_EQUAL, args[0], args[1]);
    case OP_MOD: return lower_mod(b, args[0], args[1]);
    case OP_RADIANS: return scale(b, args[0], PI / 180);
    case OP_DEGREES: return scale(b, args[0], 180 / PI);
    case OP_SIGN: return first->scalar == SCALAR_INT ? lower_integer_sign(b, args[0]) : REF_NONE;
    case OP_OUTER_PRODUCT: return expand_by_columns(b, inst, args);
    case OP_MODF:
    case OP_FREXP: return lower_call(lowering, inst, args);
    case OP_ADD_CARRY:
    case OP_SUB_BORROW:
    case OP_MUL_EXTENDED: return lower_extended(lowering, inst, args);
    case OP_NOISE: return ir_zero(b->module, inst->type); /* GLSL 4.60 section 8.15 */
    case OP_FTRANSFORM: return build_op(b, OP_MATMUL, inst->type, args, 2);
    default: return REF_NONE;
    }
}

/* ---- Functions ---- */

/* Metal's barrier orders all memory. */
static bool is_fence_before_barrier(const Inst *inst)
{
    return inst->op == OP_MEMORY_BARRIER && inst[1].op == OP_BARRIER;
}

static void lower_instruction(const Lowering *lowering, Rebuild *rb, Ref ref)
{
    const Inst *inst = rebuild_source(rb, ref);
    Ref value = REF_NONE;
    if (is_fence_before_barrier(inst) || inst->op == OP_DEBUG_PRINT) return;
    if (inst->op == OP_STORE) {
        store(lowering, rebuild_value(rb, inst->arg[0]), (Swizzle)inst->index,
              rebuild_value(rb, inst->arg[1]));
        return;
    }
    if (inst->op == OP_CALL) {
        Inst call = *inst;
        call.callee = rb->b->module->funcs.items[inst->callee->index];
        value = lower_call(lowering, &call, rebuild_operands(rb, inst, 0));
    } else if (inst->arg_count && !op_has(inst->op, OPF_CONTROL)) {
        value = lower_operation(lowering, inst, rebuild_operands(rb, inst, 0));
    }
    if (value)
        rebuild_set(rb, ref, value);
    else
        rebuild_copy(rb, ref);
}

static void lower_function(const MetalInterface *interface, Module *module, const Func *source)
{
    Func *func = ir_func_new(module, source->signature);
    func->index = source->index;
    func->is_exported = source->is_exported;
    ARRAY_PUSH(&module->context->arena, &module->funcs, func);
    if (!source->insts.count) return;

    Builder builder;
    builder_begin(&builder, module, (Rules){.enabled = OPT_BIT(OPT_CONSTANTS), .exact = true},
                  source->insts.count);
    Lowering lowering = {interface, &builder};
    Rebuild rb = rebuild_begin(&builder, source);
    for (Ref ref; (ref = rebuild_next(&rb)) != REF_NONE;)
        lower_instruction(&lowering, &rb, ref);
    builder_finish(&builder, func);
}

Module *metal_lower(const Module *module, const MetalInterface *interface)
{
    Module *lowered = ir_module_fork(module);
    ARRAY_FOR(i, &module->funcs)
        lower_function(interface, lowered, module->funcs.items[i]);
    if (module->main) lowered->main = lowered->funcs.items[module->main->index];
    return lowered;
}
