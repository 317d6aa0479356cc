/* compute.c - makes steps.  MAD, CMP and saturation are selected here, by looking at the step that
 * wrote an operand and doing its work again; it is pruned if that was its only use. */
#include "emit/vec4/compute.h"

#include <float.h>

static const struct Vector NOTHING = {.size = 1};

static struct Vector *vector_new(Generator *g, uint32_t size)
{
    struct Vector *vector = ARENA_NEW(&g->vectors, struct Vector);
    vector->size = size;
    return vector;
}

static Atom vec_at(Vec vec, uint32_t index)
{
    return vec->at[vec->size == 1 ? 0 : index];
}

Vec vec_read(Generator *g, const Atom *atoms, uint32_t count)
{
    struct Vector *result = vector_new(g, MIN(count, 4U));
    memcpy(result->at, atoms, result->size * sizeof *atoms);
    return result;
}

void vec_write(Atom *atoms, uint32_t count, Vec vec)
{
    for (uint32_t i = 0; i < count && i < 4; i++)
        atoms[i] = vec_at(vec, i);
}

Vec vec_scalar(Generator *g, Atom atom)
{
    return vec_read(g, &atom, 1);
}

Vec vec_number(Generator *g, float number)
{
    return vec_scalar(g, atom_number(number));
}

Vec vec_negated(Generator *g, Vec x)
{
    struct Vector *result = vector_new(g, x->size);
    for (uint32_t i = 0; i < x->size; i++)
        result->at[i] = atom_negated(x->at[i]);
    return result;
}

static bool vec_is(Vec x, float number)
{
    for (uint32_t i = 0; i < x->size; i++)
        if (!atom_is(x->at[i], number)) return false;
    return true;
}

/* ---- Steps ---- */

void step_add(Generator *g, const Step *step)
{
    generator_charge(g, sizeof *step / sizeof(Atom));
    ARRAY_PUSH(&g->arena, &g->steps, *step);
    ARRAY_LAST(&g->steps).pos = g->pos;
}

void step_add_effect(Generator *g, ShaleVec4Opcode opcode, Atom source)
{
    step_add(g, &(Step){opcode, .sources = {{source}}});
}

void step_add_moves(Generator *g, const Atom *to, const Atom *from, uint32_t count)
{
    for (uint32_t first = 0; first < count; first += 4) {
        Step step = {.opcode = SHALE_VEC4_MOV};
        bool is_needed = false;
        for (uint32_t i = first; i < count && i < first + 4; i++) {
            if (!to[i].kind || !from[i].kind || atoms_equal(to[i], from[i])) continue;
            step.results[i % 4] = to[i];
            step.sources[0][i % 4] = from[i];
            is_needed = true;
        }
        if (is_needed) step_add(g, &step);
    }
}

static bool may_overflow(const Generator *g, Atom atom)
{
    return atom.kind == ATOM_CELL && g->cells.items[atom.index].may_overflow;
}

static bool result_may_overflow(const Generator *g, const Step *step, uint32_t lane)
{
    if (step->opcode >= SHALE_VEC4_SLT && step->opcode <= SHALE_VEC4_SNE) return false;
    if (step_shape(step) == SHAPE_SCALAR) return true;
    bool may = false;
    for (uint32_t i = 0; i < step_source_count(step); i++)
        for (uint32_t j = 0; j < 4; j++)
            may |= (j == lane || step_shape(step) == SHAPE_DOT) &&
                   may_overflow(g, step->sources[i][j]);
    return may;
}

/* Adds the step with new cells as its first results. */
static Vec finish_step(Generator *g, Step *step, uint32_t size)
{
    for (uint32_t i = 0; i < size; i++) {
        step->results[i] = generator_cell(g, false);
        ARRAY_LAST(&g->cells).may_overflow = result_may_overflow(g, step, i);
    }
    step_add(g, step);
    return vec_read(g, step->results, size);
}

static Vec by_component(Generator *g, Step *step, Vec a, Vec b, Vec c)
{
    uint32_t size = MAX(a->size, MAX(b->size, c->size));
    vec_write(step->sources[0], size, a);
    vec_write(step->sources[1], size, b);
    vec_write(step->sources[2], size, c);
    return finish_step(g, step, size);
}

