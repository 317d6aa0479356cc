/* dialect.h - which GLSL a shader is written in, and whether that GLSL has a given feature. */
#ifndef SHALE_LANG_DIALECT_H
#define SHALE_LANG_DIALECT_H

#include "base/diag.h"
#include "base/text.h"

/* In pipeline order. */
typedef enum Stage {
    STAGE_VERTEX,
    STAGE_TESS_CONTROL,
    STAGE_TESS_EVALUATION,
    STAGE_GEOMETRY,
    STAGE_FRAGMENT,
    STAGE_COMPUTE,
    STAGE_COUNT
} Stage;

typedef uint8_t StageSet;
#define STAGE_BIT(stage) (1U << (stage))
#define ALL_STAGES (STAGE_BIT(STAGE_COUNT) - 1)

/* Spelled as the specifications spell them, without `GL_`. */
typedef enum Extension {
    EXTENSION_NONE,
#define EXTENSION(id, ...) id,
#include "lang/extensions.def"
#undef EXTENSION
    EXTENSION_COUNT
} Extension;

typedef struct ExtensionSet {
    uint64_t words[(EXTENSION_COUNT + 63) / 64];
} ExtensionSet;

static inline bool extension_set_has(const ExtensionSet *set, Extension extension)
{
    return set->words[extension / 64] >> (extension % 64) & 1;
}

static inline void extension_set_put(ExtensionSet *set, Extension extension, bool is_member)
{
    uint64_t *word = &set->words[extension / 64];
    *word = (*word & ~(UINT64_C(1) << (extension % 64))) | (uint64_t)is_member << (extension % 64);
}

/* As written after the number in `#version`. */
typedef enum Profile { PROFILE_UNSTATED, PROFILE_CORE, PROFILE_COMPATIBILITY, PROFILE_ES } Profile;

typedef struct Dialect {
    Stage stage;
    uint16_t version; /* 110 to 460, or 100 to 320 if `es` */
    bool es;
    bool version_is_stated;
    bool vulkan;            /* as GL_KHR_vulkan_glsl changes the version */
    bool relaxes_precision; /* is for Vulkan, and has declared something `mediump` or `lowp` */
    Profile profile;
    ExtensionSet enabled; /* follows the `#extension` lines read so far */
    ExtensionSet warned;  /* the enabled ones whose use gets a warning */
} Dialect;

typedef enum ApiChoice { FOR_ANY_API, FOR_OPENGL, FOR_VULKAN } ApiChoice;

/* Where a feature exists.  Every table of the language has such a column. */
typedef struct Availability {
    uint16_t desktop;       /* the first version, or 0 for none */
    uint16_t es;            /* likewise */
    uint16_t extensions[5]; /* Extension: any one of these brings it too */
    uint16_t left_core;     /* from this desktop version on, only for compatibility; 0: never */
    uint16_t left_es;       /* the first ES version without it, extension or not; 0: none */
    StageSet stages;        /* 0: all */
    uint8_t api;            /* ApiChoice */
} Availability;

/* SINCE(430, 310, ARB_compute_shader) initializes an Availability. */
#define SINCE(...) SINCE_WITH_EXTENSIONS(__VA_ARGS__, EXTENSION_NONE)
#define SINCE_WITH_EXTENSIONS(desktop_version, es_version, ...)                                    \
    .desktop = (desktop_version), .es = (es_version), .extensions = {__VA_ARGS__}

/* Whether the version is at least the one given for its API; 0 means never. */
static inline bool dialect_since(const Dialect *dialect, unsigned desktop, unsigned es)
{
    unsigned first = dialect->es ? es : desktop;
    return first && dialect->version >= first;
}

/* Whether precision qualifiers mean something.  In desktop GLSL they do only for Vulkan, and there
 * they can be left aside while everything is `highp`. */
static inline bool dialect_has_precision(const Dialect *dialect)
{
    return dialect->es | dialect->relaxes_precision;
}

static inline bool dialect_enables(const Dialect *dialect, Extension extension)
{
    return extension_set_has(&dialect->enabled, extension);
}

/* Whether the fixed-function built-ins exist. */
bool dialect_is_compatibility(const Dialect *dialect);

bool dialect_has(const Dialect *dialect, const Availability *feature);

/* As dialect_has(), for a use in the source.  Reports "WHAT needs GLSL 1.30 or ..." if the feature
 * is missing, and a warning if it comes from an extension set to `warn`. */
bool dialect_require(const Dialect *dialect, const Availability *feature, Diagnostics *diag,
                     Span span, const char *what);

/* "vertex", "tessellation control", ... */
const char *stage_name(Stage stage);

/* The same as one word: "tess_control". */
const char *stage_key(Stage stage);

/* "core", "compatibility", "es" or "". */
const char *profile_name(Profile profile);

bool version_exists(uint64_t version, bool es);

/* As in a message: `GLSL 1.30`, `GLSL ES 3.00`. */
void version_print(Text *out, unsigned version, bool es);

/* Every version, as `#version` takes it. */
void version_print_all(Text *out);

/* With its `GL_`. */
const char *extension_name(Extension extension);

/* By the name with its `GL_`; EXTENSION_NONE if there is none. */
Extension extension_find(const char *name);

ApiChoice extension_api(Extension extension);

/* Whether the dialect's API and version can have the extension. */
bool extension_exists(Extension extension, const Dialect *dialect);

/* As in `#extension`, from the weakest. */
typedef enum Behavior {
    BEHAVIOR_DISABLE,
    BEHAVIOR_WARN,
    BEHAVIOR_ENABLE,
    BEHAVIOR_REQUIRE
} Behavior;

/* Also turns on the extensions that this one implies. */
void dialect_set_extension(Dialect *dialect, Extension extension, Behavior behavior);

#endif
