/* ascii.h - classes of characters.  Those of <ctype.h> follow the locale. */
#ifndef SHALE_BASE_ASCII_H
#define SHALE_BASE_ASCII_H

#include <stdbool.h>

static inline bool is_digit(char c)
{
    return (unsigned char)(c - '0') < 10;
}

static inline bool is_name_character(char c)
{
    return (unsigned char)((c | 0x20) - 'a') < 26 || is_digit(c) || c == '_';
}

static inline bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

static inline char lower_case(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

#endif
