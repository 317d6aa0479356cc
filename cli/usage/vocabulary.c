/* vocabulary.c - a value's name in the help says which words it may be, so an option that uses a
 * known name is suggested and completed with no more said. */
#include "usage/vocabulary.h"

#include <string.h>

const char VERSION_WORDS[][8] = {"100es", "300es", "310es", "320es", "110", "120",
                                 "130",   "140",   "150",   "330",   "400", "410",
                                 "420",   "430",   "440",   "450",   "460", ""};

/* The values that are names from the library, and what stands round each name. */
static const struct {
    char kind[16];
    ShaleNameList list;
    char before[4];
    char after[4];
} NAMED[] = {
    {"PASS", SHALE_NAMES_PASSES, "", ""},
    {"PASS,...", SHALE_NAMES_PASSES, "", ""},
    {"EXTENSION,...", SHALE_NAMES_EXTENSIONS, "", ""},
    {"LIMIT=N", SHALE_NAMES_LIMITS, "", "="},
    {"[no-]WARNING", SHALE_NAMES_WARNINGS, "", ""},
    {"[no-]WARNING", SHALE_NAMES_WARNINGS, "no-", ""},
};

size_t vocabulary_next_word(const char **word, size_t previous_length)
{
    *word += previous_length;
    *word += strspn(*word, ", |");
    return strcspn(*word, ", |");
}

void vocabulary_split(const char *list, Strings *words)
{
    for (size_t length = 0; (length = vocabulary_next_word(&list, length)) != 0;)
        strings_add(words, list, length);
}

static void add_library_names(const char *kind, Strings *words)
{
    Buffer word = {0};
    for (size_t row = 0; row < LENGTH_OF(NAMED); row++) {
        if (strcmp(kind, NAMED[row].kind) != 0) continue;
        const char *name;
        for (size_t i = 0; (name = shale_name_at(NAMED[row].list, i)) != NULL; i++) {
            buffer_truncate(&word, 0);
            buffer_format(&word, "%s%s%s", NAMED[row].before, name, NAMED[row].after);
            strings_add(words, word.bytes, word.length);
        }
    }
    buffer_free(&word);
}

void vocabulary_add(const char *kind, Strings *words)
{
    /* Capitals stand for what the user fills in, as in "FILE|FOLDER". */
    if (strchr(kind, '|') && !strpbrk(kind, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
        vocabulary_split(kind, words);
    } else if (strcmp(kind, "STAGE") == 0) {
        vocabulary_split("vert|tesc|tese|geom|frag|comp", words);
    } else if (strcmp(kind, "VERSION") == 0) {
        for (size_t i = 0; *VERSION_WORDS[i]; i++)
            vocabulary_split(VERSION_WORDS[i], words);
    } else {
        add_library_names(kind, words);
    }
}

/* As "optimize" is of "opt", and "--min" of "--minify". */
static bool is_other_form(const char *typed, const char *word)
{
    enum { SHORTEST_STEM = 3 };
    typed += strspn(typed, "-");
    word += strspn(word, "-");
    size_t stem = strlen(typed) < strlen(word) ? strlen(typed) : strlen(word);
    return stem >= SHORTEST_STEM && strncmp(typed, word, stem) == 0;
}

const char *vocabulary_nearest(const char *typed, const Strings *words)
{
    const char *near = shale_suggest(typed, words->items, words->count);
    for (size_t i = 0; !near && i < words->count; i++) {
        const char *word = words->items[i];
        if (strcmp(typed, word) != 0 && is_other_form(typed, word)) near = word;
    }
    return near;
}

ExitStatus report_misspelling(const char *typed, const char *list, const char *format, ...)
{
    Buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&message, format, arguments);
    va_end(arguments);
    Strings words = {0};
    vocabulary_split(list, &words);
    const char *near = vocabulary_nearest(typed, &words);
    if (near) buffer_format(&message, "; did you mean '%s'?", near);
    report_error(NULL, "%s", buffer_string(&message));
    strings_free(&words);
    buffer_free(&message);
    return EXIT_TROUBLE;
}
