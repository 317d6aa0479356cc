/* compute.c - a batch is one work group, which a single thread takes from barrier to barrier.
 *
 * Where a shader cannot tell which invocations share its group, a batch is several small groups
 * side by side along x, so that lanes are not left idle.  No rows are filled: the kernel reads each
 * lane's place in its batch from constant tables. */
#include "exec/pipeline/compute.h"

#include "exec/pipeline/host.h"
#include "exec/pipeline/legacy.h"

enum { PACKED_LANES = 256, MAX_TASKS = 4096 };

/* The shape of a batch. */
typedef struct Grouping {
    uint32_t size[3];
    uint32_t invocations; /* of one group */
    uint32_t groups;
} Grouping;

typedef struct Dispatch {
    Shader *shader;
    Grouping grouping;
    const uint32_t *work_groups;
    uint32_t batches_along_x;
    uint64_t batch_count, batches_per_task;
    void *shared[POOL_MAX_THREADS];
} Dispatch;

static Grouping grouping_of(const Shader *shader)
{
    Grouping grouping = {.invocations = 1, .groups = 1};
    for (uint32_t axis = 0; axis < 3; axis++) {
        grouping.size[axis] = shader_input_layout(shader, LAYOUT_LOCAL_SIZE_X + axis, 1);
        grouping.invocations *= grouping.size[axis];
    }
    if (!(shader->traits & SHADER_SEES_GROUP))
        grouping.groups = MAX(PACKED_LANES / grouping.invocations, 1U);
    return grouping;
}

/* Each lane's number in the batch, divided by `unit`, modulo `count`. */
static LaneValue lane_digit(Host *host, uint32_t unit, uint32_t count)
{
    LaneBuilder *b = host->b;
    const Grouping *grouping = host->stage;
    uint32_t lanes = grouping->invocations * grouping->groups;
    if (count == 1) return lane_uint(b, 0);
    if (unit == 1 && count == lanes) return lane_add(b, host->first_lane, lane_index(b));

    uint32_t *digits = ARENA_TAKE_N(lane_arena(b), uint32_t, lanes + LANE_MAX_WIDTH);
    for (uint32_t lane = 0; lane < lanes + LANE_MAX_WIDTH; lane++)
        digits[lane] = lane / unit % count;
    return lane_load_lanes(b, LANE_I32, lane_data(b, digits, 4 * (lanes + LANE_MAX_WIDTH)),
                           lane_scale(b, host->first_lane, 4), LANE_FIXED);
}

static LaneValue local_id(Host *host, uint32_t axis)
{
    const Grouping *grouping = host->stage;
    uint32_t unit = 1;
    for (uint32_t i = 0; i < axis; i++)
        unit *= grouping->size[i];
    return lane_digit(host, unit, grouping->size[axis]);
}

static LaneValue group_id(Host *host, uint32_t axis)
{
    const Grouping *grouping = host->stage;
    return lane_add(host->b, BATCH_ELEMENT(host->b, LANE_I32, work_group, axis),
                    lane_digit(host, grouping->invocations, axis == 0 ? grouping->groups : 1));
}

static LaneValue compute_signal(Host *host, const Port *port, const Signal *signal)
{
    (void)port;
    LaneBuilder *b = host->b;
    const Grouping *grouping = host->stage;
    uint32_t axis = signal->name.slot;
    switch (signal->name.builtin) {
    case BUILTIN_NUM_WORK_GROUPS: return ENVIRONMENT_ELEMENT(b, LANE_I32, work_groups, axis);
    case BUILTIN_WORK_GROUP_ID: return group_id(host, axis);
    case BUILTIN_LOCAL_INVOCATION_ID: return local_id(host, axis);
    case BUILTIN_LOCAL_INVOCATION_INDEX: return lane_digit(host, 1, grouping->invocations);
    case BUILTIN_SUBGROUP_ID:
        return lane_binary(b, LANE_UDIV, lane_digit(host, 1, grouping->invocations),
                           lane_uint(b, LANE_SUBGROUP_SIZE));
    case BUILTIN_NUM_SUBGROUPS:
        return lane_uint(b, (grouping->invocations - 1) / LANE_SUBGROUP_SIZE + 1);
    case BUILTIN_GLOBAL_INVOCATION_ID: {
        LaneValue start = lane_scale(b, group_id(host, axis), grouping->size[axis]);
        return lane_add(b, start, local_id(host, axis));
    }
    default: return lane_constant(b, lane_type_of_scalar(signal->scalar), 0);
    }
}

