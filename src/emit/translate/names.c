/* names.c - gives new names to the parts of an interface, and tells the host of them.
 *
 * A new name follows from the old one and the target alone, unless the program uses it already, so
 * stages that are translated apart still link. */
#include "emit/translate/translator.h"
#include "front/keyword.h"
#include "front/webgl.h"

enum { LONGEST_SUFFIX = 10 };

/* ---- New names ---- */

static void take(Translator *t, const void *name)
{
    if (name) pointer_map_put(&t->scratch, &t->taken_names, name, t);
}

/* Whether a name, or a Record, is of the interface. */
static bool is_taken(const Translator *t, const void *name)
{
    return pointer_map_get(&t->taken_names, name);
}

static void take_type(Translator *t, const Type *type)
{
    const Record *record = type_innermost(type)->record;
    if (!record || is_taken(t, record)) return;
    take(t, record);
    take(t, record->name);
    for (uint32_t i = 0; i < record->member_count; i++) {
        take(t, record->members[i].name);
        take_type(t, record->members[i].type);
    }
}

/* GLSL 4.60 section 3.7 reserves names that hold `__`. */
static void drop_repeated_underscores(Text *text)
{
    size_t length = 0;
    for (size_t i = 0; i < text->length; i++)
        if (!length || text->bytes[i] != '_' || text->bytes[length - 1] != '_')
            text->bytes[length++] = text->bytes[i];
    text->length = length;
}

