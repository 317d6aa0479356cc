/* namer.h - names for the output.  None is ever given out while it is visible, so nothing that is
 * declared hides anything else. */
#ifndef SHALE_EMIT_NAMER_H
#define SHALE_EMIT_NAMER_H

#include "base/ascii.h"
#include "base/name.h"

/* Whether the target language has its own use for the word. */
typedef bool ReservedWordTest(const Name *word);

typedef struct NameState {
    bool is_taken;
    uint32_t last_suffix;
} NameState;

typedef struct Namer {
    Arena *arena;
    ReservedWordTest *is_reserved;
    bool is_compact;       /* give the shortest names, whatever is wished for */
    Names names;           /* apart from the compilation's, which printing leaves alone */
    const Name *temporary; /* the stem of names that nobody wished for, once it is needed */
    ARRAY(NameState) states;
    ARRAY(const Name *) locals; /* those in scope */
    uint32_t next_short;        /* all short names before this one are taken */
} Namer;

typedef struct Scope {
    uint32_t local_count;
    uint32_t next_short;
} Scope;

void namer_init(Namer *namer, Arena *arena, ReservedWordTest *is_reserved, bool is_compact);

/* Sets aside a name that must stay as it is.  These come before all others. */
const Name *namer_keep(Namer *namer, const char *text);

/* Takes the name, or returns NULL if it is taken or reserved. */
const Name *namer_claim(Namer *namer, const char *text);

/* `wish` if that is free, else `wish_1`, `wish_2`...; with no wish, `t1`, `t2`... */
const Name *namer_global(Namer *namer, const char *wish);
const Name *namer_local(Namer *namer, const Name *wish);

/* A wish that is no name of the source.  This does not take it. */
const Name *namer_word(Namer *namer, const char *text);

Scope namer_enter(Namer *namer);

/* Frees the local names that were given since namer_enter(). */
void namer_leave(Namer *namer, Scope scope);

#endif
