/* checker.h - the state of the one pass that parses and checks a unit, and how it reports.
 *
 * The parser descends the grammar and hands each construct, as soon as it is read, to a function
 * that checks it and makes its node:
 *
 *     cursor, scope                  tokens, and what names mean
 *     parse_expr -> expr.h           expressions
 *     parse_stmt                     statements
 *     parse_decl -> declaration.h    declarations
 *
 * One mistake gives one message.  What is wrong gets the error type, which every rule accepts, and
 * after a syntax error the cursor shows no more tokens until the parser has climbed back to a place
 * where it can start again. */
#ifndef SHALE_FRONT_CHECK_CHECKER_H
#define SHALE_FRONT_CHECK_CHECKER_H

#include "base/suggest.h"
#include "front/front.h"
#include "front/keyword.h"
#include "lang/eval.h"

typedef struct Symbol Symbol;

/* All that the checker knows about one name. */
typedef struct Word {
    Symbol *symbol;      /* the innermost variable or type */
    Function *functions; /* the user's overloads */
    const Keyword *keyword;
    union {
        const Type *type;        /* of a KEYWORD_TYPE, once it has been used */
        const Builtin *builtins; /* of any other word, once `builtins_are_known` */
    };
    uint32_t member_mark;    /* finds a member name that is repeated */
    uint16_t block_storages; /* a bit for each Storage that has a block of this name */
    bool keyword_is_known;
    /* If not 0, the KeywordKind plus one, and it holds to the end of the unit: a keyword is then
     * one by the version alone, and its use needs no check. */
    uint8_t settled_kind;
    bool builtins_are_known;
} Word;

typedef struct Cursor {
    Preprocessor *preprocessor;
    Token token;
    KeywordKind keyword; /* of `token` */
    Span previous;       /* the last token taken */
    Token ahead;
    bool has_ahead;
    uint32_t errors_before_token;

    /* From a syntax error until cursor_recover(), `token` is an end and the real one waits here. */
    bool is_stuck;
    Token stuck_at;
    SourcePos last_stuck_at;
    uint32_t unclosed_braces;   /* of the initializer lists around the error */
    uint32_t header_semicolons; /* still to come in the `for` header around the error */
} Cursor;

typedef struct PrecisionChange {
    const Type *type;
    Precision before;
} PrecisionChange;

typedef struct Scopes {
    uint32_t depth;
    Symbol *newest;              /* of those that the source declared and are still in scope */
    uint8_t *default_precisions; /* a Precision for each row of TYPE_TABLE */
    ARRAY(PrecisionChange) undo; /* restores them when a scope ends */
} Scopes;

typedef struct StmtList {
    Stmt *first;
    Stmt *last;
} StmtList;

/* Where in a function the parser is. */
typedef struct Flow {
    Function *function; /* NULL at global scope */
    uint32_t loop_depth;
    uint32_t switch_depth;
    uint32_t branch_depth; /* counts loops and switches too */
    bool has_returned;
} Flow;

/* What `layout(...) uniform;` and its kin have set for the declarations after them. */
typedef struct LayoutDefaults {
    Layout uniform;
    Layout buffer;
    Layout output;
    ARRAY(int32_t) counter_offsets; /* by binding */
    ARRAY(int32_t) xfb_strides;     /* by buffer; -1 if none is given */
} LayoutDefaults;

/* What only Vulkan GLSL needs. */
typedef struct VulkanState {
    PointerMap constants; /* from a Variable that specialization can change, to its Specializable */
    PointerMap ids;       /* from the digits of a `constant_id` to its Variable */
    Table formulas;       /* positions in Interface.formulas, plus one */
    const Variable *push_constants;
    ARRAY(const Variable *) attachments; /* by `input_attachment_index` */
} VulkanState;

