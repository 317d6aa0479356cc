/* expression.c - prints the expression trees of a Body.  Metal converts no vector by itself, and
 * picks overloads by the exact type, so every operand is printed as the element that is wanted. */
#include "base/number.h"
#include "emit/metal/printer.h"

#include <math.h>

enum { LINE_WIDTH = 72, PADDED_STRIDE = 16 };

static const Type *type_of(const Printer *printer, Ref ref)
{
    return body_type(&printer->body, ref);
}

static void open_constructor(Printer *printer, const Type *type, Element element)
{
    put(printer, metal_type(printer, type, element));
    put_char(printer, type_is_basic(type) ? '(' : '{');
}

static void close_constructor(Printer *printer, const Type *type)
{
    put_char(printer, type_is_basic(type) ? ')' : '}');
}

static Element element_for_part(const Printer *printer, const Type *whole, Element element,
                                uint32_t index)
{
    if (!whole->record) return element;
    const Member *member = &whole->record->members[index];
    return declared_element(printer, member->type, &member->qualifiers);
}

/* ---- Literals ---- */

static void print_magnitude(Printer *printer, ScalarKind kind, Scalar value, Element element)
{
    if (kind == SCALAR_BOOL && element == ELEMENT_BOOL) {
        put(printer, value.bits ? "true" : "false");
    } else if (kind == SCALAR_INT && value.bits == literal_sign_bit(kind)) {
        put(printer, "(-2147483647 - 1)");
    } else if (kind != SCALAR_FLOAT) {
        text_add_unsigned(&printer->text, value.bits);
        if (kind != SCALAR_INT) put_char(printer, 'u');
    } else if (isfinite(scalar_float(value))) {
        number_print_float(&printer->text, scalar_float(value));
        put_char(printer, element == ELEMENT_HALF ? 'h' : 'f');
    } else {
        PUT_FORMAT(printer, "as_type<float>(0x%Xu)", (unsigned)scalar_uint(value));
    }
}

static void print_scalar(Printer *printer, const Type *type, Scalar value, Element element)
{
    Element written = metal_element(type, PRECISION_HIGH);
    if (element == ELEMENT_HALF ? metal_fits_half(type, &value) : written == ELEMENT_BOOL)
        written = element;
    if (written != element) open_constructor(printer, type, element);
    Scalar opposite;
    bool is_negative = literal_negate(type->scalar, value, &opposite);
    if (is_negative) put_minus(printer);
    print_magnitude(printer, type->scalar, is_negative ? opposite : value, written);
    if (written != element) close_constructor(printer, type);
}

void metal_print_literal(Printer *printer, const Type *type, const Scalar *value, Element element,
                         Binding binding)
{
    if (type->kind == TYPE_SCALAR) {
        open_if(printer, binding == BINDS_POSTFIX);
        print_scalar(printer, type, *value, element);
        close_if(printer, binding == BINDS_POSTFIX);
        return;
    }
    bool is_splat = type->kind == TYPE_VECTOR && literal_is_splat(type, value);
    open_constructor(printer, type, element);
    printer->indent++;
    for (uint32_t i = 0; i < (is_splat ? 1 : type_part_count(type)); i++) {
        if (i) put_char(printer, ',');
        if (!type_is_basic(type) && printer->text.length - printer->line_start > LINE_WIDTH)
            put_line(printer);
        else if (i)
            put_gap(printer);
        const Type *part = type_part(type, i);
        metal_print_literal(printer, part, value, element_for_part(printer, type, element, i),
                            BINDS_ANY);
        value += part->components;
    }
    printer->indent--;
    close_constructor(printer, type);
}

/* ---- Casts ---- */

static const Inst *literal_at(const Printer *printer, Ref ref)
{
    if (ref_is_leaf(ref) && printer->leaf_names[ref_leaf_index(ref)]) return NULL;
    return body_match(&printer->body, ref, OP_CONSTANT);
}

static Element own_element(const Printer *printer, Ref ref)
{
    Element element = metal_element_of(printer, ref);
    return element ? element : metal_element(type_of(printer, ref), PRECISION_HIGH);
}

void metal_print_as(Printer *printer, Ref ref, Element element, Binding binding)
{
    const Type *type = type_of(printer, ref);
    const Inst *literal = literal_at(printer, ref);
    if (literal) {
        metal_print_literal(printer, type, literal->value, element, binding);
    } else if (type_is_basic(type) &&
               (own_element(printer, ref) != element || metal_is_packed(printer, ref))) {
        open_constructor(printer, type, element);
        metal_print_uncast(printer, ref, BINDS_ANY);
        close_constructor(printer, type);
    } else {
        metal_print_uncast(printer, ref, binding);
    }
}

