/* interpolate.c - one vector is one quad, and the values of a vertex are plain scalars.  In a
 * kernel, whose lanes come from many shapes, each of those would be a gather.
 *
 * A value is that of the first vertex plus weighted differences to the other two, so one that is
 * the same at all three stays exact. */
#include "exec/raster/interpolate.h"

static void find_gradients(const FragmentPlan *plan, Face face, Gradient *gradients)
{
    const Interpolant *interpolants = plan->interpolants.items;
    for (uint32_t i = 0, end = plan->linear_end; i < end; i++) {
        uint32_t word = interpolants[i].word[face.is_back];
        Float4 first = float4_splat(float_from_bits(face.vertices[0][word]));
        gradients[i] = (Gradient){first, float_from_bits(face.vertices[1][word]) - first,
                                  float_from_bits(face.vertices[2][word]) - first};
    }
}

static inline void blend_vertices(Row *rows, uint32_t slot, const Interpolant *interpolants,
                                  const Gradient *gradients, uint32_t count, Float4 second,
                                  Float4 third)
{
#pragma GCC unroll 4
    for (uint32_t i = 0; i < count; i++)
        *row_floats(rows, interpolants[i].row, slot) =
            gradients[i].first + (gradients[i].to_second * second + gradients[i].to_third * third);
}

static float vertex_w(const Face *face, uint32_t index)
{
    return float_from_bits(face->vertices[index][VERTEX_POSITION + 3]);
}

/* What the loop reads is first copied, for a store to a row may alias anything. */
static void fill_weighted_rows(const FragmentPlan *plan, Row *rows, const Gradient *gradients,
                               QuadRun run)
{
    const Face *face = &run.shape->face;
    const Interpolant *interpolants = plan->interpolants.items;
    uint32_t perspective_count = plan->perspective_end;
    uint32_t linear_count = plan->linear_end - perspective_count;
    uint32_t inverse_w_row = shader_own_row(plan->shader, ROW_INVERSE_W);
    uint32_t point_coord_row = plan->point_coord_row;
    Box box = run.shape->box;
    QuadPlane second_plane = quad_plane(run.shape, PLANE_WEIGHT_1, run.within);
    QuadPlane third_plane = quad_plane(run.shape, PLANE_WEIGHT_2, run.within);
    QuadPlane inverse_w_plane = quad_plane(run.shape, PLANE_INVERSE_W, run.within);
    for (uint32_t slot = run.first; slot < run.end; slot++) {
        QuadOffsets offsets = quad_offsets(run.quads[slot], box.low[0], box.low[1]);
        Float4 second = plane_at(&second_plane, offsets);
        Float4 third = plane_at(&third_plane, offsets);
        Float4 inverse_w = plane_at(&inverse_w_plane, offsets);
        Float4 w = 1.0F / inverse_w;
        *row_floats(rows, inverse_w_row, slot) = inverse_w;
        blend_vertices(rows, slot, interpolants, gradients, perspective_count, second * w,
                       third * w);
        if (linear_count)
            blend_vertices(rows, slot, interpolants + perspective_count,
                           gradients + perspective_count, linear_count, second * vertex_w(face, 1),
                           third * vertex_w(face, 2));
        if (point_coord_row != WORD_NONE) {
            *row_floats(rows, point_coord_row, slot) = second * w;
            *row_floats(rows, point_coord_row + 1, slot) =
                plan->shader->pipeline->is_vulkan ? 1 - third * w : third * w;
        }
    }
}

static void fill_flat_row(Row *rows, uint32_t row, const QuadRun *run, uint32_t word)
{
    for (uint32_t slot = run->first; slot < run->end && row != WORD_NONE; slot++)
        *row_words(rows, row, slot) = int4_splat((int32_t)word);
}

static void fill_coordinates(const FragmentPlan *plan, Row *rows, const QuadRun *run)
{
    Row *own_rows = rows + shader_own_row(plan->shader, 0);
    for (uint32_t slot = run->first; slot < run->end; slot++) {
        QuadOffsets pixel = quad_offsets(run->quads[slot], 0, 0);
        Float4 at[4] = {pixel.x + run->within[0], pixel.y + run->within[1],
                        *row_floats(own_rows, ROW_DEPTH, slot),
                        *row_floats(own_rows, ROW_INVERSE_W, slot)};
        store_coordinate(plan, rows, slot, at);
    }
}

void interpolate_run(const FragmentPlan *plan, Row *rows, Gradient *gradients, const QuadRun *run)
{
    const Face *face = &run->shape->face;
    find_gradients(plan, *face, gradients);
    fill_weighted_rows(plan, rows, gradients, *run);
    for (uint32_t i = plan->linear_end; i < plan->interpolants.count; i++) {
        const Interpolant *flat = &plan->interpolants.items[i];
        fill_flat_row(rows, flat->row, run, face->provoking[flat->word[face->is_back]]);
    }
    fill_flat_row(rows, plan->facing_row, run, !face->is_back);
    fill_flat_row(rows, plan->primitive_id_row, run, face->primitive_id);
    if (plan->coordinate_row != WORD_NONE) fill_coordinates(plan, rows, run);
}
