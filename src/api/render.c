/* render.c - messages as text for a terminal, or as JSON for an editor.
 *
 *     water.frag:12:17: error: 'uv' has no component 'z'
 *        12 |     float depth = uv.z * scale;
 *           |                      ^
 *
 * A shader's bytes are never passed on as they are: each character is checked, and measured so that
 * the marks line up.  Of a long line, only a window around the start of the range is shown. */
#include "api/messages.h"

#include "base/unicode.h"

enum { JSON_VERSION = 1, WINDOW_BYTES = 160, WINDOW_BYTES_BEFORE = 60 };

#define BOLD "\033[1m"
#define PLAIN "\033[0m"
#define MARK_COLOR "\033[1;32m"
#define ELLIPSIS "..."

static const struct {
    const char *word;
    const char *color;
} SEVERITIES[] = {
    [SEVERITY_NOTE] = {"note", "\033[1;36m"},
    [SEVERITY_WARNING] = {"warning", "\033[1;35m"},
    [SEVERITY_ERROR] = {"error", "\033[1;31m"},
};

typedef struct Renderer {
    Text *out;
    ShaleRenderStyle style;
    bool has_color;
} Renderer;

size_t shale_printable_length(const char *text, size_t length)
{
    size_t printable = 0;
    while (text && printable < length) {
        Character c = unicode_decode(text + printable, length - printable);
        if (!unicode_is_printable(c.code)) break;
        printable += c.size;
    }
    return printable;
}

static void set_color(const Renderer *renderer, const char *escape)
{
    if (renderer->has_color) text_add(renderer->out, escape);
}

static void add_heading(const Renderer *renderer, const Message *message)
{
    Text *out = renderer->out;
    const Location *at = &message->begin;
    if (at->file) {
        set_color(renderer, BOLD);
        text_add_visible(out, at->file, strlen(at->file), 0);
        if (at->column) text_format(out, ":%u:%u", (unsigned)at->line, (unsigned)at->column);
        text_add(out, ": ");
    }
    set_color(renderer, SEVERITIES[message->severity].color);
    text_format(out, "%s: ", SEVERITIES[message->severity].word);
    set_color(renderer, message->severity == SEVERITY_NOTE ? PLAIN : PLAIN BOLD);
    text_add_visible(out, message->text, strlen(message->text), 0);
    if (message->warning)
        text_format(out, " [%s-W%s]", message->severity == SEVERITY_ERROR ? "-Werror," : "",
                    message->warning);
    set_color(renderer, PLAIN);
    text_add_char(out, '\n');
}

/* Moves an offset back to the start of the character that it is in. */
static size_t character_start(const Location *at, size_t offset)
{
    for (int i = 0; i < 3 && offset > 0 && offset < at->line_length; i++) {
        if ((at->line_text[offset] & 0xC0) == 0x80) offset--;
    }
    return offset;
}

/* Offsets into a line, in rising order. */
typedef struct Window {
    size_t first;
    size_t mark_first;
    size_t mark_end;
    size_t end;
} Window;

static Window choose_window(const Message *message)
{
    const Location *at = &message->begin;
    Window window = {.mark_first = MIN(at->column - 1, at->line_length), .end = at->line_length};
    if (at->line_length > WINDOW_BYTES) {
        size_t first = window.mark_first - MIN(window.mark_first, WINDOW_BYTES_BEFORE);
        window.first = character_start(at, first);
        window.end = character_start(at, MIN(first + WINDOW_BYTES, at->line_length));
    }
    size_t mark_end =
        message->end.line_text == at->line_text ? message->end.column - 1 : window.end;
    window.mark_end = MAX(MIN(mark_end, window.end), window.mark_first);
    return window;
}

