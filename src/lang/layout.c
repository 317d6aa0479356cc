/* layout.c - the words of layout qualifiers, in one table for reading and for printing. */
#include "lang/layout.h"

#include "base/ascii.h"

/* clang-format off */
#define WORD(key, word, value) {word, LAYOUT_##key, false, value}
#define BLEND(word, bit) WORD(BLEND_SUPPORT, "blend_support_" word, 1 << (bit))

const LayoutWord LAYOUT_WORDS[] = {
#define NUMBER(key, word) {word, LAYOUT_##key, true, 0},
#define FLAG(key, word) WORD(key, word, 1),
#define CHOICE(key)
#define SET(key)
#include "lang/layouts.def"

    WORD(PACKING,      "shared",                  PACKING_SHARED),
    WORD(PACKING,      "packed",                  PACKING_PACKED),
    WORD(PACKING,      "std140",                  PACKING_STD140),
    WORD(PACKING,      "std430",                  PACKING_STD430),
    WORD(PACKING,      "scalar",                  PACKING_SCALAR),
    WORD(MATRIX_ORDER, "column_major",            MATRIX_COLUMN_MAJOR),
    WORD(MATRIX_ORDER, "row_major",               MATRIX_ROW_MAJOR),
    WORD(DEPTH,        "depth_any",               DEPTH_ANY),
    WORD(DEPTH,        "depth_greater",           DEPTH_GREATER),
    WORD(DEPTH,        "depth_less",              DEPTH_LESS),
    WORD(DEPTH,        "depth_unchanged",         DEPTH_UNCHANGED),
    WORD(PRIMITIVE,    "points",                  PRIMITIVE_POINTS),
    WORD(PRIMITIVE,    "lines",                   PRIMITIVE_LINES),
    WORD(PRIMITIVE,    "lines_adjacency",         PRIMITIVE_LINES_ADJACENCY),
    WORD(PRIMITIVE,    "triangles",               PRIMITIVE_TRIANGLES),
    WORD(PRIMITIVE,    "triangles_adjacency",     PRIMITIVE_TRIANGLES_ADJACENCY),
    WORD(PRIMITIVE,    "line_strip",              PRIMITIVE_LINE_STRIP),
    WORD(PRIMITIVE,    "triangle_strip",          PRIMITIVE_TRIANGLE_STRIP),
    WORD(PRIMITIVE,    "quads",                   PRIMITIVE_QUADS),
    WORD(PRIMITIVE,    "isolines",                PRIMITIVE_ISOLINES),
    WORD(SPACING,      "equal_spacing",           SPACING_EQUAL),
    WORD(SPACING,      "fractional_even_spacing", SPACING_FRACTIONAL_EVEN),
    WORD(SPACING,      "fractional_odd_spacing",  SPACING_FRACTIONAL_ODD),
    WORD(WINDING,      "ccw",                     WINDING_CCW),
    WORD(WINDING,      "cw",                      WINDING_CW),

#define IMAGE_FORMAT(id, word, ...) WORD(IMAGE_FORMAT, word, IMAGE_FORMAT_##id),
#include "lang/image_formats.def"

    /* First, so that it is printed in place of the fifteen that it stands for. */
    WORD(BLEND_SUPPORT, "blend_support_all_equations", 0x7FFF),
    BLEND("multiply",        0),
    BLEND("screen",          1),
    BLEND("overlay",         2),
    BLEND("darken",          3),
    BLEND("lighten",         4),
    BLEND("colordodge",      5),
    BLEND("colorburn",       6),
    BLEND("hardlight",       7),
    BLEND("softlight",       8),
    BLEND("difference",      9),
    BLEND("exclusion",      10),
    BLEND("hsl_hue",        11),
    BLEND("hsl_saturation", 12),
    BLEND("hsl_color",      13),
    BLEND("hsl_luminosity", 14),
};
/* clang-format on */

const uint32_t LAYOUT_WORD_COUNT = COUNT_OF(LAYOUT_WORDS);

static bool spells(const char *text, const char *word, bool ignore_case)
{
    for (; *word; text++, word++)
        if ((ignore_case ? lower_case(*text) : *text) != *word) return false;
    return !*text;
}

const LayoutWord *layout_word_find(const char *text, bool ignore_case)
{
    for (uint32_t i = 0; i < LAYOUT_WORD_COUNT; i++)
        if (spells(text, LAYOUT_WORDS[i].text, ignore_case)) return &LAYOUT_WORDS[i];
    return NULL;
}

/* For a set, the first word that is part of the value. */
static const LayoutWord *word_for(LayoutKey key, int32_t value)
{
    const LayoutWord *word = LAYOUT_WORDS;
    for (; word < LAYOUT_WORDS + LAYOUT_WORD_COUNT - 1; word++) {
        int32_t part = key == LAYOUT_BLEND_SUPPORT ? value & word->value : value;
        if (word->key == key && (word->takes_number || word->value == part)) break;
    }
    return word;
}

const char *layout_word(LayoutKey key, int32_t value)
{
    return word_for(key, value)->text;
}

void layout_merge(Layout *layout, const Layout *from, uint64_t keys)
{
    if (!from) return;
    keys &= from->given;
    for (LayoutKey key = 0; keys >> key; key++)
        if (keys >> key & 1) layout_set(layout, key, from->value[key]);
}

uint32_t primitive_input_vertices(Primitive primitive)
{
    switch (primitive) {
    case PRIMITIVE_POINTS: return 1;
    case PRIMITIVE_LINES: return 2;
    case PRIMITIVE_TRIANGLES: return 3;
    case PRIMITIVE_LINES_ADJACENCY: return 4;
    case PRIMITIVE_TRIANGLES_ADJACENCY: return 6;
    default: return 0;
    }
}

static void print_key(Text *out, LayoutKey key, int32_t value)
{
    const LayoutWord *word = word_for(key, value);
    text_add(out, word->text);
    if (word->takes_number) {
        text_add(out, " = ");
        text_add_signed(out, value);
    } else if (key == LAYOUT_BLEND_SUPPORT && (value & ~word->value)) {
        text_add(out, ", ");
        print_key(out, key, value & ~word->value);
    }
}

void layout_print(Text *out, const Layout *layout)
{
    if (!layout || !layout->given) return;
    const char *separator = "layout(";
    for (LayoutKey key = 0; key < LAYOUT_KEY_COUNT; key++) {
        if (!layout_has(layout, key)) continue;
        text_add(out, separator);
        print_key(out, key, layout->value[key]);
        separator = ", ";
    }
    text_add_char(out, ')');
}