void metal_print_operand(Printer *printer, Ref ref, Element real, uint32_t rows, Binding binding)
{
    const Type *type = type_of(printer, ref);
    bool is_real = type_is_basic(type) && type->scalar == SCALAR_FLOAT;
    Element element = is_real ? real : metal_element(type, PRECISION_HIGH);
    bool is_spread = type->kind == TYPE_SCALAR && rows > 1;
    if (is_spread) open_constructor(printer, type_vector(type->scalar, rows), element);
    metal_print_as(printer, ref, element, is_spread ? BINDS_ANY : binding);
    close_if(printer, is_spread);
}

void metal_print_expression(Printer *printer, Ref ref, Binding binding)
{
    metal_print_operand(printer, ref, own_element(printer, ref), 1, binding);
}

/* ---- Operators and constructors ---- */

/* A vector of one literal can be written as the scalar, if the other operand gives the shape. */
static void print_side(Printer *printer, const Inst *inst, uint32_t side, Element real)
{
    Ref ref = inst->arg[side];
    Ref other = inst->arg[1 - side];
    Binding binding = operand_binding(printer, inst->op, ref, side);
    const Type *type = type_of(printer, ref);
    const Inst *literal = literal_at(printer, ref);
    bool is_shift = operator_binding(inst->op) == BINDS_SHIFT;
    Element element = inst->type->scalar == SCALAR_FLOAT || type->scalar == SCALAR_FLOAT
                          ? real
                          : metal_element(is_shift ? inst->type : type, PRECISION_HIGH);
    if (is_shift && !side) {
        metal_print_operand(printer, ref, real, inst->type->rows, binding);
    } else if (literal && type->kind == TYPE_VECTOR && type_of(printer, other) == type &&
               literal_is_splat(type, literal->value) && !literal_at(printer, other)) {
        metal_print_literal(printer, type_part(type, 0), literal->value, element, binding);
    } else {
        metal_print_as(printer, ref, element, binding);
    }
}

void metal_print_operator(Printer *printer, const Inst *inst, Binding binding)
{
    Element real = metal_working_element(printer, inst);
    bool bracketed = operator_binding(inst->op) < binding;
    open_if(printer, bracketed);
    if (inst->arg_count == 2) {
        print_side(printer, inst, 0, real);
        PUT_FORMAT(printer, " %s ", op_spelling(inst->op));
        print_side(printer, inst, 1, real);
    } else {
        if (inst->op == OP_NEG)
            put_minus(printer);
        else
            put(printer, op_spelling(inst->op));
        metal_print_operand(printer, inst->arg[0], real, 1, BINDS_PREFIX);
    }
    close_if(printer, bracketed);
}

static void print_choice(Printer *printer, const Inst *inst, Binding binding)
{
    Element real = metal_working_element(printer, inst);
    open_if(printer, binding > BINDS_CONDITIONAL);
    metal_print_expression(printer, inst->arg[2], BINDS_OR);
    put(printer, " ? ");
    metal_print_operand(printer, inst->arg[1], real, inst->type->rows, BINDS_OR);
    put(printer, " : ");
    metal_print_operand(printer, inst->arg[0], real, inst->type->rows, BINDS_CONDITIONAL);
    close_if(printer, binding > BINDS_CONDITIONAL);
}

static void print_construct(Printer *printer, const Inst *inst, Element element)
{
    open_constructor(printer, inst->type, element);
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        if (i) put_comma(printer);
        if (inst->op == OP_CONVERT)
            metal_print_expression(printer, inst->arg[i], BINDS_ANY);
        else
            metal_print_as(printer, inst->arg[i], element_for_part(printer, inst->type, element, i),
                           BINDS_ANY);
    }
    close_constructor(printer, inst->type);
}

/* ---- Parts of things ---- */

static void print_subscript(Printer *printer, Ref index)
{
    put_char(printer, '[');
    metal_print_expression(printer, index, BINDS_ANY);
    put_char(printer, ']');
}

