/* printer.h - what the printers of GLSL and of Metal share: their state, white space, brackets, and
 * the statements that have a body. */
#ifndef SHALE_EMIT_PRINTER_H
#define SHALE_EMIT_PRINTER_H

#include "base/text.h"
#include "emit/body.h"
#include "emit/namer.h"
#include "emit/renames.h"

typedef struct PrintOptions {
    bool minify; /* short names and no spare characters; the interface keeps its names */
    /* Otherwise a loose uniform that nothing reads is left out, unless it has a location or a
     * binding. */
    bool keep_unused_uniforms;
    bool is_translation; /* the source was in a version that may have had other rules */
    bool is_joined;      /* from several units */
    Renames *renames;    /* NULL, or the map that renames the interface; printing adds to it */
} PrintOptions;

/* GLSL 4.60 section 5.1.  An operand that binds less tightly than its place asks is bracketed. */
typedef enum Binding {
    BINDS_ANY,
    BINDS_CONDITIONAL,
    BINDS_OR,
    BINDS_XOR,
    BINDS_AND,
    BINDS_BIT_OR,
    BINDS_BIT_XOR,
    BINDS_BIT_AND,
    BINDS_EQUALITY,
    BINDS_RELATION,
    BINDS_SHIFT,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_PREFIX,
    BINDS_POSTFIX,
} Binding;

/* A struct or subroutine type that the output mentions. */
typedef struct RecordUse {
    const Type *type;
    const char *spelling; /* NULL while nothing needs a name for it */
    bool is_shared;       /* by several declarations of the interface */
    bool has_named_members;
    bool is_defined;
} RecordUse;

/* A function that only calls a built-in one, whose name is hidden where it is wanted. */
typedef struct Forwarder {
    const char *name;
    const char *callee;
    Op op;
    const Type *result;
    const Type **params;
    uint32_t count;
} Forwarder;

typedef struct Printer Printer;

struct Printer {
    Arena *arena;
    const Module *module;
    const Dialect *dialect;
    PrintOptions options;
    Survey survey;
    Namer namer;
    Body body;
    void (*print_expression)(Printer *printer, Ref ref, Binding binding);

    const char **leaf_names; /* by ref_leaf_index(): of globals, and of constants that have one */
    const char **func_names; /* by Func.index */
    const char **formula_names; /* by Formula.index */
    PointerMap record_uses;     /* from a Record */
    ARRAY(RecordUse *) records;
    ARRAY(const char *) hidden_names; /* of built-in functions */
    ARRAY(Forwarder) forwarders;

    Text text;
    uint32_t indent;
    size_t line_start;

    /* The words before the name in the last global declaration, and where that ended. */
    size_t specifier_start;
    size_t specifier_length;
    size_t declaration_end;
};

/* ---- Tokens and white space ---- */

static inline void put(Printer *printer, const char *text)
{
    text_add(&printer->text, text);
}

static inline void put_char(Printer *printer, char c)
{
    text_add_char(&printer->text, c);
}

void put_name(Printer *printer, const Name *name);

/* A space that only helps the reader. */
void put_gap(Printer *printer);

void put_comma(Printer *printer);

/* An operator of one or two characters, between gaps. */
void put_operator(Printer *printer, const char *spelling);

/* Text whose spaces only help the reader. */
void put_spaced(Printer *printer, const char *text);

/* A qualifier or other word that another word will follow. */
void put_word(Printer *printer, const char *word);

static inline char last_char(const Printer *printer)
{
    const Text *text = &printer->text;
    if (!text->length) return '\n';
    return text->bytes[text->length - 1];
}

/* `- -x` must not become `--x`. */
void put_minus(Printer *printer);

enum { INDENT_WIDTH = 4, MAX_INDENT = 40 };

/* Starts a line, unless minifying. */
void put_line(Printer *printer);

/* Starts a line, or else parts a word from the one before. */
void start_statement(Printer *printer);

static inline void open_if(Printer *printer, bool bracketed)
{
    if (bracketed) put_char(printer, '(');
}

static inline void close_if(Printer *printer, bool bracketed)
{
    if (bracketed) put_char(printer, ')');
}

/* Prints the name of the variable or named constant that holds the value, if there is one. */
static inline bool put_if_named(Printer *printer, Ref ref)
{
    const Local *local = body_local(&printer->body, ref);
    const char *global = ref_is_leaf(ref) ? printer->leaf_names[ref_leaf_index(ref)] : NULL;
    if (local)
        put_name(printer, local->spelling);
    else if (global)
        put(printer, global);
    return local || global;
}

/* ---- printer.c ---- */

/* BINDS_ANY if the operation is no operator. */
Binding operator_binding(Op op);

/* What an operator asks of one of its two operands. */
Binding operand_binding(const Printer *printer, Op op, Ref operand, bool is_right);

uint64_t literal_sign_bit(ScalarKind kind);

bool literal_is_splat(const Type *type, const Scalar *value);

/* Whether a scalar is below zero and has an opposite, which is then put in `opposite`. */
bool literal_negate(ScalarKind kind, Scalar value, Scalar *opposite);

/* ---- nesting.c ---- */

/* The parts of statements that differ between targets. */
typedef struct Speller {
    /* Prints one or more statements with no body, each on its line, and returns the next. */
    const Statement *(*print_plain)(Printer *printer, const Statement *statement);
    /* Whether that takes several statements of the target; asked only when minifying. */
    bool (*is_several)(const Printer *printer, const Statement *statement);
    void (*print_for_header)(Printer *printer, Ref loop);
    void (*print_once_header)(Printer *printer); /* NULL if `do ... while (false)` will do */
} Speller;

/* Prints the statements of the printer's body, from `{` to `}`. */
void print_statements(Printer *printer, const Speller *speller);

/* A keyword and an expression, with a space between them only where it is needed or helps. */
void print_after_keyword(Printer *printer, const char *keyword, Ref value);

#endif
