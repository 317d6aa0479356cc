/* target.c - asks the tables of the language what the target has.  They say which extensions bring
 * a feature; this file only decides which of those a driver can be asked for. */
#include "emit/translate/translator.h"

/* ---- Its name ---- */

bool translate_read_target(const char *text, Dialect *target)
{
    unsigned version = 0;
    for (int digits = 0; digits < 3; digits++, text++) {
        if (*text < '0' || *text > '9') return false;
        version = 10 * version + (unsigned)(*text - '0');
    }
    text += *text == ' ' && text[1];
    bool es = version_exists(version, true);
    *target = (Dialect){.version = (uint16_t)version, .es = es, .version_is_stated = true};
    size_t length = strlen(text);
    size_t suffix = strlen("vulkan");
    target->vulkan = length >= suffix && strcmp(text + length - suffix, "vulkan") == 0;
    if (target->vulkan) length -= suffix + (length > suffix && text[length - suffix - 1] == ' ');
    for (Profile profile = PROFILE_CORE; profile <= PROFILE_ES; profile++)
        if (length == strlen(profile_name(profile)) && !memcmp(text, profile_name(profile), length))
            target->profile = profile;
    if (length && (!target->profile || es != (target->profile == PROFILE_ES))) return false;
    if (es) target->profile = version == 100 ? PROFILE_UNSTATED : PROFILE_ES;
    if (target->vulkan &&
        (!dialect_since(target, 140, 310) || target->profile == PROFILE_COMPATIBILITY))
        return false;
    return es || (version_exists(version, false) && (version >= 150 || !target->profile));
}

/* ---- Its extensions ---- */

/* The desktop extensions that are worth asking for, each from the version in which it is whole. The
 * others remake the language, or are one vendor's.  In GLSL ES, nearly all are. */
static const struct {
    Extension extension : 16;
    uint16_t version;
} COMMON_EXTENSIONS[] = {
    {ARB_cull_distance, 430},          {ARB_derivative_control, 400},
    {ARB_draw_instanced, 110},         {ARB_fragment_coord_conventions, 140},
    {ARB_gpu_shader_int64, 450},       {ARB_sample_shading, 330},
    {ARB_shader_draw_parameters, 440}, {ARB_shader_group_vote, 430},
    {ARB_shader_texture_lod, 110},     {ARB_texture_cube_map_array, 130},
    {ARB_texture_gather, 130},         {ARB_texture_query_lod, 150},
    {ARB_texture_rectangle, 110},      {ARB_viewport_array, 150},
};

static bool is_common(Extension extension, const Dialect *target)
{
    if (target->es)
        return extension != MESA_shader_integer_functions && extension != EXT_draw_instanced;
    for (size_t i = 0; i < COUNT_OF(COMMON_EXTENSIONS); i++)
        if (COMMON_EXTENSIONS[i].extension == extension)
            return target->version >= COMMON_EXTENSIONS[i].version;
    return false;
}

static Reach extension_reach(const Translator *t, Extension extension)
{
    const Dialect *source = t->source;
    const Dialect *target = t->target;
    /* The first would undo the choice of a profile; the second is for ES 1.00 alone. */
    if (extension == ARB_compatibility || extension == ANDROID_extension_pack_es31a ||
        (extension == OES_EGL_image_external && target->version >= 300) ||
        !extension_exists(extension, target) ||
        !extension_set_has(t->options->extensions, extension))
        return REACH_NEVER;
    bool is_inherited =
        dialect_enables(source, extension) && !extension_set_has(&source->warned, extension);
    if (is_common(extension, target)) return is_inherited ? REACH_INHERITED : REACH_EXTENSION;
    bool goes_down = source->es == target->es && target->version < source->version;
    return is_inherited && !goes_down ? REACH_INHERITED : REACH_NEVER;
}

void target_init(Translator *t)
{
    t->interface->dialect = t->options->target;
    t->interface->dialect.stage = t->source->stage;
    t->interface->dialect.relaxes_precision =
        t->options->target.vulkan && dialect_has_precision(t->source);
    t->target = &t->interface->dialect;
    for (Reach reach = REACH_CORE; reach < REACH_NEVER; reach++)
        t->within[reach] = *t->target;
    for (Extension extension = EXTENSION_NONE + 1; extension < EXTENSION_COUNT; extension++)
        for (Reach reach = extension_reach(t, extension); reach < REACH_NEVER; reach++)
            dialect_set_extension(&t->within[reach], extension, BEHAVIOR_ENABLE);
}

