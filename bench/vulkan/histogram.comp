#version 450
// Counts the pixels of each brightness, first for a group and then for the picture.
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0, rgba16f) readonly uniform image2D picture;
layout(binding = 1) buffer Histogram { uint bins[256]; };
layout(push_constant) uniform Range { float darkest; float stops; } range;
shared uint groupBins[256];

uint binOf(vec3 color)
{
    float luminance = dot(color, vec3(0.2126, 0.7152, 0.0722));
    if (luminance < 1e-4) return 0u;
    return uint(clamp((log2(luminance) - range.darkest) / range.stops, 0.0, 1.0) * 254.0 + 1.0);
}

void main()
{
    groupBins[gl_LocalInvocationIndex] = 0u;
    barrier();
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(at, imageSize(picture)))) atomicAdd(groupBins[binOf(imageLoad(picture, at).rgb)], 1u);
    barrier();
    atomicAdd(bins[gl_LocalInvocationIndex], groupBins[gl_LocalInvocationIndex]);
}
