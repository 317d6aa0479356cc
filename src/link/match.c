/* match.c - compares two declarations part by part, and words the first difference.
 *
 * Each comparison returns true if the two agree; the one that does not leaves its words in
 * `difference`, where "here" is the later declaration. */
#include "link/match.h"

#include "lang/memory_layout.h"

typedef struct Match {
    Linker *linker;
    Relation relation;
    bool precision_counts;
    const Member *members[2]; /* the innermost pair being compared, if any */
    Text difference;
} Match;

/* A variable or member, with a type that can still be given a size. */
typedef struct Side {
    const Type **type;
    uint32_t *length_used;
    Qualifiers qualifiers;
} Side;

const char *variable_describe(Linker *linker, const Variable *variable)
{
    static const char NOUNS[STORAGE_SHARED + 1][16] = {
        [STORAGE_GLOBAL] = "variable", [STORAGE_INPUT] = "input",
        [STORAGE_OUTPUT] = "output",   [STORAGE_UNIFORM] = "uniform",
        [STORAGE_BUFFER] = "buffer",   [STORAGE_SHARED] = "shared variable"};
    return arena_format(&linker->scratch, "%s%s '%s'", NOUNS[variable->qualifiers.storage],
                        variable_block(variable) ? " block" : "",
                        variable_link_name(variable)->text);
}

const char *interpolation_describe(Interpolation interpolation)
{
    static const char WORDS[][16] = {"unqualified", "smooth", "flat", "noperspective"};
    return WORDS[interpolation];
}

Qualifiers member_qualifiers(const Variable *block, const Member *member)
{
    Qualifiers qualifiers = member->qualifiers;
    qualifiers.storage = block->qualifiers.storage;
    qualifiers.flags |= block->qualifiers.flags;
    if (!qualifiers.interpolation) qualifiers.interpolation = block->qualifiers.interpolation;
    return qualifiers;
}

static void claim_name(Linker *linker, GlobalMap *map, const Name *name, Span span, Variable *owner)
{
    const Variable *other = pointer_map_get(&map->variables, name);
    if (other) {
        diag_error(linker->diag, span, "the name '%s' already belongs to %s in another shader",
                   name->text, variable_describe(linker, other));
        diag_note(linker->diag, other->span, "that is declared here");
    }
    pointer_map_put(&linker->scratch, &map->variables, name, owner);
}

Variable *global_map_enter(Linker *linker, GlobalMap *map, Variable *variable)
{
    const Record *block = variable_block(variable);
    PointerMap *names = block ? &map->blocks[variable->qualifiers.storage] : &map->variables;
    Variable *earlier = pointer_map_get(names, variable_link_name(variable));
    if (earlier && !block == !variable_block(earlier)) return earlier;
    if (!block) {
        claim_name(linker, map, variable->name, variable->span, variable);
        return NULL;
    }
    pointer_map_put(&linker->scratch, names, block->name, variable);
    for (uint32_t i = 0; !variable->name && i < block->member_count; i++)
        claim_name(linker, map, block->members[i].name, block->members[i].span, variable);
    return NULL;
}

bool match_values(const Type *type, const Scalar *a, const Scalar *b)
{
    return memcmp(a, b, type->components * sizeof *a) == 0;
}

PRINTF_LIKE(2) static bool differ(Match *m, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&m->difference, format, arguments);
    va_end(arguments);
    return false;
}

static bool same_precision(Match *m, Precision a, Precision b)
{
    return !m->precision_counts || a == b || !a || !b ||
           differ(m, "is %s here, but %s", precision_name(b), precision_name(a));
}

static bool same_member_count(Match *m, const Record *a, const Record *b)
{
    return a->member_count == b->member_count ||
           differ(m, "has %u member%s here, but %u", b->member_count,
                  b->member_count == 1 ? "" : "s", a->member_count);
}

