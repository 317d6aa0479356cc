/* occupancy.h - who has which slots of a numbered space, such as locations or words of a buffer. */
#ifndef SHALE_LINK_OCCUPANCY_H
#define SHALE_LINK_OCCUPANCY_H

#include "base/name.h"
#include "base/source.h"

/* One who holds slots. */
typedef struct Occupant {
    const Name *name;
    Span span;
    uint32_t kind; /* only occupants of one kind may share a slot */
} Occupant;

enum { WHOLE_SLOT = 0xF };

/* Memory follows the highest slot claimed, so check a claim against its limit first.  A zeroed
 * Occupancy is empty. */
typedef struct Occupancy {
    ARRAY(struct Slot) slots;
    uint32_t cursor;
} Occupancy;

/* Takes the components in the mask, of `count` slots.  Returns NULL, or one who is in the way.  The
 * occupant must last as long as the space. */
const Occupant *occupancy_claim(Arena *arena, Occupancy *space, const Occupant *occupant,
                                uint32_t first, uint32_t count, unsigned components);

/* The next run of unclaimed slots from the cursor on, past which the cursor then moves.  Stops
 * growing at INT32_MAX. */
uint32_t occupancy_next_free(Occupancy *space, uint32_t count);

#endif
