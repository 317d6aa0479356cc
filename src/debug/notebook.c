/* notebook.c - takes the notes of prints, faults and costs, and hands the rest to trace.c.
 *
 * Lanes come in whatever order the rasterizer likes.  So where only some notes are kept, those are
 * of the first invocations by draw, stage, row and column. */
#include "debug/notebook.h"

#include "base/hash.h"
#include "lang/eval.h"

#include <math.h>
#include <stdlib.h>

_Static_assert((int)PROBE_COST == (int)SHALE_EVENT_COST, "a ShaleEventKind is a ProbeKind");

enum {
    DEFAULT_MOST_LINES = 1000,
    FAULT_KINDS = PROBE_BIT(PROBE_UNSET + 1) - PROBE_BIT(PROBE_NOT_FINITE),
    TRACE_KINDS = (PROBE_BIT(PROBE_COST) - 1) | PROBE_BIT(PROBE_LOOP),
};

/* ---- Notes ---- */

static Note note_of(const Notebook *book, const Sighting *sighting, uint32_t lane)
{
    Note note = {.site = sighting->site,
                 .draw = book->observer.draw_count,
                 .kind = probe_kind(sighting->site->inst)};
    for (uint32_t axis = 0; axis < 3; axis++)
        note.invocation[axis] = sighting->lanes->invocation[axis][lane];
    return note;
}

Note *notebook_add(const Notebook *book, NoteList *list, const Sighting *sighting, uint32_t lane)
{
    ARRAY_RESERVE(&list->arena, &list->values, sighting->site->component_count + 1);
    Note note = note_of(book, sighting, lane);
    note.values = list->values.items + list->values.count;
    note.order = list->notes.count + (uint32_t)list->dropped;
    ARRAY_PUSH(&list->arena, &list->notes, note);
    sighting_read(sighting, lane, note.values);
    list->values.count += sighting->site->component_count;
    return &ARRAY_LAST(&list->notes);
}

Note *notebook_first_of(NoteList *list, const Inst *probe)
{
    uint32_t hash = hash_finish(hash_mix(0, (uintptr_t)probe));
    table_reserve(&list->arena, &list->by_inst, list->by_inst.count + 1);
    TableProbe search = table_probe(&list->by_inst, hash);
    for (uint32_t number; (number = table_next(&search)) != 0;)
        if (number <= list->notes.count && list->notes.items[number - 1].site->inst == probe)
            return &list->notes.items[number - 1];
    table_put(&list->by_inst, &search, list->notes.count + 1);
    return NULL;
}

static Stage stage_of(const ProbeSite *site)
{
    return site->module->interface->dialect.stage;
}

static int compare_numbers(uint64_t x, uint64_t y)
{
    return (x > y) - (x < y);
}

static int compare_invocations(const Note *x, const Note *y)
{
    int order = compare_numbers(x->draw, y->draw);
    if (!order) order = compare_numbers(stage_of(x->site), stage_of(y->site));
    for (uint32_t axis = 3; axis-- && !order;)
        order = compare_numbers(x->invocation[axis], y->invocation[axis]);
    return order;
}

static int compare_notes(const void *x, const void *y)
{
    int order = compare_invocations(x, y);
    return order ? order : compare_numbers(((const Note *)x)->order, ((const Note *)y)->order);
}

static void sort_notes(Notes *notes, int (*compare)(const void *x, const void *y))
{
    if (notes->count) qsort(notes->items, notes->count, sizeof *notes->items, compare);
}

/* ---- Prints ---- */

static void keep_first_prints(Notebook *book)
{
    NoteList *list = &book->lists[LIST_PRINTS];
    sort_notes(&list->notes, compare_notes);
    if (list->notes.count <= book->options.most_lines) return;
    list->dropped += list->notes.count - book->options.most_lines;
    list->notes.count = book->options.most_lines;
    book->last_print = ARRAY_LAST(&list->notes);
}

static void add_print(Notebook *book, const Sighting *sighting, uint32_t lane)
{
    NoteList *list = &book->lists[LIST_PRINTS];
    Note note = note_of(book, sighting, lane);
    if (list->dropped && compare_invocations(&note, &book->last_print) >= 0) {
        list->dropped++;
        return;
    }
    notebook_add(book, list, sighting, lane);
    if (list->notes.count / 2 >= book->options.most_lines) keep_first_prints(book);
}

/* ---- Faults ---- */

