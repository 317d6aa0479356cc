/* advice.c - the commonest mistakes in porting a shader, as two tables. */
#include "front/check/advice.h"

#include "base/attributes.h"

#include <string.h>

typedef struct Advice {
    char name[24];
    char text[56];
} Advice;

/* clang-format off */
#define VECTORS(foreign, prefix) \
    {foreign "2", prefix "vec2"}, {foreign "3", prefix "vec3"}, {foreign "4", prefix "vec4"}

static const Advice FOREIGN_NAMES[] = {
    VECTORS("float", ""), VECTORS("half", ""), VECTORS("fixed", ""),
    VECTORS("int", "i"), VECTORS("uint", "u"), VECTORS("bool", "b"),
    {"float2x2", "mat2"},   {"float3x3", "mat3"},     {"float4x4", "mat4"},
    {"lerp", "mix"},        {"frac", "fract"},        {"saturate", "clamp(x, 0.0, 1.0)"},
    {"atan2", "atan"},      {"rsqrt", "inversesqrt"}, {"mul", "a * b"},
    {"ddx", "dFdx"},        {"ddy", "dFdy"},          {"tex2D", "texture"},
    {"fabs", "abs"},        {"fmin", "min"},          {"fmax", "max"},
};

static const Advice MISSING_NAMES[] = {
    {"attribute",        "write 'in'"},
    {"varying",          "write 'out' in a vertex shader, 'in' in a fragment one"},
    {"gl_FragColor",     "declare an output, such as 'out vec4 color;'"},
    {"gl_FragData",      "declare outputs, as 'layout(location = 0) out vec4 a;'"},
    {"gl_FragDepthEXT",  "later versions call it 'gl_FragDepth'"},
    {"gl_VertexID",      "Vulkan has 'gl_VertexIndex'"},
    {"gl_InstanceID",    "Vulkan has 'gl_InstanceIndex', which adds the base"},
    {"texture",          "earlier versions call it 'texture2D' or 'textureCube'"},
    {"texture2D",        "call 'texture'"},
    {"texture3D",        "later versions call it 'texture'"},
    {"textureCube",      "call 'texture'"},
    {"texture2DProj",    "call 'textureProj'"},
    {"texture2DLod",     "later versions call it 'textureLod'"},
    {"textureCubeLod",   "later versions call it 'textureLod'"},
    {"texture2DLodEXT",  "later versions call it 'textureLod'"},
    {"texture2DGradEXT", "later versions call it 'textureGrad'"},
    {"shadow2D",         "call 'texture', which gives one float"},
};
/* clang-format on */

static const char *find(const Advice *table, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(table[i].name, name) == 0) return table[i].text;
    return NULL;
}

const char *advice_for_foreign_name(const char *name)
{
    return find(FOREIGN_NAMES, COUNT_OF(FOREIGN_NAMES), name);
}

const char *advice_for_missing_name(const char *name)
{
    return find(MISSING_NAMES, COUNT_OF(MISSING_NAMES), name);
}
