/* places.c - variables, and indexing.
 *
 * A variable index into a uniform uses the address register, if there is one.  Any other compares
 * the index with that of each element, so temporaries never need to be contiguous. */
#include "emit/vec4/select.h"

const Place *select_place(Selector *s, Ref ref)
{
    if (!ref_is_leaf(ref)) return s->meanings[ref].place;
    Meaning *known = &s->leaves[ref_leaf_index(ref)];
    if (known->place) return known->place;

    Generator *g = s->g;
    const Variable *variable = selector_inst(s, ref)->variable;
    Storage storage = variable->qualifiers.storage;
    Store *store = ARENA_NEW(&g->arena, Store);
    if (storage == STORAGE_OUTPUT) {
        store->ports = ports_declare(g, variable);
        if (store->ports) ARRAY_PUSH(&g->arena, &s->outputs, store);
    } else if (storage_is_interface(storage)) {
        store->atoms = ports_declare(g, variable);
        store->is_read_only = true;
        store->is_addressable = storage == STORAGE_UNIFORM && !variable->builtin &&
                                !(variable->type->traits & HOLDS_OPAQUE) &&
                                !(g->options.lacks & SHALE_VEC4_LACKS_ADDRESSING);
    }
    store->count = variable->type->components;
    if (!store->atoms) store->atoms = generator_atoms(g, store->count);
    for (uint32_t i = 0; i < store->count && !storage_is_interface(storage); i++)
        store->atoms[i] = atom_number(0);
    if (variable->value && !storage_is_interface(storage))
        select_constant(g, variable->type, variable->value, store->atoms);

    Place *place = ARENA_NEW(&g->arena, Place);
    *place = (Place){.store = store, .type = variable->type};
    return known->place = place;
}

/* 0 unless the index is a constant in range. */
static uint32_t constant_part(const Type *type, Atom index)
{
    bool fits = index.kind == ATOM_CONSTANT && index.number >= 0 &&
                index.number < (float)type_part_count(type);
    return fits ? (uint32_t)index.number : 0;
}

const Place *place_part(Selector *s, const Place *whole, Atom index)
{
    uint32_t part = constant_part(whole->type, index);
    Place *place = ARENA_NEW(&s->g->arena, Place);
    *place = (Place){whole, whole->store, type_part(whole->type, part),
                     whole->offset + type_part_offset(whole->type, part), .varies = whole->varies};
    if (index.kind != ATOM_CONSTANT) {
        place->index = index;
        place->varies = true;
    }
    return place;
}

/* Whether the index is 0, 1, 2 and so on, four to an instruction. */
static const Atom *index_matches(Generator *g, Atom index, uint32_t count)
{
    Atom *matches = generator_atoms(g, count);
    for (uint32_t first = 0; first < count; first += 4) {
        struct Vector numbers = {.size = MIN(count - first, 4U)};
        for (uint32_t i = 0; i < numbers.size; i++)
            numbers.at[i] = atom_number((float)(first + i));
        vec_write(matches + first, numbers.size,
                  vec_compare(g, OP_EQUAL, vec_scalar(g, index), &numbers));
    }
    return matches;
}

/* ---- Loading ---- */

const Atom *value_part(Generator *g, const Type *type, const Atom *value, Atom index)
{
    if (index.kind == ATOM_CONSTANT)
        return value + type_part_offset(type, constant_part(type, index));
    const Type *part = type_part(type, 0);
    const Atom *matches = index_matches(g, index, type_part_count(type));
    Atom *result = generator_atoms(g, part->components);
    memcpy(result, value, part->components * sizeof *result);
    for (size_t i = 1; i < type_part_count(type); i++)
        values_select(g, part, matches[i], value + i * part->components, result, result);
    return result;
}

void values_select(Generator *g, const Type *type, Atom condition, const Atom *if_true,
                   const Atom *if_false, Atom *result)
{
    uint32_t size = type_is_basic(type_innermost(type)) ? type_innermost(type)->rows : 4;
    generator_charge(g, type->components);
    for (uint32_t i = 0; i < type->components; i += size)
        atoms_select(g, condition, if_true + i, if_false + i, MIN(size, type->components - i),
                     result + i);
}

/* How many registers the place lies beyond where it would with each variable index 0. */
static Vec displacement(Generator *g, const Place *place)
{
    Vec sum = NULL;
    for (; place->varies; place = place->whole) {
        if (!place->index.kind) continue;
        Vec stride = vec_number(g, (float)ports_needed(place->type));
        Vec term = vec_mul(g, vec_scalar(g, place->index), stride);
        sum = sum ? vec_add(g, term, sum) : term;
    }
    return sum ? sum : vec_scalar(g, (Atom){.kind = ATOM_NONE}); /* an index may be undefined */
}

