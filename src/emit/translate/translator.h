/* translator.h - what the passes of a translation share.  translate.c has their order.
 *
 *     target.c       what the target has, its extensions, and the error for what it lacks
 *     copy.c         the private copy that the passes change, with the target's precisions
 *     names.c        names that the target keeps for itself, and the list of what moved
 *     partners.c     what two stages must agree on
 *     from_vulkan.c  what only Vulkan has
 *     blocks.c       blocks into plain variables
 *     builtins.c     built-in variables that the target spells otherwise, or lacks
 *     colors.c       fragment outputs
 *     stand_ins.c    (for those two) private variables that are copied to or from the interface
 *     qualifiers.c   `in` and `out`, interpolation, and layouts
 *     operations.c   another way to write each operation that the target lacks
 *     functions.c    (for that) the target's function for an operation
 *     formulas.c     (for that) functions written out in simpler ones; integers.c has those on bits
 *     switches.c     `switch` into `if`
 *     loops.c        the loops of WebGL 1
 *     indices.c      indices that the target wants constant
 *     check.c        whether the target has all that is left */
#ifndef SHALE_EMIT_TRANSLATE_TRANSLATOR_H
#define SHALE_EMIT_TRANSLATE_TRANSLATOR_H

#include "emit/translate/translate.h"
#include "front/feature.h"
#include "ir/rebuild.h"

/* How far one must go to find a feature in the target. */
typedef enum Reach {
    REACH_CORE,
    REACH_INHERITED, /* to an extension that the source asks for too */
    REACH_EXTENSION,
    REACH_NEVER,
} Reach;

/* Copies a part of a private variable from an input as `main` starts, or to an output as
 * it ends. */
typedef struct Connection {
    Variable *inner;
    const uint32_t *path; /* the members and elements that lead to the part */
    uint32_t depth;
    Variable *outer;
    bool is_to_element;
    uint32_t element; /* of `outer` */
    bool is_input;
    bool clamps;      /* to the range from 0 to 1 */
    Variable *planes; /* if not NULL, the value is its distance from plane number `element` */
} Connection;

typedef ARRAY(const Builtin *) Rows;

typedef struct Translator {
    const TranslateOptions *options;
    const Dialect *source;
    Context *context;
    Arena scratch;
    Module *module;
    Interface *interface; /* the module's; its dialect has the extensions that are used so far */
    const Dialect *target;
    Dialect within[REACH_NEVER]; /* the target, with all the extensions in each reach */
    ExtensionSet asked;          /* those that get an `#extension` line */
    PointerMap reported;         /* the features that have had their error */

    Rows *rows; /* by Op */

    PointerMap new_names; /* by the old Name */
    PointerMap taken_names;
    PointerMap moved;   /* the variables that have a new location or binding */
    PointerMap origins; /* from a Variable to what the source called it, if that differs */

    PointerMap combined[2]; /* samplers, by whether they compare and the Name of their origin */
    Variable *base_instance;
    PointerMap flattened;      /* from a block to a Variable for each member */
    PointerMap added_builtins; /* by Name */
    ARRAY(Ref) replacements;   /* by leaf, for the next translator_rewrite() */
    const uint64_t *uses;      /* by leaf: see translator_uses() */
    uint32_t use_count;
    ARRAY(Connection) connections;
    bool is_untidy; /* something was left for the optimizer to clear away */
} Translator;

/* ---- translate.c ---- */

/* Either deals with the instruction, or returns false. */
typedef bool Rewrite(Translator *t, Rebuild *rb, Ref ref, void *state);

/* Rebuilds a function with the replacements in place of their leaves.  `rewrite` may be NULL. */
void translator_rewrite(Translator *t, Func *func, Rewrite *rewrite, void *state);

/* The same for each function, after which the replacements are forgotten. */
void translator_rewrite_all(Translator *t, Rewrite *rewrite, void *state);

void translator_replace(Translator *t, Variable *variable, Ref replacement);

/* The instruction with the values of its operands, ready for build_inst(). */
Inst translator_shape(Rebuild *rb, Ref ref);

/* A bit for each element of the variable that the code names, and all bits if it names the variable
 * in any other way.  It is known from the end of translate_blocks() on. */
uint64_t translator_uses(Translator *t, Variable *variable);

/* A variable like the model, at the end of the interface. */
NEVER_NULL Variable *translator_declare(Translator *t, const Variable *model, const Name *name,
                                        const Type *type);

/* Takes the variables that `is_dropped` picks out of the interface; it may also add some. */
typedef bool VariableStep(Translator *t, Variable *variable);
void translator_filter(Translator *t, VariableStep *is_dropped);

/* The element in arrays of the same lengths as those around the model's. */
const Type *with_dimensions_of(Types *types, const Type *model, const Type *element);

/* The element of `variable` that has the indices of `place`, which is an element of another. */
Ref same_elements(Rebuild *rb, Ref place, Variable *variable);

/* A copy of the layout, or an empty one, in its place. */
NEVER_NULL Layout *translator_own_layout(Translator *t, Qualifiers *qualifiers);

/* ---- target.c ---- */

