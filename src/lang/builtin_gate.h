/* builtin_gate.h - the availability column that the tables of built-ins share. */
#ifndef SHALE_LANG_BUILTIN_GATE_H
#define SHALE_LANG_BUILTIN_GATE_H

#include "lang/dialect.h"

typedef enum Gate {
#define GATE(id, ...) GATE_##id,
#include "lang/builtin_gates.def"
#undef GATE
    GATE_COUNT
} Gate;

extern const Availability GATE_TABLE[GATE_COUNT];

/* The stages as the tables write them: K is for a compute kernel. */
enum {
    V = STAGE_BIT(STAGE_VERTEX),
    C = STAGE_BIT(STAGE_TESS_CONTROL),
    E = STAGE_BIT(STAGE_TESS_EVALUATION),
    G = STAGE_BIT(STAGE_GEOMETRY),
    F = STAGE_BIT(STAGE_FRAGMENT),
    K = STAGE_BIT(STAGE_COMPUTE),
    ANY = ALL_STAGES,
};

#endif
