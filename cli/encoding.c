/* encoding.c - UTF-16 is known by its byte order mark, or else by starting with two ASCII
 * characters, whose high bytes are NULs that no other text starts with. */
#include "encoding.h"

#include <stdint.h>
#include <string.h>

#define UTF8_BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum { BYTE_ORDER_MARK = 0xFEFF, HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00 };

static uint32_t utf16_unit(const Buffer *text, size_t offset, bool is_big_endian)
{
    if (offset + 2 > text->length) return 0;
    const unsigned char *bytes = (const unsigned char *)text->bytes + offset;
    return (uint32_t)bytes[!is_big_endian] << 8 | bytes[is_big_endian];
}

static bool is_utf16(const Buffer *text, bool is_big_endian)
{
    uint32_t first = utf16_unit(text, 0, is_big_endian);
    uint32_t second = utf16_unit(text, 2, is_big_endian);
    return first == BYTE_ORDER_MARK || (first && first < 0x80 && second && second < 0x80);
}

static void add_utf8(Buffer *out, uint32_t code)
{
    static const unsigned char lead_bits[] = {0x00, 0xC0, 0xE0, 0xF0};
    size_t trailing = (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    unsigned char bytes[4];
    for (size_t i = trailing; i > 0; i--, code >>= 6)
        bytes[i] = (unsigned char)(0x80 | (code & 0x3F));
    bytes[0] = (unsigned char)(lead_bits[trailing] | code);
    buffer_add(out, bytes, trailing + 1);
}

static void convert_utf16(Buffer *text, bool is_big_endian)
{
    Buffer converted = {0};
    for (size_t offset = 0; offset + 2 <= text->length; offset += 2) {
        uint32_t code = utf16_unit(text, offset, is_big_endian);
        uint32_t low = utf16_unit(text, offset + 2, is_big_endian) - LOW_SURROGATE;
        if (code - HIGH_SURROGATE < 0x400 && low < 0x400) {
            code = 0x10000 + ((code - HIGH_SURROGATE) << 10 | low);
            offset += 2;
        }
        add_utf8(&converted, code);
    }
    buffer_free(text);
    *text = converted;
}

static void convert_line_breaks(Buffer *text)
{
    char *out = memchr(text->bytes, '\r', text->length);
    if (!out) return;
    for (const char *in = out; in < text->bytes + text->length; in++) {
        if (*in != '\r')
            *out++ = *in;
        else if (in[1] != '\n')
            *out++ = '\n';
    }
    buffer_truncate(text, (size_t)(out - text->bytes));
}

void encoding_normalize(Buffer *text)
{
    if (is_utf16(text, false))
        convert_utf16(text, false);
    else if (is_utf16(text, true))
        convert_utf16(text, true);
    if (!text->length) return;

    size_t mark = strlen(UTF8_BYTE_ORDER_MARK);
    if (strncmp(text->bytes, UTF8_BYTE_ORDER_MARK, mark) == 0) {
        memmove(text->bytes, text->bytes + mark, text->length - mark);
        buffer_truncate(text, text->length - mark);
    }
    while (text->length && !text->bytes[text->length - 1])
        text->length--;
    convert_line_breaks(text);
}
