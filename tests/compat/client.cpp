// client.cpp - a C++ caller of libglsl_optimizer: prints the fragment shader on its input for the
// target whose number is its argument, or else the log.
#include <glsl_optimizer.h>

#include <cstdio>

static_assert(sizeof(glslopt_target) == 4 && sizeof(glslopt_basic_type) == 4, "as Rust binds them");

int main(int argc, char **argv)
{
    static char source[1 << 16];
    if (argc != 2 || !std::fread(source, 1, sizeof source - 1, stdin)) return 2;
    glslopt_ctx *context = glslopt_initialize(static_cast<glslopt_target>(argv[1][0] - '0'));
    glslopt_shader *shader = glslopt_optimize(context, kGlslOptShaderFragment, source, 0);
    bool is_good = glslopt_get_status(shader);
    std::fputs(is_good ? glslopt_get_output(shader) : glslopt_get_log(shader), stdout);
    glslopt_shader_delete(shader);
    glslopt_cleanup(context);
    return is_good ? 0 : 1;
}
