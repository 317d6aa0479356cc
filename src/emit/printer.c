/* printer.c - white space, how operators bind, and the shapes of constants. */
#include "emit/printer.h"

#include <math.h>

void put_name(Printer *printer, const Name *name)
{
    Text *text = &printer->text;
    if (UNLIKELY(name->length > NAME_KEY_SIZE)) {
        text_add_bytes(text, name->text, name->length);
        return;
    }
    memcpy(text_room(text, NAME_KEY_SIZE), name->text, NAME_KEY_SIZE);
    text->length += name->length;
}

void put_gap(Printer *printer)
{
    if (!printer->options.minify) put_char(printer, ' ');
}

void put_comma(Printer *printer)
{
    memcpy(text_room(&printer->text, 2), (char[]){',', ' '}, 2);
    printer->text.length += printer->options.minify ? 1 : 2;
}

void put_operator(Printer *printer, const char *spelling)
{
    enum { LONGEST = 2 };
    size_t gap = !printer->options.minify;
    size_t length = spelling[1] ? LONGEST : 1;
    char *room = text_room(&printer->text, LONGEST + 2);
    room[0] = ' ';
    memcpy(room + gap, spelling, LONGEST);
    room[gap + length] = ' ';
    printer->text.length += length + 2 * gap;
}

void put_spaced(Printer *printer, const char *text)
{
    for (; *text; text++)
        if (*text != ' ' || !printer->options.minify) put_char(printer, *text);
}

void put_word(Printer *printer, const char *word)
{
    put(printer, word);
    put_char(printer, ' ');
}

void put_minus(Printer *printer)
{
    if (last_char(printer) == '-') put_char(printer, ' ');
    put_char(printer, '-');
}

void put_line(Printer *printer)
{
    if (printer->options.minify) return;
    enum { USUAL_WIDTH = 16 };
    put_char(printer, '\n');
    printer->line_start = printer->text.length;
    size_t width = (size_t)INDENT_WIDTH * MIN(printer->indent, MAX_INDENT);
    char *room = text_room(&printer->text, width + USUAL_WIDTH);
    memset(room, ' ', USUAL_WIDTH);
    if (UNLIKELY(width > USUAL_WIDTH)) memset(room, ' ', width);
    printer->text.length += width;
}

void start_statement(Printer *printer)
{
    put_line(printer);
    if (is_name_character(last_char(printer))) put_char(printer, ' ');
}

static const uint8_t BINDINGS[OP_COUNT] = {
    [OP_NEG] = BINDS_PREFIX,
    [OP_BIT_NOT] = BINDS_PREFIX,
    [OP_NOT] = BINDS_PREFIX,
    [OP_MUL] = BINDS_PRODUCT,
    [OP_MATMUL] = BINDS_PRODUCT,
    [OP_DIV] = BINDS_PRODUCT,
    [OP_REM] = BINDS_PRODUCT,
    [OP_ADD] = BINDS_SUM,
    [OP_SUB] = BINDS_SUM,
    [OP_SHIFT_LEFT] = BINDS_SHIFT,
    [OP_SHIFT_RIGHT] = BINDS_SHIFT,
    [OP_LESS] = BINDS_RELATION,
    [OP_LESS_EQUAL] = BINDS_RELATION,
    [OP_GREATER] = BINDS_RELATION,
    [OP_GREATER_EQUAL] = BINDS_RELATION,
    [OP_EQUAL] = BINDS_EQUALITY,
    [OP_NOT_EQUAL] = BINDS_EQUALITY,
    [OP_ALL_EQUAL] = BINDS_EQUALITY,
    [OP_ANY_UNEQUAL] = BINDS_EQUALITY,
    [OP_BIT_AND] = BINDS_BIT_AND,
    [OP_BIT_XOR] = BINDS_BIT_XOR,
    [OP_BIT_OR] = BINDS_BIT_OR,
    [OP_AND] = BINDS_AND,
    [OP_XOR] = BINDS_XOR,
    [OP_OR] = BINDS_OR,
};

Binding operator_binding(Op op)
{
    return BINDINGS[op];
}

/* Few remember how `&`, `<<` and `||` bind beside other operators, so those get brackets. */
Binding operand_binding(const Printer *printer, Op op, Ref operand, bool is_right)
{
    Binding binding = operator_binding(op);
    if (printer->options.minify || body_match(&printer->body, operand, op))
        return (Binding)(binding + is_right);
    if (binding <= BINDS_AND) return BINDS_EQUALITY;
    if (binding <= BINDS_BIT_AND || binding == BINDS_SHIFT) return BINDS_PREFIX;
    return binding <= BINDS_RELATION ? BINDS_SUM : (Binding)(binding + is_right);
}

uint64_t literal_sign_bit(ScalarKind kind)
{
    return UINT64_C(1) << (scalar_is_64_bit(kind) ? 63 : 31);
}

bool literal_negate(ScalarKind kind, Scalar value, Scalar *opposite)
{
    uint64_t sign = literal_sign_bit(kind);
    if (!(value.bits & sign)) return false;
    if (scalar_is_float(kind)) {
        opposite->bits = value.bits ^ sign;
        return isfinite(scalar_real(kind, value));
    }
    opposite->bits = (0 - value.bits) & (2 * sign - 1);
    return scalar_is_signed_integer(kind) && value.bits != sign;
}

static bool all_same(const Scalar *value, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++)
        if (value[i].bits != value[0].bits) return false;
    return true;
}

bool literal_is_splat(const Type *type, const Scalar *value)
{
    return type_is_basic(type) && all_same(value, type->components);
}
