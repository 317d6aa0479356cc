/* statement.c - prints the statements of a Body.  They may nest to any depth, so the open ones are
 * kept on a stack of our own. */
#include "emit/glsl/printer.h"

/* A list of statements that is being printed. */
typedef struct Level {
    const Statement *owner; /* NULL for the function */
    const Statement *next;
    bool is_otherwise;
    bool is_braced;
    Scope scope;
} Level;

typedef struct Walk {
    Printer *printer;
    ARRAY(Level) levels;
} Walk;

/* A keyword and an expression, with a space between them only where it is needed or helps. */
static void print_after_keyword(Printer *printer, const char *keyword, Ref value)
{
    put_word(printer, keyword);
    Text *text = &printer->text;
    size_t start = text->length;
    glsl_print_expression(printer, value, BINDS_ANY);
    if (!printer->options.minify || is_identifier_char(text->bytes[start])) return;
    memmove(text->bytes + start - 1, text->bytes + start, text->length - start);
    text->length--;
}

static void print_condition(Printer *printer, const char *keyword, Ref value)
{
    put(printer, keyword);
    put_spaced(printer, " (");
    glsl_print_expression(printer, value, BINDS_ANY);
    put_char(printer, ')');
}

/* ---- Simple statements ---- */

static void print_declarator(Printer *printer, Local *local, Ref value)
{
    local->spelling = namer_local(&printer->namer, local->name ? local->name->text : NULL);
    put_name(printer, local->spelling);
    glsl_print_dimensions(printer, local->type);
    if (!value) return;
    put_spaced(printer, " = ");
    glsl_print_expression(printer, value, BINDS_ANY);
}

static bool can_share_declaration(const Printer *printer, const Local *local, const Statement *next)
{
    if (!printer->options.minify || !next || next->kind != STATEMENT_DECLARE) return false;
    const Local *other = body_local(&printer->body, next->target);
    return other->type == local->type && !(local->type->traits & HOLDS_ARRAY) &&
           other->precision == local->precision && other->is_precise == local->is_precise;
}

