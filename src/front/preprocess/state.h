/* state.h - what the parts of the preprocessor share.
 *
 * Tokens come from a stack of macro expansions or, when that is empty, from the lexer of the
 * innermost file.  A directive runs when its `#` is pulled, so there is no pass over the text but
 * the parser's. */
#ifndef SHALE_FRONT_PREPROCESS_STATE_H
#define SHALE_FRONT_PREPROCESS_STATE_H

#include "front/preprocess.h"
#include "front/preprocess/lexer.h"
#include "front/preprocess/scan.h"

enum { MAX_MACRO_PARAMETERS = 1024 };

typedef enum MacroKind { MACRO_OBJECT, MACRO_FUNCTION, MACRO_LINE, MACRO_FILE } MacroKind;

typedef struct Macro {
    const Name *name;
    Span span; /* of the name; empty if the macro is predefined */
    MacroKind kind;
    bool pastes;    /* the body has a `##` */
    bool is_active; /* its expansion is being read */
    uint32_t parameter_count;
    uint32_t body_length;
    const Name **parameters;
    const Token *body;
} Macro;

/* Lists are borrowed and given back, so memory follows the depth of expansion and not
 * its amount. */
typedef struct TokenList {
    ARRAY(Token) tokens;
    struct TokenList *next_idle;
} TokenList;

/* Tokens that are waiting to be read. */
typedef struct Frame {
    const Token *at;
    const Token *end;
    Macro *macro;    /* NULL for an argument, past whose end nothing reads */
    TokenList *list; /* what to give back, if anything */
    uint32_t shift;  /* added to each position */
} Frame;

typedef struct Conditional {
    Span span; /* of the `#if` */
    bool was_taken;
    bool has_else;
} Conditional;

/* A file that waits for the one that it includes. */
typedef struct Includer {
    Lexer lexer;
    SourceFile *file;
    uint32_t outer_conditionals;
} Includer;

struct Preprocessor {
    Lexer lexer;
    ARRAY(Frame) frames;
    ARRAY(Macro *) macros; /* by the name's id */
    TokenList *idle_lists;
    uint64_t allowance; /* tokens that macros may still handle */
    int32_t nesting;    /* of macro arguments and `#if` operators, which both recurse */
    int32_t open_braces;
    uint64_t tokens_asked; /* by the parser, with the one that is being looked for */
    bool keeps_all_pragmas;

    SourceFile *file;
    ARRAY(Conditional) conditionals;
    uint32_t outer_conditionals; /* those opened by other files */
    ARRAY(Includer) includers;
    PointerMap included_once; /* by the Name of the file */
    uint32_t include_count;
    size_t bytes_read;

    Arena arena;
    Context *context;
    Diagnostics *diag;
    const PreprocessOptions *options;
    const Limits *limits;
    Interface *interface;
    Dialect *dialect;
    RecentName recent_names[RECENT_NAME_COUNT];
};

/* preprocess.c */

/* The next token of code, after directives and macros, with numbers not yet read. */
void preprocessor_next_unread(Preprocessor *pp, Token *token);

/* Whether a token has gone to the parser. */
static inline bool preprocessor_has_code(const Preprocessor *pp)
{
    return pp->tokens_asked > 1;
}

/* Reports "expected WHAT, found ...". */
COLD void preprocessor_expected(Preprocessor *pp, const Token *found, const char *what);

/* Counts one more level in `nesting`, which the caller takes off again. */
void preprocessor_nest(Preprocessor *pp, Span span, const char *what);

/* macro.c: definitions */

void macro_predefine(Preprocessor *pp);
void macro_define(Preprocessor *pp);
void macro_undefine(Preprocessor *pp);

/* Defines the macro of a supported extension when its name is first met; else NULL. */
Macro *macro_for_extension(Preprocessor *pp, const Name *name);

/* Does not know of an extension's macro until macro_find() has. */
static inline Macro *macro_defined(const Preprocessor *pp, const Name *name)
{
    return name->id < pp->macros.count ? pp->macros.items[name->id] : NULL;
}

static inline Macro *macro_find(Preprocessor *pp, const Name *name)
{
    Macro *macro = macro_defined(pp, name);
    return macro || LIKELY(!may_name_extension(name)) ? macro : macro_for_extension(pp, name);
}

/* expand.c: uses of macros */

TokenList *token_list_borrow(Preprocessor *pp);
void token_list_return(Preprocessor *pp, TokenList *list);
Token token_from_number(Preprocessor *pp, uint32_t value, Span span);

bool expand_next_from_frames(Preprocessor *pp, Token *token);

/* The next token, as it stands.  The result is as that of lexer_next(). */
static inline bool expand_next_raw(Preprocessor *pp, Token *token)
{
    if (UNLIKELY(pp->frames.count)) return expand_next_from_frames(pp, token);
    return lexer_next(&pp->lexer, token);
}

/* The next token that is not a use of a macro. */
void expand_next(Preprocessor *pp, Token *token);

/* The same, starting from a token that has just been read raw. */
void expand_from(Preprocessor *pp, Token *token);

/* directive.c */

/* Runs the directive whose `#` has just been read.  Each directive's own function starts after its
 * name, and may leave the rest of the line unread. */
void directive_run(Preprocessor *pp);

/* Reports a token that should have been the end of the line. */
bool directive_ends_at(Preprocessor *pp, const Token *token, const char *directive);
bool directive_ends(Preprocessor *pp, const char *directive);

/* Has the output repeat a line. */
void directive_keep(Preprocessor *pp, Text *line, Span span);

/* Before GLSL 3.30, the number in `#line` is that of the directive's own line, not the next. */
static inline uint32_t line_directive_offset(const Dialect *dialect)
{
    return !dialect_since(dialect, 330, 100);
}

/* expression.c */

/* Evaluates the expression that starts at `token`, and leaves there the first token after it.
 * Returns false if it reported an error. */
bool expression_evaluate(Preprocessor *pp, Token *token, int64_t *value);

/* include.c */

/* Starts on a file, and comes back to the present one, if any, at its end. */
void include_enter(Preprocessor *pp, const SourceText *source, Span directive);

/* At the end of a file; returns false if it was the outermost. */
bool include_leave(Preprocessor *pp);

/* Returns whether it has finished the line and entered a file. */
bool include_directive(Preprocessor *pp, Span span);
void include_only_once(Preprocessor *pp);

/* version.c */

/* Sets the dialect, from the `#version` line if the text starts with one. */
void version_read(Preprocessor *pp);
bool extension_is_supported(const Preprocessor *pp, Extension extension);
void extension_directive(Preprocessor *pp, Span span);

/* literal.c */

/* Turns a TOKEN_NUMBER into a TOKEN_LITERAL. */
void literal_read(Preprocessor *pp, Token *token);

/* The value of a TOKEN_NUMBER in a directive; false, with no message, unless it is an integer. */
bool literal_read_integer(const Token *token, uint64_t *value);

#endif