static Vec ternary(Generator *g, ShaleVec4Opcode opcode, Vec a, Vec b, Vec c)
{
    return by_component(g, &(Step){.opcode = opcode}, a, b, c);
}

static Atom scalar_step(Generator *g, ShaleVec4Opcode opcode, Atom a, Atom b)
{
    if (opcode == SHALE_VEC4_RCP && a.kind == ATOM_CONSTANT && a.number != 0)
        return atom_number(1 / a.number);
    return finish_step(g, &(Step){opcode, .sources = {{a}, {b}}}, 1)->at[0];
}

Vec vec_binary(Generator *g, ShaleVec4Opcode opcode, Vec a, Vec b)
{
    if (VEC4_OPCODES[opcode].shape == SHAPE_BY_COMPONENT) return ternary(g, opcode, a, b, &NOTHING);
    struct Vector *result = vector_new(g, MAX(a->size, b->size));
    for (uint32_t i = 0; i < result->size; i++) {
        bool repeats = i && atoms_equal(vec_at(a, i), vec_at(a, i - 1)) &&
                       atoms_equal(vec_at(b, i), vec_at(b, i - 1));
        result->at[i] =
            repeats ? result->at[i - 1] : scalar_step(g, opcode, vec_at(a, i), vec_at(b, i));
    }
    return result;
}

Vec vec_unary(Generator *g, ShaleVec4Opcode opcode, Vec a)
{
    return vec_binary(g, opcode, a, &NOTHING);
}

/* The one step that wrote all components, which are all negated or all not; or NULL. */
static const Step *writer_of(const Generator *g, Vec x)
{
    for (uint32_t i = 0; i < x->size; i++) {
        if (x->at[i].kind != ATOM_CELL || x->at[i].is_negated != x->at[0].is_negated) return NULL;
        const Cell *cell = &g->cells.items[x->at[i].index];
        if (cell->is_mutable || cell->step != g->cells.items[x->at[0].index].step) return NULL;
    }
    const Step *step = &g->steps.items[g->cells.items[x->at[0].index].step];
    return step->saturates ? NULL : step;
}

/* The components of a by-component writer's source that gave `x`.  Its cells are consecutive. */
static Vec source_of(Generator *g, const Step *writer, uint32_t source, Vec x)
{
    struct Vector *result = vector_new(g, x->size);
    for (uint32_t i = 0; i < x->size; i++)
        result->at[i] = writer->sources[source][x->at[i].index - writer->results[0].index];
    return result;
}

/* ---- Arithmetic ---- */

Vec vec_mad(Generator *g, Vec x, Vec y, Vec z)
{
    return ternary(g, SHALE_VEC4_MAD, x, y, z);
}

Vec vec_add(Generator *g, Vec x, Vec y)
{
    Vec terms[] = {x, y};
    for (uint32_t i = 0; i < 2 && !g->is_precise; i++) {
        const Step *product = writer_of(g, terms[i]);
        if (!product || product->opcode != SHALE_VEC4_MUL) continue;
        Vec factor = source_of(g, product, 0, terms[i]);
        return vec_mad(g, terms[i]->at[0].is_negated ? vec_negated(g, factor) : factor,
                       source_of(g, product, 1, terms[i]), terms[1 - i]);
    }
    return vec_binary(g, SHALE_VEC4_ADD, x, y);
}

Vec vec_sub(Generator *g, Vec x, Vec y)
{
    return vec_add(g, x, vec_negated(g, y));
}

Vec vec_mul(Generator *g, Vec x, Vec y)
{
    if (vec_is(x, 1) && x->size <= y->size) return y;
    if (vec_is(y, 1) && y->size <= x->size) return x;
    return vec_binary(g, SHALE_VEC4_MUL, x, y);
}

Vec vec_div(Generator *g, Vec x, Vec y)
{
    return vec_mul(g, x, vec_unary(g, SHALE_VEC4_RCP, y));
}