static bool emit_compute(Host *host)
{
    Grouping grouping = grouping_of(host->shader);
    host->stage = &grouping;
    host->signal = compute_signal;
    host_begin_batch(host);
    if (grouping.groups == 1 && grouping.invocations % lane_width(host->b) == 0)
        host->active = lane_bool(host->b, true);
    if (!host_run_main(host, host->active, lane_bool(host->b, false))) return false;
    host_end_batch(host);
    return true;
}

static void run_batches(Worker *worker, void *data, uint32_t task)
{
    Dispatch *dispatch = data;
    const Grouping *grouping = &dispatch->grouping;
    uint32_t shared_size = dispatch->shader->pipeline->bindings.shared_size;
    void **shared = &dispatch->shared[worker - worker->device->workers];
    if (!*shared) *shared = worker_take_aligned(worker, shared_size);

    uint64_t first = task * dispatch->batches_per_task;
    uint64_t end = MIN(first + dispatch->batches_per_task, dispatch->batch_count);
    for (uint64_t index = first; index < end; index++) {
        uint32_t x = (uint32_t)(index % dispatch->batches_along_x) * grouping->groups;
        uint64_t row = index / dispatch->batches_along_x;
        uint32_t groups = MIN(grouping->groups, dispatch->work_groups[0] - x);
        Batch batch = {.end = groups * grouping->invocations,
                       .shared = *shared,
                       .work_group = {x, (uint32_t)(row % dispatch->work_groups[1]),
                                      (uint32_t)(row / dispatch->work_groups[1])}};
        memset(*shared, 0, shared_size); /* so that no group sees which ran here before it */
        shader_run(worker, dispatch->shader, &batch);
    }
}

Recipe compute_recipe(void)
{
    return (Recipe){.emit = emit_compute};
}

static void run_dispatch(Worker *worker, void *data)
{
    Dispatch *dispatch = data;
    Bindings *bindings = &dispatch->shader->pipeline->bindings;
    const uint32_t *groups = dispatch->work_groups;
    memcpy(bindings->environment->work_groups, groups, 3 * sizeof *groups);
    legacy_derive(bindings, &(ShaleViewport){.far_depth = 1}, 1);
    Recipe recipe = compute_recipe();
    shader_prepare(worker, dispatch->shader, &recipe);

    dispatch->batches_along_x = (groups[0] - 1) / dispatch->grouping.groups + 1;
    dispatch->batch_count = (uint64_t)dispatch->batches_along_x * groups[1] * groups[2];
    dispatch->batches_per_task = (dispatch->batch_count - 1) / MAX_TASKS + 1;
    uint32_t tasks = (uint32_t)((dispatch->batch_count - 1) / dispatch->batches_per_task + 1);
    if (tasks > 1 && !worker->device->is_serial) pool_start_helpers(&worker->device->pool);
    device_share(worker->device, tasks, run_batches, dispatch);
}

Failure pipeline_dispatch(Pipeline *pipeline, const uint32_t work_groups[3])
{
    if (!work_groups[0] || !work_groups[1] || !work_groups[2]) return FAILURE_NONE;
    Shader *shader = &pipeline->shaders[STAGE_COMPUTE];
    Dispatch dispatch = {
        .shader = shader, .grouping = grouping_of(shader), .work_groups = work_groups};
    return pipeline_run(pipeline, run_dispatch, &dispatch);
}
