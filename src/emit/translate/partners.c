/* partners.c - keeps the stages of a program linking with each other.
 *
 * Later versions match varyings by location, and Vulkan matches resources by binding; each lets the
 * two declarations differ in ways that the target may not.  Each side is translated alone, so both
 * come to the same answer from the source of the other. */
#include "emit/translate/translator.h"

/* ---- Varyings ---- */

/* The stage that feeds this one's inputs, or that its outputs feed; or NULL. */
static const Interface *neighbour(const Translator *t, bool is_input)
{
    const Interface *found = NULL;
    int step = is_input ? -1 : 1;
    for (int stage = (int)t->target->stage + step; !found && stage >= 0 && stage <= STAGE_FRAGMENT;
         stage += step)
        found = t->options->stages[stage];
    return found;
}

static bool is_same_place(const Layout *a, const Layout *b)
{
    return a->value[LAYOUT_LOCATION] == b->value[LAYOUT_LOCATION] &&
           layout_get(a, LAYOUT_COMPONENT, 0) == layout_get(b, LAYOUT_COMPONENT, 0);
}

static const Variable *find_partner(const Translator *t, const Interface *other,
                                    const Variable *variable)
{
    Storage storage =
        variable->qualifiers.storage == STORAGE_INPUT ? STORAGE_OUTPUT : STORAGE_INPUT;
    const Layout *ours = variable->qualifiers.layout;
    ARRAY_FOR(i, &other->globals) {
        const Variable *partner = other->globals.items[i];
        const Layout *theirs = partner->qualifiers.layout;
        if (partner->qualifiers.storage != storage || partner->builtin) continue;
        if (layout_has(ours, LAYOUT_LOCATION) && layout_has(theirs, LAYOUT_LOCATION)
                ? is_same_place(ours, theirs)
                : strcmp(names_origin(t, partner), names_origin(t, variable)) == 0)
            return partner;
    }
    return NULL;
}

static void rename_for_linking(Translator *t, Variable *variable, Stage stage, const char *name)
{
    const Name *fresh = names_fresh(t, "%s_%s", stage_abbreviation(stage), name);
    const Type *type = type_innermost(variable->type);
    if (type->kind == TYPE_BLOCK)
        type->record->name = fresh;
    else
        variable->name = fresh;
}

/* The input decides how a varying is interpolated, and the output whether it is invariant. */
static void share_qualifiers(Qualifiers *ours, const Qualifiers *theirs, bool is_input)
{
    unsigned shared = is_input ? QUALIFIER_INVARIANT : QUALIFIER_CENTROID | QUALIFIER_SAMPLE;
    if (!is_input) ours->interpolation = theirs->interpolation;
    ours->flags = (uint16_t)((ours->flags & ~shared) | (theirs->flags & shared));
}

static void share_all_qualifiers(Variable *variable, const Variable *partner)
{
    bool is_input = variable->qualifiers.storage == STORAGE_INPUT;
    const Type *ours = type_innermost(variable->type);
    const Type *theirs = type_innermost(partner->type);
    if ((ours->kind == TYPE_BLOCK) != (theirs->kind == TYPE_BLOCK)) return;
    share_qualifiers(&variable->qualifiers, &partner->qualifiers, is_input);
    if (ours->kind != TYPE_BLOCK) return;
    for (uint32_t i = 0; i < MIN(ours->record->member_count, theirs->record->member_count); i++)
        share_qualifiers(&ours->record->members[i].qualifiers,
                         &theirs->record->members[i].qualifiers, is_input);
}

/* Only Vulkan lets an input leave out the last components of its output.  Returns the input. */
static Variable *widen_input(Translator *t, Variable *input, const Type *type)
{
    if (input->type->components >= type->components || !type_is_vector_or_scalar(input->type) ||
        type->kind != TYPE_VECTOR || type->scalar != input->type->scalar)
        return input;
    Variable *wide = arena_copy(&t->context->arena, input, sizeof *input);
    wide->type = type;
    names_set_origin(t, wide, "%s", names_origin(t, input));
    stand_in_connect(t, (Connection){stand_in_for(t, input), .outer = wide, .is_input = true});
    return wide;
}