static void print_declaration(Printer *printer, const Statement *statement, Level *level)
{
    Local *local = body_local(&printer->body, statement->target);
    bool by_parts = glsl_needs_copy_by_parts(printer, statement);
    if (local->is_precise) put_word(printer, "precise");
    glsl_print_specifier(printer, local->type, local->precision);
    print_declarator(printer, local, by_parts ? REF_NONE : statement->value);
    for (; can_share_declaration(printer, local, level->next); level->next = level->next->next) {
        put_comma(printer);
        print_declarator(printer, body_local(&printer->body, level->next->target),
                         level->next->value);
    }
    put_char(printer, ';');
    if (by_parts) glsl_print_copy_by_parts(printer, statement);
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
    put_gap(printer);
    put(printer, op_info(op)->glsl);
    put_spaced(printer, "= ");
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

/* ---- Statements with a body ---- */

static bool has_declaration(const Statement *list)
{
    for (; list; list = list->next)
        if (list->kind == STATEMENT_DECLARE) return true;
    return false;
}

static bool needs_braces(const Printer *printer, const Statement *owner, const Statement *list)
{
    if (!owner || owner->kind == STATEMENT_SWITCH) return true;
    /* ANGLE's Direct3D back end cannot take a declaration directly in a case. */
    if (owner->kind == STATEMENT_CASE) return has_declaration(list);
    if (!printer->options.minify || !list || list->next) return true;
    if (list->kind == STATEMENT_DECLARE || glsl_needs_copy_by_parts(printer, list)) return true;
    /* An `if` in here would take the `else` that follows. */
    return statement_has_body(list) && list == owner->body && owner->otherwise;
}

static void open_level(Walk *walk, const Statement *owner, const Statement *list, Scope scope)
{
    Printer *printer = walk->printer;
    Level level = {
        .owner = owner,
        .next = list,
        .is_otherwise = list && owner && list == owner->otherwise,
        .is_braced = needs_braces(printer, owner, list),
        .scope = scope,
    };
    if (level.is_braced) put_spaced(printer, owner ? " {" : "{");
    printer->indent += !owner || owner->kind != STATEMENT_SWITCH;
    ARRAY_PUSH(&printer->body.arena, &walk->levels, level);
}

static void print_for_header(Printer *printer, Ref ref)
{
    const Inst *loop = body_inst(&printer->body, ref);
    Local *index = body_local(&printer->body, ref);
    put_spaced(printer, "for (");
    glsl_print_specifier(printer, index->type, index->precision);
    print_declarator(printer, index, loop->arg[0]);
    put_spaced(printer, "; ");
    put_name(printer, index->spelling);
    put_gap(printer);
    put(printer, op_info(loop->compare)->glsl);
    put_gap(printer);
    glsl_print_expression(printer, loop->arg[1], BINDS_SHIFT);
    put_spaced(printer, "; ");
    put_name(printer, index->spelling);
    print_update(printer, OP_ADD, loop->arg[2]);
    put_char(printer, ')');
}

/* ES 1.00 appendix A, section 4: only counted loops need be supported. */
static bool has_do_loops(const Printer *printer)
{
    return dialect_since(printer->dialect, 110, 300);
}

const Name *glsl_print_counting_header(Printer *printer, const char *wish, uint32_t count)
{
    const Name *counter = namer_local(&printer->namer, wish);
    Text rest = text_open(printer->arena);
    text_format(&rest, "%s = 0; %s < %u; %s++)", counter->text, counter->text, (unsigned)count,
                counter->text);
    put_spaced(printer, "for (");
    put_word(printer, "int");
    put_spaced(printer, text_string(&rest));
    return counter;
}

static void print_labels(Printer *printer, const Inst *marker)
{
    for (uint32_t i = 0; i < marker->arg_count; i++) {
        if (i) put_line(printer);
        print_after_keyword(printer, "case", marker->arg[i]);
        put_char(printer, ':');
    }
    if (!(marker->flags & INST_DEFAULT)) return;
    if (marker->arg_count) put_line(printer);
    put(printer, "default:");
}

static void open_statement(Walk *walk, const Statement *statement)
{
    Printer *printer = walk->printer;
    Scope scope = namer_enter(&printer->namer);
    switch (statement->kind) {
    case STATEMENT_IF: print_condition(printer, "if", statement->value); break;
    case STATEMENT_SWITCH: print_condition(printer, "switch", statement->value); break;
    case STATEMENT_CASE: print_labels(printer, body_inst(&printer->body, statement->value)); break;
    case STATEMENT_FOR: print_for_header(printer, statement->value); break;
    case STATEMENT_WHILE:
        if (statement->value)
            print_condition(printer, "while", statement->value);
        else
            put(printer, printer->options.minify ? "for(;;)" : "while (true)");
        break;
    default:
        if (statement->kind == STATEMENT_DO || has_do_loops(printer))
            put(printer, "do");
        else
            glsl_print_counting_header(printer, "once", 1);
    }
    open_level(walk, statement, statement->body, scope);
}

static void open_otherwise(Walk *walk, const Statement *owner)
{
    Printer *printer = walk->printer;
    const Statement *list = owner->otherwise;
    put_spaced(printer, " else");
    if (list->kind == STATEMENT_IF && !list->next) {
        put_char(printer, ' ');
        open_statement(walk, list);
    } else {
        open_level(walk, owner, list, namer_enter(&printer->namer));
    }
}

static void close_level(Walk *walk)
{
    Printer *printer = walk->printer;
    Level level = ARRAY_POP(&walk->levels);
    const Statement *owner = level.owner;
    namer_leave(&printer->namer, level.scope);
    printer->indent -= !owner || owner->kind != STATEMENT_SWITCH;
    if (level.is_braced) {
        put_line(printer);
        put_char(printer, '}');
    }
    if (!owner) return;
    if (owner->otherwise && !level.is_otherwise) open_otherwise(walk, owner);
    if (owner->kind == STATEMENT_DO) {
        put_gap(printer);
        print_condition(printer, "while", owner->value);
        put_char(printer, ';');
    }
    if (owner->kind == STATEMENT_ONCE && has_do_loops(printer))
        put_spaced(printer, " while (false);");
}

void glsl_print_body(Printer *printer)
{
    Walk walk = {.printer = printer};
    open_level(&walk, NULL, printer->body.statements, namer_enter(&printer->namer));
    while (walk.levels.count) {
        Level *level = &ARRAY_LAST(&walk.levels);
        const Statement *statement = level->next;
        if (!statement) {
            close_level(&walk);
            continue;
        }
        level->next = statement->next;
        if (statement->kind == STATEMENT_ASSIGN && glsl_needs_copy_by_parts(printer, statement)) {
            glsl_print_copy_by_parts(printer, statement);
            continue;
        }
        start_statement(printer);
        if (statement->kind == STATEMENT_DECLARE)
            print_declaration(printer, statement, level);
        else if (statement_has_body(statement))
            open_statement(&walk, statement);
        else
            print_simple(printer, statement);
    }
}
