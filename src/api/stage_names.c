/* stage_names.c - the suffixes that tell the stage of a file. */
#include "shale/source.h"

#include "base/ascii.h"
#include "base/attributes.h"

#include <string.h>

static const char SUFFIXES[SHALE_STAGE_COUNT][4][12] = {
    [SHALE_STAGE_VERTEX] = {".vert", ".vsh", ".vs", ".vertex"},
    [SHALE_STAGE_TESS_CONTROL] = {".tesc", ".tcs"},
    [SHALE_STAGE_TESS_EVALUATION] = {".tese", ".tes"},
    [SHALE_STAGE_GEOMETRY] = {".geom", ".gsh", ".gs", ".geometry"},
    [SHALE_STAGE_FRAGMENT] = {".frag", ".fsh", ".fs", ".fragment"},
    [SHALE_STAGE_COMPUTE] = {".comp", ".csh", ".compute"},
};

/* The suffix is in lower case, and the text in either. */
static bool has_suffix(const char *text, size_t length, const char *suffix)
{
    if (length < strlen(suffix)) return false;
    for (text += length - strlen(suffix); *suffix; text++, suffix++) {
        if (lower_case(*text) != *suffix) return false;
    }
    return true;
}

bool shale_stage_from_path(const char *path, ShaleStage *stage)
{
    if (!path || !stage) return false;
    size_t length = strlen(path);
    if (has_suffix(path, length, ".glsl")) length -= strlen(".glsl");
    for (int i = 0; i < SHALE_STAGE_COUNT; i++) {
        for (size_t j = 0; j < COUNT_OF(SUFFIXES[i]) && SUFFIXES[i][j][0]; j++) {
            if (!has_suffix(path, length, SUFFIXES[i][j])) continue;
            *stage = (ShaleStage)i;
            return true;
        }
    }
    return false;
}