Reach target_reach(const Translator *t, const Availability *feature)
{
    Reach reach = REACH_CORE;
    while (reach < REACH_NEVER && !dialect_has(&t->within[reach], feature))
        reach++;
    return reach;
}

bool target_takes(Translator *t, const Availability *feature, Reach reach)
{
    Reach nearest = target_reach(t, feature);
    if (nearest > reach) return false;
    for (size_t i = 0; i < COUNT_OF(feature->extensions) && !dialect_has(t->target, feature); i++) {
        Extension extension = feature->extensions[i];
        if (!dialect_enables(&t->within[nearest], extension)) continue;
        extension_set_put(&t->asked, extension, true);
        dialect_set_extension(&t->interface->dialect, extension, BEHAVIOR_ENABLE);
    }
    return true;
}

/* GLSL 4.40 is the first to give a block a location (section 4.4.1).  Some drivers take one in
 * earlier versions, so a source that relies on that may go on doing so. */
bool target_places_varying(Translator *t, const Variable *varying)
{
    if (t->target->vulkan) return true;
    bool source_may =
        t->source->es || t->source->vulkan || feature_exists(t->source, FEATURE_ENHANCED_LAYOUTS);
    bool is_block = type_innermost(varying->type)->kind == TYPE_BLOCK;
    if (is_block && source_may && !t->target->es && !target_has(t, FEATURE_ENHANCED_LAYOUTS))
        return false;
    return target_has(t, FEATURE_VARYING_LOCATIONS);
}

void target_write_directives(Translator *t, const Interface *source)
{
    Arena *arena = &t->context->arena;
    for (Extension extension = EXTENSION_NONE + 1; extension < EXTENSION_COUNT; extension++) {
        if (!extension_set_has(&t->asked, extension)) continue;
        const char *line =
            arena_format(arena, "#extension %s : require", extension_name(extension));
        ARRAY_PUSH(arena, &t->interface->directives, (Directive){.text = line});
    }
    ARRAY_FOR(i, &source->directives) {
        Directive directive = source->directives.items[i];
        if (strncmp(directive.text, "#pragma", strlen("#pragma")) != 0) continue;
        /* ES 3.00 section 4.6.1 forbids this one in a fragment shader. */
        bool is_invariance = source->all_outputs_invariant && strstr(directive.text, "invariant");
        if (is_invariance && t->target->stage == STAGE_FRAGMENT) continue;
        if (is_invariance) target_need_feature(t, FEATURE_INVARIANT, directive.span, "invariant");
        ARRAY_PUSH(arena, &t->interface->directives, directive);
    }
}

/* ---- What it lacks ---- */

/* The first version that has the feature, in the target's own API if there is one. */
static void print_provider(Text *out, const Dialect *target, const Availability *feature)
{
    unsigned own = target->es ? feature->es : feature->desktop;
    unsigned other = target->es ? feature->desktop : feature->es;
    if (feature->api == FOR_VULKAN && !target->vulkan)
        text_add(out, "Vulkan GLSL");
    else if (feature->api == FOR_OPENGL && target->vulkan)
        text_add(out, "OpenGL");
    else if (own > target->version)
        version_print(out, own, target->es);
    else if (own && !target->es && feature->left_core)
        text_add(out, "the compatibility profile");
    else if (other)
        version_print(out, other, !target->es);
    else
        text_add(out, feature->extensions[0] ? extension_name(feature->extensions[0])
                                             : "the source's version");
}

bool target_need(Translator *t, const Availability *feature, const void *key, Span span,
                 const char *what, ...)
{
    if (target_takes(t, feature, REACH_EXTENSION)) return true;
    if (t->options->is_interface_only || pointer_map_get(&t->reported, key)) return false;
    pointer_map_put(&t->scratch, &t->reported, key, t);

    Text message = text_open(&t->scratch);
    va_list arguments;
    va_start(arguments, what);
    text_format_list(&message, what, arguments);
    va_end(arguments);
    text_add(&message, " needs ");
    print_provider(&message, t->target, feature);
    text_add(&message, ", and the target is ");
    version_print(&message, t->target->version, t->target->es);
    if (t->target->vulkan) text_add(&message, " for Vulkan");
    diag_error(&t->context->diag, span, "%s", text_string(&message));
    return false;
}

bool target_need_feature(Translator *t, Feature feature, Span span, const char *word)
{
    const Availability *needs = &FEATURES[feature];
    const char *description = feature_description(feature);
    if (*description) return target_need(t, needs, needs, span, "%s", description);
    return target_need(t, needs, needs, span, "'%s'", word);
}