/* 0 if it is finite, 1 if infinite, and 2 for NaN: the worst of all components, or of one. */
static int badness(const Type *type, const Scalar *value, const uint32_t *component)
{
    int worst = 0;
    for (uint32_t i = 0; i < type->components && scalar_is_float(type->scalar); i++) {
        if (component && type->components > 1 && i != *component) continue;
        double number = scalar_as_double(type->scalar, value[i]);
        worst = MAX(worst, isnan(number) ? 2 : isinf(number) ? 1 : 0);
    }
    return worst;
}

/* Whether the result is worse than what it was computed from. */
static bool makes_bad_number(const Sighting *sighting, uint32_t lane)
{
    const ProbeSite *site = sighting->site;
    Scalar values[8 * MAX_BASIC_COMPONENTS];
    if (site->component_count > COUNT_OF(values)) return true;
    sighting_read(sighting, lane, values);
    const Type *type = site->types[site->value_count - 1];
    const Scalar *result = values + site->component_count - type->components;
    for (uint32_t i = 0; i < type->components; i++) {
        int given = 0;
        const Scalar *operand = values;
        for (uint32_t j = 0; operand < result; operand += site->types[j++]->components)
            given = MAX(given, badness(site->types[j], operand,
                                       site->inst->probe->is_by_component ? &i : NULL));
        if (badness(type, result, &i) > given) return true;
    }
    return false;
}

static void add_fault(Notebook *book, const Sighting *sighting, uint32_t lane)
{
    NoteList *list = &book->lists[LIST_FAULTS];
    Note *first = notebook_first_of(list, sighting->site->inst);
    if (!first) first = notebook_add(book, list, sighting, lane);
    Note note = note_of(book, sighting, lane);
    note.values = first->values;
    note.count = first->count;
    if (!first->count || compare_invocations(&note, first) < 0) {
        note.order = book->fault_clock++;
        *first = note;
        sighting_read(sighting, lane, note.values);
    }
    first->count++;
}

/* ---- Costs ---- */

const uint64_t *notebook_pixel_costs(Notebook *book)
{
    uint32_t width = book->options.width;
    uint32_t height = book->options.height;
    for (uint32_t lane = 0; lane < OBSERVED_LANES && book->pixel_costs; lane++) {
        uint32_t x = book->run.invocation[0][lane];
        uint32_t y = book->run.invocation[1][lane];
        size_t row = book->counts_from_top ? height - 1 - y : y;
        if (x < width && y < height) book->pixel_costs[row * width + x] += book->run_costs[lane];
        book->run_costs[lane] = 0;
    }
    return book->pixel_costs;
}

static void begin_run(Notebook *book, const Sighting *sighting)
{
    notebook_pixel_costs(book);
    book->run = *sighting->lanes;
}

static void add_cost(Notebook *book, const Sighting *sighting)
{
    const uint32_t *mask = sighting->lanes->mask;
    const Inst *inst = sighting->site->inst;
    NoteList *list = &book->lists[LIST_COSTS];
    Note *note = notebook_first_of(list, inst);
    if (!note) note = notebook_add(book, list, sighting, 0);
    uint32_t pixel_cost = stage_of(sighting->site) == STAGE_FRAGMENT ? inst->probe->cost : 0;
    uint32_t count = 0;
    for (uint32_t lane = 0; lane < OBSERVED_LANES; lane++) {
        count += mask[lane] & 1;
        book->run_costs[lane] += mask[lane] & pixel_cost;
    }
    note->count += (uint64_t)count * inst->probe->cost;
}

static int compare_costs(const void *x, const void *y)
{
    int order = compare_numbers(((const Note *)y)->count, ((const Note *)x)->count);
    return order ? order : compare_numbers(((const Note *)x)->order, ((const Note *)y)->order);
}

static void merge_lines(Notebook *book)
{
    Arena *arena = &book->listing_arena;
    Names lines = {.arena = arena};
    PointerMap by_line = {0};
    Note *end = book->listing.items;
    ARRAY_FOR(i, &book->listing) {
        Note note = book->listing.items[i];
        Location at = source_locate_line(book->sources, note.site->inst->pos);
        const char *key = arena_format(arena, "%u %s", (unsigned)at.line, at.file);
        const Name *line = name_intern_string(&lines, key);
        Note *merged = pointer_map_get(&by_line, line);
        if (!merged) {
            *(merged = end++) = (Note){note.site, .order = UINT32_MAX, .kind = PROBE_COST};
            pointer_map_put(arena, &by_line, line, merged);
        }
        merged->count += note.count;
        if (note.site->inst->pos < merged->order) merged->site = note.site;
        merged->order = merged->site->inst->pos;
    }
    book->listing.count = (uint32_t)(end - book->listing.items);
}

