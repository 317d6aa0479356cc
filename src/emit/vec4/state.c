/* state.c - where the built-in uniforms lie in ARB's state vectors (ARB_vertex_program section
 * 2.14.3.2, ARB_fragment_program section 3.11.3.2). */
#include "emit/vec4/steps.h"

typedef enum Owner { BOTH, VERTEX_ONLY, FRAGMENT_ONLY } Owner;

typedef struct StateRow {
    char glsl[48]; /* after `gl_`; '#' is an index */
    char arb[40];  /* after `state.`, with the same indices */
    uint8_t channel;
    Owner owner : 8;
} StateRow;

/* clang-format off */
/* ARB names rows, so a column is a row of the transpose. */
#define MATRIX(glsl, index, arb) \
    {glsl index "[#]", "matrix." arb index ".transpose.row[#]", 0, BOTH}, \
    {glsl "Transpose" index "[#]", "matrix." arb index ".row[#]", 0, BOTH}, \
    {glsl "Inverse" index "[#]", "matrix." arb index ".invtrans.row[#]", 0, BOTH}, \
    {glsl "InverseTranspose" index "[#]", "matrix." arb index ".inverse.row[#]", 0, BOTH}
#define COLORS(glsl, arb) \
    {glsl ".ambient", arb ".ambient", 0, BOTH}, \
    {glsl ".diffuse", arb ".diffuse", 0, BOTH}, \
    {glsl ".specular", arb ".specular", 0, BOTH}
#define SIDE(glsl, arb) \
    COLORS(glsl "Material", "material." arb), \
    COLORS(glsl "LightProduct[#]", "lightprod[#]." arb), \
    {glsl "Material.emission", "material." arb ".emission", 0, BOTH}, \
    {glsl "Material.shininess", "material." arb ".shininess", 0, BOTH}, \
    {glsl "LightModelProduct.sceneColor", "lightmodel." arb ".scenecolor", 0, BOTH}
#define PLANES(glsl, arb) \
    {"EyePlane" glsl "[#]", "texgen[#].eye." arb, 0, VERTEX_ONLY}, \
    {"ObjectPlane" glsl "[#]", "texgen[#].object." arb, 0, VERTEX_ONLY}

static const StateRow STATE[] = {
    MATRIX("ModelViewProjectionMatrix", "", "mvp"),
    MATRIX("ModelViewMatrix", "", "modelview"),
    MATRIX("ProjectionMatrix", "", "projection"),
    MATRIX("TextureMatrix", "[#]", "texture"),
    {"NormalMatrix[#]",                     "matrix.modelview.inverse.row[#]", 0, BOTH},
    COLORS("LightSource[#]", "light[#]"),
    {"LightSource[#].position",             "light[#].position",       0, BOTH},
    {"LightSource[#].halfVector",           "light[#].half",           0, BOTH},
    {"LightSource[#].spotDirection",        "light[#].spot.direction", 0, BOTH},
    {"LightSource[#].spotCosCutoff",        "light[#].spot.direction", 3, BOTH},
    {"LightSource[#].constantAttenuation",  "light[#].attenuation",    0, BOTH},
    {"LightSource[#].linearAttenuation",    "light[#].attenuation",    1, BOTH},
    {"LightSource[#].quadraticAttenuation", "light[#].attenuation",    2, BOTH},
    {"LightSource[#].spotExponent",         "light[#].attenuation",    3, BOTH},
    {"LightModel.ambient",                  "lightmodel.ambient",      0, BOTH},
    SIDE("Front", "front"),
    SIDE("Back", "back"),
    {"Fog.color",                           "fog.color",               0, BOTH},
    {"Fog.density",                         "fog.params",              0, BOTH},
    {"Fog.start",                           "fog.params",              1, BOTH},
    {"Fog.end",                             "fog.params",              2, BOTH},
    {"Fog.scale",                           "fog.params",              3, BOTH},
    {"DepthRange.near",                     "depth.range",             0, FRAGMENT_ONLY},
    {"DepthRange.far",                      "depth.range",             1, FRAGMENT_ONLY},
    {"DepthRange.diff",                     "depth.range",             2, FRAGMENT_ONLY},
    {"TextureEnvColor[#]",                  "texenv[#].color",         0, FRAGMENT_ONLY},
    {"ClipPlane[#]",                        "clip[#].plane",           0, VERTEX_ONLY},
    {"Point.size",                          "point.size",              0, VERTEX_ONLY},
    {"Point.sizeMin",                       "point.size",              1, VERTEX_ONLY},
    {"Point.sizeMax",                       "point.size",              2, VERTEX_ONLY},
    {"Point.fadeThresholdSize",             "point.size",              3, VERTEX_ONLY},
    {"Point.distanceConstantAttenuation",   "point.attenuation",       0, VERTEX_ONLY},
    {"Point.distanceLinearAttenuation",     "point.attenuation",       1, VERTEX_ONLY},
    {"Point.distanceQuadraticAttenuation",  "point.attenuation",       2, VERTEX_ONLY},
    PLANES("S", "s"), PLANES("T", "t"), PLANES("R", "r"), PLANES("Q", "q"),
};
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
    for (const StateRow *row = STATE; row < STATE + COUNT_OF(STATE); row++) {
        if (!matches(row->glsl, name)) continue;
        binding->first_component = row->channel;
        if (row->owner != (stage == STAGE_VERTEX ? FRAGMENT_ONLY : VERTEX_ONLY))
            binding->state = arb_name(arena, row->arb, name);
        return;
    }
}
