/* colors.c - fragment outputs: from gl_FragColor and gl_FragData to declared ones, and back.
 *
 * EXT_blend_func_extended has a second set of them, which is `index = 1`, and
 * EXT_shader_framebuffer_fetch has gl_LastFragData, which is `inout`. */
#include "emit/translate/translator.h"
#include "lang/location.h"

static bool is_declared_color(const Variable *variable)
{
    return variable->qualifiers.storage == STORAGE_OUTPUT && !variable->builtin;
}

static bool is_builtin_color(const Variable *variable)
{
    return variable->builtin >= BUILTIN_FRAG_COLOR && variable->builtin <= BUILTIN_LAST_FRAG_DATA;
}

static int32_t layout_number(const Variable *variable, LayoutKey key)
{
    return layout_get(variable->qualifiers.layout, key, 0);
}

/* ---- To declared outputs ---- */

static Variable *declare_color(Translator *t, const Variable *builtin, const Name *name,
                               uint32_t location)
{
    Variable *color = translator_declare(t, builtin, name, type_vector(SCALAR_FLOAT, 4));
    color->qualifiers.storage = STORAGE_OUTPUT;
    Layout *layout = translator_own_layout(t, &color->qualifiers);
    layout_set(layout, LAYOUT_LOCATION, (int32_t)location);
    if (builtin->builtin == BUILTIN_SECONDARY_FRAG_COLOR ||
        builtin->builtin == BUILTIN_SECONDARY_FRAG_DATA)
        layout_set(layout, LAYOUT_INDEX, 1);
    return color;
}

static Variable *find_color(const Translator *t, uint32_t location)
{
    ARRAY_FOR(i, &t->interface->globals) {
        Variable *color = t->interface->globals.items[i];
        if (is_declared_color(color) &&
            layout_number(color, LAYOUT_LOCATION) == (int32_t)location &&
            !layout_number(color, LAYOUT_INDEX))
            return color;
    }
    return NULL;
}

static void declare_elements(Translator *t, Variable *array, const char *stem)
{
    bool is_fetch = array->builtin == BUILTIN_LAST_FRAG_DATA;
    /* ES 1.00 section 7.4: without the extension there is one, whatever the index. */
    bool has_one = t->source->es && !dialect_enables(t->source, EXT_draw_buffers);
    uint64_t uses = translator_uses(t, array);
    if (has_one && uses == UINT64_MAX) uses = 1;
    Variable *inner = stand_in_for(t, array);
    for (uint32_t i = 0; i < array->type->length; i++) {
        if (!(uses >> MIN(i, 63) & 1)) continue;
        Variable *color = is_fetch ? find_color(t, i) : NULL;
        if (!color) {
            color = declare_color(t, array, names_fresh(t, "shale_%s%u", stem, (unsigned)i), i);
            names_set_origin(t, color, "%s[%u]", array->name->text, (unsigned)i);
        }
        if (is_fetch) {
            color->qualifiers.flags |= QUALIFIER_FETCHED;
            layout_merge(translator_own_layout(t, &color->qualifiers), array->qualifiers.layout,
                         LAYOUT_BIT(LAYOUT_NONCOHERENT));
        }
        stand_in_connect(t, (Connection){inner, &i, 1, color, .is_input = is_fetch});
    }
}

static bool declare_output(Translator *t, Variable *variable)
{
    if (!is_builtin_color(variable) || variable->builtin == BUILTIN_LAST_FRAG_DATA) return false;
    if (!translator_uses(t, variable)) return true;
    static const char STEMS[][20] = {"FragColor", "FragData", "SecondaryFragColor",
                                     "SecondaryFragData"};
    const char *stem = STEMS[variable->builtin - BUILTIN_FRAG_COLOR];
    if (variable->type->kind == TYPE_ARRAY) {
        declare_elements(t, variable, stem);
        return true;
    }
    Variable *color = declare_color(t, variable, names_fresh(t, "shale_%s", stem), 0);
    names_set_origin(t, color, "%s", variable->name->text);
    translator_replace(t, variable, ir_variable(t->module, color));
    return true;
}

/* A shader that writes a built-in colour writes no declared one (GLSL 4.60 section 7.1.7). */
static bool is_unused_color(Translator *t, Variable *variable)
{
    return is_declared_color(variable) && !translator_uses(t, variable);
}

static void to_declared(Translator *t)
{
    Variable *fetched = NULL;
    bool has_builtin = false;
    ARRAY_FOR(i, &t->interface->globals) {
        Variable *variable = t->interface->globals.items[i];
        if (!is_builtin_color(variable) || !translator_uses(t, variable)) continue;
        has_builtin = true;
        if (variable->builtin == BUILTIN_LAST_FRAG_DATA) fetched = variable;
    }
    if (has_builtin) translator_filter(t, is_unused_color);
    translator_filter(t, declare_output);
    if (!fetched) return;
    declare_elements(t, fetched, "FragData");
    fetched->builtin = BUILTIN_NONE;
    fetched->qualifiers = (Qualifiers){.storage = STORAGE_GLOBAL};
    fetched->is_redeclared = false;
}

/* ---- To built-in outputs ---- */

