/* notebook.h - the notes that a debugger takes while shaders run, and how they are read.
 *
 * A note holds a probe's raw values.  Words are found for it only when somebody asks. */
#ifndef SHALE_DEBUG_NOTEBOOK_H
#define SHALE_DEBUG_NOTEBOOK_H

#include "exec/pipeline/observer.h"
#include "shale/debug.h"

typedef struct Note {
    const ProbeSite *site;
    uint64_t count; /* as in ShaleEvent */
    Scalar *values;
    uint32_t draw;
    uint32_t invocation[3];
    union {
        uint32_t order;     /* in which notes were taken */
        uint32_t round_end; /* in a trace: the note after a round */
    };
    uint32_t rounds_dropped; /* just before this one */
    ProbeKind kind : 8;
    bool is_vital; /* in a trace: a fault seen for the first time, or a round that must be shown */
} Note;

typedef ARRAY(Note) Notes;

typedef struct NoteList {
    Arena arena;
    Notes notes;
    ARRAY(Scalar) values; /* when it grows, earlier notes keep the old storage */
    Table by_inst;        /* one more than the index of the first note of each probe */
    uint64_t dropped;     /* notes for which there was no room */
} NoteList;

typedef struct OpenLoop {
    uint32_t depth; /* of calls */
    uint32_t round_count;
    uint32_t round;       /* the note of its current round */
    uint32_t first_value; /* of that round */
} OpenLoop;

/* One run of the followed invocation. */
typedef struct Trace {
    NoteList list;
    ARRAY(OpenLoop) loops;
    uint32_t last_fault; /* the latest note of one that is vital */
    bool is_full;
} Trace;

/* The first four are in the order of ShaleDebugNotes. */
typedef enum ListKind {
    LIST_PRINTS,
    LIST_TRACE,
    LIST_FAULTS,
    LIST_COSTS,
    LIST_RESULTS,
    LIST_NONE,
} ListKind;

/* The lanes of one batch may all be the same pixel, of different primitives. */
enum { MOST_TRACES = OBSERVED_LANES };

typedef struct Notebook {
    Observer observer; /* first, for notice() is given its address */
    ShaleDebugOptions options;
    const Sources *sources;
    bool names_invocations; /* false if only one matters, as when an entry is called */
    bool counts_from_top;   /* gl_FragCoord does */

    NoteList lists[LIST_NONE]; /* but that of LIST_TRACE stays empty */
    Note last_print;           /* that is kept, once some are not */
    uint32_t fault_clock;      /* for the `order` of faults */
    uint64_t *pixel_costs;
    ObservedLanes run; /* of the latest run of `main`, whose costs are not yet among those */
    uint64_t run_costs[OBSERVED_LANES];
    Trace traces[MOST_TRACES]; /* a ring of the latest */
    uint64_t trace_count;
    Trace *trace_of_lane[OBSERVED_LANES];

    Arena listing_arena;
    Notes listing;
    ListKind listed; /* what `listing` holds, unless that has changed since */
} Notebook;

/* notebook.c.  All but those that forget take memory from the heap, which the caller guards. */

void notebook_open(Notebook *book, Arena *arena, const ShaleDebugOptions *options,
                   const Sources *sources);
void notebook_forget(Notebook *book, ListKind kind);

/* The notes that are to be shown, in order.  They last until another list is asked for. */
const Notes *notebook_list(Notebook *book, ListKind kind);

/* Up to date; or NULL.  Takes no memory. */
const uint64_t *notebook_pixel_costs(Notebook *book);

/* Adds a note of one lane. */
NEVER_NULL Note *notebook_add(const Notebook *book, NoteList *list, const Sighting *sighting,
                              uint32_t lane);

/* The first note of the probe; or NULL, and then the next that is added must be one. */
Note *notebook_first_of(NoteList *list, const Inst *probe);

/* trace.c */

void traces_add(Notebook *book, const Sighting *sighting, uint32_t lane);
void traces_forget(Notebook *book);

/* Fills the listing. */
void traces_list(Notebook *book);

/* describe.c.  What these give lies in `arena`. */

ShaleEvent note_describe(Arena *arena, const Sources *sources, const Note *note);

/* As in "pixel 3,4". */
const char *event_invocation_name(Arena *arena, const ShaleEvent *event);

/* The variable that the value in a PROBE_UNSET came from. */
const Variable *note_unset_origin(const Note *note);

static inline bool probe_kind_is_fault(ProbeKind kind)
{
    return kind >= PROBE_NOT_FINITE && kind <= PROBE_UNSET;
}

/* 0 in the author's `main`, which the lowering has put inside its own. */
static inline uint32_t site_depth(const ProbeSite *site)
{
    return site->call ? site->call->depth - 1 : 0;
}

#endif
