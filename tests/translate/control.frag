#version 330
// Switches, loops, indices and arrays.  Fits: all
uniform int mode;
uniform vec4 palette[4];
uniform sampler2D image;
in vec3 at;
out vec4 color;

float[3] spread(float x)
{
    return float[3](x, 2.0 * x, 3.0 * x);
}

void main()
{
    int n = int(mod(floor(at.x * 16.0), 7.0));
    vec4 sum = vec4(0.0);
    for (int i = n - 2; i < n + 3; i++) {
        switch (i) {
        case 0: sum.x += 1.0;
        default: sum.y += 2.0;
        case 3:
            switch (mode) {
            case 1: continue;
            case 2: if (sum.y > 2.0) break; sum.w += 1.0;
            }
            if (at.y > 0.5) break;
            sum.z += 4.0;
            break;
        case 4: case 5: continue;
        }
        sum.w += 8.0;
    }
    switch (n) {
    case 1: sum += palette[n]; break;
    default: sum.x = -sum.x; break;
    case 2: case 3: sum[n] = 7.0; break;
    }
    float steps[3] = spread(float(n));
    int left = n;
    do {
        steps[left % 3] += 1.0;
    } while (--left > 1);
    if (steps == float[3](3.0, 6.0, 10.0)) discard;
    color = sum + steps[n % 3] + palette[n % 4] + texture(image, at.xy);
}
