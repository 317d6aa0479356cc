/* expressions.c - random types and expressions. */
#include "support/generator/state.h"

enum { MOST_COST = 400 };

uint32_t pick(Generator *g, uint32_t count)
{
    g->random = g->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((g->random >> 32) * count >> 32);
}

Piece piece_begin(Generator *g)
{
    return (Piece){g->piece_count++, g->out.length};
}

bool piece_end_is_dropped(Generator *g, Piece piece)
{
    bool is_dropped = g->recipe->is_dropped && g->recipe->is_dropped[piece.number];
    if (is_dropped) g->out.length = piece.start;
    return is_dropped;
}

/* Types. */

static ScalarKind random_number_kind(Generator *g)
{
    if (g->recipe->is_formula || one_in(g, 2)) return SCALAR_FLOAT;
    return g->level >= LEVEL_300 && one_in(g, 3) ? SCALAR_UINT : SCALAR_INT;
}

const Type *random_vector_type(Generator *g)
{
    ScalarKind kind = one_in(g, 6) ? SCALAR_BOOL : random_number_kind(g);
    return type_vector(kind, one_in(g, 2) ? 1 : 2 + pick(g, 3));
}

const Type *random_type(Generator *g)
{
    const Type *type = random_vector_type(g);
    uint32_t size = 2 + pick(g, 2);
    if (one_in(g, 12)) type = type_matrix(SCALAR_FLOAT, size, size);
    if (g->structs.count && one_in(g, 6)) type = g->structs.items[pick(g, g->structs.count)];
    if (one_in(g, 6)) type = type_array(&g->types, type, 2 + pick(g, 3));
    if (g->level == LEVEL_450 && type->components < 8 && one_in(g, 16))
        type = type_array(&g->types, type, 2);
    return type;
}

/* Constants and constructors. */

static void write_number(Generator *g, ScalarKind kind, int32_t value)
{
    if (kind == SCALAR_BOOL)
        text_add(&g->out, value & 1 ? "true" : "false");
    else if (kind == SCALAR_UINT)
        text_format(&g->out, "%uu", (uint32_t)value);
    else
        text_format(&g->out, value < 0 ? "(%d%s)" : "%d%s", value,
                    kind == SCALAR_FLOAT ? ".0" : "");
}

static void write_literal(Generator *g, ScalarKind kind)
{
    static const int32_t COMMON[] = {0, 0, 1, 1, -1, 2, 3, 4, -2, 5, 7, 8, -9, 16};
    static const int32_t EXTREME[] = {255, 65536, INT32_MAX, -INT32_MAX, 0x55555555};
    if (kind == SCALAR_FLOAT && g->recipe->is_formula && one_in(g, 2))
        text_format(&g->out, "0.%u", 5 * pick(g, 20));
    else if (scalar_is_integer(kind) && g->level >= LEVEL_300 && one_in(g, 12))
        write_number(g, kind, EXTREME[pick(g, COUNT_OF(EXTREME))]);
    else
        write_number(g, kind, COMMON[pick(g, COUNT_OF(COMMON))]);
}

/* What stands in for a dropped expression. */
static void write_plain_constant(Generator *g, const Type *type)
{
    if (type->kind == TYPE_SCALAR) {
        write_number(g, type->scalar, 1);
        return;
    }
    type_print(&g->out, type);
    for (uint32_t i = 0; i < (type_is_basic(type) ? 1 : type_part_count(type)); i++) {
        text_add(&g->out, i ? ", " : "(");
        write_plain_constant(g,
                             type_is_basic(type) ? type_scalar(type->scalar) : type_part(type, i));
    }
    text_add_char(&g->out, ')');
}

static void write_constructor(Generator *g, const Type *type, uint32_t depth)
{
    type_print(&g->out, type);
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        text_add(&g->out, i ? ", " : "(");
        const Type *part = type_part(type, i);
        if (type->kind == TYPE_VECTOR && i + 2 <= type->rows && one_in(g, 4)) {
            part = type_vector(type->scalar, 2);
            i++;
        }
        write_expression(g, part, depth);
    }
    text_add_char(&g->out, ')');
}

/* Parts of variables. */

static bool holds(const Type *whole, const Type *type, bool to_write)
{
    if (whole == type) return true;
    if (whole->kind == TYPE_VECTOR)
        return type_is_vector_or_scalar(type) && type->scalar == whole->scalar &&
               (!to_write || type->rows <= whole->rows);
    for (uint32_t i = 0; i < type_part_count(whole); i++)
        if (holds(type_part(whole, i), type, to_write)) return true;
    return false;
}

