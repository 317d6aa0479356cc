/* text.c - what the library knows of text, for tools that read files of their own. */
#include "shale/source.h"

#include "base/encoding.h"
#include "base/unicode.h"

size_t shale_text_to_utf8(const char *text, size_t length, char *output)
{
    return text ? encoding_to_utf8(text, length, output) : 0;
}

const char *shale_find_lookalike(const char *text, size_t length)
{
    for (size_t at = 0; text && at < length; at += unicode_decode(text + at, length - at).size) {
        const Lookalike *lookalike = encoding_lookalike(text + at, length - at);
        if (lookalike) return lookalike->description;
    }
    return NULL;
}
