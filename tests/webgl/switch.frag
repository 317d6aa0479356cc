#version 300 es
// WebGL 2 forbids `?:` on structs and arrays, and a last case with no statement.
precision mediump float;
struct Paint { vec3 colour; float alpha; };
uniform Paint paints[2];
uniform int mode;
uniform lowp sampler3D volume;
flat in uint id;
out vec4 colour;

void main()
{
    const float RAMP[3] = float[3](0.25, 0.5, 1.0);
    Paint paint = paints[0];
    if (id == 0u) paint = paints[1];
    switch (mode) {
    case 0:
        float level = texture(volume, paint.colour).r;
        paint.alpha = level * level;
    case 1:
        paint.colour *= RAMP[id];
        break;
    case 2:
        discard;
    }
    colour = vec4(paint.colour, paint.alpha);
}
