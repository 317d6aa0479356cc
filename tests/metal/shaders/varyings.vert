#version 430
// Aggregates between stages, and names that Metal keeps for itself.
in mat3x2 frame;
in vec4 device;
struct Surface { vec3 normal; float kernel[2]; };
uniform Surface constant[2];
uniform float level, bias[2][2];
out vec2 corners[3];
out mat2 basis;
out Surface surface;
out Extra { flat int half4; vec2 uv; } extra;
float thread = 2.0;
const float float3[3] = float[](1.0, 2.5, -4.0);

float select(int i)
{
    thread += level;
    return float3[i % 3] * thread + device.w + float(gl_InstanceID);
}

void main()
{
    for (int i = 0; i <= gl_VertexID % 3; i++)
        corners[i] = frame[i] * select(i);
    basis = mat2(frame);
    surface = constant[gl_VertexID & 1];
    extra.half4 = gl_InstanceID - 1;
    gl_ClipDistance[1] = bias[1][0];
    gl_Position = device;
    if (device.x > 0.5) return;
    gl_PointSize = select(4);
    extra.uv = frame[2];
}