static bool enter_members(Match *m, const Member *a, const Member *b)
{
    m->members[0] = a;
    m->members[1] = b;
    bool goes_by_location = m->relation == RELATION_VARYINGS && m->linker->dialect.vulkan;
    return a->name == b->name || goes_by_location ||
           differ(m, "stands where '%s' does", a->name->text);
}

static bool same_type(Match *m, const Type *a, const Type *b);

static bool same_struct_members(Match *m, const Record *a, const Record *b)
{
    if (!same_member_count(m, a, b)) return false;
    const Member *outer[2] = {m->members[0], m->members[1]};
    for (uint32_t i = 0; i < a->member_count; i++) {
        const Member *x = &a->members[i];
        const Member *y = &b->members[i];
        if (!enter_members(m, x, y) || !same_type(m, x->type, y->type) ||
            !same_precision(m, x->qualifiers.precision, y->qualifiers.precision))
            return false;
    }
    memcpy(m->members, outer, sizeof outer);
    return true;
}

/* Leaves the members of blocks to same_block().  The structs of varyings may differ in name
 * (OpenGL 4.6 section 7.4.1). */
static bool same_type(Match *m, const Type *a, const Type *b)
{
    const Type *x = a;
    const Type *y = b;
    while (x->kind == TYPE_ARRAY && y->kind == TYPE_ARRAY && x->length == y->length) {
        x = x->element;
        y = y->element;
    }
    if (x == y) return true;
    /* Vulkan 1.3, "Interface Matching": an input may leave out the last components of a vector. */
    if (m->relation == RELATION_VARYINGS && m->linker->dialect.vulkan && x == a &&
        x->kind == TYPE_VECTOR && type_is_vector_or_scalar(y) && x->scalar == y->scalar &&
        x->rows > y->rows)
        return true;
    if (x->kind == y->kind && x->record &&
        (x->record->name == y->record->name || m->relation == RELATION_VARYINGS))
        return x->kind != TYPE_STRUCT || same_struct_members(m, x->record, y->record);
    Arena *arena = &m->linker->scratch;
    return differ(m, "has type '%s' here, but '%s'", type_name(arena, b), type_name(arena, a));
}

static bool is_unsized(const Type *type)
{
    return type->kind == TYPE_ARRAY && !type->length;
}

/* GLSL 4.60 section 4.1.9: an array with no size agrees with any size that covers its uses. */
static bool share_size(Match *m, Side a, Side b)
{
    if ((*a.type)->kind != TYPE_ARRAY || (*b.type)->kind != TYPE_ARRAY) return true;
    uint32_t used = MAX(*a.length_used, *b.length_used);
    *a.length_used = *b.length_used = used;
    if (is_unsized(*a.type) == is_unsized(*b.type)) return true;

    uint32_t length = MAX((*a.type)->length, (*b.type)->length);
    if (used > length)
        return is_unsized(*b.type)
                   ? differ(m, "is indexed with %u here, but has size %u", used - 1, length)
                   : differ(m, "has size %u here, but is indexed with %u", length, used - 1);
    const Type **unsized = is_unsized(*a.type) ? a.type : b.type;
    *unsized = type_array(m->linker->types, (*unsized)->element, length);
    return true;
}

static bool same_flag(Match *m, const Qualifiers *a, const Qualifiers *b, unsigned flag,
                      const char *word)
{
    if (!((a->flags ^ b->flags) & flag)) return true;
    return b->flags & flag ? differ(m, "is '%s' here, but not", word)
                           : differ(m, "is not '%s' here, but is", word);
}

static bool same_interpolation(Match *m, Interpolation a, Interpolation b)
{
    if (m->linker->dialect.es) { /* ES 3.20 section 4.5: the default is `smooth` itself */
        a = MAX(a, INTERPOLATION_SMOOTH);
        b = MAX(b, INTERPOLATION_SMOOTH);
    }
    return a == b ||
           differ(m, "is %s here, but %s", interpolation_describe(b), interpolation_describe(a));
}

