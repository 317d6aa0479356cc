/*
   A filter that makes a picture look as if on an old television, in the manner of those that
   emulators use: one file for every version of GLSL, with macros for all that differs.
*/
#pragma parameter CURVE "Curvature" 0.08 0.0 0.3 0.01
#pragma parameter BEAM "Width of the beam" 1.4 0.5 3.0 0.1
#pragma parameter GLOW "Glow" 0.15 0.0 1.0 0.05
#define FRAGMENT
#define HAS_PARAMETERS

#if defined(VERTEX)
attribute vec4 Corner;
varying vec2 Coordinate;
void main()
{
    gl_Position = Corner;
    Coordinate = Corner.xy * 0.5 + 0.5;
}
#elif defined(FRAGMENT)

#if __VERSION__ >= 130
#define INPUT in
#define LOOK_UP texture
out vec4 Result;
#else
#define INPUT varying
#define Result gl_FragColor
#define LOOK_UP texture2D
#endif

#ifdef GL_ES
precision mediump float;
#define FINE highp
#else
#define FINE
#endif

uniform FINE int FrameNumber;
uniform FINE vec2 ScreenSize;
uniform FINE vec2 PictureSize;
uniform sampler2D Picture;
INPUT vec2 Coordinate;

#ifdef HAS_PARAMETERS
uniform FINE float CURVE;
uniform FINE float BEAM;
uniform FINE float GLOW;
uniform FINE float MASK;
uniform FINE float SATURATION;
#else
#define CURVE 0.08
#define BEAM 1.4
#define GLOW 0.15
#define MASK 1.0
#define SATURATION 1.0
#endif

#define PI 3.14159265
#define Texel vec4(PictureSize, 1.0 / PictureSize)
#define saturate(x) clamp(x, 0.0, 1.0)
#define TAP(dx, dy) Decode(LOOK_UP(Picture, centre + vec2(dx, dy) * Texel.zw).rgb)

const mat3 ToSignal = mat3(0.299, 0.596, 0.211, 0.587, -0.274, -0.523, 0.114, -0.322, 0.312);
const mat3 FromSignal = mat3(1.0, 1.0, 1.0, 0.956, -0.272, -1.106, 0.621, -0.647, 1.703);
float flicker = 0.02;

vec3 Decode(vec3 c) { return c * c; }

float Luma(vec3 c)
{
    return dot(c, vec3(0.2126, 0.7152, 0.0722));
}

float Noise(vec2 p)
{
    p = fract(p * vec2(123.34, 456.21));
    p += dot(p, p + 45.32);
    return fract(p.x * p.y);
}

// Bends the picture as the glass does.
vec2 Warp(vec2 position)
{
    position = position * 2.0 - 1.0;
    position *= vec2(1.0 + (position.y * position.y) * CURVE, 1.0 + (position.x * position.x) * CURVE * 1.3);
    return position * 0.5 + 0.5;
}

float Beam(float offset, vec3 color)
{
    float width = mix(0.35, 0.6, max(max(color.r, color.g), color.b)) / BEAM;
    float x = offset / width;
    return exp2(-1.442695 * x * x);
}

vec3 Mask(vec2 pixel)
{
    vec3 mask = vec3(0.6, 0.6, 0.6);
    if (MASK == 0.0) return vec3(1.0);
    if (MASK == 2.0) pixel.x += pixel.y * 3.0;

    float phase = fract(pixel.x / 3.0);
    if      (phase < 0.333) mask.r = 1.4;
    else if (phase < 0.666) mask.g = 1.4;
    else                    mask.b = 1.4;
    return mask;
}

void main()
{
    vec2 position = Warp(Coordinate.xy);
    vec2 within = fract(position * Texel.xy - 0.5);
    vec2 centre = (floor(position * Texel.xy - 0.5) + 0.5) * Texel.zw;

    // A cubic across each of the two nearest lines.
    vec4 weights;
    weights.x = -0.5 * within.x + within.x * within.x - 0.5 * within.x * within.x * within.x;
    weights.y = 1.0 - 2.5 * within.x * within.x + 1.5 * within.x * within.x * within.x;
    weights.z = 0.5 * within.x + 2.0 * within.x * within.x - 1.5 * within.x * within.x * within.x;
    weights.w = 1.0 - weights.x - weights.y - weights.z;

    vec3 upper, lower;
    upper = TAP(-1.0, 0.0) * weights.x + TAP(0.0, 0.0) * weights.y + TAP(1.0, 0.0) * weights.z + TAP(2.0, 0.0) * weights.w;
    lower = TAP(-1.0, 1.0) * weights.x + TAP(0.0, 1.0) * weights.y + TAP(1.0, 1.0) * weights.z + TAP(2.0, 1.0) * weights.w;
    upper = saturate(upper);
    lower = saturate(lower);
    vec3 color = upper * Beam(within.y, upper) + lower * Beam(1.0 - within.y, lower);

    vec3 halo = vec3(0.0);
    float total = 0.0;
    for (int i = -2; i <= 2; i++)
    {
        float weight = exp(-float(i * i) * 0.4);
        halo += TAP(float(i) * 2.0, 0.5) * weight;
        total += weight;
    }
    color += GLOW * halo / total;

    vec3 signal = ToSignal * color;
    signal.yz *= SATURATION;
    signal.x += (Noise(position + float(FrameNumber) * 0.01) - 0.5) * flicker;
    color = FromSignal * signal;
    color *= mix(Mask(gl_FragCoord.xy * 1.0001), vec3(1.0), Luma(color) * 0.5);
    color *= 1.0 + flicker * sin(position.y * ScreenSize.y * PI * 0.25);

    bool inside = position.x > 0.0 && position.x < 1.0 && position.y > 0.0 && position.y < 1.0;
    Result = vec4(inside ? sqrt(max(color, 0.0)) : vec3(0.0), 1.0);
}
#endif
