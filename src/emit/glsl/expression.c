/* expression.c - prints the expression trees of a Body. */
#include "emit/glsl/printer.h"

/* A bit for each operand that may be a scalar beside vectors, if all such operands are. */
static const uint8_t SCALAR_OPERANDS[OP_COUNT] = {
    [OP_MOD] = 1 << 1,
    [OP_MIN] = 1 << 1,
    [OP_MAX] = 1 << 1,
    [OP_CLAMP] = 1 << 1 | 1 << 2,
    [OP_MIX] = 1 << 2,
    [OP_STEP] = 1 << 0,
    [OP_SMOOTHSTEP] = 1 << 0 | 1 << 1,
    [OP_BITFIELD_EXTRACT] = 1 << 1 | 1 << 2,
    [OP_BITFIELD_INSERT] = 1 << 2 | 1 << 3,
};

/* The functions that stand in for operators on vectors. */
static const char COMPARISONS[][17] = {
    [0] = "lessThan",
    [OP_LESS_EQUAL - OP_LESS] = "lessThanEqual",
    [OP_GREATER - OP_LESS] = "greaterThan",
    [OP_GREATER_EQUAL - OP_LESS] = "greaterThanEqual",
    [OP_EQUAL - OP_LESS] = "equal",
    [OP_NOT_EQUAL - OP_LESS] = "notEqual",
};

static const Type *type_of(const Printer *printer, Ref ref)
{
    return body_type(&printer->body, ref);
}

static const Inst *match(const Printer *printer, Ref ref, Op op)
{
    if (ref_is_leaf(ref) && printer->leaf_names[ref_leaf_index(ref)]) return NULL;
    return body_match(&printer->body, ref, op);
}

/* The scalar that a literal has in every component, or NULL. */
static const Scalar *uniform_literal(const Printer *printer, Ref ref)
{
    const Inst *constant = match(printer, ref, OP_CONSTANT);
    return constant && literal_is_splat(constant->type, constant->value) ? constant->value : NULL;
}

/* ---- Constructors ---- */

/* An argument of a constructor of basic type, which does any conversion by itself. */
static void print_ingredient(Printer *printer, Ref ref)
{
    const Inst *constant = match(printer, ref, OP_CONSTANT);
    const Inst *convert = match(printer, ref, OP_CONVERT);
    if (constant)
        glsl_print_components(printer, constant->type->scalar, constant->value,
                              constant->type->components);
    else
        glsl_print_expression(printer, convert ? convert->arg[0] : ref, BINDS_ANY);
}

static void print_constructor_of_one(Printer *printer, const Type *type, Ref ref)
{
    glsl_print_type(printer, type);
    put_char(printer, '(');
    print_ingredient(printer, ref);
    put_char(printer, ')');
}

/* The matrix of which `ref` is the top of the given column, or REF_NONE. */
static Ref matrix_of_column(const Printer *printer, Ref ref, uint32_t column)
{
    const Inst *top = match(printer, ref, OP_SWIZZLE);
    if (top && top->index == swizzle_range(0, top->type->rows)) ref = top->arg[0];
    const Inst *load = match(printer, ref, OP_LOAD);
    const Inst *part =
        load ? match(printer, load->arg[0], OP_ELEMENT) : match(printer, ref, OP_EXTRACT);
    if (!part || type_of(printer, part->arg[0])->kind != TYPE_MATRIX) return REF_NONE;
    const Scalar *index = load ? uniform_literal(printer, part->arg[1]) : &(Scalar){part->index};
    return index && index->bits == column ? part->arg[0] : REF_NONE;
}

/* The scalar at `row` of a vector whose other components are zero, or REF_NONE. */
static Ref lone_component(const Printer *printer, Ref vector, uint32_t row)
{
    const Inst *inst = match(printer, vector, OP_CONSTRUCT);
    Ref lone = REF_NONE;
    for (uint32_t i = 0, offset = 0; inst && inst->arg_count > 1 && i < inst->arg_count; i++) {
        uint32_t size = type_of(printer, inst->arg[i])->rows;
        const Scalar *constant = uniform_literal(printer, inst->arg[i]);
        if (offset == row && size == 1)
            lone = inst->arg[i];
        else if (!constant || constant->bits)
            return REF_NONE;
        offset += size;
    }
    return lone;
}

typedef Ref ColumnSource(const Printer *printer, Ref column, uint32_t index);

