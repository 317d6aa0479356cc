/* feature.c - features.def as a table. */
#include "front/feature.h"

const FeatureInfo FEATURES[FEATURE_COUNT] = {
#define FEATURE(id, description, ...) {{description}, {__VA_ARGS__}},
#include "front/features.def"
#undef FEATURE
};
