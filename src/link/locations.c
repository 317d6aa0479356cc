/* locations.c - checks the locations that the source gives to inputs and outputs, and chooses the
 * rest (GLSL 4.60 sections 4.4.1 and 4.4.2).
 *
 * Chosen locations are whole: varyings are not packed, so their numbers may pass the device's
 * limit, against which resources.c counts components instead. */
#include "link/match.h"
#include "link/occupancy.h"

/* The inputs or the outputs of a stage. */
typedef struct Side {
    Linker *linker;
    const Unit *unit;
    Storage storage;
    bool is_attribute;
    LocationKind kind;
    Occupancy spaces[2]; /* by the `index` of a fragment output */
} Side;

/* A variable, or a member of a block, that has been given a location. */
typedef struct Claim {
    Occupant occupant;
    const Type *type;
    uint64_t location;
    uint32_t component;
    bool is_second_source;
} Claim;

static Side side_of(Linker *linker, const Unit *unit, Storage storage)
{
    bool is_attribute = unit && unit_stage(unit) == STAGE_VERTEX && storage == STORAGE_INPUT;
    return (Side){.linker = linker,
                  .unit = unit,
                  .storage = storage,
                  .is_attribute = is_attribute,
                  /* For Vulkan, a dvec4 takes two locations in every stage. */
                  .kind = is_attribute && !linker->dialect.vulkan ? LOCATION_ATTRIBUTE
                                                                  : LOCATION_VARYING};
}

static bool is_color_output(const Side *side)
{
    return unit_stage(side->unit) == STAGE_FRAGMENT && side->storage == STORAGE_OUTPUT;
}

/* The user's variable at this position among the globals, if it is on the side. */
static Variable *variable_at(const Side *side, uint32_t index)
{
    Variable *variable = side->unit->interface.globals.items[index];
    return variable->qualifiers.storage == side->storage && !variable->builtin ? variable : NULL;
}

static Limit limit_of(const Side *side, bool is_second_source)
{
    if (side->is_attribute) return LIMIT_MAX_VERTEX_ATTRIBS;
    if (is_color_output(side))
        return is_second_source ? LIMIT_MAX_DUAL_SOURCE_DRAW_BUFFERS : LIMIT_MAX_DRAW_BUFFERS;
    return limit_for_stage(side->storage == STORAGE_INPUT ? LIMIT_MAX_VERTEX_INPUT_COMPONENTS
                                                          : LIMIT_MAX_VERTEX_OUTPUT_COMPONENTS,
                           unit_stage(side->unit));
}

static uint32_t locations_available(const Side *side, bool is_second_source)
{
    uint32_t value = linker_limit(side->linker, limit_of(side, is_second_source));
    return side->is_attribute || is_color_output(side) ? value : value / 4;
}

/* Variables that share a location must agree in numeric type, width and interpolation. */
static uint32_t sharing_kind(const Side *side, const Type *type, const Qualifiers *qualifiers)
{
    ScalarKind scalar = type_innermost(type)->scalar;
    if (is_color_output(side)) return scalar;
    uint32_t flags = qualifiers->flags & (QUALIFIER_CENTROID | QUALIFIER_SAMPLE | QUALIFIER_PATCH);
    return flags << 4 | (uint32_t)MAX(qualifiers->interpolation, INTERPOLATION_SMOOTH) << 2 |
           (uint32_t)scalar_is_64_bit(scalar) << 1 | scalar_is_float(scalar);
}

/* The components that a claim takes of each location; a dvec3 or dvec4 has bits for two. */
static unsigned component_mask(const Claim *claim)
{
    const Type *type = type_innermost(claim->type);
    if (!type_is_basic(type)) return WHOLE_SLOT;
    unsigned components = (unsigned)type->rows << scalar_is_64_bit(type->scalar);
    return ((1U << components) - 1) << (claim->component & 3);
}

static void report_overlap(const Side *side, const Occupant *later, const Occupant *earlier,
                           uint64_t location)
{
    Diagnostics *diag = side->linker->diag;
    if (later->kind == earlier->kind)
        diag_error(diag, later->span, "'%s' overlaps '%s' at location %u", later->name->text,
                   earlier->name->text, (unsigned)location);
    else
        diag_error(diag, later->span,
                   "'%s' shares location %u with '%s', but differs in type or interpolation",
                   later->name->text, (unsigned)location, earlier->name->text);
    diag_note(diag, earlier->span, "'%s' is declared here", earlier->name->text);
}

static void claim_locations(Side *side, const Claim *claim)
{
    Linker *linker = side->linker;
    uint32_t count = location_count(claim->type, side->kind);
    uint32_t available = locations_available(side, claim->is_second_source);
    if (claim->location + count > available) {
        diag_error(linker->diag, claim->occupant.span,
                   "'%s' does not fit in the %u locations that there are (%s)",
                   claim->occupant.name->text, available,
                   limit_name(limit_of(side, claim->is_second_source)));
        return;
    }
    const Occupant *occupant = arena_copy(&linker->scratch, &claim->occupant, sizeof *occupant);
    unsigned mask = component_mask(claim);
    bool is_wide = mask > WHOLE_SLOT && side->kind == LOCATION_VARYING;
    for (uint32_t i = 0; i < count; i++) {
        const Occupant *other = occupancy_claim(
            &linker->scratch, &side->spaces[claim->is_second_source], occupant,
            (uint32_t)claim->location + i, 1, (is_wide && i % 2 ? mask >> 4 : mask) & WHOLE_SLOT);
        /* OpenGL 4.6 section 11.1.1: attributes may alias, though not in ES. */
        if (other && (side->kind != LOCATION_ATTRIBUTE || linker->dialect.es)) {
            report_overlap(side, occupant, other, claim->location + i);
            return;
        }
    }
}

