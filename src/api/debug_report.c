/* debug_report.c - a debugger's notes as text for a terminal, or as JSON.
 *
 * Faults read as the compiler's errors do.  A trace has a row for each line that runs, with a bar
 * for each call that it is in, and what happened there as a comment:
 *
 *     sea.frag:31       float d = map(p);
 *     sea.frag:5    | float map(vec3 p) {          // p = (0.0, 0.0, 1.5)
 *     sea.frag:6    |     return length(p) - 1.0;  // returns 0.5
 *     sea.frag:31       float d = map(p);          // d = 0.5 */
#include "api/debug.h"

#include "base/number.h"
#include "base/unicode.h"

#include <math.h>

enum {
    JSON_VERSION = 1,
    SOURCE_BYTES = 100, /* of a line that are shown */
    COMMENT_COLUMN = 48,
    COSTLIEST_LINES = 10,
    MOST_CALLS_NAMED = 6,
};

#define FAINT "\033[2m"
#define COMMENT_COLOR "\033[36m"
#define FAULT_COLOR "\033[1;31m"
#define PLAIN "\033[0m"

static const char KIND_NAMES[][12] = {
    "start",      "input",  "output", "argument", "assignment", "statement", "condition",
    "enter",      "return", "round",  "loop-end", "discard",    "gap",       "print",
    "not-finite", "domain", "index",  "unset",    "cost",
};

_Static_assert(COUNT_OF(KIND_NAMES) == SHALE_EVENT_COST + 1, "each ShaleEventKind has a name");

typedef struct Reporter {
    Text *out;
    const Notebook *book;
    ListKind kind;
    const Notes *notes;
    bool has_color;
    Arena scratch;     /* for one event */
    size_t file_width; /* of the longest name of a file, so that lines from includes line up */
} Reporter;

static ShaleEvent event_at(Reporter *reporter, uint32_t index)
{
    arena_close(&reporter->scratch);
    return note_describe(&reporter->scratch, reporter->book->sources,
                         &reporter->notes->items[index]);
}

static void set_color(const Reporter *reporter, const char *escape)
{
    if (reporter->has_color) text_add(reporter->out, escape);
}

static void add_text(Text *out, const char *text)
{
    text_add_visible(out, text, strlen(text), 0);
}

/* ---- Source text ---- */

typedef struct Excerpt {
    const char *start;
    size_t length;
    bool is_cut;
} Excerpt;

/* The line without its comment; or, of a long one, the part from the note on. */
static Excerpt excerpt_at(const Reporter *reporter, uint32_t index)
{
    Location at =
        source_locate(reporter->book->sources, reporter->notes->items[index].site->inst->pos);
    if (!at.file) return (Excerpt){"", 0, false};
    const char *line = at.line_text;
    size_t first = MIN(at.column - 1, at.line_length);
    size_t end = first;
    while (end < at.line_length && end <= first + SOURCE_BYTES &&
           (strncmp(line + end, "//", 2) != 0 || memchr(line + first, '"', end - first)))
        end++;
    while (end > first && (line[end - 1] == ' ' || line[end - 1] == '\t'))
        end--;
    if (first < SOURCE_BYTES / 2 || end <= SOURCE_BYTES) first = 0;
    size_t length = MIN(end - first, SOURCE_BYTES);
    while (length < end - first && (line[first + length] & 0xC0) == 0x80)
        length++;
    return (Excerpt){line + first, length, length < end - first};
}

/* Returns its width. */
static size_t add_excerpt(Text *out, Excerpt excerpt)
{
    size_t width = text_add_visible(out, excerpt.start, excerpt.length, 0);
    return text_add_visible(out, "...", excerpt.is_cut ? 3 : 0, width);
}

/* Without its folders.  Returns its width. */
static size_t add_file(Text *out, const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    return text_add_visible(out, name, strlen(name), 0);
}

/* A name that shale makes up, such as <expression>, is long and on few rows, so it juts out. */
static void measure_files(Reporter *reporter, uint32_t note_count)
{
    for (uint32_t i = 0; i < note_count; i++) {
        const char *file = event_at(reporter, i).file;
        Text unseen = text_open(&reporter->scratch);
        size_t width = file && file[0] != '<' ? add_file(&unseen, file) : 0;
        reporter->file_width = MAX(reporter->file_width, width);
    }
}

static void add_place(const Reporter *reporter, const ShaleEvent *event)
{
    set_color(reporter, FAINT);
    size_t width = add_file(reporter->out, event->file);
    text_format(reporter->out, ":%-4u ", (unsigned)event->line);
    for (; width < reporter->file_width; width++)
        text_add_char(reporter->out, ' ');
    for (uint32_t i = 0; reporter->kind == LIST_TRACE && i < event->depth; i++)
        text_add(reporter->out, "| ");
    set_color(reporter, PLAIN);
}

