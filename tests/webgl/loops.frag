// Loops too long to unroll keep their headers, and indices stay made of loop indices and constants.
precision mediump float;
uniform vec4 taps[100];
uniform sampler2D maps[2];
varying vec2 uv;

float first_bright(float limit)
{
    for (int i = 49; i >= 0; i--) {
        if (taps[2 * i + 1].a > limit) return float(2 * i + 1);
    }
    return -1.0;
}

void main()
{
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 99; i++) {
        if (taps[i + 1].w < 0.0) continue;
        sum += taps[i + 1] * float(i + 1);
    }
    for (float t = 0.0; t <= 1.0; t += 0.015625) sum.x += sin(t * uv.x);
    for (int i = 0; i < 2; i++) sum += texture2D(maps[i], uv);
    gl_FragColor = sum * first_bright(uv.x) * first_bright(uv.y);
}
