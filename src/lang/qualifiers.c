/* qualifiers.c - the words for qualifiers. */
#include "lang/qualifiers.h"

const char *precision_name(Precision precision)
{
    static const char NAMES[][8] = {
        [PRECISION_NONE] = "",
        [PRECISION_LOW] = "lowp",
        [PRECISION_MEDIUM] = "mediump",
        [PRECISION_HIGH] = "highp",
    };
    return NAMES[precision];
}
