/* outline.c - one pass over the tokens that matches brackets and spots declarations.  It guesses,
 * and never fails: a wrong guess only makes a mutant that does not compile. */
#include "mutator/outline.h"

#include <stdlib.h>

static const struct {
    const char *scalar;
    const char *prefix;
} BASES[BASE_COUNT] = {{"float", ""}, {"int", "i"}, {"bool", "b"}, {"uint", "u"}, {"double", "d"}};

ValueType type_named(Slice name)
{
    for (Base base = 0; base < BASE_COUNT; base++) {
        if (slice_is(name, BASES[base].scalar)) return (ValueType){base, 1, false};
        size_t prefix = strlen(BASES[base].prefix);
        if (name.length != prefix + 4 || memcmp(name.bytes, BASES[base].prefix, prefix) != 0)
            continue;
        Slice shape = {name.bytes + prefix, 3};
        char size = name.bytes[name.length - 1];
        if (size >= '2' && size <= '4' && list_has("vec mat ", shape))
            return (ValueType){base, (size_t)(size - '0'), slice_is(shape, "mat")};
    }
    return (ValueType){0};
}

void type_add_name(Buffer *out, ValueType type)
{
    if (type.size == 1)
        buffer_add_string(out, BASES[type.base].scalar);
    else
        buffer_format(out, "%s%s%zu", BASES[type.base].prefix, type.is_matrix ? "mat" : "vec",
                      type.size);
}

typedef struct Scan {
    const Token *tokens;
    Outline *outline;
} Scan;

static bool is_at(const Scan *scan, size_t place, const char *list)
{
    return place < scan->outline->end && list_has(list, scan->tokens[place].text);
}

static int depth_change(const Scan *scan, size_t place)
{
    char c = *scan->tokens[place].text.bytes;
    return (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
}

/* The place after the token, or after its partner if it opens a bracket. */
static size_t skip_one(const Scan *scan, size_t place)
{
    for (int depth = 0; place < scan->outline->end;)
        if ((depth += depth_change(scan, place++)) <= 0) break;
    return place;
}

static size_t skip_line(const Scan *scan, size_t place)
{
    while (!scan->tokens[++place].starts_line)
        continue;
    return place;
}

static size_t skip_statement(const Scan *scan, size_t place)
{
    size_t open_ifs = 0;
    while (place < scan->outline->end && !is_at(scan, place, "} ")) {
        open_ifs += is_at(scan, place, "if do ");
        bool is_last = is_at(scan, place, "; { ");
        place = skip_one(scan, place);
        if (is_last && !(open_ifs && is_at(scan, place, "else while "))) break;
        open_ifs -= is_last;
    }
    return place;
}

/* A declaration starts at `first`, and its type is at `place`. */
static void note_variables(Scan *scan, size_t first, size_t place, size_t scope_end, bool is_global)
{
    Declared variable = {.type = type_named(scan->tokens[place].text),
                         .end = scope_end,
                         .is_writable = true,
                         .is_sampler = is_at(scan, place, "sampler2D ")};
    if (!variable.type.size && !variable.is_sampler) return;
    for (size_t i = first; i < place; i++)
        if (is_at(scan, i, is_global ? "const uniform in attribute varying readonly " : "const "))
            variable.is_writable = false;
    Outline *outline = scan->outline;
    while (++place < outline->end && scan->tokens[place].kind == TOKEN_WORD &&
           scan->tokens[place + 1].kind == TOKEN_SYMBOL && !is_at(scan, place + 1, "( ")) {
        variable.name = scan->tokens[place].text;
        variable.is_array = is_at(scan, place + 1, "[ ");
        while (place < outline->end && !is_at(scan, place, ", ; ) "))
            place = skip_one(scan, place);
        variable.first = place;
        outline->variables =
            memory_grow(outline->variables, outline->variable_count, sizeof variable);
        outline->variables[outline->variable_count++] = variable;
        if (!is_at(scan, place, ", ")) break;
    }
}

static void note_statement(Scan *scan, Statement statement)
{
    Outline *outline = scan->outline;
    outline->statements =
        memory_grow(outline->statements, outline->statement_count, sizeof statement);
    outline->statements[outline->statement_count++] = statement;
}

/* Notes what is directly in the block that opens at `place`. */
static void scan_block(Scan *scan, size_t place, size_t function)
{
    size_t end = skip_one(scan, place) - 1;
    for (place++; place < end;) {
        size_t next = skip_statement(scan, place);
        if (next == place) return;
        note_statement(scan, (Statement){place, next, function});
        bool is_for = is_at(scan, place, "for ");
        size_t type = is_for ? place + 2 : place;
        while (is_at(scan, type, "const precise highp mediump lowp "))
            type++;
        if (type < end) note_variables(scan, place, type, is_for ? next - 1 : end, false);
        place = next;
    }
    note_statement(scan, (Statement){end, end, function});
}

/* Returns the place after the function.  `place` is that of its parameters' bracket. */
static size_t scan_function(Scan *scan, size_t first, size_t place)
{
    size_t body = skip_one(scan, place);
    size_t end = skip_one(scan, body);
    for (; place < body; place++)
        note_variables(scan, place - 1, place, end, false);
    for (; place < end; place++)
        if (is_at(scan, place, "{ ") && !is_at(scan, place - 1, "= , "))
            scan_block(scan, place, first);
    return end;
}

static void read_version(Scan *scan, size_t place)
{
    Slice digits = scan->tokens[place].text;
    uint32_t number = 0;
    for (size_t i = 0; i < digits.length && i < 3; i++)
        number = 10 * number + (uint32_t)(digits.bytes[i] & 15);
    scan->outline->is_es = number == 100 || (number >= 300 && number <= 320);
    scan->outline->version = !scan->outline->is_es ? number
                             : number == 100       ? 100
                             : number == 300       ? 330
                                                   : 400;
}

static void scan_globals(Scan *scan)
{
    const Outline *outline = scan->outline;
    size_t first = outline->first;
    size_t block_end = 0;
    for (size_t place = first; place < outline->end;) {
        if (is_at(scan, place, "# ")) {
            if (is_at(scan, place + 1, "version ")) read_version(scan, place + 2);
            first = place = skip_line(scan, place);
        } else if (is_at(scan, place, "( ") && is_at(scan, skip_one(scan, place), "{ ")) {
            first = place = scan_function(scan, first, place);
        } else if (is_at(scan, place, "{ ") && place > first && place > block_end) {
            /* Only the members of a block with no instance name are variables. */
            block_end = skip_one(scan, place);
            bool is_open = is_at(scan, block_end, "; ") && !is_at(scan, first, "struct ");
            place = is_open ? place + 1 : block_end;
        } else {
            note_variables(scan, first, place, outline->end, true);
            if (is_at(scan, place, "; ") && place >= block_end) first = place + 1;
            place = skip_one(scan, place);
        }
    }
}

static bool is_heading(const Token *token)
{
    return token->starts_line && slice_is(token->text, "[");
}

Outline outline_open(const Tokens *tokens, size_t place)
{
    Outline outline = {.first = place, .end = place, .version = 110};
    Scan scan = {tokens->items, &outline};
    while (outline.first && !is_heading(&tokens->items[outline.first]))
        outline.first--;
    if (is_heading(&tokens->items[outline.first]))
        outline.end = outline.first = skip_line(&scan, outline.first);
    while (outline.end < tokens->count && !is_heading(&tokens->items[outline.end]))
        outline.end++;
    scan_globals(&scan);
    return outline;
}

void outline_close(Outline *outline)
{
    free(outline->variables);
    free(outline->statements);
}