Vec vec_abs(Generator *g, Vec x)
{
    if (generator_has(g, SHALE_VEC4_ABS)) return vec_unary(g, SHALE_VEC4_ABS, x);
    return vec_binary(g, SHALE_VEC4_MAX, x, vec_negated(g, x));
}

static Vec saturate(Generator *g, Vec x)
{
    const Step *writer = x->at[0].is_negated ? NULL : writer_of(g, x);
    /* A MOV may have read a variable that has changed since, and a derivative must stay put. */
    bool can_repeat = writer && writer->opcode != SHALE_VEC4_MOV &&
                      writer->opcode != SHALE_VEC4_DDX && writer->opcode != SHALE_VEC4_DDY &&
                      step_shape(writer) != SHAPE_LOOKUP;
    if (!can_repeat)
        return by_component(g, &(Step){SHALE_VEC4_MOV, .saturates = true}, x, &NOTHING, &NOTHING);
    Step step = {writer->opcode, .saturates = true};
    if (step_shape(writer) == SHAPE_BY_COMPONENT)
        return by_component(g, &step, source_of(g, writer, 0, x), source_of(g, writer, 1, x),
                            source_of(g, writer, 2, x));
    memcpy(step.sources, writer->sources, sizeof step.sources);
    struct Vector *result = vector_new(g, x->size);
    vec_write(result->at, x->size, finish_step(g, &step, 1));
    return result;
}

Vec vec_clamp(Generator *g, Vec x, Vec low, Vec high)
{
    if (!(g->options.lacks & SHALE_VEC4_LACKS_SATURATION) && vec_is(low, 0) && vec_is(high, 1))
        return saturate(g, x);
    return vec_binary(g, SHALE_VEC4_MIN, vec_binary(g, SHALE_VEC4_MAX, x, low), high);
}

Vec vec_mix(Generator *g, Vec x, Vec y, Vec weight)
{
    if (generator_has(g, SHALE_VEC4_LRP)) return ternary(g, SHALE_VEC4_LRP, weight, y, x);
    /* Unlike x + weight * (y - x), this is exact at both ends. */
    return vec_mad(g, weight, y, vec_mad(g, vec_negated(g, weight), x, x));
}

Vec vec_dot(Generator *g, Vec x, Vec y)
{
    if (x->size == 1) return vec_mul(g, x, y);
    Step step = {.opcode = (ShaleVec4Opcode)(SHALE_VEC4_DP2 + x->size - 2)};
    if (x->size == 2 && !generator_has(g, SHALE_VEC4_DP2))
        return vec_mad(g, vec_scalar(g, x->at[1]), vec_scalar(g, y->at[1]),
                       vec_mul(g, vec_scalar(g, x->at[0]), vec_scalar(g, y->at[0])));
    vec_write(step.sources[0], x->size, x);
    vec_write(step.sources[1], x->size, y);
    return finish_step(g, &step, 1);
}

/* ---- Conditions ---- */

Vec vec_compare(Generator *g, Op op, Vec x, Vec y)
{
    switch (op) {
    case OP_LESS: return vec_binary(g, SHALE_VEC4_SLT, x, y);
    case OP_GREATER: return vec_binary(g, SHALE_VEC4_SLT, y, x);
    case OP_GREATER_EQUAL: return vec_binary(g, SHALE_VEC4_SGE, x, y);
    case OP_LESS_EQUAL: return vec_binary(g, SHALE_VEC4_SGE, y, x);
    default: break;
    }
    ShaleVec4Opcode opcode = op == OP_EQUAL ? SHALE_VEC4_SEQ : SHALE_VEC4_SNE;
    if (generator_has(g, opcode)) return vec_binary(g, opcode, x, y);
    Vec at_least = vec_binary(g, SHALE_VEC4_SGE, x, y);
    Vec equal = vec_mul(g, at_least, vec_binary(g, SHALE_VEC4_SGE, y, x));
    return op == OP_EQUAL ? equal : vec_sub(g, vec_number(g, 1), equal);
}

/* So that it vanishes when it is multiplied by zero. */
static Vec made_finite(Generator *g, Vec x)
{
    bool may = false;
    for (uint32_t i = 0; i < x->size; i++)
        may |= may_overflow(g, x->at[i]);
    if (!may) return x;
    x = vec_clamp(g, x, vec_number(g, -FLT_MAX), vec_number(g, FLT_MAX));
    for (uint32_t i = 0; i < x->size; i++)
        g->cells.items[x->at[i].index].may_overflow = false;
    return x;
}

