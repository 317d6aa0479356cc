/* advice.c - the commonest mistakes in porting a shader, as two tables. */
#include "front/check/advice.h"

#include "base/glossary.h"

/* clang-format off */
#define VECTORS(foreign, prefix) \
    ENTRY(foreign "2", prefix "vec2") ENTRY(foreign "3", prefix "vec3") ENTRY(foreign "4", prefix "vec4")

static const char FOREIGN_NAMES[] =
    VECTORS("float", "") VECTORS("half", "") VECTORS("fixed", "")
    VECTORS("int", "i") VECTORS("uint", "u") VECTORS("bool", "b")
    ENTRY("float2x2", "mat2")   ENTRY("float3x3", "mat3")     ENTRY("float4x4", "mat4")
    ENTRY("lerp", "mix")        ENTRY("frac", "fract")        ENTRY("saturate", "clamp(x, 0.0, 1.0)")
    ENTRY("atan2", "atan")      ENTRY("rsqrt", "inversesqrt") ENTRY("mul", "a * b")
    ENTRY("ddx", "dFdx")        ENTRY("ddy", "dFdy")          ENTRY("tex2D", "texture")
    ENTRY("fabs", "abs")        ENTRY("fmin", "min")          ENTRY("fmax", "max");

static const char MISSING_NAMES[] =
    ENTRY("attribute",        "write 'in'")
    ENTRY("varying",          "write 'out' in a vertex shader, 'in' in a fragment one")
    ENTRY("gl_FragColor",     "declare an output, such as 'out vec4 color;'")
    ENTRY("gl_FragData",      "declare outputs, as 'layout(location = 0) out vec4 a;'")
    ENTRY("gl_FragDepthEXT",  "later versions call it 'gl_FragDepth'")
    ENTRY("gl_VertexID",      "Vulkan has 'gl_VertexIndex'")
    ENTRY("gl_InstanceID",    "Vulkan has 'gl_InstanceIndex', which adds the base")
    ENTRY("texture",          "earlier versions call it 'texture2D' or 'textureCube'")
    ENTRY("texture2D",        "call 'texture'")
    ENTRY("texture3D",        "later versions call it 'texture'")
    ENTRY("textureCube",      "call 'texture'")
    ENTRY("texture2DProj",    "call 'textureProj'")
    ENTRY("texture2DLod",     "later versions call it 'textureLod'")
    ENTRY("textureCubeLod",   "later versions call it 'textureLod'")
    ENTRY("texture2DLodEXT",  "later versions call it 'textureLod'")
    ENTRY("texture2DGradEXT", "later versions call it 'textureGrad'")
    ENTRY("shadow2D",         "call 'texture', which gives one float");
/* clang-format on */

const char *advice_for_foreign_name(const char *name)
{
    return glossary_find(FOREIGN_NAMES, name);
}

const char *advice_for_missing_name(const char *name)
{
    return glossary_find(MISSING_NAMES, name);
}
