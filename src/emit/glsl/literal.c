/* literal.c - constants, in spellings that every driver reads back bit for bit. */
#include "base/number.h"
#include "emit/glsl/printer.h"

#include <math.h>

enum { LINE_WIDTH = 72 }; /* after which an array goes on in a new line */

static bool is_diagonal(const Type *type, const Scalar *value)
{
    for (uint32_t i = 0; i < type->components; i++)
        if (value[i].bits != (i / type->rows == i % type->rows ? value[0].bits : 0)) return false;
    return true;
}

/* No literal is infinite or NaN, but the source may have had such a constant expression. */
static void print_not_finite(Printer *printer, ScalarKind kind, Scalar value)
{
    static const Availability BIT_CASTS = {
        SINCE(330, 300, ARB_shader_bit_encoding, ARB_gpu_shader5)};
    uint32_t low = scalar_uint(value);
    double number = scalar_real(kind, value);
    if (kind == SCALAR_DOUBLE)
        text_format(&printer->text, "packDouble2x32(uvec2(0x%Xu, 0x%Xu))", (unsigned)low,
                    (unsigned)(value.bits >> 32));
    else if (dialect_has(printer->dialect, &BIT_CASTS))
        text_format(&printer->text, "uintBitsToFloat(0x%Xu)", (unsigned)low);
    else
        put_spaced(printer, isnan(number) ? "(0.0 / 0.0)"
                            : number < 0  ? "(-1.0 / 0.0)"
                                          : "(1.0 / 0.0)");
}

static void print_float(Printer *printer, ScalarKind kind, Scalar value)
{
    if (!isfinite(scalar_real(kind, value))) {
        print_not_finite(printer, kind, value);
    } else if (kind == SCALAR_DOUBLE) {
        number_print_double(&printer->text, scalar_double(value));
        put(printer, "lf");
    } else if (printer->options.minify) {
        number_print_float_compact(&printer->text, scalar_float(value));
    } else {
        number_print_float(&printer->text, scalar_float(value));
    }
}

static void print_integer(Printer *printer, ScalarKind kind, Scalar value)
{
    static const char SUFFIXES[SCALAR_NONE][3] = {
        [SCALAR_UINT] = "u", [SCALAR_INT64] = "l", [SCALAR_UINT64] = "ul"};
    /* The opposite of the lowest integer is too large to be a literal. */
    bool is_lowest = scalar_is_signed_integer(kind) && value.bits == literal_sign_bit(kind);
    if (is_lowest) put(printer, "(-");
    text_add_unsigned(&printer->text, value.bits - is_lowest);
    put(printer, SUFFIXES[kind]);
    if (is_lowest) put_spaced(printer, " - 1)");
}

static void print_scalar(Printer *printer, ScalarKind kind, Scalar value)
{
    Scalar opposite;
    if (literal_negate(kind, value, &opposite)) {
        put_minus(printer);
        value = opposite;
    }
    if (kind == SCALAR_BOOL)
        put(printer, value.bits ? "true" : "false");
    else if (scalar_is_float(kind))
        print_float(printer, kind, value);
    else
        print_integer(printer, kind, value);
}

/* Whether the value is an integer that fits at any precision, and is no longer written as one. */
static bool is_small_integer(ScalarKind kind, Scalar value, int32_t *integer)
{
    double number = scalar_is_float(kind) ? scalar_real(kind, value)
                    : kind == SCALAR_INT  ? (double)scalar_int(value)
                                          : (double)value.bits;
    if (!(fabs(number) < 256) || value.bits == literal_sign_bit(kind)) return false;
    *integer = (int32_t)number;
    return *integer == number;
}

void glsl_print_components(Printer *printer, ScalarKind kind, const Scalar *value, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (i) put_comma(printer);
        int32_t integer;
        if (printer->options.minify && is_small_integer(kind, value[i], &integer))
            text_add_signed(&printer->text, integer);
        else
            print_scalar(printer, kind, value[i]);
    }
}

static void print_parts(Printer *printer, const Type *type, const Scalar *value)
{
    printer->indent++;
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        if (i) put_char(printer, ',');
        if (printer->text.length - printer->line_start > LINE_WIDTH)
            put_line(printer);
        else if (i)
            put_gap(printer);
        const Type *part = type_part(type, i);
        glsl_print_literal(printer, part, value, BINDS_ANY);
        value += part->components;
    }
    printer->indent--;
}

void glsl_print_literal(Printer *printer, const Type *type, const Scalar *value, Binding binding)
{
    /* Old Adreno drivers take `0u` for an int. */
    if (type == type_scalar(SCALAR_UINT) && !value->bits && printer->dialect->es) {
        put(printer, "uint(0)");
        return;
    }
    if (type->kind == TYPE_SCALAR) {
        if (binding == BINDS_POSTFIX) put_char(printer, '(');
        print_scalar(printer, type->scalar, *value);
        if (binding == BINDS_POSTFIX) put_char(printer, ')');
        return;
    }

    glsl_print_type(printer, type);
    put_char(printer, '(');
    if (!type_is_basic(type)) {
        print_parts(printer, type, value);
    } else {
        bool one_will_do =
            type->kind == TYPE_MATRIX ? is_diagonal(type, value) : literal_is_splat(type, value);
        glsl_print_components(printer, type->scalar, value, one_will_do ? 1 : type->components);
    }
    put_char(printer, ')');
}