/* Later versions let the two sides of a varying differ in more and more (GLSL 4.60 section 4.3.4).
 * Drivers hold `centroid` to the old rule only inside blocks. */
static bool same_varying_qualifiers(Match *m, const Qualifiers *a, const Qualifiers *b)
{
    const Dialect *dialect = &m->linker->dialect;
    if (dialect->vulkan) return same_flag(m, a, b, QUALIFIER_PATCH, "patch");
    return same_flag(m, a, b, QUALIFIER_PATCH, "patch") &&
           (dialect_since(dialect, 420, 300) ||
            same_flag(m, a, b, QUALIFIER_INVARIANT, "invariant")) &&
           (dialect_since(dialect, 430, 300) || same_flag(m, a, b, QUALIFIER_SAMPLE, "sample")) &&
           (dialect_since(dialect, 430, 300) || !m->members[0] ||
            same_flag(m, a, b, QUALIFIER_CENTROID, "centroid")) &&
           (dialect_since(dialect, 440, 0) ||
            same_interpolation(m, a->interpolation, b->interpolation));
}

static bool same_qualifiers(Match *m, const Qualifiers *a, const Qualifiers *b)
{
    static const struct {
        QualifierFlag flag;
        char word[12];
    } FLAGS[] = {
        {QUALIFIER_CONST, "const"},         {QUALIFIER_CENTROID, "centroid"},
        {QUALIFIER_SAMPLE, "sample"},       {QUALIFIER_PATCH, "patch"},
        {QUALIFIER_INVARIANT, "invariant"}, {QUALIFIER_COHERENT, "coherent"},
        {QUALIFIER_VOLATILE, "volatile"},   {QUALIFIER_RESTRICT, "restrict"},
        {QUALIFIER_READONLY, "readonly"},   {QUALIFIER_WRITEONLY, "writeonly"},
    };
    if (m->relation == RELATION_VARYINGS) return same_varying_qualifiers(m, a, b);
    /* Drivers let each stage say how it uses an image. */
    bool is_loose_uniform = m->relation == RELATION_UNIFORMS && !m->members[0];
    for (size_t i = 0; i < COUNT_OF(FLAGS) && !is_loose_uniform; i++) {
        if (!same_flag(m, a, b, FLAGS[i].flag, FLAGS[i].word)) return false;
    }
    return same_interpolation(m, a->interpolation, b->interpolation) &&
           same_precision(m, a->precision, b->precision);
}

static bool same_layout_value(Match *m, LayoutKey key, int32_t a, int32_t b)
{
    if (a == b) return true;
    if (key == LAYOUT_PACKING || key == LAYOUT_MATRIX_ORDER || key == LAYOUT_IMAGE_FORMAT)
        return differ(m, "is '%s' here, but '%s'", layout_word(key, b), layout_word(key, a));
    return differ(m, "has %s %d here, but %d", layout_word(key, a), b, a);
}

/* A key that only one side gives holds for both. */
static bool same_given_keys(Match *m, const Layout *a, const Layout *b)
{
    static const LayoutKey KEYS[] = {LAYOUT_LOCATION,    LAYOUT_INDEX,           LAYOUT_BINDING,
                                     LAYOUT_OFFSET,      LAYOUT_IMAGE_FORMAT,    LAYOUT_STREAM,
                                     LAYOUT_XFB_BUFFER,  LAYOUT_XFB_OFFSET,      LAYOUT_SET,
                                     LAYOUT_CONSTANT_ID, LAYOUT_INPUT_ATTACHMENT};
    for (size_t i = 0; a && b && i < COUNT_OF(KEYS); i++) {
        LayoutKey key = KEYS[i];
        if (m->relation == RELATION_VARYINGS && key != LAYOUT_LOCATION) continue;
        if (layout_has(a, key) && layout_has(b, key) &&
            !same_layout_value(m, key, a->value[key], b->value[key]))
            return false;
    }
    return !layout_has(a, LAYOUT_LOCATION) || !layout_has(b, LAYOUT_LOCATION) ||
           same_layout_value(m, LAYOUT_COMPONENT, layout_get(a, LAYOUT_COMPONENT, 0),
                             layout_get(b, LAYOUT_COMPONENT, 0));
}

