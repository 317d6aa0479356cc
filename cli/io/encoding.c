/* encoding.c - the library decodes the wide encodings; the rest is done in place. */
#include "io/encoding.h"

#include "shale/source.h"

#include <string.h>

#define UTF8_BYTE_ORDER_MARK "\xEF\xBB\xBF"

static void convert_wide_text(Buffer *text)
{
    size_t length = shale_text_to_utf8(text->bytes, text->length, NULL);
    if (!length) return;
    Buffer converted = {0};
    buffer_reserve(&converted, length);
    buffer_truncate(&converted, shale_text_to_utf8(text->bytes, text->length, converted.bytes));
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
    if (!text->length) return;
    convert_wide_text(text);

    size_t mark = strlen(UTF8_BYTE_ORDER_MARK);
    if (strncmp(text->bytes, UTF8_BYTE_ORDER_MARK, mark) == 0) {
        memmove(text->bytes, text->bytes + mark, text->length - mark);
        buffer_truncate(text, text->length - mark);
    }
    while (text->length && !text->bytes[text->length - 1])
        text->length--;
    convert_line_breaks(text);
}

void encoding_name_lookalike(Buffer *message, const char *text, size_t length)
{
    const char *name = shale_find_lookalike(text, length);
    if (name) buffer_format(message, " (it has %s)", name);
}
