/* feature.h - the parts of the syntax that depend on the version or on an extension. */
#ifndef SHALE_FRONT_FEATURE_H
#define SHALE_FRONT_FEATURE_H

#include "lang/dialect.h"
#include "lang/layout.h"

typedef enum Feature {
#define FEATURE(id, ...) FEATURE_##id,
#include "front/features.def"
#undef FEATURE
    FEATURE_COUNT
} Feature;

extern const Availability FEATURES[FEATURE_COUNT];

/* For a message; empty for a keyword, which names itself. */
const char *feature_description(Feature feature);

static inline bool feature_exists(const Dialect *dialect, Feature feature)
{
    return feature == FEATURE_ALWAYS || dialect_has(dialect, &FEATURES[feature]);
}

/* What brings the word that gives a key this value; FEATURE_ALWAYS where the stage or the place
 * decides. */
Feature layout_feature(const Dialect *dialect, LayoutKey key, int32_t value);

#endif