static bool same_side(Match *m, Side a, Side b, bool may_share_size)
{
    bool stays_apart = m->relation == RELATION_UNIFORMS && m->linker->dialect.vulkan;
    return (!may_share_size || stays_apart || share_size(m, a, b)) &&
           same_type(m, *a.type, *b.type) && same_qualifiers(m, &a.qualifiers, &b.qualifiers) &&
           same_given_keys(m, a.qualifiers.layout, b.qualifiers.layout);
}

static int32_t inherited(const Variable *block, const Member *member, LayoutKey key)
{
    return layout_get(member->qualifiers.layout, key, layout_get(block->qualifiers.layout, key, 0));
}

static bool same_block_members(Match *m, const Variable *a, const Variable *b)
{
    const Record *block = variable_block(a);
    Storage storage = a->qualifiers.storage;
    for (uint32_t i = 0; i < block->member_count; i++) {
        Member *x = &block->members[i];
        Member *y = &variable_block(b)->members[i];
        bool buffer_sizes_it = storage == STORAGE_BUFFER && i + 1 == block->member_count;
        if (!enter_members(m, x, y) ||
            !same_side(m, (Side){&x->type, &x->length_used, member_qualifiers(a, x)},
                       (Side){&y->type, &y->length_used, member_qualifiers(b, y)},
                       m->relation != RELATION_VARYINGS && !buffer_sizes_it))
            return false;
        if ((x->type->traits & HOLDS_MATRIX) &&
            !same_layout_value(m, LAYOUT_MATRIX_ORDER, inherited(a, x, LAYOUT_MATRIX_ORDER),
                               inherited(b, y, LAYOUT_MATRIX_ORDER)))
            return false;
    }
    return true;
}

/* With `offset` and `align`, members that agree in all else can still lie apart. */
static bool same_offsets(Match *m, const Variable *a, const Variable *b)
{
    MemoryLayouts layouts = {.arena = &m->linker->scratch};
    const MemoryLayout *x = memory_layout_of_block(&layouts, a->type, a->qualifiers.layout);
    const MemoryLayout *y = memory_layout_of_block(&layouts, b->type, b->qualifiers.layout);
    for (uint32_t i = 0; i < x->type->record->member_count; i++) {
        enter_members(m, &x->type->record->members[i], &y->type->record->members[i]);
        if (x->members[i].offset != y->members[i].offset)
            return differ(m, "is at offset %u here, but %u", y->members[i].offset,
                          x->members[i].offset);
        /* GLSL 4.60 section 4.4.5: the same members state theirs. */
        bool is_stated = layout_has(m->members[1]->qualifiers.layout, LAYOUT_OFFSET);
        if (is_stated != layout_has(m->members[0]->qualifiers.layout, LAYOUT_OFFSET))
            return differ(m, is_stated ? "has an 'offset' here, but none"
                                       : "has no 'offset' here, but one");
    }
    return true;
}

static bool same_default(Match *m, const Variable *a, const Variable *b, LayoutKey key)
{
    return same_layout_value(m, key, layout_get(a->qualifiers.layout, key, 0),
                             layout_get(b->qualifiers.layout, key, 0));
}

static bool same_block(Match *m, const Variable *a, const Variable *b)
{
    if (!same_member_count(m, variable_block(a), variable_block(b))) return false;
    if (m->relation == RELATION_VARYINGS) return same_block_members(m, a, b);
    if (!a->name != !b->name)
        return differ(m, "has %s instance name here, but %s", b->name ? "an" : "no",
                      a->name ? "one" : "none");
    if (a->qualifiers.storage >= STORAGE_UNIFORM)
        return same_default(m, a, b, LAYOUT_PACKING) &&
               same_default(m, a, b, LAYOUT_MATRIX_ORDER) && same_block_members(m, a, b) &&
               same_offsets(m, a, b);
    if (a->name != b->name)
        return differ(m, "is named '%s' here, but '%s'", b->name->text, a->name->text);
    return same_block_members(m, a, b);
}

