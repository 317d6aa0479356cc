/* namer.c - finds free names by counting up from the last one tried. */
#include "emit/namer.h"

#include "base/text.h"

enum { USUAL_NAMES = 64 };

void namer_init(Namer *namer, Arena *arena, ReservedWordTest *is_reserved, bool is_compact)
{
    *namer = (Namer){.arena = arena, .is_reserved = is_reserved, .is_compact = is_compact};
    names_init(&namer->names, arena);
    table_reserve(arena, &namer->names.table, USUAL_NAMES);
    ARRAY_RESERVE(arena, &namer->names.by_id, USUAL_NAMES);
    ARRAY_RESERVE(arena, &namer->states, USUAL_NAMES);
}

static NameState *state_of(const Namer *namer, const Name *name)
{
    return &namer->states.items[name->id];
}

static const Name *admit(Namer *namer, const Name *name, bool may_be_reserved)
{
    if (name->id == namer->states.count) {
        bool is_reserved = may_be_reserved && namer->is_reserved(name);
        ARRAY_PUSH(namer->arena, &namer->states, (NameState){.is_taken = is_reserved});
    }
    return name;
}

static const Name *intern(Namer *namer, const char *text, size_t length, bool may_be_reserved)
{
    return admit(namer, name_intern(&namer->names, text, length), may_be_reserved);
}

const Name *namer_word(Namer *namer, const char *text)
{
    return intern(namer, text, strlen(text), true);
}

const Name *namer_keep(Namer *namer, const char *text)
{
    const Name *name = intern(namer, text, strlen(text), false);
    state_of(namer, name)->is_taken = true;
    return name;
}

const Name *namer_claim(Namer *namer, const char *text)
{
    const Name *name = namer_word(namer, text);
    if (state_of(namer, name)->is_taken) return NULL;
    state_of(namer, name)->is_taken = true;
    return name;
}

/* a...Z, a0...Z0, a1...: with no small letter after the first, none is a word of any target. */
static const Name *short_name(Namer *namer, uint32_t number)
{
    static const char FIRST[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    static const char LATER[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    char text[8];
    size_t length = 0;
    text[length++] = FIRST[number % (sizeof FIRST - 1)];
    for (number /= sizeof FIRST - 1; number--; number /= sizeof LATER - 1)
        text[length++] = LATER[number % (sizeof LATER - 1)];
    return intern(namer, text, length, false);
}

/* GLSL 4.60 section 3.7 reserves names that hold `__` or start with `gl_`; `GL_` starts macros. */
static const Name *numbered_name(Namer *namer, const Name *stem, bool is_wished)
{
    size_t length = stem->length;
    while (length && stem->text[length - 1] == '_')
        length--;
    bool is_prefix = length == 2 && (stem->text[0] | ' ') == 'g' && (stem->text[1] | ' ') == 'l';

    Text text = text_open(namer->arena);
    text_add_bytes(&text, stem->text, length);
    if (is_wished && !is_prefix) text_add_char(&text, '_');
    text_add_unsigned(&text, ++state_of(namer, stem)->last_suffix);
    return intern(namer, text.bytes, text.length, false);
}

/* `wish` is one of the namer's own names, or NULL. */
static const Name *take_free(Namer *namer, const Name *wish)
{
    if (!wish && !namer->is_compact && !namer->temporary) namer->temporary = namer_word(namer, "t");
    const Name *name = wish;
    while (!name || state_of(namer, name)->is_taken)
        name = namer->is_compact ? short_name(namer, namer->next_short++)
                                 : numbered_name(namer, wish ? wish : namer->temporary, wish);
    state_of(namer, name)->is_taken = true;
    return name;
}

const Name *namer_global(Namer *namer, const char *wish)
{
    bool is_heard = wish && !namer->is_compact;
    return take_free(namer, is_heard ? namer_word(namer, wish) : NULL);
}

const Name *namer_local(Namer *namer, const Name *wish)
{
    bool is_heard = wish && !namer->is_compact;
    const Name *name =
        take_free(namer, is_heard ? admit(namer, name_copy(&namer->names, wish), true) : NULL);
    ARRAY_PUSH(namer->arena, &namer->locals, name);
    return name;
}

Scope namer_enter(Namer *namer)
{
    /* Passes these once, not once in each inner scope. */
    while (namer->is_compact && state_of(namer, short_name(namer, namer->next_short))->is_taken)
        namer->next_short++;
    return (Scope){namer->locals.count, namer->next_short};
}

void namer_leave(Namer *namer, Scope scope)
{
    while (namer->locals.count > scope.local_count)
        state_of(namer, ARRAY_POP(&namer->locals))->is_taken = false;
    namer->next_short = scope.next_short;
}
