// Arrays are not values here: they are never constructed or assigned, even after inlining.
precision mediump float;
uniform float gain;
struct Filter { float weights[40]; vec2 step; };

float total(float weights[40])
{
    weights[0] = gain;
    float sum = 0.0;
    for (int i = 0; i < 40; i++) sum += weights[i];
    return sum;
}

void fill(out float weights[40])
{
    for (int i = 0; i < 40; i++) weights[i] = gain * float(i);
}

void main()
{
    Filter blur;
    fill(blur.weights);
    blur.step = vec2(total(blur.weights));
    gl_FragColor = vec4(blur.step, blur.weights[0], 1.0);
}
