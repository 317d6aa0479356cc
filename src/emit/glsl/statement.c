/* statement.c - spells the statements that have no body, and the headers of counted loops. */
#include "emit/glsl/printer.h"

/* ---- Simple statements ---- */

static void print_declarator(Printer *printer, Local *local, Ref value)
{
    local->spelling = namer_local(&printer->namer, local->name);
    put_name(printer, local->spelling);
    glsl_print_dimensions(printer, local->type);
    if (!value) return;
    put_operator(printer, "=");
    glsl_print_expression(printer, value, BINDS_ANY);
}

static bool can_share_declaration(const Printer *printer, const Local *local, const Statement *next)
{
    if (!printer->options.minify || !next || next->kind != STATEMENT_DECLARE) return false;
    const Local *other = body_local(&printer->body, next->target);
    return other->type == local->type && !(local->type->traits & HOLDS_ARRAY) &&
           other->precision == local->precision && other->is_precise == local->is_precise;
}

/* Returns the next statement that it has not printed. */
static const Statement *print_declaration(Printer *printer, const Statement *statement)
{
    const Statement *next = statement->next;
    Local *local = body_local(&printer->body, statement->target);
    bool by_parts = glsl_needs_copy_by_parts(printer, statement);
    if (local->is_precise) put_word(printer, "precise");
    glsl_print_specifier(printer, local->type, local->precision);
    print_declarator(printer, local, by_parts ? REF_NONE : statement->value);
    for (; can_share_declaration(printer, local, next); next = next->next) {
        put_comma(printer);
        print_declarator(printer, body_local(&printer->body, next->target), next->value);
    }
    put_char(printer, ';');
    if (by_parts) glsl_print_copy_by_parts(printer, statement);
    return next;
}

static bool is_one(ScalarKind kind, Scalar value)
{
    if (kind == SCALAR_FLOAT) return scalar_float(value) == 1.0F;
    return kind == SCALAR_DOUBLE ? scalar_double(value) == 1.0 : value.bits == 1;
}

/* What follows the target: `= x`, `*= x`, `-= 2` or `++`. */
static void print_update(Printer *printer, Op op, Ref value)
{
    const Inst *step = body_match(&printer->body, value, OP_CONSTANT);
    if (step && (op == OP_ADD || op == OP_SUB) && literal_is_splat(step->type, step->value)) {
        ScalarKind kind = step->type->scalar;
        Scalar size;
        if (literal_negate(kind, *step->value, &size))
            op = op == OP_ADD ? OP_SUB : OP_ADD;
        else
            size = *step->value;
        if (is_one(kind, size) && (printer->options.minify || !scalar_is_float(kind))) {
            put(printer, op == OP_ADD ? "++" : "--");
        } else {
            put_spaced(printer, op == OP_ADD ? " += " : " -= ");
            glsl_print_literal(printer, type_scalar(kind), &size, BINDS_ANY);
        }
        return;
    }
    if (op) {
        put_gap(printer);
        put(printer, op_spelling(op));
        put_spaced(printer, "= ");
    } else {
        put_operator(printer, "=");
    }
    if (op && op != OP_MATMUL)
        glsl_print_spread_operand(printer, value, BINDS_ANY);
    else
        glsl_print_expression(printer, value, BINDS_ANY);
}

static void print_simple(Printer *printer, const Statement *statement)
{
    switch (statement->kind) {
    case STATEMENT_ASSIGN:
        glsl_print_expression(printer, statement->target, BINDS_ANY);
        print_update(printer, statement->op, statement->value);
        break;
    case STATEMENT_BREAK: put(printer, "break"); break;
    case STATEMENT_CONTINUE: put(printer, "continue"); break;
    case STATEMENT_RETURN:
        if (statement->value)
            print_after_keyword(printer, "return", statement->value);
        else
            put(printer, "return");
        break;
    default: glsl_print_expression(printer, statement->value, BINDS_ANY);
    }
    put_char(printer, ';');
}

static const Statement *print_plain(Printer *printer, const Statement *statement)
{
    if (statement->kind == STATEMENT_ASSIGN && glsl_needs_copy_by_parts(printer, statement)) {
        glsl_print_copy_by_parts(printer, statement);
        return statement->next;
    }
    start_statement(printer);
    if (statement->kind == STATEMENT_DECLARE) return print_declaration(printer, statement);
    print_simple(printer, statement);
    return statement->next;
}

/* ---- Loops ---- */

static void print_for_header(Printer *printer, Ref ref)
{
    const Inst *loop = body_inst(&printer->body, ref);
    Local *index = body_local(&printer->body, ref);
    put_spaced(printer, "for (");
    glsl_print_specifier(printer, index->type, index->precision);
    print_declarator(printer, index, loop->arg[0]);
    put_spaced(printer, "; ");
    put_name(printer, index->spelling);
    put_operator(printer, op_spelling(loop->compare));
    glsl_print_expression(printer, loop->arg[1], BINDS_SHIFT);
    put_spaced(printer, "; ");
    put_name(printer, index->spelling);
    print_update(printer, OP_ADD, loop->arg[2]);
    put_char(printer, ')');
}

const Name *glsl_print_counting_header(Printer *printer, const char *wish, const char *count)
{
    const Name *counter = namer_local(&printer->namer, namer_word(&printer->namer, wish));
    Text rest = text_open(printer->arena);
    text_format(&rest, "%s = 0; %s < %s; %s++)", counter->text, counter->text, count,
                counter->text);
    put_spaced(printer, "for (");
    put_word(printer, "int");
    put_spaced(printer, text_string(&rest));
    return counter;
}

static void print_once_header(Printer *printer)
{
    glsl_print_counting_header(printer, "once", "1");
}

void glsl_print_body(Printer *printer)
{
    /* ES 1.00 appendix A, section 4: only counted loops need be supported. */
    bool has_do_loops = dialect_since(printer->dialect, 110, 300);
    Speller speller = {
        .print_plain = print_plain,
        .is_several = glsl_needs_copy_by_parts,
        .print_for_header = print_for_header,
        .print_once_header = has_do_loops ? NULL : print_once_header,
    };
    print_statements(printer, &speller);
}