static void print_element(Printer *printer, const Inst *inst)
{
    const Body *body = &printer->body;
    const Global *global = metal_global(printer, body_inst(body, inst->arg[0]));
    if (global && global->home == HOME_PORTS) {
        const Port *port = &global->ports.items[body_inst(body, inst->arg[1])->value->bits];
        PUT_FORMAT(printer, "%s.%s", printer->leaf_names[ref_leaf_index(inst->arg[0])], port->name);
    } else if (global && global->home == HOME_BUFFER) {
        PUT_FORMAT(printer, "(*%s", global->name);
        print_subscript(printer, inst->arg[1]);
        put_char(printer, ')');
    } else {
        metal_print_storage(printer, inst->arg[0]);
        print_subscript(printer, inst->arg[1]);
    }
}

void metal_print_storage(Printer *printer, Ref ref)
{
    const Inst *load = body_match(&printer->body, ref, OP_LOAD);
    const Inst *element = body_match(&printer->body, load ? load->arg[0] : ref, OP_ELEMENT);
    if (element)
        print_element(printer, element);
    else
        metal_print_uncast(printer, ref, BINDS_POSTFIX);
}

/* Picks the value out of an element or column that is stored as a vector of four. */
static void print_without_padding(Printer *printer, const Inst *element)
{
    const MemoryLayout *whole = metal_layout_at(printer, element->arg[0]);
    print_element(printer, element);
    if (!whole || type_of(printer, element->arg[0])->kind == TYPE_VECTOR ||
        whole->stride != PADDED_STRIDE)
        return;
    if (type_is_vector_or_scalar(element->type) && element->type->rows < 3)
        put(printer, element->type->rows == 1 ? ".x" : ".xy");
}

static void print_part(Printer *printer, const Inst *inst)
{
    const Type *whole = type_of(printer, inst->arg[0]);
    metal_print_storage(printer, inst->arg[0]);
    if (inst->op == OP_INDEX) {
        print_subscript(printer, inst->arg[1]);
    } else if (inst->op == OP_SWIZZLE) {
        put_char(printer, '.');
        swizzle_print(&printer->text, (Swizzle)inst->index);
    } else if (type_has_members(whole)) {
        put_char(printer, '.');
        put(printer, metal_member_name(printer->arena, &whole->record->members[inst->index]));
    } else {
        PUT_FORMAT(printer, "[%u]", (unsigned)inst->index);
    }
}

/* ---- Calls ---- */

static void print_call(Printer *printer, const Inst *inst)
{
    const Signature *signature = inst->callee->signature;
    const Callee *callee = &metal_of(printer)->callees[inst->callee->index];
    const Ref *arg = inst->arg;
    PUT_FORMAT(printer, "%s(", printer->func_names[inst->callee->index]);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        if (i) put_comma(printer);
        TypeKind kind = type_innermost(signature->params[i]->type)->kind;
        if (kind != TYPE_SAMPLER_STATE)
            metal_print_as(printer, *arg++, callee->params[i], BINDS_ANY);
        if (kind != TYPE_SAMPLER && kind != TYPE_SAMPLER_STATE) continue;
        put(printer, kind == TYPE_SAMPLER ? ", _mtlsmp_" : "_mtlsmp_");
        metal_print_uncast(printer, *arg++, BINDS_ANY);
    }
    ARRAY_FOR(i, &callee->carriers) {
        if (i || signature->param_count) put_comma(printer);
        put(printer, callee->carriers.items[i]->arguments);
    }
    put_char(printer, ')');
}

void metal_print_uncast(Printer *printer, Ref ref, Binding binding)
{
    if (put_if_named(printer, ref)) return;
    const Inst *inst = body_inst(&printer->body, ref);
    Element element = own_element(printer, ref);
    switch (inst->op) {
    case OP_CONSTANT:
        metal_print_literal(printer, inst->type, inst->value, element, binding);
        break;
    case OP_UNDEFINED: PUT_FORMAT(printer, "%s{}", metal_type(printer, inst->type, element)); break;
    case OP_COMBINE: /* a lookup has the sampler as an operand of its own */
    case OP_LOAD: metal_print_uncast(printer, inst->arg[0], binding); break;
    case OP_ELEMENT: print_without_padding(printer, inst); break;
    case OP_MEMBER:
    case OP_EXTRACT:
    case OP_INDEX:
    case OP_SWIZZLE: print_part(printer, inst); break;
    case OP_CONSTRUCT:
    case OP_CONVERT: print_construct(printer, inst, element); break;
    case OP_CALL: print_call(printer, inst); break;
    default:
        if (inst->op == OP_SELECT && type_of(printer, inst->arg[2])->kind == TYPE_SCALAR)
            print_choice(printer, inst, binding);
        else if (operator_binding(inst->op))
            metal_print_operator(printer, inst, binding);
        else
            metal_print_library_call(printer, inst);
    }
}
