/* stand_ins.c - lets the code keep a variable whose shape the target's interface cannot have.
 *
 * The variable becomes private, and `main` copies its parts from the real inputs first, and to the
 * real outputs last.  That is right however the code uses it, and the optimizer then takes the
 * private variable away.  A struct that passes between stages is split up so. */
#include "emit/expand.h"
#include "emit/translate/translator.h"
#include "lang/location.h"

Variable *stand_in_for(Translator *t, Variable *variable)
{
    if (t->module->is_lone_unit)
        target_need(t, availability_of(FEATURE_NEVER), variable, variable->span,
                    "in an unlinked unit, '%s'", names_origin(t, variable));
    const char *text = variable->name->text + (variable->builtin ? strlen("gl_") : 0);
    Variable *inner = variable_new(&t->context->arena, name_intern_string(&t->context->names, text),
                                   variable->type, STORAGE_GLOBAL);
    inner->qualifiers.precision = variable->qualifiers.precision;
    inner->span = variable->span;
    translator_replace(t, variable, ir_variable(t->module, inner));
    t->is_untidy = true;
    return inner;
}

void stand_in_connect(Translator *t, Connection connection)
{
    if (!connection.outer) return;
    connection.path =
        arena_copy(&t->scratch, connection.path, connection.depth * sizeof *connection.path);
    ARRAY_PUSH(&t->scratch, &t->connections, connection);
}

/* ---- The copying ---- */

/* A colour of fewer components is filled up with (0, 0, 0, 1). */
static Ref resized(Builder *b, Ref value, const Type *type)
{
    uint32_t size = builder_type(b, value)->rows;
    if (size >= type->rows)
        return size == type->rows ? value : build_swizzle(b, value, swizzle_range(0, type->rows));
    Ref parts[4] = {value};
    for (uint32_t i = size; i < 4; i++)
        parts[i - size + 1] = build_number(b, type_scalar(type->scalar), i == 3);
    return build_op(b, OP_CONSTRUCT, type, parts, 5 - size);
}

static void build_connection(Builder *b, const Connection *connection)
{
    const Variable *variable = connection->inner;
    b->site = (Site){variable->span.begin, variable->qualifiers.precision, false};
    Ref inner = ir_variable(b->module, connection->inner);
    Ref outer = ir_variable(b->module, connection->outer);
    for (uint32_t i = 0; i < connection->depth; i++)
        inner = build_part_of_place(b, inner, connection->path[i]);
    if (connection->is_to_element) outer = build_part_of_place(b, outer, connection->element);

    Ref target = connection->is_input ? inner : outer;
    Ref value = build_load(b, connection->is_input ? outer : inner);
    if (connection->clamps) {
        const Type *real = type_scalar(SCALAR_FLOAT);
        value =
            build_ternary(b, OP_CLAMP, value, build_number(b, real, 0), build_number(b, real, 1));
    }
    if (connection->planes) {
        Ref plane =
            build_part_of_place(b, ir_variable(b->module, connection->planes), connection->element);
        Ref args[] = {value, build_load(b, plane)};
        value = build_op(b, OP_DOT, type_scalar(SCALAR_FLOAT), args, 2);
    }
    build_store(b, target, SWIZZLE_EMPTY, resized(b, value, builder_type(b, target)));
}

static void build_connections(Translator *t, Builder *b, bool are_inputs)
{
    Site site = b->site;
    ARRAY_FOR(i, &t->connections)
        if (t->connections.items[i].is_input == are_inputs)
            build_connection(b, &t->connections.items[i]);
    b->site = site;
}

static bool add_connections(Translator *t, Rebuild *rb, Ref ref, void *state)
{
    bool *has_started = state;
    bool is_main = rb->source == t->module->main;
    if (is_main && !*has_started) build_connections(t, rb->b, true);
    *has_started |= is_main;
    Op op = rebuild_source(rb, ref)->op;
    if (t->target->stage == STAGE_GEOMETRY ? op == OP_EMIT_VERTEX : is_main && op == OP_RETURN)
        build_connections(t, rb->b, false);
    return false;
}

void translate_connections(Translator *t)
{
    bool has_started = false;
    translator_rewrite_all(t, add_connections, &has_started);
}

/* ---- Structs between stages ---- */

typedef struct Splitter {
    Translator *t;
    const Variable *whole;
    Connection connection;
    uint32_t *path;
    int32_t location; /* of the next part; -1 if the parts are matched by name */
} Splitter;

static void split(Splitter *s, const Type *type, Precision precision, const char *name,
                  const char *origin, uint32_t depth)
{
    Translator *t = s->t;
    if (!(type->traits & HOLDS_STRUCT)) {
        Variable *part = translator_declare(t, s->whole, names_fresh(t, "%s", name), type);
        part->qualifiers.precision = precision;
        if (s->location >= 0) {
            layout_set(translator_own_layout(t, &part->qualifiers), LAYOUT_LOCATION, s->location);
            int64_t next = (int64_t)s->location + location_count(type, LOCATION_VARYING);
            s->location = (int32_t)MIN(next, INT32_MAX);
        }
        names_set_origin(t, part, "%s", origin);
        s->connection.outer = part;
        s->connection.depth = depth;
        stand_in_connect(t, s->connection);
        return;
    }
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        const char *part_name;
        const char *part_origin;
        if (type->record) {
            const Member *member = &type->record->members[i];
            precision = member->qualifiers.precision;
            part_name = arena_format(&t->scratch, "%s_%s", name, member->name->text);
            part_origin = arena_format(&t->scratch, "%s.%s", origin, member->name->text);
        } else {
            part_name = arena_format(&t->scratch, "%s_%u", name, (unsigned)i);
            part_origin = arena_format(&t->scratch, "%s[%u]", origin, (unsigned)i);
        }
        s->path[depth] = i;
        split(s, type_part(type, i), precision, part_name, part_origin, depth + 1);
    }
}

static bool split_struct(Translator *t, Variable *variable)
{
    const Type *type = variable->type;
    bool is_input = t->target->stage == STAGE_FRAGMENT;
    if (variable->qualifiers.storage != (is_input ? STORAGE_INPUT : STORAGE_OUTPUT) ||
        type_innermost(type)->kind != TYPE_STRUCT)
        return false;
    /* ES 3.20 section 4.3.4: such a struct is in no array, and holds no array or struct. */
    if (target_has(t, FEATURE_STRUCT_VARYINGS) && (!t->target->es || type->depth == 1))
        return false;
    Splitter s = {t, variable, .path = ARENA_NEW_N(&t->scratch, uint32_t, type->depth)};
    s.location = target_has(t, FEATURE_VARYING_LOCATIONS)
                     ? layout_get(variable->qualifiers.layout, LAYOUT_LOCATION, -1)
                     : -1;
    s.connection =
        (Connection){.inner = stand_in_for(t, variable), .path = s.path, .is_input = is_input};
    split(&s, type, PRECISION_NONE, variable->name->text, names_origin(t, variable), 0);
    return true;
}

void translate_struct_varyings(Translator *t)
{
    if (t->target->stage == STAGE_VERTEX || t->target->stage == STAGE_FRAGMENT)
        translator_filter(t, split_struct);
}