/* What every column is made from, if that is one thing; else REF_NONE. */
static Ref common_source(const Printer *printer, const Inst *matrix, ColumnSource *source_of)
{
    Ref source = source_of(printer, matrix->arg[0], 0);
    for (uint32_t i = 1; source && i < matrix->arg_count; i++) {
        Ref other = source_of(printer, matrix->arg[i], i);
        if (!other || !body_is_same_storage(&printer->body, source, other)) return REF_NONE;
    }
    return source;
}

/* The argument of `mat3(s)` or of `mat3(m)`; GLSL 1.10 lacks the second (section 5.4.2). */
static Ref sole_matrix_argument(const Printer *printer, const Inst *inst)
{
    if (inst->type->kind != TYPE_MATRIX) return REF_NONE;
    Ref diagonal = common_source(printer, inst, lone_component);
    if (diagonal || !dialect_since(printer->dialect, 120, 100)) return diagonal;
    return common_source(printer, inst, matrix_of_column);
}

static void print_ingredients(Printer *printer, const Inst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        if (i) put_comma(printer);
        const Inst *nested = match(printer, inst->arg[i], OP_CONSTRUCT);
        if (nested && nested->arg_count > 1)
            print_ingredients(printer, nested);
        else
            print_ingredient(printer, inst->arg[i]);
    }
}

static void print_arguments(Printer *printer, const Ref *args, uint32_t count)
{
    put_char(printer, '(');
    for (uint32_t i = 0; i < count; i++) {
        if (i) put_comma(printer);
        glsl_print_expression(printer, args[i], BINDS_ANY);
    }
    put_char(printer, ')');
}

static void print_construct(Printer *printer, const Inst *inst)
{
    glsl_print_type(printer, inst->type);
    Ref sole = sole_matrix_argument(printer, inst);
    if (sole) {
        print_arguments(printer, &sole, 1);
    } else if (!type_is_basic(inst->type)) {
        print_arguments(printer, inst->arg, inst->arg_count);
    } else {
        put_char(printer, '(');
        print_ingredients(printer, inst);
        put_char(printer, ')');
    }
}

/* An operand that may be a scalar standing for a vector of `rows`, where GLSL wants the vector. */
static void print_widened(Printer *printer, Ref ref, uint32_t rows, Binding binding)
{
    const Type *type = type_of(printer, ref);
    if (type->kind == TYPE_SCALAR && rows > 1)
        print_constructor_of_one(printer, type_vector(type->scalar, rows), ref);
    else
        glsl_print_expression(printer, ref, binding);
}

/* ---- Operators and functions ---- */

void glsl_print_spread_operand(Printer *printer, Ref ref, Binding binding)
{
    const Scalar *scalar = uniform_literal(printer, ref);
    if (scalar)
        glsl_print_literal(printer, type_scalar(type_of(printer, ref)->scalar), scalar, binding);
    else
        glsl_print_expression(printer, ref, binding);
}

static bool is_scalar_at_heart(const Printer *printer, Ref ref)
{
    return type_of(printer, ref)->kind == TYPE_SCALAR || uniform_literal(printer, ref);
}

static void print_function(Printer *printer, const Inst *inst, const char *name)
{
    const char *forwarder = glsl_forwarder_name(printer, inst, name);
    put(printer, forwarder ? forwarder : name);
    if (forwarder || !op_is_by_component(inst->op) || inst->type->kind != TYPE_VECTOR) {
        print_arguments(printer, inst->arg, glsl_printed_arg_count(inst));
        return;
    }
    Ref args[4] = {0};
    memcpy(args, inst->arg, inst->arg_count * sizeof *args);
    if (op_has(inst->op, OPF_COMMUTES) && type_of(printer, args[0])->kind == TYPE_SCALAR) {
        args[0] = inst->arg[1];
        args[1] = inst->arg[0];
    }
    unsigned scalars = SCALAR_OPERANDS[inst->op];
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (scalars >> i & 1 && !is_scalar_at_heart(printer, args[i])) scalars = 0;

    put_char(printer, '(');
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        if (i) put_comma(printer);
        if (scalars >> i & 1)
            glsl_print_spread_operand(printer, args[i], BINDS_ANY);
        else
            print_widened(printer, args[i], inst->type->rows, BINDS_ANY);
    }
    put_char(printer, ')');
}

static void print_operator(Printer *printer, Op op)
{
    put_operator(printer, op_spelling(op));
}

/* x + -1.0 is x - 1.0, bit for bit. */
static bool print_as_subtraction(Printer *printer, const Inst *inst)
{
    const Scalar *addend = inst->op == OP_ADD ? uniform_literal(printer, inst->arg[1]) : NULL;
    Scalar opposite;
    if (!addend || !literal_negate(inst->type->scalar, *addend, &opposite)) return false;
    print_operator(printer, OP_SUB);
    glsl_print_literal(printer, type_scalar(inst->type->scalar), &opposite, BINDS_ANY);
    return true;
}

