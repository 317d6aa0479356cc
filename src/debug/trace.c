/* trace.c - records what one invocation does, and shortens a long trace for reading.
 *
 * What is least missed goes first: the middle rounds of loops, and then the insides of the deepest
 * calls.  A fault always stays where it first happens.  Once the record is very long, middle rounds
 * are dropped as they end, so that even an endless loop takes little memory. */
#include "debug/notebook.h"

enum { LONG_RECORD = 50000, FIRST_ROUNDS = 3 };

/* ---- Recording ---- */

static uint32_t long_record(const Notebook *book)
{
    return MAX(LONG_RECORD, MIN(book->options.most_lines, UINT32_MAX / 8));
}

static void end_round(Trace *trace, const OpenLoop *loop, bool is_last)
{
    if (!loop->round_count) return;
    Note *round = &trace->list.notes.items[loop->round];
    round->round_end = trace->list.notes.count;
    round->is_vital = is_last || trace->last_fault > loop->round;
}

static void add_round(const Notebook *book, Trace *trace, const Sighting *sighting, uint32_t lane)
{
    NoteList *list = &trace->list;
    OpenLoop *loop = &ARRAY_LAST(&trace->loops);
    end_round(trace, loop, false);
    const Note *before = &list->notes.items[loop->round];
    uint32_t rounds_dropped = 0;
    if (list->notes.count > long_record(book) && loop->round_count > FIRST_ROUNDS &&
        !before->is_vital) {
        rounds_dropped = before->rounds_dropped + 1;
        list->dropped += list->notes.count - loop->round;
        list->notes.count = loop->round;
        list->values.count = loop->first_value;
    }
    uint32_t first_value = list->values.count;
    Note *round = notebook_add(book, list, sighting, lane);
    *loop = (OpenLoop){loop->depth, loop->round_count + 1, list->notes.count - 1, first_value};
    round->count = loop->round_count;
    round->rounds_dropped = rounds_dropped;
    round->is_vital = true; /* until it ends, which it may never do */
}

static void add_step(const Notebook *book, Trace *trace, const Sighting *sighting, uint32_t lane)
{
    NoteList *list = &trace->list;
    ProbeKind kind = probe_kind(sighting->site->inst);
    uint32_t rounds = kind == PROBE_LOOP_END ? ARRAY_LAST(&trace->loops).round_count : 0;
    if (kind == PROBE_LOOP_END) end_round(trace, &ARRAY_POP(&trace->loops), true);
    bool is_new_fault = probe_kind_is_fault(kind) && !notebook_first_of(list, sighting->site->inst);
    if (is_new_fault) trace->last_fault = list->notes.count;
    Note *note = notebook_add(book, list, sighting, lane);
    note->count = rounds;
    note->is_vital = is_new_fault;
    while (kind == PROBE_RETURN && trace->loops.count &&
           ARRAY_LAST(&trace->loops).depth >= site_depth(sighting->site))
        end_round(trace, &ARRAY_POP(&trace->loops), true);
}

static Trace *begin_trace(Notebook *book)
{
    Trace *trace = &book->traces[book->trace_count++ % MOST_TRACES];
    arena_close(&trace->list.arena);
    *trace = (Trace){.list.arena = arena_open(book->listing_arena.heap)};
    return trace;
}

void traces_add(Notebook *book, const Sighting *sighting, uint32_t lane)
{
    ProbeKind kind = probe_kind(sighting->site->inst);
    if (kind == PROBE_START) book->trace_of_lane[lane] = begin_trace(book);
    Trace *trace = book->trace_of_lane[lane];
    /* Runs that wait at a barrier take turns in a lane, and two of them may have one name. */
    if ((kind == PROBE_ROUND || kind == PROBE_LOOP_END) && !trace->loops.count) return;

    trace->is_full |= trace->list.notes.count > 4 * long_record(book);
    if (trace->is_full && kind != PROBE_OUTPUT && kind != PROBE_DISCARD)
        trace->list.dropped += kind != PROBE_LOOP;
    else if (kind == PROBE_LOOP)
        ARRAY_PUSH(&trace->list.arena, &trace->loops,
                   (OpenLoop){.depth = site_depth(sighting->site)});
    else if (kind == PROBE_ROUND)
        add_round(book, trace, sighting, lane);
    else
        add_step(book, trace, sighting, lane);
}

void traces_forget(Notebook *book)
{
    for (size_t i = 0; i < MOST_TRACES; i++)
        arena_close(&book->traces[i].list.arena);
    book->trace_count = 0;
}

/* ---- Shortening ---- */

typedef struct Detail {
    uint32_t rounds; /* at the start of each loop */
    uint32_t depth;  /* a call that is one deeper shows only its arguments and its result */
} Detail;

static bool is_within(const Note *note, uint32_t most_depth)
{
    uint32_t depth = site_depth(note->site);
    if (depth <= most_depth || (note->is_vital && note->kind != PROBE_ROUND)) return true;
    return note->kind == PROBE_DISCARD ||
           (depth == most_depth + 1 && (note->kind == PROBE_ENTER || note->kind == PROBE_ARGUMENT ||
                                        note->kind == PROBE_RETURN));
}

static void list_note(Notebook *book, Note note)
{
    ARRAY_PUSH(&book->listing_arena, &book->listing, note);
}

/* Adds to the listing, and returns about how many lines that will take. */
static uint32_t list_with(Notebook *book, const Notes *notes, Detail detail)
{
    uint32_t lines = 0;
    uint32_t skipped = 0;
    for (uint32_t at = 0; at < notes->count; at++) {
        const Note *note = &notes->items[at];
        skipped += note->rounds_dropped;
        if (note->kind == PROBE_ROUND && note->count > detail.rounds && !note->is_vital) {
            skipped++;
            at = note->round_end - 1;
            continue;
        }
        if (is_within(note, detail.depth)) {
            if (skipped) list_note(book, (Note){note->site, skipped, .kind = PROBE_GAP});
            list_note(book, *note);
            lines += note->kind != PROBE_ARGUMENT;
        }
        skipped = 0;
    }
    return lines;
}

/* False if there is none less. */
static bool lessen(Detail *detail)
{
    if (detail->rounds > 1)
        detail->rounds = detail->rounds > FIRST_ROUNDS ? FIRST_ROUNDS : 1;
    else if (detail->depth)
        detail->depth--;
    else
        return false;
    return true;
}

static void list_trace(Notebook *book, const NoteList *list)
{
    Notes *listing = &book->listing;
    uint32_t start = listing->count;
    Detail detail = {UINT32_MAX, 0};
    ARRAY_FOR(i, &list->notes)
        detail.depth = MAX(detail.depth, site_depth(list->notes.items[i].site));
    while (list_with(book, &list->notes, detail) > book->options.most_lines && lessen(&detail))
        listing->count = start;

    /* One gap, after the first note, tells of all that was left out. */
    uint64_t missing = list->notes.count + list->dropped;
    for (uint32_t i = start; i < listing->count; i++)
        missing -= listing->items[i].kind != PROBE_GAP;
    if (!missing) return;
    ARRAY_RESERVE(&book->listing_arena, listing, 1);
    Note *first = &listing->items[start];
    memmove(first + 1, first, (listing->count++ - start) * sizeof *first);
    first[1] = (Note){first->site, missing, .kind = PROBE_GAP};
}

void traces_list(Notebook *book)
{
    uint64_t count = book->trace_count;
    for (uint64_t i = count - MIN(count, MOST_TRACES); i < count; i++)
        list_trace(book, &book->traces[i % MOST_TRACES].list);
}
