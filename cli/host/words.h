/* words.h - reads a text file's lines as words and numbers, for meshes and shader tests.
 *
 * The first mistake sticks: after it, readers return zero or "" and change nothing, so a caller
 * reads a whole line and then asks words_are_good() once. */
#ifndef SHALE_CLI_WORDS_H
#define SHALE_CLI_WORDS_H

#include "io/buffer.h"

#include <stdint.h>

typedef struct Words {
    const char *rest; /* the text after the current line */
    const char *end;
    size_t line_number;
    const char *line; /* the current one as written, without the space around it */
    int line_length;

    Buffer split; /* its words, each followed by a NUL */
    size_t next;  /* in `split` */
    Buffer problem;
} Words;

/* The text must outlive the reader.  `first_line` is the number of its first line. */
Words words_open(const char *text, size_t length, size_t first_line);
void words_close(Words *words);

/* Goes to the next line that has words; false at the end, or after a mistake.  Spaces, commas,
 * semicolons and parentheses part words, and '#' starts a comment.  But 0,5 is one number, unless
 * a parenthesis comes before it. */
bool words_next_line(Words *words);

static inline bool words_are_good(const Words *words)
{
    return !words->problem.length;
}

/* Records a mistake on the current line, unless there is one already.  Returns false. */
FORMATS(2) bool words_fail(Words *words, const char *format, ...);

/* The next word, which stays unread; "" at the end of the line. */
const char *words_peek(const Words *words);

/* If the line goes on with these words, which single spaces part, reads them. */
bool words_accept(Words *words, const char *phrase);

/* These read one word.  `what` names it in a message, as in "expected a name". */
const char *words_take(Words *words, const char *what);
double words_number(Words *words);
void words_numbers(Words *words, double *numbers, size_t count);
int64_t words_integer(Words *words, int64_t least, int64_t most);

/* An integer in decimal or hexadecimal, modulo 2^64.  A suffix, as in `3u`, is ignored. */
uint64_t words_bits(Words *words);

/* A word and what it stands for.  A null word ends a table. */
typedef struct Keyword {
    const char *word;
    int value;
} Keyword;

int words_keyword(Words *words, const Keyword *table);

#endif