static void print_binary(Printer *printer, const Inst *inst)
{
    Ref left = inst->arg[0];
    Ref right = inst->arg[1];
    Binding left_binding = operand_binding(printer, inst->op, left, false);
    Binding right_binding = operand_binding(printer, inst->op, right, true);
    bool by_component = op_is_by_component(inst->op);
    bool left_gives_shape = by_component && type_of(printer, left) == inst->type;
    bool right_gives_shape = by_component && type_of(printer, right) == inst->type;

    if (operator_binding(inst->op) == BINDS_SHIFT) {
        print_widened(printer, left, inst->type->rows, left_binding);
    } else if (right_gives_shape && uniform_literal(printer, left)) {
        glsl_print_spread_operand(printer, left, left_binding);
        left_gives_shape = false;
    } else {
        glsl_print_expression(printer, left, left_binding);
    }

    if (left_gives_shape && print_as_subtraction(printer, inst)) return;
    print_operator(printer, inst->op);
    if (left_gives_shape)
        glsl_print_spread_operand(printer, right, right_binding);
    else
        glsl_print_expression(printer, right, right_binding);
}

static void print_prefix(Printer *printer, const Inst *inst)
{
    if (inst->op == OP_NEG)
        put_minus(printer);
    else
        put(printer, op_spelling(inst->op));
    glsl_print_expression(printer, inst->arg[0], BINDS_PREFIX);
}

/* NULL for an operator. */
static const char *function_name(const Printer *printer, const Inst *inst)
{
    /* EXT_gpu_shader4 had it first, under another name. */
    if (inst->op == OP_TRUNC && !dialect_since(printer->dialect, 130, 300)) return "truncate";
    if (!operator_binding(inst->op)) return op_spelling(inst->op);
    if (inst->type->kind == TYPE_VECTOR) {
        if (op_is_comparison(inst->op)) return COMPARISONS[inst->op - OP_LESS];
        return inst->op == OP_NOT ? "not" : NULL;
    }
    bool is_matrix_product = inst->op == OP_MUL && inst->type->kind == TYPE_MATRIX &&
                             type_of(printer, inst->arg[0]) == type_of(printer, inst->arg[1]);
    return is_matrix_product ? "matrixCompMult" : NULL;
}

static void print_operation(Printer *printer, const Inst *inst, Binding binding)
{
    const char *name = function_name(printer, inst);
    if (name) {
        print_function(printer, inst, name);
        return;
    }
    bool bracketed = operator_binding(inst->op) < binding;
    open_if(printer, bracketed);
    if (inst->arg_count == 1)
        print_prefix(printer, inst);
    else
        print_binary(printer, inst);
    close_if(printer, bracketed);
}

static void print_select(Printer *printer, const Inst *inst, Binding binding)
{
    if (type_of(printer, inst->arg[2])->kind != TYPE_SCALAR) {
        print_function(printer, inst, op_spelling(OP_SELECT));
        return;
    }
    uint32_t rows = inst->type->rows;
    open_if(printer, binding > BINDS_CONDITIONAL);
    glsl_print_expression(printer, inst->arg[2], BINDS_OR);
    put_spaced(printer, " ? ");
    print_widened(printer, inst->arg[1], rows, printer->options.minify ? BINDS_ANY : BINDS_OR);
    put_spaced(printer, " : ");
    print_widened(printer, inst->arg[0], rows, BINDS_CONDITIONAL);
    close_if(printer, binding > BINDS_CONDITIONAL);
}

static void print_bitcast(Printer *printer, const Inst *inst)
{
    const Type *from = type_of(printer, inst->arg[0]);
    const Builtin *row = builtin_spelling(printer->dialect, OP_BITCAST, inst->type, &from, 1);
    if (row) {
        print_function(printer, inst, builtin_name(row));
        return;
    }
    /* Between signed and unsigned, a constructor keeps the bits. */
    glsl_print_type(printer, inst->type);
    print_arguments(printer, inst->arg, 1);
}

/* ---- Parts of things ---- */

static void print_subscript(Printer *printer, Ref whole, Ref index)
{
    glsl_print_expression(printer, whole, BINDS_POSTFIX);
    put_char(printer, '[');
    glsl_print_expression(printer, index, BINDS_ANY);
    put_char(printer, ']');
}

