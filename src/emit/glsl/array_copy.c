/* array_copy.c - assigns arrays, and structs that hold them, one part at a time.
 *
 * ES 1.00 and GLSL 1.10 (section 5.8 of each) can neither assign nor construct an array, but
 * inlining a call needs both.  Nor can Vulkan GLSL, if a specialization constant sizes it.  The two
 * sides are held as text, which grows by a subscript or a member at each level of the type. */
#include "emit/glsl/printer.h"

/* Where the parts come from: exactly one of these. */
typedef struct Origin {
    const Scalar *constant;
    const Inst *construct;
    const char *text;
} Origin;

static const char *expression_text(Printer *printer, Ref ref)
{
    size_t start = printer->text.length;
    glsl_print_expression(printer, ref, BINDS_ANY);
    size_t length = printer->text.length - start;
    printer->text.length = start;
    printer->line_start = MIN(printer->line_start, start);
    return arena_string(printer->arena, printer->text.bytes + start, length);
}

static Origin origin_of(Printer *printer, Ref ref)
{
    const Body *body = &printer->body;
    if (body_type(body, ref)->traits & HOLDS_ARRAY) {
        const Inst *constant = body_match(body, ref, OP_CONSTANT);
        const Inst *construct = body_match(body, ref, OP_CONSTRUCT);
        if (constant) return (Origin){.constant = constant->value};
        if (construct) return (Origin){.construct = construct};
    }
    return (Origin){.text = expression_text(printer, ref)};
}

static const char *part_text(Printer *printer, const char *whole, const Type *type, uint32_t index,
                             const Name *counter)
{
    Text text = text_open(printer->arena);
    if (type_has_members(type))
        text_format(&text, "%s.%s", whole, glsl_member_name(printer, type->record, index));
    else if (counter)
        text_format(&text, "%s[%s]", whole, counter->text);
    else
        text_format(&text, "%s[%u]", whole, (unsigned)index);
    return text_string(&text);
}

static void print_copy(Printer *printer, const Type *type, const char *target, Origin origin);

static void print_copy_loop(Printer *printer, const Type *type, const char *target,
                            const char *source)
{
    Scope scope = namer_enter(&printer->namer);
    start_statement(printer);
    Text count = text_open(printer->arena);
    if (type->formula)
        text_format(&count, "%s.length()", target);
    else
        text_add_unsigned(&count, type->length);
    const Name *counter = glsl_print_counting_header(printer, "i", text_string(&count));
    put_spaced(printer, " {");
    printer->indent++;
    print_copy(printer, type->element, part_text(printer, target, type, 0, counter),
               (Origin){.text = part_text(printer, source, type, 0, counter)});
    printer->indent--;
    put_line(printer);
    put_char(printer, '}');
    namer_leave(&printer->namer, scope);
}

static void print_copy(Printer *printer, const Type *type, const char *target, Origin origin)
{
    if (!(type->traits & HOLDS_ARRAY)) {
        start_statement(printer);
        put(printer, target);
        put_spaced(printer, " = ");
        if (origin.text)
            put(printer, origin.text);
        else
            glsl_print_literal(printer, type, origin.constant, BINDS_ANY);
        put_char(printer, ';');
        return;
    }
    if (type->kind == TYPE_ARRAY && origin.text) {
        print_copy_loop(printer, type, target, origin.text);
        return;
    }
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        Origin part = {0};
        if (origin.constant) part.constant = origin.constant + type_part_offset(type, i);
        if (origin.construct) part = origin_of(printer, origin.construct->arg[i]);
        if (origin.text) part.text = part_text(printer, origin.text, type, i, NULL);
        print_copy(printer, type_part(type, i), part_text(printer, target, type, i, NULL), part);
    }
}

bool glsl_needs_copy_by_parts(const Printer *printer, const Statement *statement)
{
    unsigned barred = printer->body.target.has_array_values ? HOLDS_SPECIALIZED_ARRAY : HOLDS_ARRAY;
    return statement->target && statement->value &&
           body_type(&printer->body, statement->target)->traits & barred;
}

void glsl_print_copy_by_parts(Printer *printer, const Statement *statement)
{
    const char *target = expression_text(printer, statement->target);
    print_copy(printer, body_type(&printer->body, statement->target), target,
               origin_of(printer, statement->value));
}
