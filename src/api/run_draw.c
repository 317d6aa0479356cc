/* run_draw.c - checks the arguments of a draw, and fills in their defaults.
 *
 * Each check returns what is wrong, or NULL. */
#include "api/run.h"
#include "api/texture.h"
#include "base/float_mode.h"
#include "exec/raster/draw.h"
#include "exec/raster/stream.h"

#include <math.h>

enum { MAX_VIEWPORT_EXTENT = 1 << 20, DEFAULT_PATCH_SIZE = 3 };

static const char *add_surface(Target *target, ShaleSurface *surface, const ShaleSurface *given)
{
    *surface = *given;
    if (!surface_complete(surface)) return "a surface of the target is invalid";
    if (target->samples && target->samples != surface->samples)
        return "the surfaces of the target differ in their number of samples";
    target->width = MIN(target->width, surface->width);
    target->height = MIN(target->height, surface->height);
    target->layers = MIN(target->layers, surface->layers);
    target->samples = surface->samples;
    return NULL;
}

static const char *read_target(Target *target, const ShaleTarget *callers)
{
    ShaleTarget given;
    if (!callers || !api_read_struct(&given, sizeof given, callers))
        return "the target is null, or its size is wrong";
    *target = (Target){.width = UINT32_MAX, .height = UINT32_MAX, .layers = UINT32_MAX};
    const char *fault = given.depth ? add_surface(target, &target->depth, given.depth) : NULL;
    for (uint32_t i = 0; i < SHALE_COLOR_TARGETS && !fault; i++) {
        if (!given.colors[i]) continue;
        fault = add_surface(target, &target->colors[i], given.colors[i]);
        if (!fault) target->formats[i] = pixel_format(given.colors[i]->format);
    }
    if (fault) return fault;
    if (!target->samples)
        *target = (Target){.width = given.width, .height = given.height, .layers = 1, .samples = 1};

    if (given.depth && given.depth->format != SHALE_PIXEL_DEPTH32F)
        return "the depth surface must be SHALE_PIXEL_DEPTH32F";
    if (target->samples > MAX_SAMPLES || (target->samples & (target->samples - 1)))
        return "a target has 1, 2, 4, 8 or 16 samples";
    if (target->layers > (UINT16_MAX + 1U) / target->samples)
        return "a target has at most 65536 samples in all its layers";
    return NULL;
}

static bool equation_is_valid(ShaleBlendEquation equation)
{
    return (unsigned)equation.operation <= SHALE_BLEND_MAX &&
           (unsigned)equation.source <= SHALE_FACTOR_SOURCE_ALPHA_SATURATE &&
           (unsigned)equation.target <= SHALE_FACTOR_SOURCE_ALPHA_SATURATE;
}

static bool viewport_is_valid(ShaleViewport viewport)
{
    return viewport.width >= 0 && viewport.height >= 0 &&
           fabsf(viewport.x) + viewport.width <= MAX_VIEWPORT_EXTENT &&
           fabsf(viewport.y) + viewport.height <= MAX_VIEWPORT_EXTENT && viewport.near_depth >= 0 &&
           viewport.near_depth <= 1 && viewport.far_depth >= 0 && viewport.far_depth <= 1;
}

static const char *read_state(ShaleDrawState *state, const ShaleDrawState *given)
{
    if (!api_read_struct(state, sizeof *state, given)) return "the state's size is wrong";
    if (state->viewport_count > SHALE_VIEWPORTS || (state->viewport_count && !state->viewports) ||
        state->scissor_count > SHALE_VIEWPORTS || (state->scissor_count && !state->scissors))
        return "the viewports or scissors are null, or more than 16";
    for (uint32_t i = 0; i < state->viewport_count; i++)
        if (!viewport_is_valid(state->viewports[i]))
            return "a viewport is negative or huge, or its depths are not from 0 to 1";
    bool is_known = (unsigned)state->cull <= SHALE_CULL_ALL &&
                    (unsigned)state->polygon_mode <= SHALE_POLYGON_POINT &&
                    (unsigned)state->depth_compare <= SHALE_COMPARE_ALWAYS;
    for (uint32_t i = 0; i < SHALE_COLOR_TARGETS; i++)
        is_known &=
            equation_is_valid(state->blend[i].color) && equation_is_valid(state->blend[i].alpha);
    return is_known ? NULL : "the state holds a value that is not known";
}

