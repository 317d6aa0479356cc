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

static void start_statement(Printer *printer)
{
    put_line(printer);
    if (is_identifier_char(last_char(printer))) put_char(printer, ' ');
}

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

/* ---- Copying arrays, where GLSL cannot (ES 1.00 and GLSL 1.10, section 5.8) ---- */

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
    const Name *counter = namer_local(&printer->namer, "i");
    Text header = text_open(printer->arena);
    text_format(&header, " = 0; %s < %u; %s++) {", counter->text, (unsigned)type->length,
                counter->text);
    start_statement(printer);
    put_spaced(printer, "for (");
    put_word(printer, "int");
    put_name(printer, counter);
    put_spaced(printer, text_string(&header));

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

static bool needs_copy_by_parts(const Printer *printer, const Statement *statement)
{
    return !printer->body.target.has_array_values && statement->target && statement->value &&
           body_type(&printer->body, statement->target)->traits & HOLDS_ARRAY;
}

static void print_copy_by_parts(Printer *printer, const Statement *statement)
{
    const char *target = expression_text(printer, statement->target);
    print_copy(printer, body_type(&printer->body, statement->target), target,
               origin_of(printer, statement->value));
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
    bool by_parts = needs_copy_by_parts(printer, statement);
    if (local->is_precise) put_word(printer, "precise");
    glsl_print_specifier(printer, local->type, local->precision);
    print_declarator(printer, local, by_parts ? REF_NONE : statement->value);
    for (; can_share_declaration(printer, local, level->next); level->next = level->next->next) {
        put_comma(printer);
        print_declarator(printer, body_local(&printer->body, level->next->target),
                         level->next->value);
    }
    put_char(printer, ';');
    if (by_parts) print_copy_by_parts(printer, statement);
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
    if (list->kind == STATEMENT_DECLARE || needs_copy_by_parts(printer, list)) return true;
    /* An `if` in here would take the `else` that follows. */
    return list->body && list == owner->body && owner->otherwise;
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

static void print_one_round_header(Printer *printer)
{
    const Name *counter = namer_local(&printer->namer, "once");
    Text header = text_open(printer->arena);
    text_format(&header, " = 0; %s < 1; %s++)", counter->text, counter->text);
    put_spaced(printer, "for (");
    put_word(printer, "int");
    put_name(printer, counter);
    put_spaced(printer, text_string(&header));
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
            print_one_round_header(printer);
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
        if (statement->kind == STATEMENT_ASSIGN && needs_copy_by_parts(printer, statement)) {
            print_copy_by_parts(printer, statement);
            continue;
        }
        start_statement(printer);
        if (statement->kind == STATEMENT_DECLARE)
            print_declaration(printer, statement, level);
        else if (statement->kind >= STATEMENT_IF && statement->kind <= STATEMENT_CASE)
            open_statement(&walk, statement);
        else
            print_simple(printer, statement);
    }
}
