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

static void end_round(Notebook *book, const OpenLoop *loop, bool is_last)
{
    Notes *notes = &book->lists[LIST_TRACE].notes;
    if (!loop->round) return;
    notes->items[loop->round].round_end = notes->count;
    notes->items[loop->round].is_vital = is_last || book->trace.last_fault > loop->round;
}

static void leave_loops(Notebook *book, uint32_t least_depth)
{
    TraceState *trace = &book->trace;
    while (trace->loops.count && ARRAY_LAST(&trace->loops).depth >= least_depth)
        end_round(book, &ARRAY_POP(&trace->loops), true);
}

static void add_round(Notebook *book, const Sighting *sighting, uint32_t lane)
{
    NoteList *list = &book->lists[LIST_TRACE];
    OpenLoop *loop = &ARRAY_LAST(&book->trace.loops);
    end_round(book, loop, false);
    const Note *before = &list->notes.items[loop->round];
    uint32_t dropped = 0;
    if (list->notes.count > long_record(book) && loop->round_count > FIRST_ROUNDS &&
        !before->is_vital) {
        dropped = before->rounds_dropped + 1;
        list->values.count = before->first_value;
        list->notes.count = loop->round;
    }
    Note *round = notebook_add(book, LIST_TRACE, sighting, lane);
    round->count = ++loop->round_count;
    round->rounds_dropped = dropped;
    round->is_vital = true; /* until it ends, which it may never do */
    loop->round = list->notes.count - 1;
}

void trace_add(Notebook *book, const Sighting *sighting, uint32_t lane)
{
    NoteList *list = &book->lists[LIST_TRACE];
    TraceState *trace = &book->trace;
    ProbeKind kind = probe_kind(sighting->site->inst);
    if (list->dropped || list->notes.count > 4 * long_record(book)) {
        list->dropped += kind != PROBE_OUTPUT && kind != PROBE_DISCARD;
        if (kind != PROBE_OUTPUT && kind != PROBE_DISCARD) return;
    }
    if (kind == PROBE_LOOP) {
        ARRAY_PUSH(&list->arena, &trace->loops, (OpenLoop){.depth = site_depth(sighting->site)});
        return;
    }
    if (kind == PROBE_ROUND) {
        add_round(book, sighting, lane);
        return;
    }
    uint32_t rounds = kind == PROBE_LOOP_END ? ARRAY_LAST(&trace->loops).round_count : 0;
    if (kind == PROBE_LOOP_END) end_round(book, &ARRAY_POP(&trace->loops), true);
    if (kind == PROBE_START) leave_loops(book, 0);
    bool is_new_fault = probe_kind_is_fault(kind) && !notebook_first_of(list, sighting->site->inst);
    if (is_new_fault) trace->last_fault = list->notes.count;
    Note *note = notebook_add(book, LIST_TRACE, sighting, lane);
    note->count = rounds;
    note->is_vital = is_new_fault;
    if (kind == PROBE_RETURN) leave_loops(book, site_depth(sighting->site));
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

/* Fills the listing, and returns about how many lines it will take. */
static uint32_t list_with(Notebook *book, Detail detail)
{
    const Notes *notes = &book->lists[LIST_TRACE].notes;
    uint32_t lines = 0;
    uint32_t skipped = 0;
    book->listing.count = 0;
    for (uint32_t at = 0; at < notes->count; at++) {
        const Note *note = &notes->items[at];
        skipped += note->rounds_dropped;
        if (note->kind == PROBE_ROUND && note->count > detail.rounds && !note->is_vital) {
            skipped++;
            at = note->round_end - 1;
            continue;
        }
        if (is_within(note, detail.depth)) {
            if (skipped)
                ARRAY_PUSH(&book->listing_arena, &book->listing,
                           (Note){note->site, skipped, .kind = PROBE_GAP});
            ARRAY_PUSH(&book->listing_arena, &book->listing, *note);
            lines += note->kind != PROBE_ARGUMENT;
        }
        skipped = 0;
    }
    return lines;
}

void trace_list(Notebook *book)
{
    const NoteList *list = &book->lists[LIST_TRACE];
    Detail detail = {UINT32_MAX, 0};
    ARRAY_FOR(i, &list->notes)
        detail.depth = MAX(detail.depth, site_depth(list->notes.items[i].site));
    while (list_with(book, detail) > book->options.most_lines &&
           (detail.depth || detail.rounds > 1)) {
        if (detail.rounds > 1)
            detail.rounds = detail.rounds > FIRST_ROUNDS ? FIRST_ROUNDS : 1;
        else
            detail.depth--;
    }

    /* One gap, after the start, tells of all that was left out. */
    uint64_t missing = list->notes.count + list->dropped;
    ARRAY_FOR(i, &book->listing)
        missing -= book->listing.items[i].kind != PROBE_GAP;
    if (!missing) return;
    Notes *listing = &book->listing;
    ARRAY_RESERVE(&book->listing_arena, listing, 1);
    memmove(listing->items + 1, listing->items, listing->count++ * sizeof(Note));
    listing->items[1] = (Note){listing->items[0].site, missing, .kind = PROBE_GAP};
}