static const char *check_stages(const Pipeline *pipeline, const ShaleDraw *draw)
{
    static const uint8_t INPUT_ARITY[] = {
        [PRIMITIVE_POINTS] = 1,
        [PRIMITIVE_LINES] = 2,
        [PRIMITIVE_LINES_ADJACENCY] = 4,
        [PRIMITIVE_TRIANGLES] = 3,
        [PRIMITIVE_TRIANGLES_ADJACENCY] = 6,
    };
    bool tessellates = pipeline->shaders[STAGE_TESS_EVALUATION].module != NULL;
    if (pipeline->shaders[STAGE_TESS_CONTROL].module && !tessellates)
        return "a tessellation control shader needs an evaluation shader";
    if (tessellates != (draw->topology == SHALE_TOPOLOGY_PATCHES))
        return "patches are drawn with tessellation shaders, and nothing else is";

    const Shader *geometry = &pipeline->shaders[STAGE_GEOMETRY];
    if (!geometry->module) return NULL;
    uint32_t arity = topology_arity(&(Topology){.kind = draw->topology});
    if (tessellates) {
        TessellationMode mode = tessellation_mode(pipeline);
        arity = tessellation_arity(&mode);
    }
    if (arity != INPUT_ARITY[shader_input_layout(geometry, LAYOUT_PRIMITIVE, PRIMITIVE_POINTS)])
        return "the geometry shader takes another kind of primitive";
    return NULL;
}

static const char *read_draw(ShaleDraw *draw, const ShaleDraw *given, const Pipeline *pipeline)
{
    if (!api_read_struct(draw, sizeof *draw, given)) return "the draw's size is wrong";
    draw->instance_count = MAX(draw->instance_count, 1U);
    if (!draw->patch_size) draw->patch_size = DEFAULT_PATCH_SIZE;
    if ((unsigned)draw->topology > SHALE_TOPOLOGY_QUAD_STRIP) return "the topology is not known";
    if (draw->patch_size > PRIMITIVE_MAX_VERTICES) return "a patch has at most 32 vertices";
    if (draw->indices && draw->index_type != SHALE_DATA_UINT8 &&
        draw->index_type != SHALE_DATA_UINT16 && draw->index_type != SHALE_DATA_UINT32)
        return "indices are unsigned integers of 8, 16 or 32 bits";
    return check_stages(pipeline, draw);
}

static ShaleStatus draw_checked(ShalePipeline *pipeline, const ShaleTarget *given_target,
                                const ShaleDrawState *given_state, const ShaleDraw *given_draw)
{
    if (!pipeline) return SHALE_ERROR_ARGUMENT;
    Target target;
    ShaleDrawState state;
    ShaleDraw draw;
    const char *fault = read_target(&target, given_target);
    if (!fault) fault = read_state(&state, given_state);
    if (!fault && given_draw) fault = read_draw(&draw, given_draw, &pipeline->pipeline);
    if (pipeline->pipeline.shaders[STAGE_COMPUTE].module) fault = "a compute program cannot draw";
    if (fault) return pipeline_refuse(pipeline, SHALE_ERROR_ARGUMENT, "%s", fault);
    const Limits *limits = &pipeline->program->settings.limits;
    if (MAX(target.width, target.height) > (uint32_t)limits->value[LIMIT_MAX_FRAME_SIZE])
        return pipeline_refuse(pipeline, SHALE_ERROR_ARGUMENT,
                               "the size of the target is past " LIMIT_FORMAT,
                               LIMIT_ARGUMENTS(limits, LIMIT_MAX_FRAME_SIZE));

    ShaleStatus status = given_draw ? pipeline_require_vertex_shader(pipeline) : SHALE_OK;
    if (status != SHALE_OK) return status;

    /* Row 0 is the top for Vulkan, so a triangle seems to wind the other way. */
    state.front_is_clockwise ^= pipeline->pipeline.is_vulkan;
    state.first_vertex_provokes |= pipeline->pipeline.is_vulkan;
    ShaleViewport whole = {0, 0, (float)target.width, (float)target.height, 0, 1};
    if (!state.viewport_count) {
        state.viewports = &whole;
        state.viewport_count = 1;
    }
    return pipeline_report(
        pipeline, pipeline_draw(&pipeline->pipeline, &target, &state, given_draw ? &draw : NULL));
}

/* Even checking a viewport could trap. */
static ShaleStatus draw_in_our_mode(ShalePipeline *pipeline, const ShaleTarget *target,
                                    const ShaleDrawState *state, const ShaleDraw *draw)
{
    FloatMode hosts;
    float_mode_enter(&hosts);
    ShaleStatus status = draw_checked(pipeline, target, state, draw);
    float_mode_leave(&hosts);
    return status;
}

ShaleStatus shale_draw(ShalePipeline *pipeline, const ShaleTarget *target,
                       const ShaleDrawState *state, const ShaleDraw *draw)
{
    if (pipeline && !draw)
        return pipeline_refuse(pipeline, SHALE_ERROR_ARGUMENT, "the draw is null");
    return draw_in_our_mode(pipeline, target, state, draw);
}

ShaleStatus shale_draw_frame(ShalePipeline *pipeline, const ShaleTarget *target,
                             const ShaleDrawState *state)
{
    return draw_in_our_mode(pipeline, target, state, NULL);
}