static void connect_element(Translator *t, const Variable *color, Connection connection,
                            bool is_alone)
{
    static const char NAMES[2][2][28] = {{"gl_FragData", "gl_FragColor"},
                                         {"gl_SecondaryFragDataEXT", "gl_SecondaryFragColorEXT"}};
    const char *name = NAMES[layout_number(color, LAYOUT_INDEX)][is_alone];
    connection.outer = builtins_get(t, name, color->span);
    connection.is_to_element = !is_alone;
    if (!connection.outer) return;
    if (connection.element >= connection.outer->type->length && !is_alone) {
        target_need_feature(t, FEATURE_ATTRIBUTE_LOCATIONS, color->span, "location");
        return;
    }
    stand_in_connect(t, connection);

    const char *origin = arena_format(&t->scratch, connection.depth ? "%s[%u]" : "%s",
                                      names_origin(t, color), (unsigned)*connection.path);
    const char *element =
        arena_format(&t->scratch, is_alone ? "%s" : "%s[%u]", name, (unsigned)connection.element);
    names_report(t, STORAGE_OUTPUT, origin, element, NULL);

    if (!(color->qualifiers.flags & QUALIFIER_FETCHED)) return;
    connection.outer = builtins_get(t, "gl_LastFragData", color->span);
    if (connection.outer && layout_has(color->qualifiers.layout, LAYOUT_NONCOHERENT)) {
        layout_set(translator_own_layout(t, &connection.outer->qualifiers), LAYOUT_NONCOHERENT, 1);
        connection.outer->is_redeclared = true;
    }
    connection.is_to_element = connection.is_input = true;
    stand_in_connect(t, connection);
}

static void connect_color(Translator *t, Variable *color, bool is_alone)
{
    const Layout *layout = color->qualifiers.layout;
    /* These stay, to be reported. */
    if (color->type->traits & HOLDS_INTEGER) return;
    if (layout_has(layout, LAYOUT_COMPONENT) || layout_has(layout, LAYOUT_YUV)) return;
    Variable *inner = stand_in_for(t, color);
    bool is_array = color->type->kind == TYPE_ARRAY;
    uint64_t uses = is_array ? translator_uses(t, color) : 1;
    for (uint32_t i = 0; i < (is_array ? color->type->length : 1); i++) {
        uint32_t location = (uint32_t)layout_number(color, LAYOUT_LOCATION) + i;
        if (uses >> MIN(i, 63) & 1)
            connect_element(t, color, (Connection){inner, &i, is_array, .element = location},
                            is_alone);
    }
    color->qualifiers = (Qualifiers){.storage = STORAGE_GLOBAL};
}

static void to_builtin(Translator *t)
{
    translator_filter(t, is_unused_color);
    bool is_alone = true;
    ARRAY_FOR(i, &t->interface->globals) {
        const Variable *color = t->interface->globals.items[i];
        if (is_declared_color(color))
            is_alone &= !layout_number(color, LAYOUT_LOCATION) && color->type->kind != TYPE_ARRAY;
    }
    ARRAY_FOR(i, &t->interface->globals)
        if (is_declared_color(t->interface->globals.items[i]))
            connect_color(t, t->interface->globals.items[i], is_alone);
}

/* ---- Locations ---- */

/* Outputs with no location get the ones after all that have, in order, as a linker would give. */
static void assign_locations(Translator *t)
{
    int32_t next = 0;
    uint32_t count = 0;
    ARRAY_FOR(i, &t->interface->globals) {
        const Variable *color = t->interface->globals.items[i];
        count += is_declared_color(color);
        if (is_declared_color(color) && layout_has(color->qualifiers.layout, LAYOUT_LOCATION))
            next = MAX(next, layout_number(color, LAYOUT_LOCATION) +
                                 (int32_t)type_instance_count(color->type));
    }
    for (uint32_t i = 0; count > 1 && i < t->interface->globals.count; i++) {
        Variable *color = t->interface->globals.items[i];
        if (!is_declared_color(color) || layout_has(color->qualifiers.layout, LAYOUT_LOCATION))
            continue;
        layout_set(translator_own_layout(t, &color->qualifiers), LAYOUT_LOCATION, next);
        next += (int32_t)type_instance_count(color->type);
    }
}

/* Colours that are to be numbered must be a flat list, and where a driver could have them. */
static bool can_number_colors(Translator *t)
{
    uint32_t most = (uint32_t)t->module->limits->value[LIMIT_MAX_DRAW_BUFFERS];
    ARRAY_FOR(i, &t->interface->globals) {
        const Variable *color = t->interface->globals.items[i];
        if (!is_declared_color(color)) continue;
        const Type *type = color->type;
        bool is_nested = type->kind == TYPE_ARRAY && type->element->kind == TYPE_ARRAY;
        if (!is_nested && (uint32_t)layout_number(color, LAYOUT_LOCATION) < most) continue;
        target_need(t, availability_of(FEATURE_NEVER), color, color->span, "an output %s",
                    is_nested ? "that is an array of arrays" : "past the last draw buffer");
        return false;
    }
    return true;
}

void translate_colors(Translator *t)
{
    if (t->target->stage != STAGE_FRAGMENT) return;
    bool declares = target_has(t, FEATURE_INTEGER_INTERFACES);
    /* Drivers go on taking the built-in ones after 1.30, but the core profile does not. */
    if (declares && !dialect_is_compatibility(t->target)) to_declared(t);
    /* ES 3.00 section 4.3.8.2: each of several needs one. */
    if ((declares && !t->target->es) || !can_number_colors(t)) return;
    assign_locations(t);
    if (!declares) to_builtin(t);
}
