/* words.c - splits each line into a copy, in which words end with NULs. */
#include "host/words.h"

#include "io/encoding.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

Words words_open(const char *text, size_t length, size_t first_line)
{
    return (Words){.rest = text, .end = text + length, .line_number = first_line - 1, .line = ""};
}

void words_close(Words *words)
{
    buffer_free(&words->split);
    buffer_free(&words->problem);
}

static bool is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r') || c == '\0';
}

static bool parts_words(char c)
{
    return is_blank(c) || c == ',' || c == '(' || c == ')' || c == ';';
}

/* An exporter that follows its user's locale writes 0,5.  The comma at `at` is taken for a point if
 * it is the only mark among the digits between two blanks. */
static bool is_decimal_comma(const char *line, const char *at, const char *end)
{
    const char *first = at;
    while (first > line && isdigit((unsigned char)first[-1]))
        first--;
    const char *last = at + 1;
    while (last < end && isdigit((unsigned char)*last))
        last++;
    if (first == at || last == at + 1) return false;
    if (first > line && (first[-1] == '-' || first[-1] == '+')) first--;
    return (first == line || is_blank(first[-1])) &&
           (last == end || is_blank(*last) || *last == 'e' || *last == 'E' || *last == '#');
}

static void split_line(Words *words, const char *at, const char *end)
{
    buffer_truncate(&words->split, 0);
    buffer_reserve(&words->split, (size_t)(end - at) + 1);
    char *out = words->split.bytes;
    size_t length = 0;
    bool has_list = false; /* in parentheses, where commas do part numbers */
    for (const char *line = at; at < end && *at != '#'; at++) {
        has_list |= *at == '(';
        if (*at == ',' && !has_list && is_decimal_comma(line, at, end))
            out[length++] = '.';
        else if (!parts_words(*at))
            out[length++] = *at;
        else if (length && out[length - 1])
            out[length++] = '\0';
    }
    if (length && out[length - 1]) out[length++] = '\0';
    out[length] = '\0';
    words->split.length = length;
    words->next = 0;
}

bool words_next_line(Words *words)
{
    while (words_are_good(words) && words->rest < words->end) {
        const char *start = words->rest;
        const char *end = memchr(start, '\n', (size_t)(words->end - start));
        words->rest = end ? end + 1 : words->end;
        end = words->rest;
        while (start < end && is_blank(*start))
            start++;
        while (start < end && is_blank(end[-1]))
            end--;
        words->line_number++;
        words->line = start;
        words->line_length = (int)(end - start);
        split_line(words, start, end);
        if (words->split.length) return true;
    }
    return false;
}

bool words_fail(Words *words, const char *format, ...)
{
    if (!words_are_good(words)) return false;
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&words->problem, format, arguments);
    va_end(arguments);
    encoding_name_lookalike(&words->problem, words->split.bytes, words->split.length);
    return false;
}

const char *words_peek(const Words *words)
{
    return words_are_good(words) ? buffer_string(&words->split) + words->next : "";
}

bool words_accept(Words *words, const char *phrase)
{
    const char *text = words_peek(words);
    size_t i = 0;
    for (; phrase[i]; i++)
        if (text[i] != (phrase[i] == ' ' ? '\0' : phrase[i])) return false;
    if (text[i]) return false;
    words->next += i + 1;
    return true;
}

const char *words_take(Words *words, const char *what)
{
    const char *word = words_peek(words);
    if (*word)
        words->next += strlen(word) + 1;
    else
        words_fail(words, "expected %s at the end of the line", what);
    return word;
}

/* Whether only a literal's suffix follows a number that ends at `end`. */
static bool ends_number(const char *word, const char *end)
{
    return end != word && end[strspn(end, "uUlLfF")] == '\0';
}

double words_number(Words *words)
{
    const char *word = words_take(words, "a number");
    char *end;
    double number = strtod(word, &end);
    return ends_number(word, end) ? number : words_fail(words, "expected a number, not '%s'", word);
}

void words_numbers(Words *words, double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        numbers[i] = words_number(words);
}

uint64_t words_bits(Words *words)
{
    const char *word = words_take(words, "an integer");
    char *end;
    uint64_t bits = strtoull(word, &end, strpbrk(word, "xX") ? 16 : 10);
    if (*end == '.') end += 1 + strspn(end + 1, "0");
    return ends_number(word, end) ? bits : words_fail(words, "expected an integer, not '%s'", word);
}

int64_t words_integer(Words *words, int64_t least, int64_t most)
{
    const char *word = words_peek(words);
    int64_t integer = (int64_t)words_bits(words);
    if (integer >= least && integer <= most) return integer;
    words_fail(words, "expected an integer from %" PRId64 " to %" PRId64 ", not '%s'", least, most,
               word);
    return least;
}

int words_keyword(Words *words, const Keyword *table)
{
    for (const Keyword *row = table; row->word; row++)
        if (words_accept(words, row->word)) return row->value;

    Buffer choices = {0};
    for (const Keyword *row = table; row->word; row++)
        buffer_format(&choices, "%s%s", row == table ? "" : row[1].word ? ", " : " or ", row->word);
    const char *word = words_take(words, buffer_string(&choices));
    words_fail(words, "expected %s, not '%s'", buffer_string(&choices), word);
    buffer_free(&choices);
    return table->value;
}
