#version 450
// Every way in which GLSL's layouts are not Metal's own.
layout(local_size_x = 4) in;

struct Item { vec3 at; float mass; bool alive; mat2 turn; float history[2]; };

layout(std140) uniform Settings {
    float scales[3];
    vec2 offsets[2];
    layout(row_major) mat3x2 by_rows;
    mat2 pairs[2];
    bvec3 switches;
    layout(offset = 256) Item first;
};
layout(std140) buffer Padded { Item copy; layout(row_major) mat2x3 turned; ivec2 counts[2]; } padded;
layout(std430) buffer Items { uvec3 tally; mat3 basis; Item items[]; };
layout(std430) readonly buffer Side { int value; } sides[2];
layout(rgba32f) uniform image2DArray canvas;
layout(rgba32i) readonly uniform iimageCubeArray sky;
layout(r32f) writeonly uniform image1D strip;
shared uint total;
shared Item scratch[2];

void age(inout Item item, out vec3 at)
{
    item.history[1] += item.mass;
    item.alive = !item.alive;
    at = item.at.zyx;
}

void main()
{
    int i = int(gl_GlobalInvocationID.x & 1u);
    total = gl_LocalInvocationIndex;
    scratch[i] = first;
    memoryBarrierShared();
    barrier();
    padded.copy = items[i + 1];
    padded.copy.history[i] *= scales[i];
    padded.copy.turn[i].y = offsets[i][i];
    padded.turned = transpose(by_rows);
    padded.turned[i].zx += pairs[i] * by_rows[2];
    padded.counts[i].y = items.length() + sides[i].value;
    age(items[i], items[3].at);
    items[4] = scratch[i];
    items[5].at.xz += vec2(switches.yz);
    items[5].at *= basis;
    basis[1] = vec3(all(switches));
    tally.x = atomicAdd(tally[i + 1], 3u) + atomicMax(total, 1u);
    atomicCompSwap(padded.counts[1].x, 1, 9);
    memoryBarrierBuffer();
    imageStore(canvas, ivec3(i, 2, 3), imageLoad(canvas, ivec3(tally)) + imageSize(canvas).xyzz);
    imageStore(strip, i, vec4(imageLoad(sky, ivec3(1, i, 8))));
}
