/* nesting.c - prints the statements that have a body, which all targets write alike.  They may nest
 * to any depth, so the open ones are kept on a stack of our own. */
#include "emit/printer.h"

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
    const Speller *speller;
    ARRAY(Level) levels;
} Walk;

void print_after_keyword(Printer *printer, const char *keyword, Ref value)
{
    put_word(printer, keyword);
    Text *text = &printer->text;
    size_t start = text->length;
    printer->print_expression(printer, value, BINDS_ANY);
    if (!printer->options.minify || is_name_character(text->bytes[start])) return;
    memmove(text->bytes + start - 1, text->bytes + start, text->length - start);
    text->length--;
}

static void print_condition(Printer *printer, const char *keyword, Ref value)
{
    put(printer, keyword);
    put_spaced(printer, " (");
    printer->print_expression(printer, value, BINDS_ANY);
    put_char(printer, ')');
}

static bool has_declaration(const Statement *list)
{
    for (; list; list = list->next)
        if (list->kind == STATEMENT_DECLARE) return true;
    return false;
}

static bool needs_braces(const Walk *walk, const Statement *owner, const Statement *list)
{
    const Printer *printer = walk->printer;
    if (!owner || owner->kind == STATEMENT_SWITCH) return true;
    /* ANGLE's Direct3D back end cannot take a declaration directly in a case. */
    if (owner->kind == STATEMENT_CASE) return has_declaration(list);
    if (!printer->options.minify || !list || list->next) return true;
    if (list->kind == STATEMENT_DECLARE || walk->speller->is_several(printer, list)) return true;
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
        .is_braced = needs_braces(walk, owner, list),
        .scope = scope,
    };
    if (level.is_braced) put_spaced(printer, owner ? " {" : "{");
    printer->indent += !owner || owner->kind != STATEMENT_SWITCH;
    ARRAY_PUSH(&printer->body.arena, &walk->levels, level);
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
    case STATEMENT_FOR: walk->speller->print_for_header(printer, statement->value); break;
    case STATEMENT_WHILE:
        if (statement->value)
            print_condition(printer, "while", statement->value);
        else
            put(printer, printer->options.minify ? "for(;;)" : "while (true)");
        break;
    default:
        if (statement->kind == STATEMENT_DO || !walk->speller->print_once_header)
            put(printer, "do");
        else
            walk->speller->print_once_header(printer);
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
    if (owner->kind == STATEMENT_ONCE && !walk->speller->print_once_header)
        put_spaced(printer, " while (false);");
}

void print_statements(Printer *printer, const Speller *speller)
{
    Walk walk = {.printer = printer, .speller = speller};
    open_level(&walk, NULL, printer->body.statements, namer_enter(&printer->namer));
    while (walk.levels.count) {
        Level *level = &ARRAY_LAST(&walk.levels);
        const Statement *statement = level->next;
        if (!statement) {
            close_level(&walk);
        } else if (statement_has_body(statement)) {
            level->next = statement->next;
            start_statement(printer);
            open_statement(&walk, statement);
        } else {
            level->next = speller->print_plain(printer, statement);
        }
    }
}
