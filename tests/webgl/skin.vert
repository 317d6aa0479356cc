// A vertex shader may index uniforms freely, and its invariant outputs stay so.
invariant gl_Position;
struct Bone { mat4 pose; float scale; };
uniform Bone bones[8];
attribute vec4 point;
attribute vec2 joints;
varying lowp float shade;

Bone pick(float joint)
{
    if (joint < 0.0) return bones[0];
    return bones[int(joint)];
}

void main()
{
    Bone bone = pick(joints.x);
    shade = bone.scale;
    gl_Position = bone.pose * point + pick(joints.y).pose * point;
}