/* ---- The notebook ---- */

static bool is_followed(const Observer *observer, const Sighting *sighting, uint32_t lane)
{
    for (uint32_t axis = 0; axis < 3; axis++)
        if (sighting->lanes->invocation[axis][lane] != observer->followed[axis]) return false;
    return stage_of(sighting->site) == observer->followed_stage;
}

static void notice(Observer *observer, const Sighting *sighting)
{
    Notebook *book = (Notebook *)observer;
    ProbeKind kind = probe_kind(sighting->site->inst);
    bool is_of_all = observer->kinds_of_all & PROBE_BIT(kind);
    book->listed = LIST_NONE;
    if (kind == PROBE_START && is_of_all) begin_run(book, sighting);
    if (kind == PROBE_COST) {
        add_cost(book, sighting);
        return;
    }
    for (uint32_t lane = 0; lane < OBSERVED_LANES; lane++) {
        if (!sighting->lanes->mask[lane]) continue;
        if (kind == PROBE_NOT_FINITE && !makes_bad_number(sighting, lane)) continue;
        if (kind == PROBE_RESULT)
            notebook_add(book, &book->lists[LIST_RESULTS], sighting, lane);
        else if (book->options.notes & SHALE_DEBUG_TRACE && is_followed(observer, sighting, lane))
            traces_add(book, sighting, lane);
        if (is_of_all && kind == PROBE_PRINT) add_print(book, sighting, lane);
        if (is_of_all && probe_kind_is_fault(kind)) add_fault(book, sighting, lane);
    }
}

void notebook_open(Notebook *book, Arena *arena, const ShaleDebugOptions *options,
                   const Sources *sources)
{
    uint32_t notes = options->notes;
    *book = (Notebook){.options = *options, .sources = sources, .listed = LIST_NONE};
    book->observer = (Observer){
        .notice = notice,
        .kinds_of_all =
            (notes & SHALE_DEBUG_PRINTS ? PROBE_BIT(PROBE_PRINT) : 0) |
            (notes & SHALE_DEBUG_FAULTS ? FAULT_KINDS : 0) |
            (notes & SHALE_DEBUG_COSTS ? PROBE_BIT(PROBE_COST) | PROBE_BIT(PROBE_START) : 0),
        .kinds_of_followed =
            (notes & SHALE_DEBUG_TRACE ? TRACE_KINDS : 0) | PROBE_BIT(PROBE_RESULT),
    };
    if (!options->most_lines) book->options.most_lines = DEFAULT_MOST_LINES;
    if (notes & SHALE_DEBUG_COSTS && options->width && options->height)
        book->pixel_costs =
            arena_take_zeroed(arena, options->height, options->width * sizeof(uint64_t));
    book->listing_arena = arena_open(arena->heap);
    for (ListKind kind = 0; kind < LIST_NONE; kind++)
        book->lists[kind].arena = arena_open(arena->heap);
}

void notebook_forget(Notebook *book, ListKind kind)
{
    NoteList *list = &book->lists[kind];
    arena_close(&list->arena);
    *list = (NoteList){.arena = list->arena};
    book->listed = LIST_NONE;
    if (kind == LIST_TRACE) traces_forget(book);
    if (kind == LIST_COSTS && notebook_pixel_costs(book))
        memset(book->pixel_costs, 0, sizeof(uint64_t) * book->options.width * book->options.height);
}

const Notes *notebook_list(Notebook *book, ListKind kind)
{
    const NoteList *list = &book->lists[kind];
    if (book->listed == kind) return &book->listing;
    book->listed = LIST_NONE;
    arena_close(&book->listing_arena);
    book->listing = (Notes){0};
    if (kind == LIST_PRINTS) keep_first_prints(book);
    if (kind == LIST_TRACE) traces_list(book);
    ARRAY_FOR(i, &list->notes)
        ARRAY_PUSH(&book->listing_arena, &book->listing, list->notes.items[i]);
    if (kind == LIST_PRINTS && list->dropped)
        ARRAY_PUSH(&book->listing_arena, &book->listing,
                   (Note){book->last_print.site, list->dropped, .kind = PROBE_GAP});
    if (kind == LIST_FAULTS) sort_notes(&book->listing, compare_notes);
    if (kind == LIST_COSTS) {
        merge_lines(book);
        sort_notes(&book->listing, compare_costs);
    }
    book->listed = kind;
    return &book->listing;
}
