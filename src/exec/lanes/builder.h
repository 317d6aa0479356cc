/* builder.h - the inside of a LaneBuilder, shared by build.c, fold.c and finish.c.
 *
 * Instructions are numbered as they are made, but are ordered by links.  Each open region has a
 * list of its own, which joins its parent's only when it closes; so whatever is added to the parent
 * meanwhile comes before the whole region.  That is all it takes to move a value out of a loop. */
#ifndef SHALE_EXEC_LANES_BUILDER_H
#define SHALE_EXEC_LANES_BUILDER_H

#include "base/table.h"
#include "exec/lanes/build.h"

enum { REGION_SETUP, REGION_BODY };

typedef struct Region {
    LaneRegion parent;
    LaneRegion loop; /* the innermost, which may be this; REGION_SETUP if there is none */
    uint32_t depth;
    LaneValue first;
    LaneValue last;
    bool is_open;
    bool is_left;  /* control cannot reach what is added from now on */
    bool is_inner; /* a lane_if() is two blocks, and this is the one that holds the first arm */
} Region;

/* What a variable is known to hold, as long as `region` is open and no loop has begun in it. */
typedef struct KnownValue {
    LaneValue value;
    LaneRegion region;
    bool was_read;
} KnownValue;

struct LaneBuilder {
    Arena *arena;
    uint32_t width;
    SourcePos pos;
    ARRAY(LaneInst) insts;
    ARRAY(LaneValue) next;
    Table numbering;
    ARRAY(Region) regions;
    LaneRegion region;
    ARRAY(LaneVariableInfo) variables;
    ARRAY(KnownValue) known;
    ARRAY(unsigned char) data;
    uint32_t scratch_size;
};

/* The value of a pure instruction, unsimplified: an equal one that is visible, or else a
 * new one. */
LaneValue lane_number_value(LaneBuilder *b, LaneInst inst);

/* If `value` is lane_not(x), x; otherwise LANE_NONE. */
LaneValue lane_negated_operand(const LaneBuilder *b, LaneValue value);

#endif
