/* layout.h - layout qualifiers, as a value for each key. */
#ifndef SHALE_LANG_LAYOUT_H
#define SHALE_LANG_LAYOUT_H

#include "base/text.h"

typedef enum LayoutKey {
#define NUMBER(key, word) LAYOUT_##key,
#define FLAG(key, word) LAYOUT_##key,
#define CHOICE(key) LAYOUT_##key,
#define SET(key) LAYOUT_##key,
#include "lang/layouts.def"
#undef NUMBER
#undef FLAG
#undef CHOICE
#undef SET
    LAYOUT_KEY_COUNT
} LayoutKey;

typedef enum Packing {
    PACKING_SHARED,
    PACKING_PACKED,
    PACKING_STD140,
    PACKING_STD430,
    PACKING_SCALAR
} Packing;
typedef enum MatrixOrder { MATRIX_COLUMN_MAJOR, MATRIX_ROW_MAJOR } MatrixOrder;
typedef enum DepthLayout { DEPTH_ANY, DEPTH_GREATER, DEPTH_LESS, DEPTH_UNCHANGED } DepthLayout;
typedef enum Spacing { SPACING_EQUAL, SPACING_FRACTIONAL_EVEN, SPACING_FRACTIONAL_ODD } Spacing;
typedef enum Winding { WINDING_CCW, WINDING_CW } Winding;

typedef enum Primitive {
    PRIMITIVE_POINTS,
    PRIMITIVE_LINES,
    PRIMITIVE_LINES_ADJACENCY,
    PRIMITIVE_TRIANGLES,
    PRIMITIVE_TRIANGLES_ADJACENCY,
    PRIMITIVE_LINE_STRIP,
    PRIMITIVE_TRIANGLE_STRIP,
    PRIMITIVE_QUADS,
    PRIMITIVE_ISOLINES,
} Primitive;

typedef enum ImageFormat {
#define IMAGE_FORMAT(id, ...) IMAGE_FORMAT_##id,
#include "lang/image_formats.def"
#undef IMAGE_FORMAT
    IMAGE_FORMAT_COUNT
} ImageFormat;

static inline bool image_format_is_atomic(ImageFormat format)
{
    return format == IMAGE_FORMAT_R32F || format == IMAGE_FORMAT_R32I ||
           format == IMAGE_FORMAT_R32UI;
}

/* A zeroed layout says nothing, and so does a null pointer to one. */
typedef struct Layout {
    uint64_t given; /* a bit for each LayoutKey */
    int32_t value[LAYOUT_KEY_COUNT];
} Layout;

static inline bool layout_has(const Layout *layout, LayoutKey key)
{
    return layout && (layout->given >> key & 1);
}

/* Of a fragment shader's inputs.  ARB_post_depth_coverage implies `early_fragment_tests`. */
static inline bool layout_tests_early(const Layout *layout)
{
    return layout_has(layout, LAYOUT_EARLY_FRAGMENT_TESTS) ||
           layout_has(layout, LAYOUT_POST_DEPTH_COVERAGE);
}

static inline int32_t layout_get(const Layout *layout, LayoutKey key, int32_t otherwise)
{
    return layout_has(layout, key) ? layout->value[key] : otherwise;
}

static inline void layout_set(Layout *layout, LayoutKey key, int32_t value)
{
    layout->given |= UINT64_C(1) << key;
    layout->value[key] = value;
}

#define LAYOUT_BIT(key) (UINT64_C(1) << (key))

/* A word that may stand in a `layout(...)`. */
typedef struct LayoutWord {
    char text[32];
    LayoutKey key : 8;
    bool takes_number;
    uint16_t value; /* what the word gives its key, unless it takes a number */
} LayoutWord;

extern const LayoutWord LAYOUT_WORDS[];
extern const uint32_t LAYOUT_WORD_COUNT;

/* NULL if there is no such word. */
const LayoutWord *layout_word_find(const char *text, bool ignore_case);

/* The word that gives a key this value; for a number, the word before the `=`. */
const char *layout_word(LayoutKey key, int32_t value);

/* Sets each of `keys` that `from` has. */
void layout_merge(Layout *layout, const Layout *from, uint64_t keys);

/* How many vertices a geometry shader is given; 0 if the primitive is not one of its inputs. */
uint32_t primitive_input_vertices(Primitive primitive);

/* Prints `layout(std140, binding = 2)`, or nothing if the layout says nothing. */
void layout_print(Text *out, const Layout *layout);

#endif
