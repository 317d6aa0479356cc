/* ast_dump.c - prints a unit as a tree, one node a line, for `--emit ast`.
 *
 * Children are indented under their parent.  The nodes that wait to be printed are on a stack of
 * the dump's own, since a chain of first operands or of `else if` is too long to recurse into. */
#include "front/ast.h"

/* Past this, a line gives its depth as a number, so that a long chain prints in linear space. */
enum { DEEPEST_INDENT = 40 };

/* An expression, a list of statements, or a label for the lines below it. */
typedef struct Pending {
    const Expr *expr;
    const Stmt *stmt;
    const char *label;
    uint32_t depth;
} Pending;

typedef struct Dump {
    Text *out;
    Arena scratch;
    ARRAY(Pending) pending;
} Dump;

static void indent(Text *out, uint32_t depth)
{
    text_add_repeated(out, ' ', 2 * (size_t)MIN(depth, DEEPEST_INDENT));
    if (depth > DEEPEST_INDENT) text_format(out, "[%u] ", depth);
}

static void print_word(Text *out, const char *word)
{
    if (*word) text_format(out, "%s ", word);
}

/* `: precision type = value`, and the end of the line. */
static void print_type(Text *out, Precision precision, const Type *type, const Scalar *value)
{
    text_add(out, ": ");
    print_word(out, precision_name(precision));
    type_print(out, type);
    if (value) {
        text_add(out, " = ");
        constant_print(out, type, value);
    }
    text_add_char(out, '\n');
}

static void print_qualifiers(Text *out, const Qualifiers *qualifiers)
{
    static const char FLAGS[][10] = {"const",     "centroid", "sample",    "patch",
                                     "invariant", "precise",  "coherent",  "volatile",
                                     "restrict",  "readonly", "writeonly", "fetched"};
    static const char INTERPOLATIONS[][14] = {"", "smooth", "flat", "noperspective"};
    static const char STORAGES[][8] = {"",      "global", "in",      "out",    "inout",
                                       "input", "output", "uniform", "buffer", "shared"};
    if (qualifiers->layout && qualifiers->layout->given) {
        layout_print(out, qualifiers->layout);
        text_add_char(out, ' ');
    }
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++)
        if (qualifiers->flags >> i & 1) print_word(out, FLAGS[i]);
    print_word(out, INTERPOLATIONS[qualifiers->interpolation]);
    print_word(out, STORAGES[qualifiers->storage]);
}

static const char *variable_text(const Variable *variable)
{
    return variable->name ? variable->name->text : "<unnamed>";
}

static void print_variable(Text *out, const Variable *variable, uint32_t depth)
{
    print_qualifiers(out, &variable->qualifiers);
    text_add(out, variable_text(variable));
    print_type(out, variable->qualifiers.precision, variable->type, variable->value);
    const Type *type = type_innermost(variable->type);
    for (uint32_t i = 0; type->kind == TYPE_BLOCK && i < type->record->member_count; i++) {
        const Member *member = &type->record->members[i];
        indent(out, depth + 1);
        print_qualifiers(out, &member->qualifiers);
        text_add(out, member->name->text);
        print_type(out, member->qualifiers.precision, member->type, NULL);
    }
}

static const char *operation_text(const Expr *expr)
{
    if (expr->builtin) return builtin_name(expr->builtin);
    if (expr->op == OP_NONE) return "+";
    if (expr->op == OP_CONVERT) return "convert";
    return expr->op == OP_ARRAY_LENGTH ? "length()" : op_spelling(expr->op);
}

static void print_expr_head(Text *out, const Expr *expr)
{
    const char *sign = op_spelling(expr->op);
    switch (expr->kind) {
    case EXPR_ERROR: text_add(out, "error"); break;
    case EXPR_LITERAL: text_add(out, "literal"); break;
    case EXPR_VARIABLE: text_add(out, variable_text(expr->variable)); break;
    case EXPR_MEMBER:
        text_format(out, "member %s",
                    expr->operands[0]->type->record->members[expr->member].name->text);
        break;
    case EXPR_INDEX: text_add(out, "index"); break;
    case EXPR_SWIZZLE:
        text_add(out, "swizzle ");
        swizzle_print(out, expr->swizzle);
        break;
    case EXPR_CONSTRUCT: text_add(out, "construct"); break;
    case EXPR_OPERATION: text_add(out, operation_text(expr)); break;
    case EXPR_CALL: text_format(out, "call %s", expr->function->signature.name->text); break;
    case EXPR_CALL_SUBROUTINE: text_add(out, "call subroutine"); break;
    case EXPR_ASSIGN: text_format(out, "%s=", sign); break;
    case EXPR_PRE_STEP: text_format(out, "prefix %s%s", sign, sign); break;
    case EXPR_POST_STEP: text_format(out, "postfix %s%s", sign, sign); break;
    case EXPR_SHORT_CIRCUIT: text_add(out, sign); break;
    case EXPR_CONDITIONAL: text_add(out, "?:"); break;
    case EXPR_SEQUENCE: text_add(out, ","); break;
    case EXPR_PRINT: text_format(out, "print \"%s\"", expr->format); break;
    }
}

