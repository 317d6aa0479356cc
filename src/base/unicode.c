/* unicode.c - the ranges here are the large blocks only: they serve to line up a caret. */
#include "base/unicode.h"

typedef struct CodeRange {
    uint32_t first;
    uint32_t last;
} CodeRange;

/* Controls; the soft hyphen; zero-width, direction and line marks; the byte order mark. */
static const CodeRange UNPRINTABLE[] = {{0x00, 0x1F},     {0x7F, 0x9F},     {0xAD, 0xAD},
                                        {0x061C, 0x061C}, {0x200B, 0x200F}, {0x2028, 0x202E},
                                        {0x2060, 0x206F}, {0xFEFF, 0xFEFF}, {0x110000, UINT32_MAX}};

static const CodeRange COMBINING[] = {
    {0x0300, 0x036F}, {0x1AB0, 0x1AFF}, {0x1DC0, 0x1DFF}, {0x20D0, 0x20FF}, {0xFE00, 0xFE0F}};

/* East Asian scripts, and emoji. */
static const CodeRange WIDE[] = {{0x1100, 0x115F}, {0x2E80, 0xA4CF},   {0xAC00, 0xD7A3},
                                 {0xF900, 0xFAFF}, {0xFE30, 0xFE6F},   {0xFF00, 0xFF60},
                                 {0xFFE0, 0xFFE6}, {0x1F300, 0x1FAFF}, {0x20000, 0x3FFFD}};

static bool is_among(uint32_t code, const CodeRange *ranges, size_t count)
{
    for (size_t i = 0; i < count && ranges[i].first <= code; i++) {
        if (code <= ranges[i].last) return true;
    }
    return false;
}

Character unicode_decode(const char *text, size_t length)
{
    static const uint32_t least_code[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const Character invalid = {UNICODE_INVALID, 1};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80) return (Character){bytes[0], 1};

    uint32_t size = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8 || size > length) return invalid;
    uint32_t code = bytes[0] & (0x7FU >> size);
    for (uint32_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xC0) != 0x80) return invalid;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    if (code < least_code[size] || code > 0x10FFFF || is_surrogate) return invalid;
    return (Character){code, size};
}

bool unicode_is_printable(uint32_t code)
{
    return !is_among(code, UNPRINTABLE, COUNT_OF(UNPRINTABLE));
}

/* The columns that a printable character takes on a terminal. */
static unsigned unicode_width(uint32_t code)
{
    if (is_among(code, COMBINING, COUNT_OF(COMBINING))) return 0;
    return is_among(code, WIDE, COUNT_OF(WIDE)) ? 2 : 1;
}

void text_add_json_string(Text *out, const char *string)
{
    text_add_char(out, '"');
    for (const char *end = string + strlen(string); string < end;) {
        Character c = unicode_decode(string, (size_t)(end - string));
        if (c.code == '"' || c.code == '\\') text_add_char(out, '\\');
        if (unicode_is_printable(c.code))
            text_add_bytes(out, string, c.size);
        else
            text_format(out, "\\u%04x", c.code == UNICODE_INVALID ? 0xFFFDU : (unsigned)c.code);
        string += c.size;
    }
    text_add_char(out, '"');
}

size_t text_add_visible(Text *out, const char *text, size_t length, size_t column)
{
    enum { TAB_WIDTH = 4 };
    for (const char *end = text + length; text < end;) {
        Character c = unicode_decode(text, (size_t)(end - text));
        size_t before = out->length;
        if (c.code == '\t')
            text_add_repeated(out, ' ', TAB_WIDTH - column % TAB_WIDTH);
        else if (c.code == UNICODE_INVALID)
            text_format(out, "<%02X>", (unsigned char)*text);
        else if (!unicode_is_printable(c.code))
            text_format(out, "<U+%04X>", (unsigned)c.code);
        else
            text_add_bytes(out, text, c.size);
        column += unicode_is_printable(c.code) ? unicode_width(c.code) : out->length - before;
        text += c.size;
    }
    return column;
}
