/* feature.c - features.def as a table, and the feature of each word of a layout. */
#include "front/feature.h"

const Availability FEATURES[FEATURE_COUNT] = {
#define FEATURE(id, description, ...) {__VA_ARGS__},
#include "front/features.def"
#undef FEATURE
};

#define FEATURE(id, description, ...) STRING(description)
#define STRINGS_TABLE "front/features.def"
#define STRINGS description_of_row
#include "base/strings.inc"
#undef FEATURE

const char *feature_description(Feature feature)
{
    return description_of_row(feature);
}

/* clang-format off */
static const uint8_t KEY_FEATURES[LAYOUT_KEY_COUNT] = {
    [LAYOUT_PACKING]              = FEATURE_UNIFORM_BLOCKS,
    [LAYOUT_MATRIX_ORDER]         = FEATURE_UNIFORM_BLOCKS,
    [LAYOUT_COMPONENT]            = FEATURE_ENHANCED_LAYOUTS,
    [LAYOUT_CONSTANT_ID]          = FEATURE_VULKAN,
    [LAYOUT_PUSH_CONSTANT]        = FEATURE_VULKAN,
    [LAYOUT_INPUT_ATTACHMENT]     = FEATURE_VULKAN,
    [LAYOUT_SET]                  = FEATURE_VULKAN,
    [LAYOUT_BINDING]              = FEATURE_BINDINGS,
    [LAYOUT_ALIGN]                = FEATURE_ENHANCED_LAYOUTS,
    [LAYOUT_STREAM]               = FEATURE_STREAMS,
    [LAYOUT_XFB_BUFFER]           = FEATURE_ENHANCED_LAYOUTS,
    [LAYOUT_XFB_OFFSET]           = FEATURE_ENHANCED_LAYOUTS,
    [LAYOUT_XFB_STRIDE]           = FEATURE_ENHANCED_LAYOUTS,
    [LAYOUT_IMAGE_FORMAT]         = FEATURE_ALL_IMAGE_FORMATS,
    [LAYOUT_DEPTH]                = FEATURE_DEPTH_LAYOUTS,
    [LAYOUT_ORIGIN_UPPER_LEFT]    = FEATURE_COORDINATE_LAYOUTS,
    [LAYOUT_PIXEL_CENTER_INTEGER] = FEATURE_COORDINATE_LAYOUTS,
    [LAYOUT_NONCOHERENT]          = FEATURE_NONCOHERENT,
    [LAYOUT_YUV]                  = FEATURE_YUV,
    [LAYOUT_INVOCATIONS]          = FEATURE_INVOCATIONS,
    [LAYOUT_EARLY_FRAGMENT_TESTS] = FEATURE_IMAGES,
    [LAYOUT_POST_DEPTH_COVERAGE]  = FEATURE_POST_DEPTH_COVERAGE,
    [LAYOUT_BLEND_SUPPORT]        = FEATURE_BLEND_SUPPORT,
    [LAYOUT_LOCAL_SIZE_X_ID]      = FEATURE_VULKAN,
    [LAYOUT_LOCAL_SIZE_Y_ID]      = FEATURE_VULKAN,
    [LAYOUT_LOCAL_SIZE_Z_ID]      = FEATURE_VULKAN,
    [LAYOUT_NUM_VIEWS]            = FEATURE_MULTIVIEW,
};
/* clang-format on */

/* ES 3.20 section 4.4.7 has the formats of four equal channels and the 32-bit ones of one. */
static bool is_es_format(ImageFormat format)
{
    static const bool IS_IN_ES[IMAGE_FORMAT_COUNT] = {
#define IMAGE_FORMAT(id, word, channels, bits, meaning)                                            \
    ((channels) == 4 && (bits) != 0) || ((channels) == 1 && (bits) == 32),
#include "lang/image_formats.def"
#undef IMAGE_FORMAT
    };
    return IS_IN_ES[format] && format != IMAGE_FORMAT_RGBA16 && format != IMAGE_FORMAT_RGBA16_SNORM;
}

Feature layout_feature(const Dialect *dialect, LayoutKey key, int32_t value)
{
    if (key == LAYOUT_ALIGN && dialect->vulkan) return FEATURE_ALWAYS;
    if (key == LAYOUT_PIXEL_CENTER_INTEGER && dialect->vulkan) return FEATURE_OPENGL;
    if (key == LAYOUT_IMAGE_FORMAT && is_es_format(value)) return FEATURE_IMAGES;
    if (key != LAYOUT_PACKING) return KEY_FEATURES[key];
    if (value == PACKING_SCALAR) return FEATURE_SCALAR_LAYOUT;
    if (value == PACKING_STD430) return FEATURE_BUFFER;
    return dialect->vulkan && value != PACKING_STD140 ? FEATURE_OPENGL : FEATURE_UNIFORM_BLOCKS;
}
