/* source.c - keeps the files and macro expansions of a compilation, and finds positions in them.
 *
 * Files, expansions and `#line` marks are each sorted by position, so each is a binary search.  A
 * line number is a remembered count for the stretch of text before, plus a short scan. */
#include "base/source.h"

#include "base/ascii.h"
#include "base/encoding.h"

enum { STRETCH_BYTES = 256 };

SourceFile *source_add_file(Sources *sources, const char *name, const char *text, size_t length,
                            SourcePos included_at)
{
    text = encoding_to_plain(sources->arena, text, &length);

    /* The end of each file has an address of its own. */
    const SourceFile *last = sources->files.count ? ARRAY_LAST(&sources->files) : NULL;
    SourcePos begin = last ? last->begin + last->length + 1 : 1;
    if (length >= SOURCE_POS_FIRST_EXPANDED - begin) return NULL;

    char *copy = arena_take(sources->arena, length + SOURCE_PADDING);
    if (length) memcpy(copy, text, length);
    memset(copy + length, 0, SOURCE_PADDING);

    SourceFile *file = ARENA_NEW(sources->arena, SourceFile);
    file->name = arena_string(sources->arena, name, strlen(name));
    file->text = copy;
    file->length = (uint32_t)length;
    file->begin = begin;
    file->included_at = included_at;
    file->lines_before = ARENA_TAKE_N(sources->arena, uint32_t, length / STRETCH_BYTES + 1);
    file->lines_before[0] = 0;
    ARRAY_PUSH(sources->arena, &sources->files, file);
    return file;
}

SourcePos source_add_expansion(Sources *sources, const char *macro, Span body, Span use)
{
    uint32_t size = body.end - body.begin + 1;
    if (size >= SOURCE_POS_FIRST_EXPANDED - sources->expanded_size) return SOURCE_POS_NONE;
    SourcePos begin = SOURCE_POS_FIRST_EXPANDED + sources->expanded_size;
    ARRAY_PUSH(sources->arena, &sources->expansions,
               (Expansion){begin, body.begin, use, macro, SOURCE_POS_NONE});
    sources->expanded_size += size;
    return begin;
}

typedef SourcePos StartOf(const void *items, uint32_t index);

static SourcePos file_start(const void *items, uint32_t index)
{
    return ((SourceFile *const *)items)[index]->begin;
}

static SourcePos expansion_start(const void *items, uint32_t index)
{
    return ((const Expansion *)items)[index].begin;
}

static SourcePos mark_start(const void *items, uint32_t index)
{
    return ((const LineMark *)items)[index].pos;
}

/* How many of the items start at or before the position. */
static inline uint32_t count_up_to(const void *items, uint32_t count, StartOf *start, SourcePos pos)
{
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = low + (count - low) / 2;
        if (start(items, middle) <= pos)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static Expansion *expansion_at(const Sources *sources, SourcePos pos)
{
    if (pos < SOURCE_POS_FIRST_EXPANDED) return NULL;
    Expansion *items = sources->expansions.items;
    return &items[count_up_to(items, sources->expansions.count, expansion_start, pos) - 1];
}

const Expansion *source_expansion(const Sources *sources, SourcePos pos)
{
    return expansion_at(sources, pos);
}

/* NULL for SOURCE_POS_NONE. */
static SourceFile *file_at(const Sources *sources, SourcePos pos)
{
    uint32_t count = count_up_to(sources->files.items, sources->files.count, file_start, pos);
    return count ? sources->files.items[count - 1] : NULL;
}

/* Remembers the answer, since a chain can be as long as the text and be asked at every link. */
static SourcePos outermost_begin(const Sources *sources, SourcePos pos)
{
    Expansion *innermost = expansion_at(sources, pos);
    for (const Expansion *link = innermost; link; link = expansion_at(sources, pos))
        pos = link->outermost ? link->outermost : link->use.begin;
    if (innermost) innermost->outermost = pos;
    return pos;
}

Span source_file_span(const Sources *sources, Span span)
{
    span.begin = outermost_begin(sources, span.begin);
    while (span.end >= SOURCE_POS_FIRST_EXPANDED)
        span.end = source_expansion(sources, span.end)->use.end;
    if (span.end < span.begin || file_at(sources, span.begin) != file_at(sources, span.end))
        span.end = span.begin;
    return span;
}

/* GLSL 4.60 section 3.1: a line ends at a carriage return, a line feed, or the two together. */
static uint32_t count_line_ends(const char *text, uint32_t length)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < length; i++)
        count += (text[i] == '\n') | ((text[i] == '\r') & (text[i + 1] != '\n'));
    return count;
}

static uint32_t lines_before(SourceFile *file, SourcePos pos)
{
    uint32_t offset = MIN(pos - file->begin, file->length);
    uint32_t stretch = offset / STRETCH_BYTES;
    for (; file->stretches_counted < stretch; file->stretches_counted++) {
        size_t done = file->stretches_counted;
        file->lines_before[done + 1] =
            file->lines_before[done] +
            count_line_ends(file->text + done * STRETCH_BYTES, STRETCH_BYTES);
    }
    return file->lines_before[stretch] +
           count_line_ends(file->text + (size_t)stretch * STRETCH_BYTES, offset % STRETCH_BYTES);
}

Location source_locate_line(const Sources *sources, SourcePos pos)
{
    pos = outermost_begin(sources, pos);
    SourceFile *file = file_at(sources, pos);
    if (!file) return (Location){0};

    uint32_t marks = count_up_to(file->marks.items, file->marks.count, mark_start, pos);
    LineMark mark =
        marks ? file->marks.items[marks - 1] : (LineMark){file->begin, 1, 0, file->name};
    return (Location){
        .file = mark.file,
        .source_number = mark.source_number,
        .line = mark.line + lines_before(file, pos) - lines_before(file, mark.pos),
        .included_at = file->included_at,
    };
}

Location source_locate(const Sources *sources, SourcePos pos)
{
    pos = outermost_begin(sources, pos);
    Location location = source_locate_line(sources, pos);
    if (!location.file) return location;

    const SourceFile *file = file_at(sources, pos);
    uint32_t offset = MIN(pos - file->begin, file->length);
    uint32_t first = offset;
    uint32_t last = offset;
    while (first && !is_line_end(file->text[first - 1]))
        first--;
    while (last < file->length && !is_line_end(file->text[last]))
        last++;
    location.column = offset - first + 1;
    location.line_text = file->text + first;
    location.line_length = last - first;
    return location;
}
