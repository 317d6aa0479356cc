/* source.h - the text of a compilation, and positions in it.
 *
 * All files of a compilation share one 32-bit address space, so a position is one word.  Each
 * expansion of a macro takes a fresh range of addresses that mirrors the macro's body, so a
 * position also tells how its token got there.  Lines and columns are worked out only when someone
 * asks, and asking takes no memory. */
#ifndef SHALE_BASE_SOURCE_H
#define SHALE_BASE_SOURCE_H

#include "base/array.h"

typedef uint32_t SourcePos;
#define SOURCE_POS_NONE ((SourcePos)0)
#define SOURCE_POS_FIRST_EXPANDED ((SourcePos)1 << 31)

/* The bytes from `begin` up to, but not including, `end`. */
typedef struct Span {
    SourcePos begin;
    SourcePos end;
} Span;

static inline Span span_at(SourcePos pos)
{
    return (Span){pos, pos};
}

static inline Span span_join(Span first, Span last)
{
    return (Span){first.begin, last.end};
}

/* A position as a person reads it, after `#line`.  Lines and columns count from 1. */
typedef struct Location {
    const char *file; /* NULL for SOURCE_POS_NONE */
    uint32_t source_number;
    uint32_t line;
    uint32_t column;       /* in bytes */
    const char *line_text; /* not terminated, and without its line break */
    uint32_t line_length;
    SourcePos included_at; /* the `#include` that brought the file in, or SOURCE_POS_NONE */
} Location;

/* What a `#line` says about the text after it. */
typedef struct LineMark {
    SourcePos pos; /* the start of the line that gets the number */
    uint32_t line;
    uint32_t source_number;
    const char *file;
} LineMark;

/* The text is followed by this many NULs, so a scanner may read words past its end. */
enum { SOURCE_PADDING = 16 };

/* One reading of a file: a file that is included twice is two of these. */
typedef struct SourceFile {
    const char *name;
    const char *text;
    uint32_t length;
    SourcePos begin;
    SourcePos included_at;
    ARRAY(LineMark) marks;
    uint32_t *lines_before; /* each stretch of the text; filled on demand */
    uint32_t stretches_counted;
} SourceFile;

/* One use of a macro. */
typedef struct Expansion {
    SourcePos begin;    /* of the range that it took */
    SourcePos spelling; /* where the body starts in the `#define` */
    Span use;           /* the name and arguments; itself expanded if one macro uses another */
    const char *macro;
    SourcePos outermost; /* where the chain of uses starts in a file; filled on demand */
} Expansion;

typedef struct Sources {
    Arena *arena;
    ARRAY(SourceFile *) files; /* in the order read */
    ARRAY(Expansion) expansions;
    uint32_t expanded_size;
} Sources;

/* Copies the name and the text, as UTF-8 with no byte order mark or trailing NUL.  NULL if the
 * address space is full. */
SourceFile *source_add_file(Sources *sources, const char *name, const char *text, size_t length,
                            SourcePos included_at);

/* Returns the position that mirrors `body.begin`, or SOURCE_POS_NONE if addresses have run out. */
SourcePos source_add_expansion(Sources *sources, const char *macro, Span body, Span use);

/* NULL if the position is in a file.  Follow `use.begin` for the macros further out. */
const Expansion *source_expansion(const Sources *sources, SourcePos pos);

/* Where the token at an expanded position is written in its `#define`. */
static inline SourcePos expansion_spelling(const Expansion *expansion, SourcePos pos)
{
    return expansion->spelling + (pos - expansion->begin);
}

/* The span with each end moved out to the outermost use of a macro: what a message underlines.
 * Its ends are in one file and in order. */
Span source_file_span(const Sources *sources, Span span);

/* An expanded position is located at the outermost use of a macro. */
Location source_locate(const Sources *sources, SourcePos pos);

/* The same with only `file`, `source_number`, `line` and `included_at`, in a time that does not
 * depend on the length of the line. */
Location source_locate_line(const Sources *sources, SourcePos pos);

#endif