/* ---- Traces ---- */

/* The line that is being written. */
typedef struct TraceRow {
    bool is_open;
    const char *source; /* NULL if nothing may join it */
    uint32_t depth;
    size_t width; /* of its source */
    bool has_comment, has_round;
} TraceRow;

static void end_row(const Reporter *reporter, TraceRow *row)
{
    if (row->is_open) text_add_char(reporter->out, '\n');
    *row = (TraceRow){0};
}

static void add_comment(const Reporter *reporter, TraceRow *row, const ShaleEvent *event)
{
    Text *out = reporter->out;
    bool is_fault = probe_kind_is_fault((ProbeKind)event->kind);
    if (!*event->text && event->kind != SHALE_EVENT_PRINT) return;
    if (!row->has_comment)
        text_add_repeated(out, ' ', COMMENT_COLUMN - MIN(row->width, COMMENT_COLUMN));
    set_color(reporter, is_fault ? FAULT_COLOR : COMMENT_COLOR);
    text_add(out, !row->has_comment ? "  // " : event->kind == SHALE_EVENT_ARGUMENT ? ", " : "; ");
    text_add(out, is_fault ? "FAULT: " : event->kind == SHALE_EVENT_PRINT ? "prints " : "");
    add_text(out, event->text);
    set_color(reporter, PLAIN);
    row->has_comment = true;
}

/* False for an event that belongs to a line of the source. */
static bool add_lone_event(const Reporter *reporter, TraceRow *row, const ShaleEvent *event)
{
    Text *out = reporter->out;
    if (event->kind > SHALE_EVENT_OUTPUT && event->kind != SHALE_EVENT_GAP) return false;
    end_row(reporter, row);
    if (event->kind == SHALE_EVENT_START && !reporter->book->names_invocations) return true;
    if (event->kind == SHALE_EVENT_START) text_add(out, out->length ? "\ntrace of " : "trace of ");
    if (event->kind == SHALE_EVENT_INPUT) text_add(out, "in ");
    if (event->kind == SHALE_EVENT_OUTPUT) text_add(out, "out ");
    if (event->kind == SHALE_EVENT_GAP) text_add(out, "... ");
    add_text(out, event->text);
    text_add_char(out, '\n');
    return true;
}

static void report_trace(Reporter *reporter)
{
    measure_files(reporter, reporter->notes->count);
    TraceRow row = {0};
    for (uint32_t i = 0; i < reporter->notes->count; i++) {
        ShaleEvent event = event_at(reporter, i);
        if (add_lone_event(reporter, &row, &event)) continue;
        Excerpt excerpt = excerpt_at(reporter, i);
        bool is_round = event.kind == SHALE_EVENT_ROUND;
        if (excerpt.start != row.source || event.depth != row.depth ||
            (is_round && row.has_round) || event.kind == SHALE_EVENT_ENTER) {
            end_row(reporter, &row);
            add_place(reporter, &event);
            row =
                (TraceRow){true, excerpt.start, event.depth,
                           .width = 2 * (size_t)event.depth + add_excerpt(reporter->out, excerpt)};
        }
        row.has_round |= is_round;
        add_comment(reporter, &row, &event);
    }
    end_row(reporter, &row);
}

/* ---- Prints, faults and costs ---- */

static void report_prints(Reporter *reporter)
{
    Text *out = reporter->out;
    for (uint32_t i = 0; i < reporter->notes->count; i++) {
        ShaleEvent event = event_at(reporter, i);
        if (event.kind == SHALE_EVENT_GAP)
            text_add(out, "... ");
        else if (reporter->book->names_invocations)
            text_format(out, "%s: ", event_invocation_name(&reporter->scratch, &event));
        for (const char *line = event.text;; line++) {
            size_t length = strcspn(line, "\n");
            text_add_visible(out, line, length, 0);
            text_add_char(out, '\n');
            line += length;
            if (!*line) break;
        }
    }
}

static void diagnose_fault(Reporter *reporter, Diagnostics *diag, uint32_t index)
{
    const Note *note = &reporter->notes->items[index];
    ShaleEvent event = event_at(reporter, index);
    Span span = span_at(note->site->inst->pos);
    diag_error(diag, span, "%s", event.text);
    const char *invocation = event_invocation_name(&reporter->scratch, &event);
    if (event.count > 1)
        diag_note(diag, span, "first at %s; %llu times in all", invocation,
                  (unsigned long long)event.count);
    else if (reporter->book->names_invocations)
        diag_note(diag, span, "at %s", invocation);

    const LaneCall *call = note->site->call;
    for (uint32_t i = 0; i < MOST_CALLS_NAMED && call && call->caller; i++, call = call->caller)
        diag_note(diag, span_at(call->pos), "in '%s', called from here", call->callee->text);
    if (note->kind != PROBE_UNSET) return;
    const Variable *origin = note_unset_origin(note);
    if (origin->name && origin->span.begin && !origin->builtin)
        diag_note(diag, origin->span, "'%s' is declared here", origin->name->text);
}

