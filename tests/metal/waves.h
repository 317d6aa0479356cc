/* waves.h - the made-up textures that the interpreter and the stand-in both read.
 *
 * A lookup has a phase: the texture's number plus a weighted sum of all its operands.  Channel i is
 * WAVE_MIDDLE + WAVE_HEIGHT * sin(phase + i).  So an operand that is lost or misplaced shows. */
#ifndef SHALE_TESTS_METAL_WAVES_H
#define SHALE_TESTS_METAL_WAVES_H

/* A vector takes as many terms as it has components. */
enum {
    TERM_POSITION = 0,
    TERM_LAYER = 3,
    TERM_LEVEL, /* or sample */
    TERM_REFERENCE,
    TERM_BIAS,
    TERM_COMPONENT,
    TERM_GATHER,
    TERM_GRADIENT_X,
    TERM_GRADIENT_Y = TERM_GRADIENT_X + 3,
    TERM_OFFSET = TERM_GRADIENT_Y + 3,
    TERM_VALUE = TERM_OFFSET + 3,
};

#define WAVE_MIDDLE 0.5F
#define WAVE_HEIGHT 0.45F
#define WAVE_LEVELS 8.0F /* by which an integer texture scales it */
#define WAVE_COUNT 4     /* of levels, and of samples */

static inline float wave_weight(int term)
{
    return 1.0F + 0.125F * (float)term;
}

/* Of the first level: the width, height, depth and layers. */
static inline unsigned wave_size(unsigned axis)
{
    return 16 * (axis + 1);
}

#endif
