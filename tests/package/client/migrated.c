/* migrated.c - optimizes a shader through glsl-optimizer's interface. */
#include <glsl_optimizer.h>

#include <stdio.h>

int main(void)
{
    glslopt_ctx *context = glslopt_initialize(kGlslTargetOpenGL);
    const char *output = glslopt_get_output(glslopt_optimize(
        context, kGlslOptShaderFragment, "void main() { gl_FragDepth = 0.5 * 0.75; }", 0));
    if (output) puts(output);
    glslopt_cleanup(context);
    return !output;
}
