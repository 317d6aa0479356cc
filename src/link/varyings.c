/* varyings.c - pairs the inputs of a stage with the outputs of the one before it (OpenGL 4.6
 * section 7.4.1).  An input with a location is found by that, and any other by its name. */
#include "base/hash.h"
#include "base/suggest.h"
#include "lang/location.h"
#include "link/match.h"

typedef struct Outputs {
    Linker *linker;
    PointerMap by_name[2];    /* variables, then blocks */
    ARRAY(Variable *) placed; /* those with a location, and stand-ins for members that have one */
    Table by_place;           /* positions in `placed`, plus one */
} Outputs;

static bool has_location(const Variable *variable)
{
    return layout_has(variable->qualifiers.layout, LAYOUT_LOCATION);
}

/* A block meets only blocks, so it does not get in the way of its own first member. */
static uint64_t place_of(const Variable *variable)
{
    uint32_t component = (uint32_t)layout_get(variable->qualifiers.layout, LAYOUT_COMPONENT, 0);
    return (uint64_t)variable_given_location(variable) << 32 | component << 1 |
           (variable_block(variable) != NULL);
}

static void add_placed(Outputs *outputs, Variable *output)
{
    Arena *scratch = &outputs->linker->scratch;
    ARRAY_PUSH(scratch, &outputs->placed, output);
    table_add(scratch, &outputs->by_place, hash_finish(place_of(output)), outputs->placed.count);
}

/* A member of a block feeds the input at its location, as if it were an output of its own. */
static void add_members(Outputs *outputs, const Variable *output, Stage stage)
{
    Linker *linker = outputs->linker;
    const Type *block = variable_vertex_type(output, stage);
    if (block->kind != TYPE_BLOCK) return;
    int64_t location = variable_given_location(output);
    for (uint32_t i = 0; i < block->record->member_count; i++) {
        const Member *member = &block->record->members[i];
        const Type *type = block == output->type
                               ? member->type
                               : type_array(linker->types, member->type, output->type->length);
        location = member_location(member, (int32_t)MIN(location, INT32_MAX));
        Layout *layout = ARENA_NEW(&linker->scratch, Layout);
        layout_set(layout, LAYOUT_LOCATION, (int32_t)location);
        layout_merge(layout, member->qualifiers.layout, LAYOUT_BIT(LAYOUT_COMPONENT));
        location += location_count(member->type, LOCATION_VARYING);

        Variable *stand_in = variable_new(&linker->scratch, member->name, type, STORAGE_OUTPUT);
        stand_in->qualifiers = member_qualifiers(output, member);
        stand_in->qualifiers.layout = layout;
        stand_in->span = member->span;
        stand_in->usage = output->usage;
        add_placed(outputs, stand_in);
    }
}

static Outputs index_outputs(Linker *linker, const Unit *unit)
{
    Outputs outputs = {.linker = linker};
    ARRAY_FOR(i, &unit->interface.globals) {
        Variable *output = unit->interface.globals.items[i];
        if (output->qualifiers.storage != STORAGE_OUTPUT || output->builtin) continue;
        pointer_map_put(&linker->scratch, &outputs.by_name[variable_block(output) != NULL],
                        variable_link_name(output), output);
        if (variable_given_location(output) < 0) continue;
        add_placed(&outputs, output);
        add_members(&outputs, output, unit_stage(unit));
    }
    return outputs;
}

static Variable *find_by_place(const Outputs *outputs, const Variable *input)
{
    TableProbe probe = table_probe(&outputs->by_place, hash_finish(place_of(input)));
    for (uint32_t id; (id = table_next(&probe)) != 0;)
        if (place_of(outputs->placed.items[id - 1]) == place_of(input))
            return outputs->placed.items[id - 1];
    return NULL;
}

/* Where only one of two namesakes has a location, desktop drivers pair them; ES 3.20 section 9.2.1
 * does not. */
static Variable *find_output(const Outputs *outputs, const Variable *input)
{
    Variable *output = variable_given_location(input) < 0 ? NULL : find_by_place(outputs, input);
    if (output) return output;
    bool is_block = variable_block(input) != NULL;
    output = pointer_map_get(&outputs->by_name[is_block], variable_link_name(input));
    if (!output || is_block) return output;
    int located = has_location(input) + has_location(output);
    return located <= (outputs->linker->dialect.es ? 0 : 1) ? output : NULL;
}

static void report_unfed(Linker *linker, const Unit *producer, const Variable *input)
{
    Text text = text_open(&linker->scratch);
    text_format(&text, "%s is used, but the %s shader has no output ",
                variable_describe(linker, input), stage_name(unit_stage(producer)));
    if (has_location(input)) {
        const Layout *layout = input->qualifiers.layout;
        text_format(&text, "at location %d", layout->value[LAYOUT_LOCATION]);
        if (layout_has(layout, LAYOUT_COMPONENT))
            text_format(&text, ", component %d", layout->value[LAYOUT_COMPONENT]);
    } else {
        text_add(&text, linker->dialect.es && linker->dialect.version >= 310
                            ? "of that name without a location"
                            : "of that name");
        Suggestion suggestion = suggest_begin(variable_link_name(input)->text);
        for (uint32_t i = 0; !diag_is_full(linker->diag) && i < producer->interface.globals.count;
             i++) {
            const Variable *output = producer->interface.globals.items[i];
            if (output->qualifiers.storage == STORAGE_OUTPUT &&
                !variable_block(output) == !variable_block(input))
                suggest_consider(&suggestion, variable_link_name(output)->text);
        }
        if (suggestion.best) text_format(&text, "; did you mean '%s'?", suggestion.best);
    }
    diag_error(linker->diag, input->span, "%s", text_string(&text));
}

/* GLSL 1.20 section 4.3.6; later versions leave the value undefined. */
static void check_written(Linker *linker, const Variable *output, const Variable *input)
{
    if (linker->dialect.es || linker->dialect.version > 120 || !input->usage ||
        (output->usage & USAGE_WRITTEN))
        return;
    diag_error(linker->diag, input->span, "varying '%s' is read, but never written",
               variable_link_name(input)->text);
    diag_note(linker->diag, output->span, "it is declared as an output here");
}

void varyings_match(Linker *linker, const Unit *producer, const Unit *consumer)
{
    uint32_t errors = linker->diag->error_count;
    Outputs outputs = index_outputs(linker, producer);
    PointerMap partners = {0};
    ARRAY_FOR(i, &consumer->interface.globals) {
        Variable *input = consumer->interface.globals.items[i];
        if (input->qualifiers.storage != STORAGE_INPUT || input->builtin) continue;
        Variable *output = find_output(&outputs, input);
        if (!output) {
            if (input->usage) report_unfed(linker, producer, input);
        } else if (match_variables(linker, RELATION_VARYINGS, (Declared){output, producer},
                                   (Declared){input, consumer})) {
            check_written(linker, output, input);
            pointer_map_put(&linker->scratch, &partners, input, output);
        }
    }
    if (linker->diag->error_count == errors)
        locations_assign(linker, producer, consumer, &partners);
}
