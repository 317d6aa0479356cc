/* host.h - what the kernels of all stages share: the code that reaches a shader's uniforms,
 * buffers, textures and inputs, and the loop over a batch. */
#ifndef SHALE_EXEC_PIPELINE_HOST_H
#define SHALE_EXEC_PIPELINE_HOST_H

#include "exec/pipeline/observer.h"
#include "exec/pipeline/variant.h"
#include "lang/memory_layout.h"

/* Builds one kernel.  A Recipe's `emit` fills in the last three members as its stage needs. */
struct Host {
    LaneBuilder *b;
    const Variant *variant;
    const Shader *shader;
    LaneHost hooks;
    MemoryLayouts layouts;
    ObserverCode observing;
    LaneVariable cursor;
    LaneValue first_lane; /* of the part of the batch that the kernel has reached */
    LaneValue active;     /* the lanes of that part which the batch has */
    LaneValue primitive;  /* each lane's, among those of Batch.indices */

    void *stage;
    /* The value of a signal that is worked out in the kernel, or LANE_NONE to read its row. */
    LaneValue (*signal)(Host *host, const Port *port, const Signal *signal);
    /* INTERPOLATE_AT_*, EMIT_VERTEX and END_PRIMITIVE. */
    void (*intrinsic)(Host *host, const LaneIntrinsic *call, LaneValue *result);
};

void host_open(Host *host, LaneBuilder *b, const Variant *variant);

/* What is emitted between these two runs for each `width` lanes of the batch. */
void host_begin_batch(Host *host);
void host_end_batch(Host *host);

/* One run of `main`; NULL if it is too large. */
LaneShader *host_run_main(Host *host, LaneValue mask, LaneValue helpers);

LaneValue host_load_row(Host *host, LaneType type, uint32_t row, LaneMemory memory);
void host_store_row(Host *host, uint32_t row, LaneValue value);

/* The word of a row in other lanes than one's own, which `lane` counts from `first_lane`. */
LaneValue host_gather_row(Host *host, LaneType type, LaneValue row, LaneValue lane);

/* The word or row of the port's signal that a place is. */
LaneValue host_place_word(Host *host, const Port *port, const LanePlace *place);

#define BATCH_FIELD(b, type, member) lane_field(b, type, lane_call(b), offsetof(Batch, member))
#define ENVIRONMENT_FIELD(b, type, member)                                                         \
    lane_field(b, type, lane_draw(b), offsetof(Environment, member))

/* The same for element `index`, which need not be a constant expression, of an array. */
#define BATCH_ELEMENT(b, type, member, index)                                                      \
    lane_field(b, type, lane_call(b),                                                              \
               offsetof(Batch, member) + (size_t)(index)*lane_type_size(type))
#define ENVIRONMENT_ELEMENT(b, type, member, index)                                                \
    lane_field(b, type, lane_draw(b),                                                              \
               offsetof(Environment, member) + (size_t)(index)*lane_type_size(type))

/* The rows after a shader's inputs are for its stage to use. */
static inline uint32_t shader_own_row(const Shader *shader, uint32_t index)
{
    return shader->inputs.words[HOME_ROWS] + index;
}

#endif