/* What is pushed last is printed first. */
static void push(Dump *dump, const char *label, const Expr *expr, const Stmt *stmt, uint32_t depth)
{
    if (!expr && !stmt) return;
    ARRAY_PUSH(&dump->scratch, &dump->pending,
               (Pending){expr, stmt, NULL, depth + (label != NULL)});
    if (label) ARRAY_PUSH(&dump->scratch, &dump->pending, (Pending){NULL, NULL, label, depth});
}

static void print_expr(Dump *dump, const Expr *expr, uint32_t depth)
{
    print_expr_head(dump->out, expr);
    text_add_char(dump->out, ' ');
    print_type(dump->out, expr->precision, expr->type, expr->value);
    for (uint32_t i = expr->operand_count; i-- > 0;)
        push(dump, NULL, expr->operands[i], NULL, depth + 1);
}

static void print_stmt(Dump *dump, const Stmt *stmt, uint32_t depth)
{
    static const char WORDS[][12] = {
        [STMT_EXPRESSION] = "evaluate",
        [STMT_DECLARE] = "declare ",
        [STMT_BLOCK] = "block",
        [STMT_IF] = "if",
        [STMT_FOR] = "for",
        [STMT_DO] = "do",
        [STMT_SWITCH] = "switch",
        [STMT_CASE] = "case",
        [STMT_BREAK] = "break",
        [STMT_CONTINUE] = "continue",
        [STMT_RETURN] = "return",
        [STMT_DISCARD] = "discard",
        [STMT_DEMOTE] = "demote",
    };
    text_add(dump->out, stmt->kind == STMT_CASE && !stmt->expr ? "default" : WORDS[stmt->kind]);
    if (stmt->kind == STMT_DECLARE)
        print_variable(dump->out, stmt->variable, depth);
    else
        text_add_char(dump->out, '\n');

    bool is_loop = stmt->kind == STMT_FOR || stmt->kind == STMT_DO;
    const char *body_label = stmt->kind == STMT_IF ? "then" : is_loop ? "body" : NULL;
    push(dump, NULL, NULL, stmt->next, depth);
    if (stmt->kind == STMT_IF) push(dump, "else", NULL, stmt->otherwise, depth + 1);
    push(dump, body_label, NULL, stmt->body, depth + 1);
    push(dump, "step", stmt->step, NULL, depth + 1);
    push(dump, is_loop ? "while" : NULL, stmt->expr, NULL, depth + 1);
    if (stmt->kind == STMT_FOR) push(dump, "init", NULL, stmt->init, depth + 1);
}

static void print_statements(Dump *dump, const char *label, const Stmt *list, uint32_t depth)
{
    push(dump, label, NULL, list, depth);
    while (dump->pending.count) {
        Pending next = ARRAY_POP(&dump->pending);
        indent(dump->out, next.depth);
        if (next.expr) print_expr(dump, next.expr, next.depth);
        if (next.stmt) print_stmt(dump, next.stmt, next.depth);
        if (next.label) text_format(dump->out, "%s\n", next.label);
    }
}

static void print_function(Dump *dump, const Function *function)
{
    const Signature *signature = &function->signature;
    text_format(dump->out, "%s %s", function->is_defined ? "function" : "prototype",
                signature->name->text);
    print_type(dump->out, signature->qualifiers.precision, signature->result, NULL);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        indent(dump->out, 1);
        print_variable(dump->out, signature->params[i], 1);
    }
    print_statements(dump, NULL, function->body, 1);
}

static void print_stage_layout(Text *out, const Layout *layout, const char *storage)
{
    layout_print(out, layout);
    if (layout->given) text_format(out, " %s\n", storage);
}

void ast_dump(Text *out, const Unit *unit)
{
    const Interface *interface = &unit->interface;
    const Dialect *dialect = &interface->dialect;
    text_format(out, "%s shader, version %u%s\n", stage_name(dialect->stage), dialect->version,
                dialect->es ? " es" : "");
    print_stage_layout(out, &interface->input_layout, "in");
    print_stage_layout(out, &interface->output_layout, "out");
    ARRAY_FOR(i, &interface->globals)
        print_variable(out, interface->globals.items[i], 0);

    Dump dump = {.out = out, .scratch = arena_open(out->arena->heap)};
    print_statements(&dump, "before main", unit->initializers, 0);
    ARRAY_FOR(i, &unit->functions)
        print_function(&dump, unit->functions.items[i]);
    arena_close(&dump.scratch);
}
