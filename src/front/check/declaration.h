/* declaration.h - the rules of declarations.  The parser hands each one over as it was written. */
#ifndef SHALE_FRONT_CHECK_DECLARATION_H
#define SHALE_FRONT_CHECK_DECLARATION_H

#include "front/check/expr.h"

NEVER_NULL Stmt *stmt_append(Checker *c, StmtList *list, StmtKind kind, Span span);

/* A bit for each keyword that is a qualifier. */
typedef uint32_t QualifierSet;
#define QUALIFIER_INDEX(kind) ((kind)-KEYWORD_ATTRIBUTE)
#define WITH(keyword) ((QualifierSet)1 << QUALIFIER_INDEX(KEYWORD_##keyword))
#define WITH_PRECISION (WITH(LOWP) | WITH(MEDIUMP) | WITH(HIGHP))
#define WITH_INTERPOLATION (WITH(SMOOTH) | WITH(FLAT) | WITH(NOPERSPECTIVE))
#define WITH_AUXILIARY (WITH(CENTROID) | WITH(SAMPLE) | WITH(PATCH))
#define WITH_MEMORY                                                                                \
    (WITH(COHERENT) | WITH(VOLATILE) | WITH(RESTRICT) | WITH(READONLY) | WITH(WRITEONLY))
#define WITH_STORAGE                                                                               \
    (WITH(ATTRIBUTE) | WITH(VARYING) | WITH(IN) | WITH(OUT) | WITH(INOUT) | WITH(UNIFORM) |        \
     WITH(BUFFER) | WITH(SHARED))

/* The bit for a key of a layout. */
#define KEY(name) LAYOUT_BIT(LAYOUT_##name)

/* The qualifiers before a declaration. */
typedef struct QualifierList {
    QualifierSet words;
    Qualifiers meaning; /* what the words say, if they are at global scope */
    Layout *layout;
    ARRAY(const Type *) subroutine_types;
    Span spans[QUALIFIER_INDEX(KEYWORD_KIND_COUNT)]; /* set only for `words` */
} QualifierList;

static inline Span qualifier_span(const QualifierList *list, KeywordKind kind)
{
    return list->spans[QUALIFIER_INDEX(kind)];
}

/* One name that a declaration introduces, with its whole type. */
typedef struct Declarator {
    Identifier identifier;
    const Type *type;
} Declarator;

/* qualifier_rules.c */

void qualifiers_report_misplaced(Checker *c, const QualifierList *list, QualifierSet misplaced,
                                 const char *what);

/* False, with the message "'word' cannot qualify WHAT", if the list has any other word. */
static inline bool qualifiers_allow(Checker *c, const QualifierList *list, QualifierSet allowed,
                                    const char *what)
{
    /* EXT_nonuniform_qualifier: it goes wherever `precise` does. */
    if (allowed & WITH(PRECISE)) allowed |= WITH(NONUNIFORM);
    if (LIKELY(!(list->words & ~allowed))) return true;
    qualifiers_report_misplaced(c, list, list->words & ~allowed, what);
    return false;
}

/* The same for the keys of its layout, each a KEY(). */
bool qualifiers_allow_layout(Checker *c, const QualifierList *list, uint64_t allowed,
                             const char *what);

/* Memory qualifiers are for images, outside of buffer blocks. */
static inline QualifierSet qualifiers_for_type(const Type *type)
{
    TypeKind kind = type_innermost(type)->kind;
    return WITH_PRECISION | (kind == TYPE_IMAGE || kind == TYPE_ERROR ? WITH_MEMORY : 0);
}

/* The list's meaning, for a declarator with this storage and with its precision resolved. */
Qualifiers qualifiers_resolve(Checker *c, const QualifierList *list, Storage storage,
                              Declarator declarator);

/* type_rules.c */

/* type_array(), within the dialect and the limits. */
const Type *declared_array(Checker *c, const Type *element, uint32_t length, Span span);

/* Whether two have the same name, and members of the same names, types and precisions. */
bool declared_records_agree(const Record *a, const Record *b);

/* The struct or block with these members. */
const Type *declared_record(Checker *c, TypeKind kind, Record *record);

