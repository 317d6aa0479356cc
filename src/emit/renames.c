/* renames.c - reads, extends and prints a rename map. */
#include "emit/renames.h"

static const char HEADER[] = "shale-renames 1";

void renames_init(Renames *renames, Arena *arena, ReservedWordTest *is_reserved)
{
    *renames = (Renames){0};
    names_init(&renames->old_names, arena);
    namer_init(&renames->namer, arena, is_reserved, true);
}

static size_t identifier_length(const char *text, size_t length)
{
    size_t count = 0;
    while (count < length && is_name_character(text[count]))
        count++;
    return count && text[0] > '9' ? count : 0;
}

static bool read_entry(Renames *renames, const char *line, size_t length)
{
    size_t old_length = identifier_length(line, length);
    if (!old_length || old_length + 1 >= length || line[old_length] != ' ') return false;
    const char *new_text = line + old_length + 1;
    size_t new_length = length - old_length - 1;
    if (identifier_length(new_text, new_length) != new_length) return false;
    if (name_intern(&renames->old_names, line, old_length)->id < renames->new_names.count)
        return false;

    Arena *arena = renames->namer.arena;
    const Name *new_name = namer_claim(&renames->namer, arena_string(arena, new_text, new_length));
    ARRAY_PUSH(arena, &renames->new_names, new_name);
    return new_name != NULL;
}

uint32_t renames_read(Renames *renames, const char *text, size_t length)
{
    for (uint32_t number = 1; length; number++) {
        const char *newline = memchr(text, '\n', length);
        size_t line_length = newline ? (size_t)(newline - text) : length;
        bool is_good = number == 1
                           ? line_length == strlen(HEADER) && memcmp(text, HEADER, line_length) == 0
                           : !line_length || read_entry(renames, text, line_length);
        if (!is_good) return number;
        line_length += newline != NULL;
        text += line_length;
        length -= line_length;
    }
    return 0;
}

const char *renames_apply(Renames *renames, const Name *name)
{
    uint32_t id = name_intern(&renames->old_names, name->text, name->length)->id;
    if (id == renames->new_names.count)
        ARRAY_PUSH(renames->namer.arena, &renames->new_names, namer_global(&renames->namer, NULL));
    return renames->new_names.items[id]->text;
}

void renames_print(Text *out, const Renames *renames)
{
    text_format(out, "%s\n", HEADER);
    ARRAY_FOR(i, &renames->new_names)
        text_format(out, "%s %s\n", renames->old_names.by_id.items[i]->text,
                    renames->new_names.items[i]->text);
}
