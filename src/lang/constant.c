/* constant.c - prints constants for dumps and messages. */
#include "lang/constant.h"

#include "base/number.h"

static void print_scalar(Text *out, ScalarKind kind, Scalar value)
{
    switch (kind) {
    case SCALAR_BOOL: text_add(out, value.bits ? "true" : "false"); break;
    case SCALAR_INT: text_add_signed(out, scalar_int(value)); break;
    case SCALAR_INT64: text_add_signed(out, (int64_t)value.bits); break;
    case SCALAR_FLOAT: number_print_float(out, scalar_float(value)); break;
    case SCALAR_DOUBLE: number_print_double(out, scalar_double(value)); break;
    default: text_add_unsigned(out, value.bits); break;
    }
}

void constant_print(Text *out, const Type *type, const Scalar *value)
{
    if (type->kind == TYPE_SCALAR) {
        print_scalar(out, type->scalar, *value);
        return;
    }
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        text_add(out, i ? ", " : "(");
        constant_print(out, type_part(type, i), value);
        value += type_part(type, i)->components;
    }
    text_add_char(out, ')');
}