/* The declarator's type, or the error type if WHAT cannot have it: it is `void`, or an array that
 * lacks a size where `unsized` does not let it. */
typedef enum Unsized { UNSIZED_NEVER, UNSIZED_OUTERMOST, UNSIZED_ANY } Unsized;
const Type *declared_type(Checker *c, Declarator declarator, Unsized unsized, const char *what);

Member declare_struct_member(Checker *c, const QualifierList *list, Declarator declarator);

/* variable.c */

/* `initializer` may be NULL.  Gives NULL unless there is a new variable of the user's. */
Variable *declare_variable(Checker *c, const QualifierList *list, Declarator declarator,
                           Expr *initializer, StmtList *out);

/* A type with no name after it, as in `struct S { ... };`. */
void declare_nothing(Checker *c, const QualifierList *list, Declarator declarator);

/* `invariant name;` and `precise name;` */
void declare_qualified_name(Checker *c, const QualifierList *list, Identifier identifier);

/* interface.c: inputs and outputs. */

bool interface_is_per_vertex(const Checker *c, const Qualifiers *qualifiers);

/* "a vertex input", for messages. */
const char *interface_description(const Checker *c, Storage storage);

/* Whether the stage has inputs or outputs that are declared with these words. */
bool interface_check_storage(Checker *c, const QualifierList *list);

/* The qualifiers that this stage's inputs or outputs take, besides their storage. */
QualifierSet interface_qualifiers(const Checker *c, Storage storage);

/* Checks the type of an input or output, or of a member of a block of them. */
void interface_check_type(Checker *c, const Qualifiers *qualifiers, Declarator declarator,
                          bool is_member);

/* Checks a per-vertex array's size, or gives it the one that the stage implies. */
void interface_size_array(Checker *c, Variable *variable, Span span);

/* The rules that need the whole unit. */
void interface_finish(Checker *c);

/* layout_rules.c: layouts of variables and blocks. */

/* Each checks the list's layout, and gives the variable its own, with what it inherits. */
void layout_apply_to_variable(Checker *c, const QualifierList *list, Variable *variable);
void layout_apply_to_block(Checker *c, const QualifierList *list, Variable *variable);
void layout_check_member(Checker *c, const QualifierList *block, const QualifierList *list,
                         const Member *member);

/* The keys that outputs inherit: streams and transform feedback, where the stage has them. */
uint64_t layout_output_keys(const Checker *c);
void layout_check_stride(Checker *c, const Layout *layout, int32_t default_buffer, Span span);

/* Where the next atomic counter of a binding goes; NULL, with a message, if there is no such. */
int32_t *layout_counter_offset(Checker *c, const Layout *layout, Span span);

/* stage_layout.c: `layout(...) in;` and its kin. */

void declare_layout(Checker *c, const QualifierList *list);
void declare_counter_defaults(Checker *c, const QualifierList *list);

/* block.c */

/* Checks what stands before the braces. */
void declare_block_head(Checker *c, const QualifierList *list, Identifier name);
Member declare_block_member(Checker *c, const QualifierList *block, const QualifierList *list,
                            Declarator declarator);

/* The declarator has the block's type or an array of it, and no name if the instance has none. */
void declare_block(Checker *c, const QualifierList *list, Declarator instance);

/* redeclare.c: built-in variables. */

/* As scope_find_builtin(), for a use in an expression. */
const Symbol *redeclare_use_builtin(Checker *c, Identifier identifier);

/* False if the name is no built-in variable's. */
bool redeclare_variable(Checker *c, const QualifierList *list, Declarator declarator);
void redeclare_per_vertex(Checker *c, const QualifierList *list, Declarator instance);

/* Sizes an array in a second declaration; false, with a message, if its indices need more. */
bool redeclare_array_size(Checker *c, Variable *variable, Declarator declarator);

/* function.c */

Variable *declare_parameter(Checker *c, const QualifierList *list, Declarator declarator);

/* Gives the function that a body would belong to: a stand-in if the declaration is wrong. */
Function *declare_function(Checker *c, const QualifierList *list, Signature signature,
                           bool has_body);

/* recursion.c */

void recursion_check(Checker *c);

#endif