static Side side_of(const Match *m, Declared declared, const Type **vertex_type)
{
    Variable *variable = declared.variable;
    Side side = {&variable->type, &variable->length_used, variable->qualifiers};
    if (m->relation == RELATION_VARYINGS) {
        *vertex_type = variable_vertex_type(variable, unit_stage(declared.unit));
        side.type = vertex_type;
    }
    if (variable_block(variable)) { /* its members answer for these */
        side.qualifiers.flags = 0;
        side.qualifiers.interpolation = INTERPOLATION_UNSTATED;
    }
    return side;
}

static bool same_variable(Match *m, Declared earlier, Declared later)
{
    const Variable *a = earlier.variable;
    const Variable *b = later.variable;
    const Type *vertex_types[2];
    Side x = side_of(m, earlier, &vertex_types[0]);
    Side y = side_of(m, later, &vertex_types[1]);
    if (m->relation != RELATION_VARYINGS && a->qualifiers.storage != b->qualifiers.storage)
        return differ(m, "is declared as %s", variable_describe(m->linker, a));
    if (a->builtin) /* builtins.c has the rules for their qualifiers */
        return share_size(m, x, y) && same_type(m, a->type, b->type);

    if (m->relation == RELATION_VARYINGS && earlier.unit->interface.all_outputs_invariant)
        x.qualifiers.flags |= y.qualifiers.flags & QUALIFIER_INVARIANT;
    if (!same_side(m, x, y, m->relation != RELATION_VARYINGS)) return false;
    if (variable_block(a)) return same_block(m, a, b);
    return !a->value || !b->value || match_values(a->type, a->value, b->value) ||
           differ(m, "has another initializer");
}

/* ES 3.20 section 9.2.1.  ES 1.00 section 4.5.3 holds only a uniform that both stages use to it,
 * though a struct's precisions are part of its type. */
static bool precision_counts(const Linker *linker, Relation relation, const Variable *a,
                             const Variable *b)
{
    if (!linker->dialect.es || relation == RELATION_VARYINGS || variable_block(a)) return false;
    return linker->dialect.version >= 300 || (a->usage && b->usage) ||
           (a->type->traits & HOLDS_STRUCT);
}

bool match_is_same_resource(Linker *linker, Declared earlier, Declared later)
{
    Match m = {
        .linker = linker, .relation = RELATION_UNIFORMS, .difference = text_open(&linker->scratch)};
    const Variable *a = earlier.variable;
    const Variable *b = later.variable;
    return variable_descriptor_key(a) == variable_descriptor_key(b) &&
           a->is_runtime_array == b->is_runtime_array &&
           (!(a->type->traits & HOLDS_UNSIZED_ARRAY) || a->length_used == b->length_used) &&
           same_variable(&m, earlier, later);
}

bool match_variables(Linker *linker, Relation relation, Declared earlier, Declared later)
{
    Match m = {.linker = linker, .relation = relation, .difference = text_open(&linker->scratch)};
    m.precision_counts = precision_counts(linker, relation, earlier.variable, later.variable);
    if (same_variable(&m, earlier, later)) return true;

    Text text = text_open(&linker->scratch);
    if (m.members[1]) text_format(&text, "member '%s' of ", m.members[1]->name->text);
    text_format(&text, "%s %s in %s %s shader", variable_describe(linker, later.variable),
                text_string(&m.difference), relation == RELATION_UNITS ? "another" : "the",
                stage_name(unit_stage(earlier.unit)));
    diag_error(linker->diag, m.members[1] ? m.members[1]->span : later.variable->span, "%s",
               text_string(&text));
    diag_note(linker->diag, m.members[0] ? m.members[0]->span : earlier.variable->span,
              "the other declaration is here");
    return false;
}
