/* renames.h - short names for interfaces, shared by all the shaders that must agree on them.
 *
 * The map is from word to word, whatever the word names.  As text, it is the line
 * `shale-renames 1`, and then a line `OLD NEW` for each name. */
#ifndef SHALE_EMIT_RENAMES_H
#define SHALE_EMIT_RENAMES_H

#include "base/text.h"
#include "emit/namer.h"

typedef struct Renames {
    Names old_names;
    ARRAY(const Name *) new_names; /* by the id of the old */
    Namer namer;
} Renames;

/* An empty map.  It must not be moved afterwards. */
void renames_init(Renames *renames, Arena *arena, ReservedWordTest *is_reserved);

/* Adds the names of a printed map; an empty text has none.  Returns 0, or the number of the first
 * line that is malformed, renames a word again, or gives a name that is taken or reserved. */
uint32_t renames_read(Renames *renames, const char *text, size_t length);

/* The new name, which is made up and recorded if the map has none. */
const char *renames_apply(Renames *renames, const Name *name);

void renames_print(Text *out, const Renames *renames);

#endif
