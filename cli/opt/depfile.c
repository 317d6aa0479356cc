/* depfile.c - writes Makefile rules that Make, Ninja and CMake all read alike. */
#include "opt/depfile.h"

#include "io/path.h"

#include <string.h>

/* Whether make would act on the character, and there is no way to quote it that Ninja and CMake
 * also read.  A ';' would start a recipe, and an '=' set a variable. */
static bool cannot_be_quoted(const char *at, bool is_target)
{
    return (unsigned char)*at < ' ' || strchr(";=|\x7f", *at) || (is_target && *at == '%') ||
           (!at[1] && strchr("\\&", *at));
}

/* Such a character becomes the wildcard '?'.  Make still finds the file by it; the others find
 * none, and so always build again. */
static void add_make_word(Buffer *out, const char *word, bool is_target)
{
    for (const char *c = word; *c; c++) {
        if (strchr(" #:", *c)) {
            for (const char *before = c; before > word && before[-1] == '\\'; before--)
                buffer_add_string(out, "\\");
            buffer_add_string(out, "\\");
        }
        if (*c == '$') buffer_add_string(out, "$");
        buffer_add(out, cannot_be_quoted(c, is_target) ? "?" : c, 1);
    }
}

static void add_prerequisites(Buffer *out, const char *const *paths, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (path_is_standard_stream(paths[i])) continue;
        buffer_add_string(out, " ");
        add_make_word(out, paths[i], false);
    }
}

void depfile_add_rule(Buffer *out, const char *target, const char *const *sources,
                      size_t source_count, const Strings *includes)
{
    add_make_word(out, target, true);
    buffer_add_string(out, ":");
    add_prerequisites(out, sources, source_count);
    add_prerequisites(out, includes->items, includes->count);
    buffer_add_string(out, "\n");
}

void depfile_add_empty_rules(Buffer *out, const Strings *includes)
{
    for (size_t i = 0; i < includes->count; i++) {
        add_make_word(out, includes->items[i], true);
        buffer_add_string(out, ":\n");
    }
}
