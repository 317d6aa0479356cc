/* hidden.c - calls built-in functions whose names the shader has taken for something else.
 *
 * A source may call `length()` and only then declare `uniform float length` (GLSL 4.60 section
 * 4.2.2).  The output declares its interface before all code, so such a call goes through a
 * function that is printed earlier still:
 *
 *     float length_1(vec2 x0) { return length(x0); } */
#include "emit/glsl/printer.h"

void glsl_note_hiding(Printer *printer, const Name *name)
{
    if (builtin_named(name)) ARRAY_PUSH(printer->arena, &printer->hidden_names, name->text);
}

static bool is_hidden(const Printer *printer, const char *name)
{
    ARRAY_FOR(i, &printer->hidden_names)
        if (strcmp(printer->hidden_names.items[i], name) == 0) return true;
    return false;
}

static bool serves(const Forwarder *forwarder, const Forwarder *call)
{
    bool is_same = strcmp(forwarder->callee, call->callee) == 0 && forwarder->count == call->count;
    for (uint32_t i = 0; is_same && i < call->count; i++)
        is_same = forwarder->params[i] == call->params[i];
    return is_same;
}

const char *glsl_forwarder_name(Printer *printer, const Inst *inst, const char *name)
{
    if (!is_hidden(printer, name)) return NULL;
    Forwarder call = {.callee = name,
                      .op = inst->op,
                      .result = inst->type,
                      .params = ARENA_TAKE_N(printer->arena, const Type *, inst->arg_count),
                      .count = glsl_printed_arg_count(inst)};
    for (uint32_t i = 0; i < call.count; i++)
        call.params[i] = body_type(&printer->body, inst->arg[i]);
    ARRAY_FOR(i, &printer->forwarders)
        if (serves(&printer->forwarders.items[i], &call)) return printer->forwarders.items[i].name;
    call.name = namer_global(&printer->namer, name)->text;
    ARRAY_PUSH(printer->arena, &printer->forwarders, call);
    return call.name;
}

static void print_param_name(Printer *printer, uint32_t index)
{
    put_char(printer, 'x');
    text_add_unsigned(&printer->text, index);
}

/* In the IR a scalar may stand for a vector; only the bounds of a bit field have to stay
 * scalars. */
static void print_argument(Printer *printer, const Forwarder *forwarder, uint32_t index)
{
    const Type *type = forwarder->params[index];
    bool is_bit_field = forwarder->op == OP_BITFIELD_EXTRACT || forwarder->op == OP_BITFIELD_INSERT;
    bool is_widened = op_is_by_component(forwarder->op) && type->rows < forwarder->result->rows &&
                      !(is_bit_field && index + 2 >= forwarder->count);
    if (is_widened) glsl_print_type(printer, type_with_scalar(forwarder->result, type->scalar));
    open_if(printer, is_widened);
    print_param_name(printer, index);
    close_if(printer, is_widened);
}

static void define_forwarder(Printer *printer, const Forwarder *forwarder)
{
    bool has_result = forwarder->result != type_void();
    Precision precision = printer->survey.highest_precision;
    glsl_print_specifier(printer, forwarder->result, has_result ? precision : PRECISION_NONE);
    put(printer, forwarder->name);
    put_char(printer, '(');
    for (uint32_t i = 0; i < forwarder->count; i++) {
        if (i) put_comma(printer);
        if (intrinsic_takes_place(forwarder->op, i)) put_word(printer, "out");
        glsl_print_specifier(printer, forwarder->params[i], precision);
        print_param_name(printer, i);
    }
    put_spaced(printer, ") { ");
    if (has_result) put_word(printer, "return");
    put(printer, forwarder->callee);
    put_char(printer, '(');
    for (uint32_t i = 0; i < forwarder->count; i++) {
        if (i) put_comma(printer);
        print_argument(printer, forwarder, i);
    }
    put_spaced(printer, "); }");
    put_line(printer);
}

void glsl_define_forwarders(Printer *printer)
{
    ARRAY_FOR(i, &printer->forwarders)
        define_forwarder(printer, &printer->forwarders.items[i]);
}