typedef struct Checker {
    Context *context;
    Arena *arena;  /* for what the unit keeps */
    Arena scratch; /* for all else */
    Diagnostics *diag;
    Types *types;
    const FrontOptions *options;
    const Dialect *dialect;
    Unit *unit;

    Cursor cursor;
    Scopes scopes;
    Flow flow;
    LayoutDefaults defaults;
    VulkanState vulkan;
    ARRAY(Word) words; /* by the id of the name */

    /* Stacks for lists of unknown length, which nest. */
    ARRAY(Expr *) operands;
    ARRAY(Member) members;
    ARRAY(Variable *) params;
    /* Buffers that one function fills and is done with. */
    ARRAY(const Type *) argument_types;
    ARRAY(Constant) constants;

    PointerMap last_callers; /* from a function to the list of calls that it last joined */
    PointerMap member_maps;  /* from a long record to a map of its members by name */
    PointerMap prototypes;   /* the functions that have had one */
    StmtList initializers;
    bool has_forward_call; /* to a function whose body has not ended, as any cycle has */
    uint32_t nesting;
    uint32_t sequence_count;  /* of the comma operators so far */
    uint32_t record_count;    /* of the structs and blocks so far */
    uint32_t earlier_structs; /* how many of Types.global_structs other units declared */

    const Type *yuv_standard;    /* once it is used */
    const Name *open_block;      /* whose instance or members are being declared */
    SourcePos last_misplaced;    /* the qualifier that was last reported */
    Span per_vertex_output;      /* where the unnamed gl_PerVertex was redeclared, if it was */
    const Variable *sized_array; /* the first per-vertex array that stated its size */
} Checker;

/* As diag_error() and its kin, but silent while the cursor is stuck. */
COLD PRINTF_LIKE(3) void check_error(Checker *c, Span span, const char *format, ...);
COLD PRINTF_LIKE(3) void check_note(Checker *c, Span span, const char *format, ...);
COLD PRINTF_LIKE(4) void check_warning(Checker *c, Warning warning, Span span, const char *format,
                                       ...);

/* For what a specification forbids but common drivers accept: a portability warning, and an error
 * only for WebGL. */
COLD PRINTF_LIKE(3) void check_tolerate(Checker *c, Span span, const char *format, ...);

/* Adds "'name' is declared here" to the last error, unless the span is that of a built-in. */
COLD void check_note_declaration(Checker *c, Span span, const char *name);

/* Looking for a spelling takes time, which is not spent on errors too many to be shown. */
bool check_wants_suggestions(const Checker *c);

/* "; did you mean 'word'?" or "", to end a message with. */
COLD const char *check_suggestion(Checker *c, const Suggestion *suggestion);

static inline bool check_has(const Checker *c, Feature feature)
{
    return feature_exists(c->dialect, feature);
}

static inline bool check_since(const Checker *c, unsigned desktop, unsigned es)
{
    return dialect_since(c->dialect, desktop, es);
}

static inline bool check_warns_of_extensions(const Checker *c)
{
    uint64_t warned = 0;
    for (size_t i = 0; i < COUNT_OF(c->dialect->warned.words); i++)
        warned |= c->dialect->warned.words[i];
    return warned != 0;
}

/* For a use of something that the dialect may lack: says what would bring it, and returns false.
 * The last two quote `word` in place of the feature's own description. */
bool check_require(Checker *c, Feature feature, Span span);
bool check_require_word(Checker *c, Feature feature, Span span, const char *word);
bool check_require_available(Checker *c, const Availability *needs, Span span, const char *word);

static inline int32_t check_limit(const Checker *c, Limit limit)
{
    return c->options->limits->value[limit];
}

/* Ends the compilation: `what` has passed one of the compiler's own limits. */
_Noreturn void check_refuse(Checker *c, Span span, const char *what, Limit limit);

/* Every recursion of the parser passes through these, which is what bounds its stack. */
static inline void check_nest(Checker *c)
{
    if (UNLIKELY(++c->nesting > (uint32_t)check_limit(c, LIMIT_MAX_NESTING)))
        check_refuse(c, c->cursor.token.span, "the nesting", LIMIT_MAX_NESTING);
}

static inline void check_unnest(Checker *c)
{
    c->nesting--;
}

void check_grow_words(Checker *c);

/* Valid until the next token is read. */
static inline Word *check_word(Checker *c, const Name *name)
{
    if (UNLIKELY(name->id >= c->words.count)) check_grow_words(c);
    return &c->words.items[name->id];
}

static inline const char *check_type_name(Checker *c, const Type *type)
{
    return type_name(&c->scratch, type);
}

/* The variable's name, or for a block with no instance name, the block's. */
const char *check_variable_name(const Variable *variable);

#endif
