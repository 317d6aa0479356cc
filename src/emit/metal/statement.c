/* statement.c - spells the statements that have no body, and the headers of counted loops. */
#include "emit/metal/printer.h"

static bool is_entry(const Printer *printer)
{
    return printer->body.func == printer->module->main;
}

/* Reading an unset variable spoils a whole C++ program, and only that value in GLSL. */
static void print_declaration(Printer *printer, Local *local, Ref value)
{
    Element element = metal_element(local->type, local->precision);
    const char *type = metal_type(printer, local->type, element);
    local->spelling = namer_local(&printer->namer, local->name);
    PUT_FORMAT(printer, "%s %s = ", type, local->spelling->text);
    if (value)
        metal_print_as(printer, value, element, BINDS_ANY);
    else
        put(printer, "{}");
}

/* Whether `target op= value` is legal, and loses no precision. */
static bool can_update_in_place(const Printer *printer, Ref target, Ref value)
{
    const Type *type = body_type(&printer->body, target);
    Element element = metal_element_of(printer, target);
    if (type->kind == TYPE_MATRIX || body_type(&printer->body, value)->kind == TYPE_MATRIX ||
        metal_is_packed(printer, target))
        return false;
    if (element == ELEMENT_HALF) return metal_element_of(printer, value) != ELEMENT_FLOAT;
    return element == metal_element(type, PRECISION_HIGH);
}

/* `target = T(target op value)`. */
static void print_update_in_full(Printer *printer, Op op, Ref target, Ref value)
{
    const Type *type = body_type(&printer->body, target);
    Element element = metal_element_of(printer, target);
    bool is_cast = element != metal_element(type, PRECISION_HIGH);
    Inst inst = {.op = op, .type = type, .arg = (Ref[]){target, value}, .arg_count = 2};
    PUT_FORMAT(printer, " = %s", is_cast ? metal_type(printer, type, element) : "");
    open_if(printer, is_cast);
    metal_print_operator(printer, &inst, BINDS_ANY);
    close_if(printer, is_cast);
}

static void print_assignment(Printer *printer, Op op, Ref target, Ref value)
{
    metal_print_uncast(printer, target, BINDS_ANY);
    if (op && !can_update_in_place(printer, target, value)) {
        print_update_in_full(printer, op, target, value);
        return;
    }
    PUT_FORMAT(printer, " %s= ", op_spelling(op));
    metal_print_as(printer, value, metal_element_of(printer, target), BINDS_ANY);
}

static void print_return(Printer *printer, Ref value)
{
    const Signature *signature = printer->body.func->signature;
    put(printer, "return");
    if (is_entry(printer) && printer->dialect->stage != STAGE_COMPUTE) put(printer, " _mtl_o");
    if (!value) return;
    put_char(printer, ' ');
    metal_print_as(printer, value,
                   declared_element(printer, signature->result, &signature->qualifiers), BINDS_ANY);
}

static const Statement *print_plain(Printer *printer, const Statement *statement)
{
    if (statement->kind == STATEMENT_EVALUATE && !statement->value) {
        metal_print_prologue(printer);
        return statement->next;
    }
    if (statement->kind == STATEMENT_RETURN && is_entry(printer)) metal_print_epilogue(printer);
    put_line(printer);
    switch (statement->kind) {
    case STATEMENT_DECLARE:
        print_declaration(printer, body_local(&printer->body, statement->target), statement->value);
        break;
    case STATEMENT_ASSIGN:
        print_assignment(printer, statement->op, statement->target, statement->value);
        break;
    case STATEMENT_BREAK: put(printer, "break"); break;
    case STATEMENT_CONTINUE: put(printer, "continue"); break;
    case STATEMENT_RETURN: print_return(printer, statement->value); break;
    default: metal_print_uncast(printer, statement->value, BINDS_ANY);
    }
    put_char(printer, ';');
    return statement->next;
}

static void print_for_header(Printer *printer, Ref index)
{
    const Inst *loop = body_inst(&printer->body, index);
    Inst test = {.op = loop->compare,
                 .precision = loop->precision,
                 .type = type_scalar(SCALAR_BOOL),
                 .arg = (Ref[]){index, loop->arg[1]},
                 .arg_count = 2};
    put(printer, "for (");
    print_declaration(printer, body_local(&printer->body, index), loop->arg[0]);
    put(printer, "; ");
    metal_print_operator(printer, &test, BINDS_ANY);
    put(printer, "; ");
    print_assignment(printer, OP_ADD, index, loop->arg[2]);
    put_char(printer, ')');
}

/* The entry point starts with an empty statement, which stands for its prologue, and always ends by
 * returning its outputs. */
static void frame_entry(Body *body, bool has_outputs)
{
    Statement *last = ARENA_NEW(&body->arena, Statement);
    *last = (Statement){.kind = STATEMENT_EVALUATE, .next = body->statements};
    body->statements = last;
    while (last->next)
        last = last->next;
    if (!has_outputs || last->kind == STATEMENT_RETURN) return;
    last->next = ARENA_NEW(&body->arena, Statement);
    last->next->kind = STATEMENT_RETURN;
}

void metal_print_body(Printer *printer)
{
    Body *body = &printer->body;
    metal_of(printer)->elements = ARENA_NEW_N(&body->arena, uint8_t, body->nodes.count);
    if (is_entry(printer)) frame_entry(body, printer->dialect->stage != STAGE_COMPUTE);
    print_statements(printer,
                     &(Speller){.print_plain = print_plain, .print_for_header = print_for_header});
}
