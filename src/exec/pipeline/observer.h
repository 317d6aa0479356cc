/* observer.h - how the probes of a running shader reach C code.
 *
 * At a probe that some lane has reached, the kernel stores the mask and the values in its frame and
 * suspends itself; the observer looks, and the kernel goes on.  So no log can overflow, and a
 * kernel without probes pays nothing.  An observed pipeline is interpreted, on the
 * caller's thread. */
#ifndef SHALE_EXEC_PIPELINE_OBSERVER_H
#define SHALE_EXEC_PIPELINE_OBSERVER_H

#include "exec/kernel.h"
#include "exec/lanes/shader.h"
#include "ir/probe.h"

enum { OBSERVED_LANES = INTERPRETER_WIDTH };

/* A probe at one place in a kernel, where every call is inlined. */
typedef struct ProbeSite {
    const Inst *inst;
    const Module *module;
    const Type **types; /* of its values */
    uint32_t value_count;
    const LaneType *formats; /* of their components */
    uint32_t component_count;
    const LaneCall *call;                 /* that it lies in; NULL in `main` */
    uint32_t lanes_offset, values_offset; /* in the frame's scratch memory */
} ProbeSite;

typedef struct ObservedLanes {
    uint32_t mask[OBSERVED_LANES];
    uint32_t invocation[3][OBSERVED_LANES]; /* see shale/debug.h */
} ObservedLanes;

/* Lanes have reached a probe. */
typedef struct Sighting {
    const ProbeSite *site;
    const ObservedLanes *lanes;
    const unsigned char *values;
} Sighting;

typedef struct Observer {
    /* Runs under a guard on the pipeline's heap. */
    void (*notice)(struct Observer *observer, const Sighting *sighting);
    ProbeKinds kinds_of_all;      /* those that are wanted from every invocation */
    ProbeKinds kinds_of_followed; /* and from this one: */
    uint32_t followed_stage;
    uint32_t followed[3];
    bool is_exact; /* whatever the device is: a probe would keep a product from being fused */
    uint32_t draw_count;
    const ProbeSite *site; /* the kernel writes it */
} Observer;

/* A view of the module that also has the inputs by which an invocation is named. */
NEVER_NULL const Module *observer_view(Arena *arena, const Module *module);

/* The part of a kernel that serves an observer, while it is built. */
typedef struct ObserverCode {
    LaneValue lanes;  /* an ObservedLanes */
    LaneValue values; /* room for `capacity` components */
    uint32_t capacity;
    LaneValue is_followed;
} ObserverCode;

struct Host;

/* Before each run of `main`: installs the hook for probes. */
void observer_begin_run(struct Host *host);

/* After a kernel has returned LANE_PROBED.  False if memory has run out. */
bool observer_look(Observer *observer, Heap *heap, const KernelFrame *frame);

/* Copies the values of one lane, `component_count` in all. */
void sighting_read(const Sighting *sighting, uint32_t lane, Scalar *values);

#endif