static void match_varying(Translator *t, Variable **entry, bool *has_warned)
{
    Variable *variable = *entry;
    bool is_input = variable->qualifiers.storage == STORAGE_INPUT;
    if (storage_is_outermost(variable->qualifiers.storage, t->target->stage)) return;
    bool loses_location = layout_has(variable->qualifiers.layout, LAYOUT_LOCATION) &&
                          !target_places_varying(t, variable);
    const Interface *other = neighbour(t, is_input);
    if (!other && loses_location && !*has_warned && t->options->warns) {
        diag_warning(&t->context->diag, WARNING_PORTABILITY, variable->span,
                     "the target matches '%s' by its name and not its location; if the other stage "
                     "has another name for it, translate both as one program",
                     names_origin(t, variable));
        *has_warned = true;
    }
    const Variable *partner = other ? find_partner(t, other, variable) : NULL;
    if (!partner) return;
    share_all_qualifiers(variable, partner);
    if (loses_location && strcmp(names_origin(t, partner), names_origin(t, variable)) != 0)
        rename_for_linking(t, variable, is_input ? other->dialect.stage : t->target->stage,
                           names_origin(t, is_input ? partner : variable));
    if (is_input && t->source->vulkan && !t->target->vulkan)
        *entry = widen_input(t, variable, partner->type);
}

/* A fragment shader may read a built-in such as gl_Color that no stage writes, but the varying that
 * takes its place needs an output. */
void translate_missing_outputs(Translator *t)
{
    const Interface *next = t->options->next;
    bool feeds_fragments =
        next && next->dialect.stage == STAGE_FRAGMENT && t->target->stage != STAGE_TESS_CONTROL;
    if (!feeds_fragments || t->target->vulkan) return;
    PointerMap outputs = {0};
    ARRAY_FOR(i, &t->interface->globals) {
        Variable *output = t->interface->globals.items[i];
        if (output->qualifiers.storage == STORAGE_OUTPUT && output->name)
            pointer_map_put(&t->scratch, &outputs, output->name, output);
    }
    ARRAY_FOR(i, &next->globals) {
        const Variable *input = next->globals.items[i];
        if (input->qualifiers.storage != STORAGE_INPUT || !type_is_basic(input->type) ||
            input->qualifiers.layout || !name_starts_with(input->name, "shale_"))
            continue;
        Variable *output = pointer_map_get(&outputs, input->name);
        if (!output) output = translator_declare(t, input, input->name, input->type);
        output->qualifiers.storage = STORAGE_OUTPUT;
        share_qualifiers(&output->qualifiers, &input->qualifiers, false);
    }
}

/* ---- Resources ---- */

static bool is_same_resource(const Variable *a, const Variable *b)
{
    const Layout *layouts[] = {a->qualifiers.layout, b->qualifiers.layout};
    const Record *records[] = {type_innermost(a->type)->record, type_innermost(b->type)->record};
    if (layout_get(layouts[0], LAYOUT_SET, 0) != layout_get(layouts[1], LAYOUT_SET, 0) ||
        layout_get(layouts[0], LAYOUT_BINDING, -1) != layout_get(layouts[1], LAYOUT_BINDING, -1))
        return false;
    if (!records[0] || !records[1]) return a->type == b->type;
    bool is_same = records[0]->member_count == records[1]->member_count && !a->name == !b->name;
    for (uint32_t i = 0; is_same && i < records[0]->member_count; i++) {
        const Member *ours = &records[0]->members[i];
        const Member *theirs = &records[1]->members[i];
        is_same = ours->name == theirs->name &&
                  ours->type->components == theirs->type->components &&
                  ours->qualifiers.precision == theirs->qualifiers.precision;
    }
    return is_same;
}

static bool is_resource(const Variable *variable)
{
    return variable_is_descriptor(variable) || variable_is_push_constant(variable);
}

/* Whether an earlier stage has the name for something else.  Both are as in the source. */
static bool name_is_spoken_for(const Translator *t, const Variable *original)
{
    for (Stage stage = 0; stage < t->target->stage; stage++) {
        const Interface *other = t->options->stages[stage];
        for (uint32_t i = 0; other && i < other->globals.count; i++) {
            const Variable *theirs = other->globals.items[i];
            if (is_resource(theirs) &&
                strcmp(names_origin(t, theirs), names_origin(t, original)) == 0 &&
                !is_same_resource(original, theirs))
                return true;
        }
    }
    return false;
}

void translate_partners(Translator *t, const Interface *source)
{
    bool has_warned = false;
    bool leaves_vulkan = t->source->vulkan && !t->target->vulkan;
    ARRAY_FOR(i, &t->interface->globals) {
        Variable *variable = t->interface->globals.items[i];
        Storage storage = variable->qualifiers.storage;
        if (variable->builtin) continue;
        if (storage_is_in_or_out(storage))
            match_varying(t, &t->interface->globals.items[i], &has_warned);
        else if (leaves_vulkan && is_resource(variable) &&
                 name_is_spoken_for(t, source->globals.items[i]))
            rename_for_linking(t, variable, t->target->stage, names_origin(t, variable));
    }
}
