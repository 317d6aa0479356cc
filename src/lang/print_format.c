/* print_format.c - reads and applies the format of debugPrintfEXT. */
#include "lang/print_format.h"

#include <math.h>
#include <stdio.h>

/* Of a width or a precision. */
enum { MOST_DIGITS = 2, LONGEST_NUMBER = 512 };

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

/* Reads up to `most` digits, and moves past them. */
static uint32_t read_digits(const char **at, uint32_t base, uint32_t most)
{
    static const char DIGITS[] = "0123456789abcdef";
    uint32_t number = 0;
    for (const char *digit; most-- && **at >= '0' && (digit = memchr(DIGITS, **at | ' ', base));
         ++*at)
        number = number * base + (uint32_t)(digit - DIGITS);
    return number;
}

static char read_escape(const char **at)
{
    static const char LETTERS[] = "abfnrtv";
    if (is_one_of(**at, "01234567")) return (char)read_digits(at, 8, 3);
    char c = *(*at)++;
    if (c == 'x') return (char)read_digits(at, 16, UINT32_MAX);
    if (is_one_of(c, LETTERS)) return "\a\b\f\n\r\t\v"[strchr(LETTERS, c) - LETTERS];
    return c;
}

const char *print_format_unescape(Arena *arena, const char *format)
{
    Text text = text_open(arena);
    while (*format) {
        char c = *format++;
        if (c == '\\' && *format) c = read_escape(&format);
        text_add_char(&text, c);
    }
    return text_string(&text);
}

bool print_format_next(const char *text, PrintConversion *conversion)
{
    const char *at = strchr(text, '%');
    if (!at) return false;
    *conversion = (PrintConversion){.start = at++, .precision = -1, .size = 1};
    for (size_t i = 0; i + 1 < sizeof conversion->flags && is_one_of(*at, "-+ #0"); i++)
        conversion->flags[i] = *at++;
    conversion->width = read_digits(&at, 10, MOST_DIGITS);
    if (*at == '.') {
        at++;
        conversion->precision = (int32_t)read_digits(&at, 10, MOST_DIGITS);
    }
    if (at[0] == 'v' && is_one_of(at[1], "234")) {
        conversion->size = (uint32_t)(at[1] - '0');
        at += 2;
    }
    conversion->is_wide = *at == 'l';
    at += conversion->is_wide;
    if (is_one_of(*at, "diouxXaAeEfFgG") || (*at == '%' && at == conversion->start + 1))
        conversion->letter = *at++;
    if (conversion->letter == 'u' && !conversion->is_wide && *at == 'l') {
        conversion->is_wide = true;
        at++;
    }
    conversion->end = at;
    return true;
}

static bool is_for_floats(const PrintConversion *conversion)
{
    return is_one_of(conversion->letter, "aAeEfFgG");
}

bool print_conversion_fits(const PrintConversion *conversion, const Type *type)
{
    if (conversion->size != type->rows) return false;
    if (scalar_is_float(type->scalar)) return is_for_floats(conversion);
    return !is_for_floats(conversion) && conversion->is_wide == scalar_is_64_bit(type->scalar);
}

/* libc writes the locale's decimal point, which may take several bytes, and its own kind of NaN. */
static void spell_float(char *out, const char *start, const PrintConversion *conversion,
                        double number)
{
    char format[24];
    bool is_capital = conversion->letter < 'a';
    if (isnan(number)) {
        (void)snprintf(out, LONGEST_NUMBER, "%s", is_capital ? "NAN" : "nan");
        return;
    }
    (void)snprintf(format, sizeof format, "%s%c", start, conversion->letter);
    (void)snprintf(out, LONGEST_NUMBER, format, (int)conversion->precision, number);
    char *end = out;
    for (const char *at = out; *at; at++) {
        if (is_one_of(*at, "0123456789+- abcdefinpxABCDEFINPX"))
            *end++ = *at;
        else if (end == out || end[-1] != '.')
            *end++ = '.';
    }
    *end = '\0';
}

static void spell_integer(char *out, const char *start, const PrintConversion *conversion,
                          ScalarKind kind, Scalar value)
{
    char format[24];
    (void)snprintf(format, sizeof format, "%sll%c", start, conversion->letter);
    if (is_one_of(conversion->letter, "di"))
        (void)snprintf(out, LONGEST_NUMBER, format, (int)conversion->precision,
                       scalar_is_64_bit(kind) ? (long long)value.bits : scalar_int(value));
    else
        (void)snprintf(out, LONGEST_NUMBER, format, (int)conversion->precision,
                       (unsigned long long)value.bits);
}

static void add_padded(Text *out, const PrintConversion *conversion, const char *number)
{
    size_t padding = conversion->width - MIN(conversion->width, strlen(number));
    bool pads_after = strchr(conversion->flags, '-');
    bool has_zeroes = !pads_after && strchr(conversion->flags, '0') && !strpbrk(number, "nN") &&
                      (is_for_floats(conversion) || conversion->precision < 0);
    size_t prefix = has_zeroes ? strspn(number, "+- ") : 0;
    if (has_zeroes && number[prefix] == '0' && is_one_of(number[prefix + 1], "xX")) prefix += 2;
    text_add_bytes(out, number, prefix);
    text_add_repeated(out, has_zeroes ? '0' : ' ', pads_after ? 0 : padding);
    text_add(out, number + prefix);
    text_add_repeated(out, ' ', pads_after ? padding : 0);
}

static void add_converted(Text *out, PrintConversion conversion, Constant value)
{
    ScalarKind kind = value.type->scalar;
    if (scalar_is_float(kind) != is_for_floats(&conversion))
        conversion.letter = "udg"[scalar_is_float(kind) ? 2 : scalar_is_signed_integer(kind)];
    bool has_prefix = strchr(conversion.flags, '#') && !is_one_of(conversion.letter, "diu");
    char start[12];
    (void)snprintf(start, sizeof start, "%%%s%s%s.*", strchr(conversion.flags, '+') ? "+" : "",
                   strchr(conversion.flags, ' ') ? " " : "", has_prefix ? "#" : "");
    for (uint32_t i = 0; i < value.type->rows; i++) {
        char number[LONGEST_NUMBER];
        if (scalar_is_float(kind))
            spell_float(number, start, &conversion, scalar_as_double(kind, value.value[i]));
        else
            spell_integer(number, start, &conversion, kind, value.value[i]);
        if (i) text_add(out, ", ");
        add_padded(out, &conversion, number);
    }
}

void print_format_apply(Text *out, const char *format, const Constant *values, uint32_t count)
{
    const char *text = print_format_unescape(out->arena, format);
    uint32_t used = 0;
    for (PrintConversion conversion; print_format_next(text, &conversion); text = conversion.end) {
        text_add_bytes(out, text, (size_t)(conversion.start - text));
        if (conversion.letter == '%')
            text_add_char(out, '%');
        else if (conversion.letter && used < count)
            add_converted(out, conversion, values[used++]);
        else
            text_add_bytes(out, conversion.start, (size_t)(conversion.end - conversion.start));
    }
    text_add(out, text);
}