/* Gives all of a uniform its registers now, in a row. */
static void make_addressed(Generator *g, const Store *store)
{
    if (atom_port(g, *store->atoms)->is_addressed) return;
    for (uint32_t i = store->atoms->index / 4; i <= store->atoms[store->count - 1].index / 4; i++) {
        Port *port = &g->ports.items[i];
        port->is_addressed = true;
        port->used_at = g->pos;
        port->binding.index = g->addressed.count;
        ARRAY_PUSH(&g->arena, &g->addressed, i);
    }
}

static const Atom *load_relative(Generator *g, const Place *place)
{
    const Atom *from = place->store->atoms + place->offset;
    uint32_t count = place->type->components;
    Atom *result = generator_atoms(g, count);
    Vec address = displacement(g, place);
    make_addressed(g, place->store);
    for (uint32_t i = 0, bias = 0; i < count;) {
        uint32_t offset = atom_port(g, from[i])->binding.index - bias;
        if (offset > g->options.max_address_offset) {
            address = vec_add(g, address, vec_number(g, (float)offset));
            bias += offset;
        }
        Step step = {SHALE_VEC4_MOV, .is_relative = true, .bias = bias,
                     .sources[1] = {address->at[0]}};
        for (uint32_t lane = 0, port = from[i].index / 4; i < count && from[i].index / 4 == port;
             lane++, i++) {
            step.sources[0][lane] = from[i];
            result[i] = step.results[lane] = generator_cell(g, false);
            ARRAY_LAST(&g->cells).may_overflow = true; /* the index may be out of range */
        }
        step_add(g, &step);
    }
    return result;
}

static const Atom *load_fixed(Generator *g, const Place *place)
{
    const Store *store = place->store;
    const Atom *from = store->atoms + place->offset;
    uint32_t count = place->type->components;
    if (store->is_read_only) return from;
    Atom *result = generator_atoms(g, count);
    for (uint32_t i = 0; i < count; i++)
        result[i] = from[i].kind ? from[i] : atom_number(0);
    for (uint32_t i = 0; i < count && store->is_housed; i += 4) {
        Vec copy = vec_unary(g, SHALE_VEC4_MOV, vec_read(g, result + i, count - i));
        vec_write(result + i, copy->size, copy);
    }
    return result;
}

const Atom *place_load(Selector *s, const Place *place)
{
    if (!place->varies) return load_fixed(s->g, place);
    const Place *whole = place->whole;
    if (place->store->is_addressable && whole->type->kind != TYPE_VECTOR)
        return load_relative(s->g, place);
    const Atom *value = place_load(s, whole);
    if (place->index.kind) return value_part(s->g, whole->type, value, place->index);
    return value + (place->offset - whole->offset);
}

/* ---- Storing ---- */

typedef struct Storing {
    Generator *g;
    const Place *place;
    const Atom *value;
} Storing;

/* Stores wherever the variable indices from `step` outwards can lead. */
static void store_each(const Storing *storing, const Place *step, uint32_t offset, Atom condition)
{
    Generator *g = storing->g;
    while (step->varies && !step->index.kind)
        step = step->whole;
    if (step->varies) {
        uint32_t count = type_part_count(step->whole->type);
        const Atom *matches = index_matches(g, step->index, count);
        for (uint32_t i = 0; i < count; i++)
            store_each(storing, step->whole, offset + i * step->type->components,
                       atom_and(g, condition, matches[i]));
        return;
    }
    const Type *type = storing->place->type;
    Atom *to = step->store->atoms + offset;
    Atom *result = step->store->is_housed ? generator_atoms(g, type->components) : to;
    values_select(g, type, condition, storing->value, to, result);
    if (step->store->is_housed) step_add_moves(g, to, result, type->components);
}

void place_store(Selector *s, const Place *place, const Atom *value)
{
    store_each(&(Storing){s->g, place, value}, place, place->offset, s->active);
}

void place_house(Selector *s, Ref variable, bool may_stay_unset)
{
    Generator *g = s->g;
    Store *store = select_place(s, variable)->store;
    if (store->is_housed) return;
    Atom *home = generator_atoms(g, store->count);
    for (uint32_t i = 0; i < store->count; i++) {
        home[i] = generator_cell(g, true);
        if (!store->atoms[i].kind && !may_stay_unset) store->atoms[i] = atom_number(0);
    }
    step_add_moves(g, home, store->atoms, store->count);
    store->atoms = home;
    store->is_housed = true;
    ARRAY_PUSH(&g->arena, &s->housed, store);
}

void places_release(Selector *s)
{
    while (s->housed.count)
        ARRAY_POP(&s->housed)->is_housed = false;
}

void places_write_outputs(Selector *s)
{
    ARRAY_FOR(i, &s->outputs) {
        const Store *store = s->outputs.items[i];
        generator_charge(s->g, store->count);
        for (uint32_t first = 0, end = 0; first < store->count; first = end) {
            while (end < store->count &&
                   store->ports[end].index / 4 == store->ports[first].index / 4)
                end++;
            step_add_moves(s->g, store->ports + first, store->atoms + first, end - first);
        }
    }
}
