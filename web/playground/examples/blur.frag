// A Gaussian blur that widens to the right.  Its weights fold to constants.
// Each sampler gets a test card.  Give `extra` a value, such as 0.02.
precision mediump float;

uniform sampler2D image;
uniform float extra;
varying vec2 uv;

const int RADIUS = 3;

float weight(float offset, float sigma)
{
    return exp(-offset * offset / (2.0 * sigma * sigma));
}

void main()
{
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = -RADIUS; i <= RADIUS; i++) {
        float w = weight(float(i), float(RADIUS) / 2.0);
        sum += w * texture2D(image, uv + float(i) * (extra + 0.012 * uv.x));
        total += w;
    }
    gl_FragColor = sum / total;
}
