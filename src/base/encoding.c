/* encoding.c - a wide encoding is known by its byte order mark, or else by starting with two ASCII
 * characters, whose high bytes are NULs that no other text starts with. */
#include "base/encoding.h"

#include "base/unicode.h"

enum { BYTE_ORDER_MARK = 0xFEFF, HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00 };
enum { SURROGATE_BITS = 10, SURROGATES = 1 << SURROGATE_BITS, REPLACEMENT = 0xFFFD };

typedef struct WideText {
    const unsigned char *bytes;
    size_t count; /* of units */
    size_t unit_size;
    bool is_big_endian;
} WideText;

/* 0 past the end. */
static uint32_t unit_at(const WideText *text, size_t index)
{
    uint32_t unit = 0;
    for (size_t i = 0; index < text->count && i < text->unit_size; i++) {
        size_t place = text->is_big_endian ? i : text->unit_size - 1 - i;
        unit = unit << 8 | text->bytes[index * text->unit_size + place];
    }
    return unit;
}

static bool reads_as_text(const WideText *text)
{
    uint32_t first = unit_at(text, 0);
    uint32_t second = unit_at(text, 1);
    return first == BYTE_ORDER_MARK || (first && first < 0x80 && second && second < 0x80);
}

static size_t write_utf8(uint32_t code, char *out)
{
    static const unsigned char LEAD_BITS[] = {0x00, 0xC0, 0xE0, 0xF0};
    size_t trailing = (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    if (out) {
        for (size_t i = trailing; i > 0; i--, code >>= 6)
            out[i] = (char)(0x80 | (code & 0x3F));
        out[0] = (char)(LEAD_BITS[trailing] | code);
    }
    return trailing + 1;
}

static size_t convert(const WideText *text, char *out)
{
    size_t length = 0;
    for (size_t i = 0; i < text->count; i++) {
        uint32_t code = unit_at(text, i);
        uint32_t low = unit_at(text, i + 1) - LOW_SURROGATE;
        if (code - HIGH_SURROGATE < SURROGATES && low < SURROGATES) {
            code = 0x10000 + ((code - HIGH_SURROGATE) << SURROGATE_BITS | low);
            i++;
        }
        if (code > 0x10FFFF || code - HIGH_SURROGATE < 2 * SURROGATES) code = REPLACEMENT;
        length += write_utf8(code, out ? out + length : NULL);
    }
    return length;
}

size_t encoding_to_utf8(const char *text, size_t length, char *out)
{
    if (length > SIZE_MAX / 2) return 0; /* the result would not fit */
    /* The wider is tried first, since its little-endian mark starts with that of the other. */
    for (size_t size = 4; size >= 2; size -= 2) {
        for (int order = 0; order < 2; order++) {
            WideText wide = {(const unsigned char *)text, length / size, size, order == 1};
            if (reads_as_text(&wide)) return convert(&wide, out);
        }
    }
    return 0;
}

const char *encoding_to_plain(Arena *arena, const char *text, size_t *length)
{
    size_t narrow_length = encoding_to_utf8(text, *length, NULL);
    if (narrow_length) {
        char *narrow = arena_take(arena, narrow_length);
        *length = encoding_to_utf8(text, *length, narrow);
        text = narrow;
    }
    if (*length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0) {
        text += 3;
        *length -= 3;
    }
    while (*length && text[*length - 1] == '\0')
        --*length;
    return text;
}

static const Lookalike LOOKALIKES[] = {
    {0x2018, 0x91, 0, "a curly quote"},        {0x2019, 0x92, 0, "a curly quote"},
    {0x201C, 0x93, 0, "a curly quote"},        {0x201D, 0x94, 0, "a curly quote"},
    {0x201E, 0x84, 0, "a curly quote"},        {0x00A0, 0xA0, 0, "a no-break space"},
    {0x202F, 0, 0, "a no-break space"},        {0x2009, 0, 0, "a thin space"},
    {0x3000, 0, 0, "a full-width space"},      {0x200B, 0, 0, "a zero-width space"},
    {0xFEFF, 0, 0, "a byte order mark"},       {0x2013, 0x96, '-', "an en dash"},
    {0x2014, 0x97, '-', "an em dash"},         {0x2011, 0, '-', "a no-break hyphen"},
    {0x2212, 0, '-', "a Unicode minus sign"},  {0x00D7, 0xD7, '*', "a multiplication sign"},
    {0x037E, 0, ';', "a Greek question mark"}, {0xFF1B, 0, ';', "a full-width semicolon"},
    {0xFF0C, 0, ',', "a full-width comma"},
};

const Lookalike *encoding_lookalike(const char *text, size_t length)
{
    uint32_t code = unicode_decode(text, length).code;
    for (const Lookalike *row = LOOKALIKES; row < LOOKALIKES + COUNT_OF(LOOKALIKES); row++) {
        if (code == UNICODE_INVALID ? row->windows_byte == (uint8_t)*text : row->code == code)
            return row;
    }
    return NULL;
}
