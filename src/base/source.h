/* source.h - the text of a compilation, and positions in it.
 *
 * All files of a compilation share one 32-bit address space, so a position is one word.  Lines and
 * columns are worked out only when someone asks. */
#ifndef SHALE_BASE_SOURCE_H
#define SHALE_BASE_SOURCE_H

#include "base/array.h"

typedef uint32_t SourcePos;
#define SOURCE_POS_NONE ((SourcePos)0)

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
    uint32_t column;
    const char *line_text; /* not terminated */
    uint32_t line_length;
} Location;

typedef struct Sources {
    Arena *arena;
    ARRAY(struct SourceFile *) files;
} Sources;

Location source_locate(const Sources *sources, SourcePos pos);

#endif
