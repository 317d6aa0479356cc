/* dialect.c - the tables of versions and extensions, and the message for a missing feature. */
#include "lang/dialect.h"

typedef struct ExtensionRow {
    uint16_t desktop;
    uint16_t es;
    StageSet stages;
} ExtensionRow;

#define EXTENSION(id, ...) STRING("GL_" #id)
#define STRINGS_TABLE "lang/extensions.def"
#define STRINGS name_of_row
#include "base/strings.inc"
#undef EXTENSION

static const ExtensionRow EXTENSIONS[EXTENSION_COUNT] = {
    {0, 0, 0},
#define EXTENSION(id, desktop, es, stages) {desktop, es, stages},
#include "lang/extensions.def"
#undef EXTENSION
};

/* Turning on the first turns on the second, as the first one's text says. */
static const struct {
    Extension extension;
    Extension implied;
} IMPLICATIONS[] = {
    {ANDROID_extension_pack_es31a, EXT_geometry_shader},
    {ANDROID_extension_pack_es31a, EXT_gpu_shader5},
    {ANDROID_extension_pack_es31a, EXT_primitive_bounding_box},
    {ANDROID_extension_pack_es31a, EXT_tessellation_shader},
    {ANDROID_extension_pack_es31a, EXT_texture_buffer},
    {ANDROID_extension_pack_es31a, EXT_texture_cube_map_array},
    {ANDROID_extension_pack_es31a, KHR_blend_equation_advanced},
    {ANDROID_extension_pack_es31a, OES_sample_variables},
    {ANDROID_extension_pack_es31a, OES_shader_image_atomic},
    {ANDROID_extension_pack_es31a, OES_shader_multisample_interpolation},
    {ANDROID_extension_pack_es31a, OES_texture_storage_multisample_2d_array},
    {EXT_geometry_shader, EXT_shader_io_blocks},
    {EXT_tessellation_shader, EXT_shader_io_blocks},
    {GOOGLE_include_directive, GOOGLE_cpp_style_line_directive},
    {KHR_shader_subgroup_arithmetic, KHR_shader_subgroup_basic},
    {KHR_shader_subgroup_ballot, KHR_shader_subgroup_basic},
    {KHR_shader_subgroup_clustered, KHR_shader_subgroup_basic},
    {KHR_shader_subgroup_quad, KHR_shader_subgroup_basic},
    {KHR_shader_subgroup_shuffle, KHR_shader_subgroup_basic},
    {KHR_shader_subgroup_shuffle_relative, KHR_shader_subgroup_basic},
    {KHR_shader_subgroup_vote, KHR_shader_subgroup_basic},
    {OES_geometry_shader, OES_shader_io_blocks},
    {OES_tessellation_shader, OES_shader_io_blocks},
    {OVR_multiview2, OVR_multiview},
};

static const uint16_t DESKTOP_VERSIONS[] = {110, 120, 130, 140, 150, 330, 400,
                                            410, 420, 430, 440, 450, 460, 0};
static const uint16_t ES_VERSIONS[] = {100, 300, 310, 320, 0};

const char *stage_name(Stage stage)
{
    static const char NAMES[STAGE_COUNT][24] = {
        "vertex", "tessellation control", "tessellation evaluation", "geometry", "fragment",
        "compute"};
    return NAMES[stage];
}

const char *stage_key(Stage stage)
{
    static const char KEYS[STAGE_COUNT][16] = {"vertex",   "tess_control", "tess_evaluation",
                                               "geometry", "fragment",     "compute"};
    return KEYS[stage];
}

const char *profile_name(Profile profile)
{
    static const char NAMES[][16] = {"", "core", "compatibility", "es"};
    return NAMES[profile];
}

bool version_exists(uint64_t version, bool es)
{
    const uint16_t *known = es ? ES_VERSIONS : DESKTOP_VERSIONS;
    while (*known && *known != version)
        known++;
    return *known != 0;
}

void version_print(Text *out, unsigned version, bool es)
{
    text_format(out, "GLSL %s%u.%02u", es ? "ES " : "", version / 100, version % 100);
}

void version_print_all(Text *out)
{
    for (const uint16_t *version = DESKTOP_VERSIONS; *version; version++)
        text_format(out, "%u, ", *version);
    text_format(out, "%u", ES_VERSIONS[0]);
    for (const uint16_t *version = ES_VERSIONS + 1; *version; version++)
        text_format(out, "%s%u es", version[1] ? ", " : " and ", *version);
}

const char *extension_name(Extension extension)
{
    return extension ? name_of_row(extension - 1) : "";
}

Extension extension_find(const char *name)
{
    if (strncmp(name, "GL_", 3) != 0) return EXTENSION_NONE;
    unsigned low = EXTENSION_NONE + 1;
    unsigned high = EXTENSION_COUNT;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        int order = strcmp(name, extension_name((Extension)middle));
        if (!order) return (Extension)middle;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return EXTENSION_NONE;
}

ApiChoice extension_api(Extension extension)
{
    if (extension >= KHR_shader_subgroup_arithmetic && extension <= KHR_shader_subgroup_vote)
        return FOR_VULKAN;
    switch (extension) {
    case EXT_device_group:
    case EXT_multiview:
    case EXT_nonuniform_qualifier:
    case EXT_samplerless_texture_functions:
    case EXT_scalar_block_layout:
    case EXT_terminate_invocation:
    case KHR_vulkan_glsl: return FOR_VULKAN;
    case ARB_compatibility:
    case EXT_gpu_shader4:
    case EXT_shader_framebuffer_fetch:
    case EXT_shader_framebuffer_fetch_non_coherent:
    case EXT_YUV_target:
    case OES_EGL_image_external:
    case OES_EGL_image_external_essl3: return FOR_OPENGL;
    default: return FOR_ANY_API;
    }
}

