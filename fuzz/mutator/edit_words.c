/* edit_words.c - edits to tokens and lines that know no grammar, and so reach the error paths. */
#include "mutator/edit.h"

static const char EDGE_NUMBERS[] =
    "0 1 2 3 4 7 8 15 16 31 32 33 63 64 255 256 1024 4096 65535 65536 -1 -0.0 0.5 1e-45 1e38 1e39 "
    "1e999 0x7fffffff 0x80000000 0xffffffffu 2147483647 2147483648 -2147483648 4294967295 "
    "4294967296 9223372036854775807 -9223372036854775808 18446744073709551616 nan inf ";

enum { LONGEST_RUN = 8, MOST_REPEATS = 64 };

typedef struct Run {
    size_t first, end;
} Run;

static Run pick_tokens(Random *random, const Tokens *tokens, size_t most)
{
    size_t first = random_below(random, tokens->count + 1);
    size_t end = first + 1 + random_below(random, most);
    return (Run){first, end < tokens->count ? end : tokens->count};
}

static Run pick_lines(Random *random, const Tokens *tokens)
{
    Run run = pick_tokens(random, tokens, LONGEST_RUN);
    while (!tokens->items[run.first].starts_line)
        run.first--;
    while (!tokens->items[run.end].starts_line)
        run.end++;
    return run;
}

static Run pick_run(Random *random, const Tokens *tokens, bool is_lines)
{
    return is_lines ? pick_lines(random, tokens) : pick_tokens(random, tokens, LONGEST_RUN);
}

/* Picks one token to replace, or the place before it. */
static void aim_at_token(Edit *edit)
{
    Run run = pick_tokens(edit->random, &edit->tokens, 1);
    edit->first = run.first;
    edit->end = random_below(edit->random, 2) ? run.end : run.first;
}

/* Parts the new text from what follows as the old was. */
static bool end_token(Edit *edit)
{
    bool ends_line = edit->end > edit->first && edit->tokens.items[edit->end].starts_line;
    buffer_add_string(&edit->text, ends_line ? "\n" : " ");
    return true;
}

static bool put_entry(Edit *edit)
{
    if (!edit->dictionary->count) return false;
    aim_at_token(edit);
    size_t entry = random_below(edit->random, edit->dictionary->count);
    buffer_add_string(&edit->text, edit->dictionary->items[entry]);
    return end_token(edit);
}

static bool put_byte(Edit *edit)
{
    aim_at_token(edit);
    buffer_add(&edit->text, &(unsigned char){(unsigned char)random_below(edit->random, 256)}, 1);
    return true;
}

static bool replace_alike(Edit *edit)
{
    edit->first = random_below(edit->random, edit->tokens.count);
    edit->end = edit->first + 1;
    TokenKind kind = edit->tokens.items[edit->first].kind;
    Token other = edit->donor.items[random_below(edit->random, edit->donor.count)];
    if (kind == TOKEN_END || (kind != TOKEN_NUMBER && kind != other.kind)) return false;
    edit_add(edit, kind == TOKEN_NUMBER ? list_pick(edit->random, EDGE_NUMBERS) : other.text);
    return end_token(edit);
}

static bool drop_run(Edit *edit)
{
    Run run = pick_run(edit->random, &edit->tokens, random_below(edit->random, 2));
    edit->first = run.first;
    edit->end = run.end;
    return true;
}

static bool repeat_run(Edit *edit)
{
    Run run = pick_run(edit->random, &edit->tokens, random_below(edit->random, 2));
    edit->first = edit->end = run.first;
    size_t repeats = random_below(edit->random, 8) ? 1 : random_below(edit->random, MOST_REPEATS);
    while (repeats--)
        edit_add(edit, tokens_between(&edit->tokens, run.first, run.end));
    return true;
}

static bool borrow_run(Edit *edit)
{
    bool is_lines = random_below(edit->random, 4);
    edit->first = edit->end = pick_run(edit->random, &edit->tokens, is_lines).first;
    Run run = pick_run(edit->random, &edit->donor, is_lines);
    edit_add(edit, tokens_between(&edit->donor, run.first, run.end));
    return true;
}

bool edit_words(Edit *edit)
{
    static bool (*const EDITS[])(Edit *) = {
        put_entry,     put_entry,     put_entry, put_byte,   replace_alike, replace_alike,
        replace_alike, replace_alike, drop_run,  repeat_run, borrow_run,    borrow_run,
    };
    return EDITS[random_below(edit->random, LENGTH_OF(EDITS))](edit);
}