const Named *find_holder(Generator *g, const Type *type, bool to_write)
{
    const Named *found = NULL;
    uint32_t weights = 0;
    ARRAY_FOR(i, &g->scope) {
        const Named *named = &g->scope.items[i];
        bool may_write = named->is_writable && (!named->is_global || g->current.has_effects);
        if ((to_write && !may_write) || !holds(named->type, type, to_write)) continue;
        uint32_t weight = named->is_global ? 1 : 3;
        weights += weight;
        if (pick(g, weights) < weight) found = named;
    }
    return found;
}

static void write_index(Generator *g, uint32_t length, uint32_t depth)
{
    const Named *last = &ARRAY_LAST(&g->scope);
    text_add_char(&g->out, '[');
    if (last->is_small_index && one_in(g, 2)) {
        text_add(&g->out, last->name);
    } else if (depth == 0 || one_in(g, 2)) {
        text_add_unsigned(&g->out, pick(g, length));
    } else if (g->level >= LEVEL_300) {
        write_expression(g, type_scalar(SCALAR_UINT), depth - 1);
        text_format(&g->out, " %% %uu", length);
    } else {
        text_add(&g->out, "int(clamp(");
        write_expression(g, type_scalar(SCALAR_FLOAT), depth - 1);
        text_format(&g->out, ", 0.0, %u.0))", length - 1);
    }
    text_add_char(&g->out, ']');
}

static void write_swizzle(Generator *g, uint32_t size, uint32_t count, bool to_write)
{
    text_add_char(&g->out, '.');
    for (uint32_t used = 0; count;) {
        uint32_t component = pick(g, size);
        if (to_write && (used >> component & 1)) continue;
        text_add_char(&g->out, "xyzw"[component]);
        used |= 1U << component;
        count--;
    }
}

void write_part(Generator *g, const Named *holder, const Type *type, bool to_write, uint32_t depth)
{
    text_add(&g->out, holder->name);
    const Type *whole = holder->type;
    while (whole != type && whole->kind != TYPE_VECTOR) {
        uint32_t index = pick(g, type_part_count(whole));
        if (!holds(type_part(whole, index), type, to_write)) continue;
        if (type_has_members(whole))
            text_format(&g->out, ".%s", whole->record->members[index].name->text);
        else
            write_index(g, type_part_count(whole), depth);
        whole = type_part(whole, index);
    }
    if (whole->kind != TYPE_VECTOR || (whole == type && !one_in(g, 4))) return;
    if (type->rows == 1 && one_in(g, 3))
        write_index(g, whole->rows, depth);
    else
        write_swizzle(g, whole->rows, type->rows, to_write);
}

/* Effects and calls. */

void write_effect(Generator *g, const Type *type)
{
    const Named *holder = type->traits & HOLDS_ARRAY ? NULL : find_holder(g, type, true);
    if (!holder) {
        write_expression(g, type, 1);
        return;
    }
    Piece piece = piece_begin(g);
    text_add_char(&g->out, '(');
    write_part(g, holder, type, true, 1);
    if (scalar_is_integer(type->scalar) && one_in(g, 2)) {
        text_add(&g->out, "++");
    } else {
        text_add(&g->out, " = ");
        write_expression(g, type, 1);
    }
    text_add_char(&g->out, ')');
    if (piece_end_is_dropped(g, piece)) write_plain_constant(g, type);
}

/* Two results in one variable would land in an order that the language leaves open. */
static bool find_result_holders(Generator *g, const Routine *routine, const Named **holders)
{
    for (uint32_t i = 0; i < routine->param_count; i++) {
        if (routine->directions[i] == STORAGE_PARAM_IN) continue;
        holders[i] = find_holder(g, routine->params[i], true);
        if (!holders[i]) return false;
        for (uint32_t k = 0; k < i; k++)
            if (holders[k] == holders[i]) return false;
    }
    return true;
}

