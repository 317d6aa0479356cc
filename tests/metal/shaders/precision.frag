#version 300 es
// Halves and shorts meet floats and ints in every position.
precision mediump float;
uniform lowp vec3 tint;
uniform highp mat3 rotation;
uniform mediump mat3 small;
uniform mediump ivec2 counts[2];
uniform mediump float weights[3];
uniform sampler2D low;
in highp vec3 position;
in vec2 uv;
flat in mediump uint layer;
layout(location = 0) out vec4 color;
layout(location = 1) out mediump ivec2 tally;

struct Light { mediump vec3 color; highp float range; lowp float steps[2]; };
uniform Light light;

void accumulate(inout highp vec3 sum, out lowp float last, mediump float values[3])
{
    sum += small * tint * values[counts[0].x % 3];
    last = values[2];
}

void main()
{
    vec3 sum = rotation * tint + small * position;
    highp float last;
    accumulate(sum, last, weights);
    sum *= small;
    sum.xy += position.zx;
    for (float x = 0.0; x < position.x; x += 0.25)
        sum.z += x * light.steps[layer & 1u];
    Light other = Light(position, uv.x, float[](last, uv.y));
    color = vec4(uv.x > position.y ? sum : other.color, max(uv.y * 1e-6, 1e-7) * 1e6);
    color += texture(low, uv) * other.steps[counts[1].y & 1] + mat3(small * rotation)[1].xyzz;
    tally = counts[1] * 3;
    tally += min(counts[0], int(layer));
}
