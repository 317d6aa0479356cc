/* mutator.c - tries edits at random until one finds a place. */
#include "mutator/edit.h"

#include "io/files.h"

#include <stdlib.h>

enum { BLIND_EDIT_ODDS = 8, INTERFACE_EDIT_ODDS = 8 };

static bool try_edit(Edit *edit, Language language)
{
    bool is_blind = language == LANGUAGE_WORDS || !random_below(edit->random, BLIND_EDIT_ODDS);
    if (is_blind) return edit_words(edit);
    return random_below(edit->random, INTERFACE_EDIT_ODDS) ? edit_shader(edit)
                                                           : edit_interface(edit);
}

void mutate(Mutator *mutator, Slice text, Slice donor, Buffer *mutant)
{
    Edit edit = {&mutator->random, mutator->dictionary, tokens_split(text),
                 .donor = tokens_split(donor)};
    while (!try_edit(&edit, mutator->language))
        continue;
    Slice removed = tokens_between(&edit.tokens, edit.first, edit.end);
    const char *rest = removed.bytes + removed.length;
    buffer_add(mutant, text.bytes, (size_t)(removed.bytes - text.bytes));
    buffer_add(mutant, edit.text.bytes, edit.text.length);
    buffer_add(mutant, rest, (size_t)(text.bytes + text.length - rest));
    buffer_free(&edit.text);
    free(edit.tokens.items);
    free(edit.donor.items);
}

/* An entry is a line in quotes, with the escapes \\, \" and \xNN. */
static void add_entry(Strings *dictionary, const char *line)
{
    Buffer entry = {0};
    for (const char *c = line + 1; *c && *c != '"'; c++) {
        char byte = *c;
        if (byte == '\\' && c[1] == 'x' && c[2] && c[3]) {
            byte = (char)strtol((const char[]){c[2], c[3], '\0'}, NULL, 16);
            c += 3;
        } else if (byte == '\\' && c[1]) {
            byte = *++c;
        }
        buffer_add(&entry, &byte, 1);
    }
    strings_add(dictionary, buffer_string(&entry), entry.length);
    buffer_free(&entry);
}

bool dictionary_take_flag(Strings *dictionary, const char *argument)
{
    static const char FLAG[] = "-dict=";
    if (strncmp(argument, FLAG, strlen(FLAG)) != 0) return false;
    Buffer file = {0};
    if (file_read(argument + strlen(FLAG), &file, NULL) != EXIT_OK) exit(EXIT_TROUBLE);
    for (const char *line = buffer_string(&file); line; line = strchr(line, '\n')) {
        line += *line == '\n';
        if (*line == '"') add_entry(dictionary, line);
    }
    buffer_free(&file);
    return true;
}