Vec vec_select(Generator *g, Vec condition, Vec if_true, Vec if_false)
{
    if (!generator_has(g, SHALE_VEC4_CMP)) {
        if_true = made_finite(g, if_true);
        return vec_mix(g, made_finite(g, if_false), if_true, condition);
    }
    const Step *test = writer_of(g, condition);
    if (test && test->opcode == SHALE_VEC4_SLT && vec_is(source_of(g, test, 1, condition), 0))
        return ternary(g, SHALE_VEC4_CMP, source_of(g, test, 0, condition), if_true, if_false);
    if (test && test->opcode == SHALE_VEC4_SLT && vec_is(source_of(g, test, 0, condition), 0))
        condition = source_of(g, test, 1, condition);
    return ternary(g, SHALE_VEC4_CMP, vec_negated(g, condition), if_true, if_false);
}

/* Of up to four atoms. */
static void select_vector(Generator *g, Atom condition, const Atom *yes, const Atom *no,
                          uint32_t size, Atom *result)
{
    struct Vector if_true = {0};
    struct Vector if_false = {0};
    uint32_t lanes[4];
    for (uint32_t i = 0; i < size; i++) {
        if (!yes[i].kind || atom_is(condition, 0)) {
            result[i] = no[i];
        } else if (!no[i].kind || atom_is(condition, 1) || atoms_equal(yes[i], no[i])) {
            result[i] = yes[i];
        } else {
            if (yes[i].kind == ATOM_PORT && atom_port(g, yes[i])->file == SHALE_VEC4_SAMPLER)
                REFUSE(g, "a vec4 target cannot choose a sampler while it runs");
            lanes[if_true.size] = i;
            if_true.at[if_true.size++] = yes[i];
            if_false.at[if_false.size++] = no[i];
        }
    }
    if (!if_true.size) return;
    Vec chosen = vec_select(g, vec_scalar(g, condition), &if_true, &if_false);
    for (uint32_t i = 0; i < if_true.size; i++)
        result[lanes[i]] = chosen->at[i];
}

void atoms_select(Generator *g, Atom condition, const Atom *if_true, const Atom *if_false,
                  uint32_t count, Atom *result)
{
    for (uint32_t i = 0; i < count; i += 4)
        select_vector(g, condition, if_true + i, if_false + i, MIN(count - i, 4U), result + i);
}

Atom atom_compare(Generator *g, Op op, Atom x, Atom y)
{
    if (x.kind != ATOM_CONSTANT || y.kind != ATOM_CONSTANT)
        return vec_compare(g, op, vec_scalar(g, x), vec_scalar(g, y))->at[0];
    switch (op) {
    case OP_LESS: return atom_number(x.number < y.number);
    case OP_LESS_EQUAL: return atom_number(x.number <= y.number);
    case OP_GREATER: return atom_number(x.number > y.number);
    case OP_GREATER_EQUAL: return atom_number(x.number >= y.number);
    case OP_EQUAL: return atom_number(x.number == y.number);
    default: return atom_number(x.number != y.number);
    }
}

Atom atom_and(Generator *g, Atom x, Atom y)
{
    if (atom_is(x, 0) || atom_is(y, 0)) return atom_number(0);
    return vec_mul(g, vec_scalar(g, x), vec_scalar(g, y))->at[0];
}

Atom atom_or(Generator *g, Atom x, Atom y)
{
    if (atom_is(x, 0) || atom_is(y, 1)) return y;
    if (atom_is(y, 0) || atom_is(x, 1)) return x;
    return vec_binary(g, SHALE_VEC4_MAX, vec_scalar(g, x), vec_scalar(g, y))->at[0];
}

Atom atom_not(Generator *g, Atom x)
{
    if (x.kind == ATOM_CONSTANT) return atom_number(x.number == 0);
    return vec_sub(g, vec_number(g, 1), vec_scalar(g, x))->at[0];
}