static void add_source_line(const Renderer *renderer, const Message *message)
{
    Text *out = renderer->out;
    const Location *at = &message->begin;
    const char *line = at->line_text;
    Window window = choose_window(message);

    size_t gutter_start = out->length;
    text_format(out, "%5u", (unsigned)at->line);
    size_t gutter = out->length - gutter_start;
    text_add(out, at->line_length ? " | " : " |");

    size_t caret = text_add_visible(out, ELLIPSIS, window.first ? strlen(ELLIPSIS) : 0, 0);
    caret = text_add_visible(out, line + window.first, window.mark_first - window.first, caret);
    size_t after =
        text_add_visible(out, line + window.mark_first, window.mark_end - window.mark_first, caret);
    text_add_visible(out, line + window.mark_end, window.end - window.mark_end, after);
    text_add(out, window.end < at->line_length ? ELLIPSIS "\n" : "\n");

    text_add_repeated(out, ' ', gutter);
    text_add(out, " | ");
    text_add_repeated(out, ' ', caret);
    set_color(renderer, MARK_COLOR);
    text_add_char(out, '^');
    text_add_repeated(out, '~', after > caret ? after - caret - 1 : 0);
    set_color(renderer, PLAIN);
    text_add_char(out, '\n');
}

static void add_json_fields(Text *out, const Message *message)
{
    text_format(out, "\"severity\":\"%s\",\"message\":", SEVERITIES[message->severity].word);
    text_add_json_string(out, message->text);
    if (message->warning) text_format(out, ",\"warning\":\"%s\"", message->warning);
    if (!message->begin.file) return;
    text_add(out, ",\"file\":");
    text_add_json_string(out, message->begin.file);
    if (!message->begin.column) return;
    text_format(out, ",\"line\":%u,\"column\":%u,\"end_line\":%u,\"end_column\":%u",
                (unsigned)message->begin.line, (unsigned)message->begin.column,
                (unsigned)message->end.line, (unsigned)message->end.column);
}

static bool starts_at_same_place(const Message *a, const Message *b)
{
    return a->begin.line_text == b->begin.line_text && a->begin.column == b->begin.column;
}

/* A group is a message and its notes. */
static void add_group(const Renderer *renderer, const Message *group, uint32_t count)
{
    Text *out = renderer->out;
    if (renderer->style != SHALE_RENDER_JSON) {
        for (uint32_t i = 0; i < count; i++) {
            add_heading(renderer, &group[i]);
            bool is_repeat = i > 0 && starts_at_same_place(&group[i - 1], &group[i]);
            if (renderer->style == SHALE_RENDER_FULL && group[i].shows_source && !is_repeat)
                add_source_line(renderer, &group[i]);
        }
        return;
    }
    text_format(out, "{\"version\":%d,", JSON_VERSION);
    add_json_fields(out, &group[0]);
    text_add(out, ",\"notes\":[");
    for (uint32_t i = 1; i < count; i++) {
        text_add(out, i > 1 ? ",{" : "{");
        add_json_fields(out, &group[i]);
        text_add_char(out, '}');
    }
    text_add(out, "]}\n");
}

static void add_unlisted(const Renderer *renderer, Severity severity, uint32_t count)
{
    if (!count) return;
    const char *text = arena_format(renderer->out->arena, "%u more %s%s not shown", (unsigned)count,
                                    SEVERITIES[severity].word, count == 1 ? " is" : "s are");
    add_group(renderer, &(Message){.severity = SEVERITY_NOTE, .text = text}, 1);
}

void messages_render(Text *out, const Messages *messages, const Diagnostics *diag,
                     const ShaleRenderOptions *options)
{
    Renderer renderer = {out, options->style, options->flags & SHALE_RENDER_COLOR};
    const Message *list = messages->list.items;
    uint32_t listed[COUNT_OF(SEVERITIES)] = {0};
    for (uint32_t first = 0, end; first < messages->list.count; first = end) {
        end = first + 1;
        while (end < messages->list.count && list[end].severity == SEVERITY_NOTE)
            end++;
        add_group(&renderer, &list[first], end - first);
        listed[list[first].severity]++;
    }
    add_unlisted(&renderer, SEVERITY_WARNING, diag->warning_count - listed[SEVERITY_WARNING]);
    add_unlisted(&renderer, SEVERITY_ERROR, diag->error_count - listed[SEVERITY_ERROR]);
}