static void print_part(Printer *printer, Ref whole, uint32_t index)
{
    const Inst *inst = body_inst(&printer->body, whole);
    bool is_unnamed_block =
        inst->op == OP_VARIABLE && !inst->variable->name && inst->type->kind == TYPE_BLOCK;
    if (!is_unnamed_block) glsl_print_expression(printer, whole, BINDS_POSTFIX);
    if (type_has_members(inst->type)) {
        if (!is_unnamed_block) put_char(printer, '.');
        put(printer, glsl_member_name(printer, inst->type->record, index));
    } else {
        put_char(printer, '[');
        text_add_unsigned(&printer->text, index);
        put_char(printer, ']');
    }
}

static void print_swizzle(Printer *printer, Ref vector, Swizzle swizzle)
{
    glsl_print_expression(printer, vector, BINDS_POSTFIX);
    put_char(printer, '.');
    swizzle_print(&printer->text, swizzle);
}

static void print_undefined(Printer *printer, const Type *type, Binding binding)
{
    glsl_print_literal(printer, type, ARENA_NEW_N(printer->arena, Scalar, type->components),
                       binding);
}

static void print_debug_print(Printer *printer, const Inst *inst)
{
    put(printer, op_spelling(inst->op));
    put(printer, "(\"");
    put(printer, inst->format);
    put_char(printer, '"');
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        put_comma(printer);
        glsl_print_expression(printer, inst->arg[i], BINDS_ANY);
    }
    put_char(printer, ')');
}

static void print_call(Printer *printer, const Inst *inst)
{
    if (inst->op == OP_CALL_SUBROUTINE) {
        glsl_print_expression(printer, inst->arg[0], BINDS_POSTFIX);
        print_arguments(printer, inst->arg + 1, inst->arg_count - 1);
    } else if (inst->op == OP_CALL) {
        put(printer, printer->func_names[inst->callee->index]);
        print_arguments(printer, inst->arg, inst->arg_count);
    } else {
        print_function(printer, inst, builtin_name(inst->builtin));
    }
}

static bool has_nonuniform_index(const Printer *printer, Ref ref)
{
    const Inst *inst = body_inst(&printer->body, ref);
    for (; inst->arg_count; inst = body_inst(&printer->body, inst->arg[0])) {
        Ref last = inst->arg[inst->arg_count - 1];
        if (body_inst(&printer->body, last)->op == OP_NONUNIFORM) return true;
    }
    return false;
}

/* It is the sampler that a lookup takes which has to be marked, and not only its parts. */
static void print_combination(Printer *printer, const Inst *inst)
{
    bool is_nonuniform =
        has_nonuniform_index(printer, inst->arg[0]) || has_nonuniform_index(printer, inst->arg[1]);
    if (is_nonuniform) put(printer, "nonuniformEXT(");
    glsl_print_type(printer, inst->type);
    print_arguments(printer, inst->arg, 2);
    close_if(printer, is_nonuniform);
}

void glsl_print_expression(Printer *printer, Ref ref, Binding binding)
{
    if (put_if_named(printer, ref)) return;
    const Inst *inst = body_inst(&printer->body, ref);
    switch (inst->op) {
    case OP_CONSTANT: glsl_print_literal(printer, inst->type, inst->value, binding); break;
    case OP_UNDEFINED: print_undefined(printer, inst->type, binding); break;
    case OP_LOAD: glsl_print_expression(printer, inst->arg[0], binding); break;
    case OP_MEMBER:
    case OP_EXTRACT: print_part(printer, inst->arg[0], inst->index); break;
    case OP_ELEMENT:
    case OP_INDEX: print_subscript(printer, inst->arg[0], inst->arg[1]); break;
    case OP_SWIZZLE: print_swizzle(printer, inst->arg[0], (Swizzle)inst->index); break;
    case OP_ARRAY_LENGTH:
        glsl_print_expression(printer, inst->arg[0], BINDS_POSTFIX);
        put(printer, ".length()");
        break;
    case OP_CONSTRUCT: print_construct(printer, inst); break;
    case OP_CONVERT:
        glsl_print_type(printer, inst->type);
        print_arguments(printer, inst->arg, 1);
        break;
    case OP_COMBINE: print_combination(printer, inst); break;
    case OP_BITCAST: print_bitcast(printer, inst); break;
    case OP_SELECT: print_select(printer, inst, binding); break;
    case OP_DISCARD:
    case OP_DEMOTE: put(printer, op_spelling(inst->op)); break;
    case OP_DEBUG_PRINT: print_debug_print(printer, inst); break;
    case OP_CALL:
    case OP_CALL_SUBROUTINE: print_call(printer, inst); break;
    default:
        if (op_has(inst->op, OPF_INTRINSIC))
            print_call(printer, inst);
        else
            print_operation(printer, inst, binding);
    }
}
