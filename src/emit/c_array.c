/* c_array.c - text as string literals, a line of it to each, and binary output as words.
 *
 * Whatever the text holds stays inside the quotes, and nothing of it goes into a comment. */
#include "emit/c_array.h"

#include "base/ascii.h"

enum {
    LONGEST_STRING = 4095, /* that every compiler takes (C11 section 5.2.4.1) */
    LINE_WIDTH = 96,
    WORDS_IN_LINE = 8,
};

bool c_array_is_name(const char *name)
{
    static const char KEYWORDS[] =
        " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t "
        "char32_t char8_t class co_await co_return co_yield compl concept const const_cast "
        "consteval constexpr constinit continue decltype default delete do double dynamic_cast "
        "else enum explicit export extern false float for friend goto if inline int long main "
        "mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected "
        "public register reinterpret_cast requires restrict return short signed sizeof static "
        "static_assert static_cast struct switch template this thread_local throw true try typedef "
        "typeid typename typeof uint32_t union unsigned using virtual void volatile wchar_t while "
        "xor xor_eq ";
    size_t length = 0;
    while (is_name_character(name[length]))
        length++;
    /* C11 section 7.1.3 reserves all that start with `_` outside functions. */
    if (!length || name[length] || name[0] <= '9' || name[0] == '_') return false;
    for (const char *at = KEYWORDS; (at = strstr(at, name)) != NULL; at++)
        if (at[-1] == ' ' && at[length] == ' ') return false;
    return true;
}

/* An octal escape ends after three digits, and `\?` starts no trigraph. */
static void print_escaped(Text *out, const char *text, size_t index, char quote)
{
    unsigned char c = (unsigned char)text[index];
    if (c == '\n')
        text_add(out, "\\n");
    else if (c == '\\' || c == (unsigned char)quote ||
             (c == '?' && index && text[index - 1] == '?'))
        text_format(out, "\\%c", c);
    else if (c < ' ' || c > '~')
        text_format(out, "\\%03o", (unsigned)c);
    else
        text_add_char(out, (char)c);
}

static void print_strings(Text *out, const char *text, size_t length)
{
    size_t i = 0;
    do {
        size_t line_start = out->length;
        text_add(out, "\n    \"");
        while (i < length && out->length - line_start < LINE_WIDTH) {
            print_escaped(out, text, i, '"');
            if (text[i++] == '\n') break;
        }
        text_add_char(out, '"');
    } while (i < length);
}

static void print_characters(Text *out, const char *text, size_t length)
{
    size_t line_start = 0;
    text_add(out, " {");
    for (size_t i = 0; i < length; i++) {
        if (!i || text[i - 1] == '\n' || out->length - line_start > LINE_WIDTH) {
            line_start = out->length;
            text_add(out, "\n    ");
        }
        text_add_char(out, '\'');
        print_escaped(out, text, i, '\'');
        text_add(out, "',");
    }
    text_add(out, "\n    0\n}");
}

void c_array_print_text(Text *out, const char *name, const char *text, size_t length)
{
    text_format(out, "static const char %s[] =", name);
    (length <= LONGEST_STRING ? print_strings : print_characters)(out, text, length);
    text_add(out, ";\n");
}

void c_array_print_words(Text *out, const char *name, const char *bytes, size_t length)
{
    text_format(out, "#include <stdint.h>\n\nstatic const uint32_t %s[] = {", name);
    for (size_t i = 0; i < length / 4; i++) {
        uint32_t word = 0;
        for (size_t k = 4; k--;)
            word = word << 8 | (unsigned char)bytes[4 * i + k];
        text_format(out, "%s0x%08x,", i % WORDS_IN_LINE ? " " : "\n    ", (unsigned)word);
    }
    text_add(out, "\n};\n");
}
