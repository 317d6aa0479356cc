/* scan.h - searches that take 16 bytes at a time where the host can.
 * The text must be followed by SOURCE_PADDING NULs. */
#ifndef SHALE_FRONT_PREPROCESS_SCAN_H
#define SHALE_FRONT_PREPROCESS_SCAN_H

#include "base/ascii.h"
#include "base/attributes.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\v' || c == '\f';
}

#if defined(__SSE2__)

static inline __m128i load_bytes(const char *at)
{
    return _mm_loadu_si128((const __m128i *)(const void *)at);
}

static inline __m128i bytes_equal(__m128i bytes, char c)
{
    return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(c));
}

static inline __m128i bytes_between(__m128i bytes, char first, char last)
{
    /* The range is moved to the top of the signed bytes. */
    __m128i moved = _mm_add_epi8(bytes, _mm_set1_epi8((char)(INT8_MAX - last)));
    return _mm_cmpgt_epi8(moved, _mm_set1_epi8((char)(INT8_MAX - (last - first) - 1)));
}

/* The first `a`, `b` or NUL. */
static inline const char *find_either(const char *at, char a, char b)
{
    for (;; at += 16) {
        __m128i bytes = load_bytes(at);
        __m128i wanted = _mm_or_si128(bytes_equal(bytes, a), bytes_equal(bytes, b));
        unsigned found = _mm_movemask_epi8(_mm_or_si128(wanted, bytes_equal(bytes, 0)));
        if (found) return at + __builtin_ctz(found);
    }
}

/* The first `#` or NUL, or the first slash that a star follows. */
static inline const char *find_hash_or_opener(const char *at)
{
    for (;; at += 15) {
        __m128i bytes = load_bytes(at);
        __m128i stars = _mm_srli_si128(bytes_equal(bytes, '*'), 1);
        __m128i openers = _mm_and_si128(bytes_equal(bytes, '/'), stars);
        __m128i others = _mm_or_si128(bytes_equal(bytes, '#'), bytes_equal(bytes, 0));
        unsigned found = _mm_movemask_epi8(_mm_or_si128(openers, others));
        if (found) return at + __builtin_ctz(found);
    }
}

static inline const char *skip_name(const char *at)
{
    for (;; at += 16) {
        __m128i bytes = load_bytes(at);
        __m128i letters = bytes_between(_mm_or_si128(bytes, _mm_set1_epi8(0x20)), 'a', 'z');
        __m128i others = _mm_or_si128(bytes_between(bytes, '0', '9'), bytes_equal(bytes, '_'));
        unsigned ends = _mm_movemask_epi8(_mm_or_si128(letters, others)) ^ 0xFFFF;
        if (ends) return at + __builtin_ctz(ends);
    }
}

static inline const char *skip_indentation(const char *at)
{
    __m128i bytes = load_bytes(at);
    unsigned blank =
        _mm_movemask_epi8(_mm_or_si128(bytes_equal(bytes, ' '), bytes_equal(bytes, '\t')));
    return at + __builtin_ctz(~blank);
}

/* Passes at most 16 spaces, tabs and line breaks. */
static inline const char *skip_white_space(const char *at)
{
    __m128i bytes = load_bytes(at);
    __m128i blanks = _mm_or_si128(bytes_equal(bytes, ' '), bytes_equal(bytes, '\t'));
    __m128i breaks = _mm_or_si128(bytes_equal(bytes, '\n'), bytes_equal(bytes, '\r'));
    return at + __builtin_ctz(~(unsigned)_mm_movemask_epi8(_mm_or_si128(blanks, breaks)));
}

#else

static inline const char *find_either(const char *at, char a, char b)
{
    while (*at && *at != a && *at != b)
        at++;
    return at;
}

static inline const char *find_hash_or_opener(const char *at)
{
    while (*at && *at != '#' && !(at[0] == '/' && at[1] == '*'))
        at++;
    return at;
}

static inline const char *skip_name(const char *at)
{
    while (is_name_character(*at))
        at++;
    return at;
}

static inline const char *skip_indentation(const char *at)
{
    while (*at == ' ' || *at == '\t')
        at++;
    return at;
}

static inline const char *skip_white_space(const char *at)
{
    while (*at == ' ' || *at == '\t' || is_line_end(*at))
        at++;
    return at;
}

#endif

#endif