/* WebGL 2 has the limit of all later versions of ES. */
static size_t longest_name(const Translator *t)
{
    return target_is_webgl_1(t) ? WEBGL_1_NAME_LENGTH
           : t->target->es      ? WEBGL_2_NAME_LENGTH
                                : SIZE_MAX;
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool has_webgl_prefix(const Translator *t, const char *name)
{
    return target_is_webgl_1(t) && starts_with(name + (*name == '_'), "webgl_");
}

bool names_is_ill_formed(const Translator *t, const Name *name)
{
    /* GLSL 4.60 section 3.3: the target may have a macro of this name. */
    if (name_starts_with(name, "GL_") || (t->target->vulkan && name_is(name, "VULKAN")))
        return true;
    bool bars_underscores = target_is_webgl_1(t) || (t->target->es && !t->source->es);
    return (bars_underscores && strstr(name->text, "__")) || has_webgl_prefix(t, name->text) ||
           name->length > longest_name(t);
}

const Name *names_fresh(Translator *t, const char *format, ...)
{
    Text text = text_open(&t->scratch);
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    const char *wish = text_string(&text);
    if (starts_with(wish, "gl_") || starts_with(wish, "GL_") || has_webgl_prefix(t, wish))
        return names_fresh(t, "shale_%s", wish);
    drop_repeated_underscores(&text);
    size_t stem = text.length = MIN(text.length, longest_name(t) - LONGEST_SUFFIX);
    for (uint32_t suffix = 1;; suffix++) {
        const Name *name = name_intern(&t->context->names, text.bytes, text.length);
        if (!is_taken(t, name)) {
            take(t, name);
            return name;
        }
        text.length = stem;
        text_add_unsigned(&text, suffix);
    }
}

/* In any stage: all stages must agree on a name. */
static bool is_function_in(const Name *name, Dialect dialect)
{
    const Builtin *rows = builtin_find(name->text);
    for (dialect.stage = STAGE_VERTEX; rows && dialect.stage < STAGE_COUNT; dialect.stage++)
        if (builtin_is_declared(rows, &dialect)) return true;
    return false;
}

static bool is_kept_by_target(const Translator *t, const Name *name, bool hides_functions)
{
    const Keyword *keyword = keyword_find(name->text);
    if (keyword && keyword_is_taken(keyword, &t->within[REACH_EXTENSION])) return true;
    if (names_is_ill_formed(t, name)) return true;
    /* GLSL 1.10 alone keeps the names of variables apart from those of functions. */
    if (name_is(name, "main"))
        return hides_functions && t->source->version == 110 && t->target->version != 110;
    if (!hides_functions || !is_function_in(name, t->within[REACH_CORE])) return false;
    /* What hid a function in the source may go on hiding it, but not in ES 3.00 (section 4.2.3). */
    return dialect_since(t->target, 0, 300) || !is_function_in(name, *t->source);
}

const Name *names_legal(Translator *t, const Name *name, bool hides_functions)
{
    if (!name || !is_kept_by_target(t, name, hides_functions)) return name;
    const Name *legal = pointer_map_get(&t->new_names, name);
    if (legal) return legal;
    legal = names_fresh(t, "%s_", name->text);
    pointer_map_put(&t->scratch, &t->new_names, name, (void *)legal);
    return legal;
}

/* ---- Telling the host ---- */

static void report_member_names(Translator *t, const Type *type, PointerMap *seen)
{
    type = type_innermost(type);
    if (!type->record || pointer_map_get(seen, type)) return;
    pointer_map_put(&t->scratch, seen, type, t);
    for (uint32_t i = 0; i < type->record->member_count; i++) {
        const Member *member = &type->record->members[i];
        const Name *legal = names_legal(t, member->name, type->kind == TYPE_BLOCK);
        if (legal != member->name)
            names_report(t, STORAGE_LOCAL, member->name->text, legal->text, NULL);
        report_member_names(t, member->type, seen);
    }
}

static void take_globals(Translator *t, const Interface *interface)
{
    ARRAY_FOR(i, &interface->globals) {
        take(t, interface->globals.items[i]->name);
        take_type(t, interface->globals.items[i]->type);
    }
}

void names_take_interface(Translator *t, const Interface *source)
{
    take_globals(t, source);
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        if (t->options->stages[stage]) take_globals(t, t->options->stages[stage]);
    PointerMap seen = {0};
    ARRAY_FOR(i, &source->globals)
        if (storage_is_interface(source->globals.items[i]->qualifiers.storage))
            report_member_names(t, source->globals.items[i]->type, &seen);
}

const char *names_origin(const Translator *t, const Variable *variable)
{
    const char *origin = pointer_map_get(&t->origins, variable);
    if (origin) return origin;
    const Type *type = type_innermost(variable->type);
    return (type->kind == TYPE_BLOCK ? type->record->name : variable->name)->text;
}

void names_set_origin(Translator *t, const Variable *variable, const char *format, ...)
{
    Text text = text_open(&t->scratch);
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    pointer_map_put(&t->scratch, &t->origins, variable, (void *)text_string(&text));
}

const char *stage_abbreviation(Stage stage)
{
    static const char STAGES[STAGE_COUNT][5] = {"vert", "tesc", "tese", "geom", "frag", "comp"};
    return STAGES[stage];
}

void names_note_move(Translator *t, const Variable *variable)
{
    pointer_map_put(&t->scratch, &t->moved, variable, t);
}

void names_report(Translator *t, Storage storage, const char *origin, const char *name,
                  const Layout *layout)
{
    if (t->options->moves && storage != STORAGE_SHARED)
        translate_print_move(t->options->moves, t->target->stage, storage, origin, name, layout);
}

void translate_print_move(Text *out, Stage stage, Storage storage, const char *origin,
                          const char *name, const Layout *layout)
{
    static const char KINDS[][8] = {
        [STORAGE_LOCAL] = "member",    [STORAGE_INPUT] = "input",   [STORAGE_OUTPUT] = "output",
        [STORAGE_UNIFORM] = "uniform", [STORAGE_BUFFER] = "buffer",
    };
    static const LayoutKey KEYS[] = {LAYOUT_LOCATION, LAYOUT_INDEX, LAYOUT_SET, LAYOUT_BINDING,
                                     LAYOUT_OFFSET};
    text_format(out, "%s %s %s %s", stage_abbreviation(stage), KINDS[storage], origin, name);
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        if (layout_has(layout, KEYS[i]))
            text_format(out, " %s=%d", layout_word(KEYS[i], 0),
                        (int)layout_get(layout, KEYS[i], 0));
    text_add_char(out, '\n');
}
