/* describe.c - puts a note into words. */
#include "debug/instrument.h"
#include "debug/notebook.h"
#include "lang/eval.h"
#include "lang/print_format.h"

/* The values of a note that have not been used yet. */
typedef struct Values {
    const Type *const *types;
    uint32_t count;
    const Scalar *components;
} Values;

static Constant take_value(Values *values)
{
    Constant value = {*values->types++, values->components};
    values->count--;
    values->components += value.type->components;
    return value;
}

/* Names the members of structs.  Puts the components at `numbers`, and returns their end.
 * Recursion is bounded by LIMIT_MAX_TYPE_DEPTH. */
static double *add_value(Text *out, Constant value, double *numbers)
{
    const Type *type = value.type;
    if (type_is_basic(type)) {
        constant_print(out, type, value.value);
        for (uint32_t i = 0; i < type->components; i++)
            *numbers++ = scalar_as_double(type->scalar, value.value[i]);
        return numbers;
    }
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        text_add(out, i ? ", " : "{");
        if (type->record) text_format(out, "%s: ", type->record->members[i].name->text);
        numbers = add_value(out, (Constant){type_part(type, i), value.value}, numbers);
        value.value += type_part(type, i)->components;
    }
    text_add_char(out, '}');
    return numbers;
}

static ShaleValue describe_value(Arena *arena, Constant value)
{
    Text text = text_open(arena);
    double *numbers = ARENA_TAKE_N(arena, double, value.type->components);
    add_value(&text, value, numbers);
    return (ShaleValue){type_name(arena, value.type), text_string(&text), numbers,
                        value.type->components};
}

static const char *fill_holes(Arena *arena, const char *pattern, Values *values)
{
    Text text = text_open(arena);
    for (; *pattern; pattern++) {
        if (*pattern != *PROBE_HOLE) {
            text_add_char(&text, *pattern);
            continue;
        }
        Constant value = take_value(values);
        constant_print(&text, value.type, value.value);
    }
    return text_string(&text);
}

static void add_printed(Text *out, const char *format, Values values)
{
    Constant *args = ARENA_TAKE_N(out->arena, Constant, values.count);
    uint32_t count = values.count;
    for (uint32_t i = 0; i < count; i++)
        args[i] = take_value(&values);
    print_format_apply(out, format, args, count);
    if (out->length && out->bytes[out->length - 1] == '\n') out->length--;
}

const Variable *note_unset_origin(const Note *note)
{
    const Scalar *mark = note->values;
    while (!mark->bits)
        mark++;
    return unset_origin(note->site->module, scalar_float(*mark));
}

static void add_unset(Text *out, const Note *note)
{
    const Variable *origin = note_unset_origin(note);
    text_format(out, "an unset value from '%s' %s", origin->name ? origin->name->text : "?",
                note->site->inst->probe->text);
    Swizzle marked = SWIZZLE_EMPTY;
    for (uint32_t i = 0; i < note->site->component_count; i++)
        if (note->values[i].bits) marked = swizzle_append(marked, i);
    if (swizzle_count(marked) == note->site->component_count) return;
    text_add(out, ", in .");
    swizzle_print(out, marked);
}

static void add_counted(Text *out, const char *before, uint64_t count, const char *noun)
{
    text_add(out, before);
    text_add_unsigned(out, count);
    text_format(out, " %s%s", noun, count == 1 ? "" : "s");
}

static void add_gap(Text *out, const Note *note)
{
    ProbeKind near = probe_kind(note->site->inst);
    add_counted(out, "", note->count,
                near == PROBE_ROUND   ? "round"
                : near == PROBE_PRINT ? "more print"
                                      : "step");
    text_add(out, near == PROBE_START ? " of this trace left out in all" : " left out");
}

static void add_invocation(Text *out, const ShaleEvent *event)
{
    const uint32_t *id = event->invocation;
    if (event->stage == SHALE_STAGE_FRAGMENT)
        text_format(out, "pixel %u,%u", (unsigned)id[0], (unsigned)id[1]);
    else if (event->stage == SHALE_STAGE_COMPUTE)
        text_format(out, "invocation %u,%u,%u", (unsigned)id[0], (unsigned)id[1], (unsigned)id[2]);
    else if (event->stage == SHALE_STAGE_VERTEX)
        text_format(out, id[1] ? "vertex %u of instance %u" : "vertex %u", (unsigned)id[0],
                    (unsigned)id[1]);
    else
        text_format(out, "primitive %u, invocation %u", (unsigned)id[0], (unsigned)id[1]);
}

const char *event_invocation_name(Arena *arena, const ShaleEvent *event)
{
    Text text = text_open(arena);
    add_invocation(&text, event);
    return text_string(&text);
}

/* For the kinds that have at most a name and a value. */
static void add_step(Text *out, const ShaleEvent *event)
{
    const char *value = event->value.text;
    switch (event->kind) {
    case SHALE_EVENT_START: add_invocation(out, event); return;
    case SHALE_EVENT_ENTER:
    case SHALE_EVENT_STATEMENT: return;
    case SHALE_EVENT_DISCARD: text_add(out, "discarded"); return;
    case SHALE_EVENT_LOOP_END: add_counted(out, "ends after ", event->count, "round"); return;
    case SHALE_EVENT_COST: add_counted(out, "", event->count, "operation"); return;
    case SHALE_EVENT_RETURN: text_add(out, value ? "returns " : ""); break;
    case SHALE_EVENT_ROUND:
        text_format(out, "round %u%s", (unsigned)event->count, value ? ": " : "");
        break;
    default: break;
    }
    if (event->name) text_format(out, "%s = %s", event->name, value ? "" : "...");
    if (value) text_add(out, value);
}

ShaleEvent note_describe(Arena *arena, const Sources *sources, const Note *note)
{
    const ProbeSite *site = note->site;
    Location at = source_locate(sources, site->inst->pos);
    ShaleEvent event = {sizeof event,
                        (ShaleEventKind)note->kind,
                        (ShaleStage)site->module->interface->dialect.stage,
                        {note->invocation[0], note->invocation[1], note->invocation[2]},
                        site_depth(site),
                        at.file ? at.file : "",
                        at.line,
                        at.column,
                        .count = note->count};
    Values values = {site->types, site->value_count, note->values};
    Text text = text_open(arena);
    if (note->kind == PROBE_GAP) {
        add_gap(&text, note);
    } else if (note->kind == PROBE_PRINT) {
        add_printed(&text, site->inst->format, values);
    } else if (note->kind == PROBE_UNSET) {
        add_unset(&text, note);
    } else if (probe_kind_is_fault(note->kind)) {
        text_add(&text, fill_holes(arena, site->inst->probe->text, &values));
    } else {
        if (site->inst->probe->text)
            event.name = fill_holes(arena, site->inst->probe->text, &values);
        if (values.count) event.value = describe_value(arena, take_value(&values));
        add_step(&text, &event);
    }
    event.text = text_string(&text);
    return event;
}