static bool suits_api(const Dialect *dialect, ApiChoice api)
{
    return api != (dialect->vulkan ? FOR_OPENGL : FOR_VULKAN);
}

bool extension_exists(Extension extension, const Dialect *dialect)
{
    return dialect_since(dialect, EXTENSIONS[extension].desktop, EXTENSIONS[extension].es) &&
           suits_api(dialect, extension_api(extension));
}

static bool extension_serves_stage(Extension extension, Stage stage)
{
    return EXTENSIONS[extension].stages & STAGE_BIT(stage);
}

void dialect_set_extension(Dialect *dialect, Extension extension, Behavior behavior)
{
    if (!extension_serves_stage(extension, dialect->stage)) return;
    extension_set_put(&dialect->enabled, extension, behavior != BEHAVIOR_DISABLE);
    extension_set_put(&dialect->warned, extension, behavior == BEHAVIOR_WARN);
    for (size_t i = 0; behavior != BEHAVIOR_DISABLE && i < COUNT_OF(IMPLICATIONS); i++) {
        if (IMPLICATIONS[i].extension == extension)
            dialect_set_extension(dialect, IMPLICATIONS[i].implied, behavior);
    }
}

bool dialect_is_compatibility(const Dialect *dialect)
{
    return !dialect->es && (dialect->version < 140 || dialect->profile == PROFILE_COMPATIBILITY ||
                            dialect_enables(dialect, ARB_compatibility));
}

static bool is_in_stage(const Dialect *dialect, const Availability *feature)
{
    return !feature->stages || (feature->stages & STAGE_BIT(dialect->stage));
}

static bool was_removed(const Dialect *dialect, const Availability *feature)
{
    return dialect_since(dialect, feature->left_core, feature->left_es) &&
           !dialect_is_compatibility(dialect);
}

/* An enabled extension that brings the feature, for choice one that asks for no warning. */
static Extension providing_extension(const Dialect *dialect, const Availability *feature)
{
    Extension found = EXTENSION_NONE;
    for (size_t i = 0; i < COUNT_OF(feature->extensions) && feature->extensions[i]; i++) {
        Extension extension = feature->extensions[i];
        if (!dialect_enables(dialect, extension)) continue;
        found = extension;
        if (!extension_set_has(&dialect->warned, extension)) break;
    }
    return found;
}

bool dialect_has(const Dialect *dialect, const Availability *feature)
{
    return is_in_stage(dialect, feature) && !was_removed(dialect, feature) &&
           suits_api(dialect, feature->api) &&
           (dialect_since(dialect, feature->desktop, feature->es) ||
            providing_extension(dialect, feature));
}

/* Lists what would bring the feature to this API; returns false if nothing would. */
static bool print_providers(Text *out, const Dialect *dialect, const Availability *feature)
{
    unsigned version = dialect->es ? feature->es : feature->desktop;
    if (version) version_print(out, version, dialect->es);
    for (size_t i = 0; i < COUNT_OF(feature->extensions) && feature->extensions[i]; i++) {
        const ExtensionRow *row = &EXTENSIONS[feature->extensions[i]];
        if ((dialect->es ? row->es : row->desktop) && (row->stages & STAGE_BIT(dialect->stage)))
            text_format(out, "%s%s", out->length ? " or " : "extension ",
                        extension_name(feature->extensions[i]));
    }
    return out->length != 0;
}

static void report_missing(const Dialect *dialect, const Availability *feature, Diagnostics *diag,
                           Span span, const char *what)
{
    Arena scratch = arena_open(diag->arena->heap);
    Text text = text_open(&scratch);
    if (!suits_api(dialect, feature->api)) {
        diag_error(diag, span, "%s is %s Vulkan GLSL", what,
                   dialect->vulkan ? "not in" : "only in");
    } else if (!is_in_stage(dialect, feature)) {
        diag_error(diag, span, "%s is not available in a %s shader", what,
                   stage_name(dialect->stage));
    } else if (was_removed(dialect, feature)) {
        version_print(&text, dialect->es ? feature->left_es : feature->left_core, dialect->es);
        diag_error(diag, span, "%s was removed in %s%s", what, text_string(&text),
                   dialect->es || dialect->vulkan ? "" : ", except from the compatibility profile");
    } else if (print_providers(&text, dialect, feature)) {
        diag_error(diag, span, "%s needs %s", what, text_string(&text));
    } else {
        diag_error(diag, span, "%s is not available in %s", what,
                   dialect->es ? "GLSL ES" : "desktop GLSL");
    }
    arena_close(&scratch);
}

bool dialect_require(const Dialect *dialect, const Availability *feature, Diagnostics *diag,
                     Span span, const char *what)
{
    if (!dialect_has(dialect, feature)) {
        report_missing(dialect, feature, diag, span, what);
        return false;
    }
    if (dialect_since(dialect, feature->desktop, feature->es)) return true;
    Extension extension = providing_extension(dialect, feature);
    if (extension_set_has(&dialect->warned, extension))
        diag_warning(diag, WARNING_EXTENSION, span, "%s uses extension %s", what,
                     extension_name(extension));
    return true;
}
