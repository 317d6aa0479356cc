/* varyings.c - pairs the inputs of a stage with the outputs of the one before it (OpenGL 4.6
 * section 7.4.1).  An input with a location is found by that, and any other by its name. */
#include "base/hash.h"
#include "base/suggest.h"
#include "link/match.h"

typedef struct Outputs {
    const Unit *unit;
    PointerMap by_name[2]; /* variables, then blocks */
    Table by_place;        /* positions in the unit's globals, plus one */
} Outputs;

static bool has_location(const Variable *variable)
{
    return layout_has(variable->qualifiers.layout, LAYOUT_LOCATION);
}

static uint64_t place_of(const Variable *variable)
{
    const Layout *layout = variable->qualifiers.layout;
    return (uint64_t)layout->value[LAYOUT_LOCATION] << 32 |
           (uint32_t)layout_get(layout, LAYOUT_COMPONENT, 0);
}

static Outputs index_outputs(Linker *linker, const Unit *unit)
{
    Outputs outputs = {.unit = unit};
    ARRAY_FOR(i, &unit->interface.globals) {
        Variable *output = unit->interface.globals.items[i];
        if (output->qualifiers.storage != STORAGE_OUTPUT || output->builtin) continue;
        pointer_map_put(&linker->scratch, &outputs.by_name[variable_block(output) != NULL],
                        variable_link_name(output), output);
        if (has_location(output))
            table_add(&linker->scratch, &outputs.by_place, hash_finish(place_of(output)), i + 1);
    }
    return outputs;
}

static Variable *find_output(const Outputs *outputs, const Variable *input)
{
    if (has_location(input)) {
        TableProbe probe = table_probe(&outputs->by_place, hash_finish(place_of(input)));
        for (uint32_t id; (id = table_next(&probe)) != 0;) {
            Variable *output = outputs->unit->interface.globals.items[id - 1];
            if (place_of(output) == place_of(input)) return output;
        }
        if (!variable_block(input)) return NULL;
    }
    return pointer_map_get(&outputs->by_name[variable_block(input) != NULL],
                           variable_link_name(input));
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
        text_add(&text, "of that name");
        Suggestion suggestion = suggest_begin(variable_link_name(input)->text);
        for (uint32_t i = 0; !diag_is_full(linker->diag) && i < producer->interface.globals.count;
             i++) {
            const Variable *output = producer->interface.globals.items[i];
            if (output->qualifiers.storage == STORAGE_OUTPUT)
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
