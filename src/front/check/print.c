/* print.c - debugPrintfEXT(format, values), which alone in GLSL takes a string.
 *
 * GL_EXT_debug_printf leaves the meaning of the format to the implementation, so one that does not
 * suit its values gets a warning, and no error. */
#include "front/check/parser.h"
#include "lang/print_format.h"

static void check_format(Checker *c, const Expr *print, Span format_span)
{
    const char *text = print_format_unescape(&c->scratch, print->format);
    uint32_t used = 0;
    for (PrintConversion conversion; print_format_next(text, &conversion); text = conversion.end) {
        int length = (int)(conversion.end - conversion.start);
        if (conversion.letter == '%') continue;
        if (!conversion.letter) {
            check_warning(c, WARNING_FORMAT, format_span,
                          "'%.*s' is not a conversion, as '%%d', '%%.2f' and '%%v3f' are",
                          length + (*conversion.end > ' ' && *conversion.end <= '~'),
                          conversion.start);
            return;
        }
        if (used == print->operand_count) {
            check_warning(c, WARNING_FORMAT, format_span, "there is no value for '%.*s'", length,
                          conversion.start);
            return;
        }
        const Expr *value = print->operands[used++];
        if (!print_conversion_fits(&conversion, value->type))
            check_warning(c, WARNING_FORMAT, value->span,
                          "'%.*s' does not suit a value of type '%s'", length, conversion.start,
                          check_type_name(c, value->type));
    }
    if (used < print->operand_count)
        check_warning(c, WARNING_FORMAT, print->operands[used]->span,
                      "the format has no conversion for this value");
}

Expr *expr_print(Checker *c, const Token *format, Arguments values)
{
    Expr *print = expr_new(c, EXPR_PRINT, type_void(), values.span, values.count);
    print->format = arena_string(c->arena, format->text + 1, format->length - 2);
    print->has_effects = true;
    for (uint32_t i = 0; i < values.count; i++) {
        Expr *value = expr_read(c, values.items[i]);
        if (!expr_is_error(value) && !type_is_vector_or_scalar(value->type))
            check_error(c, value->span, "cannot print a '%s': only scalars and vectors can be",
                        check_type_name(c, value->type));
        if (!type_is_vector_or_scalar(value->type)) return expr_error(c, values.span);
        expr_set_operand(print, i, value);
    }
    check_format(c, print, format->span);
    c->unit->has_prints = true;
    return print;
}