void target_init(Translator *t);
Reach target_reach(const Translator *t, const Availability *feature);

/* Whether the feature is within the reach; if so, the extension that brings it is asked for. */
bool target_takes(Translator *t, const Availability *feature, Reach reach);

/* Takes the feature however it can, or reports that `what` needs another version.  The error is
 * given once for each `key`. */
PRINTF_LIKE(5)
bool target_need(Translator *t, const Availability *feature, const void *key, Span span,
                 const char *what, ...);

/* Adds the `#extension` lines, and the source's `#pragma` lines. */
void target_write_directives(Translator *t, const Interface *source);

static inline const Availability *availability_of(Feature feature)
{
    return &FEATURES[feature];
}

/* For what can be done without: no extension is taken unless the source took it. */
static inline bool target_has(Translator *t, Feature feature)
{
    return target_takes(t, availability_of(feature), REACH_INHERITED);
}

static inline bool target_is_webgl_1(const Translator *t)
{
    return t->target->es && t->target->version == 100;
}

/* Whether an input or output between two stages may keep its location, or a block its members'. */
bool target_places_varying(Translator *t, const Variable *varying);

/* With the feature's own description, or else with `word`. */
bool target_need_feature(Translator *t, Feature feature, Span span, const char *word);

/* ---- copy.c ---- */

void translate_copy(Translator *t, const Module *source);

/* ---- names.c ---- */

void names_take_interface(Translator *t, const Interface *source);

/* Whether the target bars the name as a macro, or for its length, prefix or underscores. */
bool names_is_ill_formed(const Translator *t, const Name *name);

/* The name itself, unless the target keeps it.  Only a member of a struct hides no function. */
const Name *names_legal(Translator *t, const Name *name, bool hides_functions);

/* A name that nothing in the interface has, as near to the text as can be. */
PRINTF_LIKE(2) NEVER_NULL const Name *names_fresh(Translator *t, const char *format, ...);

/* What the host knew the variable, or its block, by. */
NEVER_NULL const char *names_origin(const Translator *t, const Variable *variable);
PRINTF_LIKE(3)
void names_set_origin(Translator *t, const Variable *variable, const char *format, ...);

/* "vert", "tesc", ... */
const char *stage_abbreviation(Stage stage);

/* Has the variable listed among the moves even if it keeps its name. */
void names_note_move(Translator *t, const Variable *variable);

/* translate_print_move(), if the moves are asked for. */
void names_report(Translator *t, Storage storage, const char *origin, const char *name,
                  const Layout *layout);

/* ---- The interface ---- */

void translate_partners(Translator *t, const Interface *source); /* of the fresh copy */
void translate_from_vulkan(Translator *t);
void translate_blocks(Translator *t);
void translate_builtins(Translator *t);
void translate_colors(Translator *t); /* a step of the one above */
void translate_struct_varyings(Translator *t);
void translate_missing_outputs(Translator *t); /* in partners.c */
void translate_qualifiers(Translator *t);

/* The target's built-in variable with that meaning, which joins the interface; NULL, after an error
 * at `span`, if it has none.  `name` is any spelling of it. */
Variable *builtins_get(Translator *t, const char *name, Span span);

/* For a member of gl_in or gl_out. */
void builtins_need_member(Translator *t, const Name *name, Span span);

/* A private variable that the code will use in place of this one, which leaves the interface. */
NEVER_NULL Variable *stand_in_for(Translator *t, Variable *variable);
void stand_in_connect(Translator *t, Connection connection);

/* Makes the replacements, and adds the code of the connections. */
void translate_connections(Translator *t);

/* ---- The code ---- */

/* The function that the instruction is printed with, whether or not the target has it; NULL for an
 * operator or a constructor. */
const Builtin *function_of(Translator *t, const Func *func, const Inst *inst);

/* The texelFetch() with this variant, which must exist. */
NEVER_NULL const Builtin *fetch_row(unsigned lookup);

static inline const Type *operand_type(const Translator *t, const Func *func, const Inst *inst,
                                       uint32_t index)
{
    return index < inst->arg_count ? ir_inst(t->module, func, inst->arg[index])->type : type_void();
}

void translate_operations(Translator *t);
void translate_switches(Translator *t);
void translate_loops(Translator *t);
void translate_indices(Translator *t);
void translate_sampler_state_indices(Translator *t); /* a step of translate_from_vulkan() */

/* Takes the extensions that the types and operations need, and reports those that are missing. */
/* This one comes before any optimizing, which takes an interpolant to be an input. */
void translate_check_interpolants(Translator *t);
void translate_check(Translator *t);

/* The value of an operation from simpler ones; REF_NONE if there is no formula.  An operation with
 * no result gives some other value. */
Ref formula_for(Builder *b, const Inst *inst);

/* The same for the functions on bits, with the operators of GLSL 1.30. */
Ref formula_on_bits(Builder *b, const Inst *inst, bool has_bit_casts);

/* An operator that only GLSL 1.30 has, from those of 1.10. */
Ref formula_for_operator(Builder *b, const Inst *inst);

/* `x op number`, with a number of x's scalar kind. */
Ref build_with_number(Builder *b, Op op, Ref x, double number);

#endif