static void report_faults(Reporter *reporter, const ShaleRenderOptions *options)
{
    Context context;
    context_init(&context, reporter->scratch.heap);
    context.sources = *reporter->book->sources;
    for (uint32_t i = 0; i < reporter->notes->count; i++)
        diagnose_fault(reporter, &context.diag, i);
    Messages messages = {0};
    messages_collect(&messages, &context, NULL);
    messages_render(reporter->out, &messages, &context.diag, options);
    arena_close(&context.arena);
}

static void add_share(Text *out, uint64_t part, uint64_t whole)
{
    unsigned thousandths = (unsigned)((double)part / (double)whole * 1000 + 0.5);
    text_format(out, "%3u.%u%%  ", thousandths / 10, thousandths % 10);
}

static void report_costs(Reporter *reporter)
{
    const Notes *notes = reporter->notes;
    uint64_t total = 0;
    ARRAY_FOR(i, notes)
        total += notes->items[i].count;
    uint64_t rest = total;
    uint32_t listed = MIN(notes->count, COSTLIEST_LINES);
    measure_files(reporter, listed);
    for (uint32_t i = 0; i < listed; i++) {
        ShaleEvent event = event_at(reporter, i);
        Excerpt excerpt = excerpt_at(reporter, i);
        size_t indentation = MIN(strspn(excerpt.start, " \t"), excerpt.length);
        add_share(reporter->out, event.count, total);
        add_place(reporter, &event);
        add_excerpt(reporter->out, (Excerpt){excerpt.start + indentation,
                                             excerpt.length - indentation, excerpt.is_cut});
        text_add_char(reporter->out, '\n');
        rest -= event.count;
    }
    if (!rest) return;
    add_share(reporter->out, rest, total);
    text_add(reporter->out, "in other lines\n");
}

/* ---- JSON ---- */

static void add_json_text(Text *out, const char *key, const char *text)
{
    if (!text) return;
    text_format(out, ",\"%s\":", key);
    text_add_json_string(out, text);
}

/* JSON has no NaN or infinity, so those are strings. */
static void add_json_value(Text *out, const ShaleValue *value)
{
    text_add(out, ",\"value\":{\"numbers\":[");
    for (size_t i = 0; i < value->count; i++) {
        const char *quote = isfinite(value->numbers[i]) ? "" : "\"";
        text_format(out, "%s%s", i ? "," : "", quote);
        number_print_double(out, value->numbers[i]);
        text_add(out, quote);
    }
    text_add_char(out, ']');
    add_json_text(out, "type", value->type);
    add_json_text(out, "text", value->text);
    text_add_char(out, '}');
}

static void report_json(Reporter *reporter)
{
    Text *out = reporter->out;
    for (uint32_t i = 0; i < reporter->notes->count; i++) {
        ShaleEvent event = event_at(reporter, i);
        text_format(out, "{\"version\":%d,\"kind\":\"%s\",\"stage\":\"%s\"", JSON_VERSION,
                    KIND_NAMES[event.kind], shale_stage_name(event.stage));
        if (event.kind != SHALE_EVENT_GAP && event.kind != SHALE_EVENT_COST)
            text_format(out, ",\"invocation\":[%u,%u,%u]", (unsigned)event.invocation[0],
                        (unsigned)event.invocation[1], (unsigned)event.invocation[2]);
        add_json_text(out, "file", event.file);
        text_format(out, ",\"line\":%u,\"column\":%u,\"depth\":%u", (unsigned)event.line,
                    (unsigned)event.column, (unsigned)event.depth);
        Excerpt excerpt = excerpt_at(reporter, i);
        add_json_text(out, "source",
                      arena_string(&reporter->scratch, excerpt.start, excerpt.length));
        add_json_text(out, "text", event.text);
        add_json_text(out, "name", event.name);
        if (event.value.type) add_json_value(out, &event.value);
        if (event.count) text_format(out, ",\"count\":%llu", (unsigned long long)event.count);
        text_add(out, "}\n");
    }
}

void debug_report(Text *out, Notebook *book, ListKind kind, const ShaleRenderOptions *options)
{
    Reporter reporter = {out,
                         book,
                         kind,
                         notebook_list(book, kind),
                         options->flags & SHALE_RENDER_COLOR,
                         .scratch = arena_open(out->arena->heap)};
    if (options->style == SHALE_RENDER_JSON)
        report_json(&reporter);
    else if (kind == LIST_PRINTS)
        report_prints(&reporter);
    else if (kind == LIST_TRACE)
        report_trace(&reporter);
    else if (kind == LIST_FAULTS)
        report_faults(&reporter, options);
    else
        report_costs(&reporter);
    arena_close(&reporter.scratch);
}