bool write_call(Generator *g, const Routine *routine, uint32_t depth, bool stands_alone)
{
    const Named *holders[MAX_PARAMS] = {0};
    uint32_t cost = g->repeats * routine->cost;
    if (g->current.cost + cost > MOST_COST || !find_result_holders(g, routine, holders))
        return false;
    g->current.cost += cost;
    text_format(&g->out, "%s(", routine->name);
    for (uint32_t i = 0; i < routine->param_count; i++) {
        if (i) text_add(&g->out, ", ");
        if (holders[i])
            write_part(g, holders[i], routine->params[i], true, depth);
        else if (stands_alone && one_in(g, 4))
            write_effect(g, routine->params[i]);
        else
            write_expression(g, routine->params[i], depth);
    }
    text_add_char(&g->out, ')');
    return true;
}

static bool write_pure_call(Generator *g, const Type *type, uint32_t depth)
{
    ARRAY_FOR(i, &g->routines) {
        const Routine *routine = &g->routines.items[i];
        if (routine->result == type && !routine->has_effects &&
            write_call(g, routine, depth, false))
            return true;
    }
    return false;
}

/* Patterns. */

static const Type *type_for_letter(Generator *g, char letter, const Type *result)
{
    switch (letter) {
    case 'T': return result;
    case 't': return type_scalar(result->scalar);
    case 'B': return type_vector(SCALAR_BOOL, result->rows);
    case 'I': return type_vector(SCALAR_INT, result->rows);
    case 'U': return type_vector(SCALAR_UINT, result->rows);
    case 'F': return type_vector(SCALAR_FLOAT, result->rows);
    case 'b': return type_scalar(SCALAR_BOOL);
    case 'i': return type_scalar(SCALAR_INT);
    case 'u': return type_scalar(SCALAR_UINT);
    case 'N': return type_vector(random_number_kind(g), result->rows);
    case 'V': return type_vector(result->scalar, 2 + pick(g, 3));
    case 'C': return type_vector(SCALAR_BOOL, 2 + pick(g, 3));
    case 'M': return type_matrix(SCALAR_FLOAT, result->rows, result->rows);
    default: {
        const Type *type = random_type(g);
        return is_first_class(g, type) ? type : random_vector_type(g);
    }
    }
}

/* A letter sometimes repeats its last expression, which is what most algebraic rules look for. */
static void write_pattern(Generator *g, const char *pattern, const Type *type, uint32_t depth)
{
    struct {
        const Type *type;
        size_t start;
        size_t end;
    } letters['z' + 1] = {0};

    for (const char *at = pattern; *at; at++) {
        if (*at != '$') {
            text_add_char(&g->out, *at);
            continue;
        }
        unsigned char letter = (unsigned char)*++at;
        if (letter == 'n') {
            type_print(&g->out, type);
        } else if (letter == '1') {
            write_number(g, type->scalar, 1 + (int32_t)pick(g, 8));
        } else if (letters[letter].type && one_in(g, g->recipe->is_formula ? 3 : 6)) {
            size_t length = letters[letter].end - letters[letter].start;
            text_add(&g->out, arena_string(&g->context->arena, g->out.bytes + letters[letter].start,
                                           length));
        } else {
            if (!letters[letter].type) letters[letter].type = type_for_letter(g, *at, type);
            letters[letter].start = g->out.length;
            write_expression(g, letters[letter].type, depth);
            letters[letter].end = g->out.length;
        }
    }
}

static void write_leaf(Generator *g, const Type *type, uint32_t depth)
{
    const Named *holder = one_in(g, 4) ? NULL : find_holder(g, type, false);
    if (holder)
        write_part(g, holder, type, false, depth);
    else if (type->kind == TYPE_SCALAR)
        write_literal(g, type->scalar);
    else
        write_constructor(g, type, 0);
}

static void write_compound(Generator *g, const Type *type, uint32_t depth)
{
    if (one_in(g, 4) && write_pure_call(g, type, depth)) return;
    /* ES and GLSL 1.20 have no `?:` on arrays. */
    bool must_construct = (type->traits & HOLDS_ARRAY) && g->level < LEVEL_450;
    if (must_construct || (type->kind != TYPE_SCALAR && one_in(g, 5)))
        write_constructor(g, type, type->components > 4 ? 0 : depth);
    else
        write_pattern(g, random_pattern(g, type), type, depth);
}

void write_expression(Generator *g, const Type *type, uint32_t depth)
{
    Piece piece = piece_begin(g);
    if (depth == 0 || one_in(g, 4))
        write_leaf(g, type, depth);
    else
        write_compound(g, type, depth - 1);
    if (piece_end_is_dropped(g, piece)) write_plain_constant(g, type);
}