static void claim_declaration(Side *side, Occupant occupant, const Type *type,
                              const Qualifiers *qualifiers, uint64_t location)
{
    occupant.kind = sharing_kind(side, type, qualifiers);
    claim_locations(side, &(Claim){occupant, type, location,
                                   (uint32_t)layout_get(qualifiers->layout, LAYOUT_COMPONENT, 0),
                                   layout_get(qualifiers->layout, LAYOUT_INDEX, 0) != 0});
}

/* Each element of an array of blocks starts where the one before it ended. */
static void claim_members(Side *side, const Variable *variable, const Type *type, uint32_t first)
{
    const Record *block = variable_block(variable);
    uint32_t errors = side->linker->diag->error_count;
    uint32_t span = location_count(type_innermost(type), side->kind);
    uint32_t total = location_count(type, side->kind);
    for (uint64_t base = 0; base < total && side->linker->diag->error_count == errors;
         base += span) {
        uint64_t next = first;
        for (uint32_t i = 0; i < block->member_count; i++) {
            const Member *member = &block->members[i];
            Qualifiers qualifiers = member_qualifiers(variable, member);
            if (layout_has(qualifiers.layout, LAYOUT_LOCATION))
                next = (uint32_t)member_location(member, 0);
            claim_declaration(side, (Occupant){.name = member->name, .span = member->span},
                              member->type, &qualifiers, base + next);
            next += location_count(member->type, side->kind);
        }
    }
}

static void claim_given_locations(Side *side)
{
    for (uint32_t i = 0; side->unit && i < side->unit->interface.globals.count; i++) {
        Variable *variable = variable_at(side, i);
        if (!variable || variable_given_location(variable) < 0) continue;
        variable->placement.location = variable_given_location(variable);
        variable->placement.component =
            layout_get(variable->qualifiers.layout, LAYOUT_COMPONENT, 0);
        const Type *type = variable_vertex_type(variable, unit_stage(side->unit));
        uint32_t location = (uint32_t)variable->placement.location;
        if (variable_block(variable))
            claim_members(side, variable, type, location);
        else
            claim_declaration(side, (Occupant){.name = variable->name, .span = variable->span},
                              type, &variable->qualifiers, location);
    }
}

/* Attributes and colours take the first run that is free.  One that is not used may go without. */
static void choose_scarce_locations(Side *side, bool used)
{
    ARRAY_FOR(i, &side->unit->interface.globals) {
        Variable *variable = variable_at(side, i);
        if (!variable || variable->placement.location >= 0 || (variable->usage != 0) != used)
            continue;
        uint32_t count = location_count(variable->type, side->kind);
        side->spaces[0].cursor = 0;
        uint32_t location = occupancy_next_free(&side->spaces[0], count);
        if (!used && (uint64_t)location + count > locations_available(side, false)) continue;
        claim_declaration(side, (Occupant){.name = variable->name, .span = variable->span},
                          variable->type, &variable->qualifiers, location);
        variable->placement.location = (int32_t)location;
        variable->placement.component = 0;
    }
}

/* Varyings follow on from `*next`, which is past every location that either side was given. */
static void choose_varying_locations(Side *side, const PointerMap *partners, uint32_t *next)
{
    ARRAY_FOR(i, &side->unit->interface.globals) {
        Variable *variable = variable_at(side, i);
        if (!variable || variable->placement.location >= 0) continue;
        const Variable *partner = partners ? pointer_map_get(partners, variable) : NULL;
        if (partner) {
            variable->placement = partner->placement;
            continue;
        }
        variable->placement.location = (int32_t)*next;
        variable->placement.component = 0;
        uint32_t count =
            location_count(variable_vertex_type(variable, unit_stage(side->unit)), side->kind);
        *next = MIN(*next + count, INT32_MAX);
    }
}

static void choose_locations(Side *side, const PointerMap *partners, uint32_t *next)
{
    if (!side->unit) return;
    if (side->is_attribute || is_color_output(side)) {
        choose_scarce_locations(side, true);
        choose_scarce_locations(side, false);
    } else {
        choose_varying_locations(side, partners, next);
    }
}

/* An input that was given a location lends it to an output of the same name. */
static void lend_to_outputs(const Side *inputs, const PointerMap *partners)
{
    ARRAY_FOR(i, &inputs->unit->interface.globals) {
        const Variable *input = variable_at(inputs, i);
        Variable *output = input ? pointer_map_get(partners, input) : NULL;
        if (output && output->placement.location < 0) output->placement = input->placement;
    }
}

void locations_assign(Linker *linker, const Unit *producer, const Unit *consumer,
                      const PointerMap *partners)
{
    Side outputs = side_of(linker, producer, STORAGE_OUTPUT);
    Side inputs = side_of(linker, consumer, STORAGE_INPUT);
    claim_given_locations(&outputs);
    claim_given_locations(&inputs);
    if (producer && consumer) lend_to_outputs(&inputs, partners);
    uint32_t next = MAX(outputs.spaces[0].slots.count, inputs.spaces[0].slots.count);
    choose_locations(&outputs, NULL, &next);
    choose_locations(&inputs, partners, &next);
}
