/* state.c - where the built-in uniforms lie in ARB's state vectors (ARB_vertex_program section
 * 2.14.3.2, ARB_fragment_program section 3.11.3.2). */
#include "base/glossary.h"
#include "emit/vec4/steps.h"

/* A row has the name after `gl_`, in which '#' is an index; the name after `state.`, with the same
 * indices; the channel; and the one stage that has it, if only one has. */
#define ROW(glsl, arb, channel, owner) ENTRY(glsl, #channel owner arb)
#define BOTH " "
#define VERTEX_ONLY "V"
#define FRAGMENT_ONLY "F"
enum { CHANNEL_COLUMN, OWNER_COLUMN, ARB_COLUMN };

/* clang-format off */
/* ARB names rows, so a column is a row of the transpose. */
#define MATRIX(glsl, index, arb) \
    ROW(glsl index "[#]", "matrix." arb index ".transpose.row[#]", 0, BOTH) \
    ROW(glsl "Transpose" index "[#]", "matrix." arb index ".row[#]", 0, BOTH) \
    ROW(glsl "Inverse" index "[#]", "matrix." arb index ".invtrans.row[#]", 0, BOTH) \
    ROW(glsl "InverseTranspose" index "[#]", "matrix." arb index ".inverse.row[#]", 0, BOTH)
#define COLORS(glsl, arb) \
    ROW(glsl ".ambient", arb ".ambient", 0, BOTH) \
    ROW(glsl ".diffuse", arb ".diffuse", 0, BOTH) \
    ROW(glsl ".specular", arb ".specular", 0, BOTH)
#define SIDE(glsl, arb) \
    COLORS(glsl "Material", "material." arb) \
    COLORS(glsl "LightProduct[#]", "lightprod[#]." arb) \
    ROW(glsl "Material.emission", "material." arb ".emission", 0, BOTH) \
    ROW(glsl "Material.shininess", "material." arb ".shininess", 0, BOTH) \
    ROW(glsl "LightModelProduct.sceneColor", "lightmodel." arb ".scenecolor", 0, BOTH)
#define PLANES(glsl, arb) \
    ROW("EyePlane" glsl "[#]", "texgen[#].eye." arb, 0, VERTEX_ONLY) \
    ROW("ObjectPlane" glsl "[#]", "texgen[#].object." arb, 0, VERTEX_ONLY)

static const char STATE[] =
    MATRIX("ModelViewProjectionMatrix", "", "mvp")
    MATRIX("ModelViewMatrix", "", "modelview")
    MATRIX("ProjectionMatrix", "", "projection")
    MATRIX("TextureMatrix", "[#]", "texture")
    ROW("NormalMatrix[#]",                     "matrix.modelview.inverse.row[#]", 0, BOTH)
    COLORS("LightSource[#]", "light[#]")
    ROW("LightSource[#].position",             "light[#].position",       0, BOTH)
    ROW("LightSource[#].halfVector",           "light[#].half",           0, BOTH)
    ROW("LightSource[#].spotDirection",        "light[#].spot.direction", 0, BOTH)
    ROW("LightSource[#].spotCosCutoff",        "light[#].spot.direction", 3, BOTH)
    ROW("LightSource[#].constantAttenuation",  "light[#].attenuation",    0, BOTH)
    ROW("LightSource[#].linearAttenuation",    "light[#].attenuation",    1, BOTH)
    ROW("LightSource[#].quadraticAttenuation", "light[#].attenuation",    2, BOTH)
    ROW("LightSource[#].spotExponent",         "light[#].attenuation",    3, BOTH)
    ROW("LightModel.ambient",                  "lightmodel.ambient",      0, BOTH)
    SIDE("Front", "front")
    SIDE("Back", "back")
    ROW("Fog.color",                           "fog.color",               0, BOTH)
    ROW("Fog.density",                         "fog.params",              0, BOTH)
    ROW("Fog.start",                           "fog.params",              1, BOTH)
    ROW("Fog.end",                             "fog.params",              2, BOTH)
    ROW("Fog.scale",                           "fog.params",              3, BOTH)
    ROW("DepthRange.near",                     "depth.range",             0, FRAGMENT_ONLY)
    ROW("DepthRange.far",                      "depth.range",             1, FRAGMENT_ONLY)
    ROW("DepthRange.diff",                     "depth.range",             2, FRAGMENT_ONLY)
    ROW("TextureEnvColor[#]",                  "texenv[#].color",         0, FRAGMENT_ONLY)
    ROW("ClipPlane[#]",                        "clip[#].plane",           0, VERTEX_ONLY)
    ROW("Point.size",                          "point.size",              0, VERTEX_ONLY)
    ROW("Point.sizeMin",                       "point.size",              1, VERTEX_ONLY)
    ROW("Point.sizeMax",                       "point.size",              2, VERTEX_ONLY)
    ROW("Point.fadeThresholdSize",             "point.size",              3, VERTEX_ONLY)
    ROW("Point.distanceConstantAttenuation",   "point.attenuation",       0, VERTEX_ONLY)
    ROW("Point.distanceLinearAttenuation",     "point.attenuation",       1, VERTEX_ONLY)
    ROW("Point.distanceQuadraticAttenuation",  "point.attenuation",       2, VERTEX_ONLY)
    PLANES("S", "s") PLANES("T", "t") PLANES("R", "r") PLANES("Q", "q");
/* clang-format on */

#define DIGITS "0123456789"

static bool matches(const char *pattern, const char *name)
{
    for (; *pattern; pattern++) {
        if (*pattern != '#' && *pattern != *name) return false;
        name += *pattern == '#' ? strspn(name, DIGITS) : 1;
    }
    return !*name;
}

static const char *arb_name(Arena *arena, const char *pattern, const char *name)
{
    Text text = text_open(arena);
    text_add(&text, "state.");
    for (; *pattern; pattern++) {
        if (*pattern == '#') name += strcspn(name, "[") + 1;
        text_add_bytes(&text, *pattern == '#' ? name : pattern,
                       *pattern == '#' ? strspn(name, DIGITS) : 1);
    }
    return text_string(&text);
}

void state_bind(Arena *arena, Stage stage, ShaleVec4Binding *binding)
{
    const char *name = binding->name + strlen("gl_");
    const char *other_stage = stage == STAGE_VERTEX ? FRAGMENT_ONLY : VERTEX_ONLY;
    for (const char *entry = STATE; *entry; entry = glossary_next(entry)) {
        if (!matches(entry, name)) continue;
        const char *row = glossary_meaning(entry);
        binding->first_component = (uint8_t)(row[CHANNEL_COLUMN] - '0');
        if (row[OWNER_COLUMN] != *other_stage)
            binding->state = arb_name(arena, row + ARB_COLUMN, name);
        return;
    }
}
