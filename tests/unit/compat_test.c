/* compat_test.c - libglsl_optimizer, as a C client sees it. */
#include "glsl_optimizer.h"

#include "support/unit.h"

#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 8, ROUNDS_IN_A_THREAD = 20, WARMING_ROUNDS = 100, LEAK_ROUNDS = 2000 };

static const char VERTEX[] = "#version 300 es\n"
                             "struct Light { mediump vec3 color; float range; };\n"
                             "in vec4 unused;\n"
                             "layout(location = 5) in mediump vec3 normal;\n"
                             "in mat2 frame;\n"
                             "in vec4 position;\n"
                             "uniform float a, idle;\n"
                             "uniform vec3 b;\n"
                             "uniform mediump float c;\n"
                             "uniform mat3 d;\n"
                             "uniform float e[3];\n"
                             "uniform bool f;\n"
                             "uniform Light lights[2];\n"
                             "uniform mediump sampler2DShadow shadow;\n"
                             "uniform samplerCube sky;\n"
                             "void main() {\n"
                             "    gl_Position = position * a * c * e[1] + texture(sky, d * b);\n"
                             "    if (f) gl_Position.xy = frame[1] * texture(shadow, normal);\n"
                             "    gl_PointSize = lights[1].range;\n"
                             "}\n";

typedef void Describe(glslopt_shader *, int, const char **, glslopt_basic_type *,
                      glslopt_precision *, int *, int *, int *, int *);

/* Each item is "name type precision rows columns array-size location; ". */
static void assert_list(glslopt_shader *shader, int count, Describe *describe, const char *expected)
{
    char text[512] = "";
    for (int i = 0; i < count; i++) {
        const char *name;
        glslopt_basic_type type;
        glslopt_precision precision;
        int n[4];
        describe(shader, i, &name, &type, &precision, &n[0], &n[1], &n[2], &n[3]);
        size_t length = strlen(text);
        (void)snprintf(text + length, sizeof text - length, "%s %d %d %d %d %d %d; ", name,
                       (int)type, (int)precision, n[0], n[1], n[2], n[3]);
    }
    assert_string_equal(text, expected);
}

#define ASSERT_LIST(shader, noun, expected)                                                        \
    assert_list(shader, glslopt_shader_get_##noun##_count(shader),                                 \
                glslopt_shader_get_##noun##_desc, expected)

static void metal_reflection_gives_numbers_and_offsets(void **state)
{
    (void)state;
    glslopt_ctx *context = glslopt_initialize(kGlslTargetMetal);
    glslopt_shader *shader = glslopt_optimize(context, kGlslOptShaderVertex, VERTEX, 0);
    assert_string_equal(glslopt_get_log(shader), "");
    ASSERT_LIST(shader, input, "normal 0 1 3 1 -1 0; frame 0 0 2 2 -1 1; position 0 0 4 1 -1 3; ");
    ASSERT_LIST(shader, uniform,
                "a 0 0 1 1 -1 0; b 0 0 3 1 -1 16; c 0 1 1 1 -1 32; d 0 0 3 3 -1 48; "
                "e 0 0 1 1 3 96; f 2 0 1 1 -1 108; lights 8 0 0 0 2 112; ");
    ASSERT_LIST(shader, texture, "shadow 6 1 0 0 -1 0; sky 5 2 0 0 -1 1; ");
    assert_int_equal(glslopt_shader_get_uniform_total_size(shader), 144);
    assert_non_null(strstr(glslopt_get_output(shader), "vertex xlatMtlShaderOutput xlatMtlMain ("));
    assert_non_null(strstr(glslopt_get_raw_output(shader), "struct xlatMtlShaderUniform {"));
    glslopt_cleanup(context);
}

static void glsl_reflection_gives_declared_locations(void **state)
{
    (void)state;
    glslopt_ctx *context = glslopt_initialize(kGlslTargetOpenGLES30);
    glslopt_shader *shader = glslopt_optimize(context, kGlslOptShaderVertex, VERTEX, 0);
    ASSERT_LIST(shader, input,
                "normal 0 1 3 1 -1 5; frame 0 0 2 2 -1 -1; position 0 0 4 1 -1 -1; ");
    assert_int_equal(glslopt_shader_get_uniform_total_size(shader), 0);

    shader = glslopt_optimize(context, kGlslOptShaderFragment,
                              "uniform sampler2D t; void main() {"
                              "if (gl_Color.a < 0.5) discard; gl_FragDepth = 1.0;"
                              "gl_FragColor = texture2D(t, gl_Color.xy) * gl_Color; }",
                              0);
    ASSERT_LIST(shader, input, "gl_Color 0 0 4 1 -1 -1; ");
    int counts[3];
    glslopt_shader_get_stats(shader, &counts[0], &counts[1], &counts[2]);
    assert_memory_equal(counts, ((int[]){3, 2, 1}), sizeof counts);
    glslopt_cleanup(context);
}

static const char *fragment_output(glslopt_ctx *context, const char *source, unsigned options)
{
    const char *output =
        glslopt_get_output(glslopt_optimize(context, kGlslOptShaderFragment, source, options));
    assert_non_null(output);
    return output;
}

static void options_and_the_unroll_limit_count(void **state)
{
    (void)state;
    const char *loop = "uniform vec4 u[3]; void main() { vec4 sum = vec4(0);"
                       "for (int i = 0; i < 3; i++) sum += u[i]; gl_FragColor = sum; }";
    glslopt_ctx *context = glslopt_initialize(kGlslTargetOpenGL);
    glslopt_shader *shader =
        glslopt_optimize(context, kGlslOptShaderFragment, loop, kGlslOptionSkipPreprocessor);
    assert_null(strstr(glslopt_get_output(shader), "for ("));
    assert_non_null(strstr(glslopt_get_raw_output(shader), "for ("));
    for (unsigned limit = 0; limit <= 3; limit++) {
        glslopt_set_max_unroll_iterations(context, limit);
        assert_int_equal(strstr(fragment_output(context, loop, 0), "for (") != NULL, limit < 3);
    }

    const char *part = "float twice(float x) { return x + x; }";
    assert_false(glslopt_get_status(glslopt_optimize(context, kGlslOptShaderFragment, part, 0)));
    assert_non_null(strstr(fragment_output(context, part, kGlslOptionNotFullShader), "twice("));
    glslopt_cleanup(context);
}

static void assert_fails(glslopt_shader *shader, const char *start_of_log)
{
    assert_non_null(shader);
    assert_false(glslopt_get_status(shader));
    assert_null(glslopt_get_output(shader));
    assert_null(glslopt_get_raw_output(shader));
    assert_int_equal(glslopt_shader_get_uniform_count(shader), 0);
    const char *log = glslopt_get_log(shader);
    assert_true(strncmp(log, start_of_log, strlen(start_of_log)) == 0);
    for (; *log; log++)
        assert_in_range(*log, '\n', '~');
    glslopt_shader_delete(shader);
}

static void bad_input_gives_a_failed_shader(void **state)
{
    (void)state;
    glslopt_shader_type type = kGlslOptShaderFragment;
    glslopt_ctx *context = glslopt_initialize(kGlslTargetOpenGLES20);
    assert_fails(glslopt_optimize(NULL, type, VERTEX, 0), "0:0(0): error: ");
    assert_fails(glslopt_optimize(context, type, NULL, 0), "0:0(0): error: ");
    assert_fails(glslopt_optimize(context, (glslopt_shader_type)3, VERTEX, 0), "0:0(0): error: ");
    assert_fails(glslopt_optimize(context, type, "", 0), "0:");
    assert_fails(glslopt_optimize(context, type, "\n#error \xff\xc3\n", 0), "0:2(");
    /* The error comes before the warning about precision. */
    assert_fails(glslopt_optimize(context, type, "vec4 v;\nvoid main() { w; }", 0),
                 "0:2(15): error: ");

    glslopt_shader *shader = glslopt_optimize(context, kGlslOptShaderVertex, VERTEX, 0);
    const char *name = NULL;
    int rows = 1;
    glslopt_shader_get_input_desc(shader, -1, &name, NULL, NULL, &rows, NULL, NULL, NULL);
    glslopt_shader_get_texture_desc(shader, 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
    assert_string_equal(name, "");
    assert_int_equal(rows, 0);
    glslopt_shader_get_stats(NULL, NULL, NULL, NULL);
    assert_false(glslopt_get_status(NULL));
    assert_non_null(glslopt_get_log(NULL));
    glslopt_shader_delete(NULL);
    glslopt_cleanup(NULL);
    glslopt_cleanup(context);
}

static void *compile_often(void *expected)
{
    glslopt_ctx *context = glslopt_initialize(kGlslTargetMetal);
    bool is_same = true;
    for (int i = 0; i < ROUNDS_IN_A_THREAD; i++) {
        glslopt_shader *shader = glslopt_optimize(context, kGlslOptShaderVertex, VERTEX, 0);
        is_same &= glslopt_get_raw_output(shader) && glslopt_shader_get_uniform_count(shader) &&
                   strcmp(glslopt_get_output(shader), expected) == 0;
        glslopt_shader_delete(glslopt_optimize(context, kGlslOptShaderVertex, NULL, 0));
        if (i % 2) glslopt_shader_delete(shader);
    }
    glslopt_cleanup(context);
    return is_same ? expected : NULL;
}

static void threads_get_the_same_bytes(void **state)
{
    (void)state;
    glslopt_ctx *context = glslopt_initialize(kGlslTargetMetal);
    char *expected =
        (char *)glslopt_get_output(glslopt_optimize(context, kGlslOptShaderVertex, VERTEX, 0));
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, compile_often, expected), 0);
    for (int i = 0; i < THREADS; i++) {
        void *result;
        assert_int_equal(pthread_join(threads[i], &result), 0);
        assert_ptr_equal(result, expected);
    }
    glslopt_cleanup(context);
}

static size_t bytes_held_after(glslopt_ctx *context, long rounds)
{
    for (long i = 0; i < rounds; i++) {
        glslopt_shader *shader =
            glslopt_optimize(context, kGlslOptShaderVertex, i % 2 ? VERTEX : "wrong", 0);
        glslopt_get_raw_output(shader);
        glslopt_shader_get_input_count(shader);
        glslopt_shader_delete(shader);
    }
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* SHALE_LEAK_ROUNDS asks for a longer run. */
static void a_context_does_not_grow(void **state)
{
    (void)state;
    const char *asked = getenv("SHALE_LEAK_ROUNDS");
    glslopt_ctx *context = glslopt_initialize(kGlslTargetMetal);
    size_t warm = bytes_held_after(context, WARMING_ROUNDS);
    assert_in_range(bytes_held_after(context, asked ? strtol(asked, NULL, 10) : LEAK_ROUNDS), 0,
                    warm);
    glslopt_cleanup(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(metal_reflection_gives_numbers_and_offsets),
        cmocka_unit_test(glsl_reflection_gives_declared_locations),
        cmocka_unit_test(options_and_the_unroll_limit_count),
        cmocka_unit_test(bad_input_gives_a_failed_shader),
        cmocka_unit_test(threads_get_the_same_bytes),
        cmocka_unit_test(a_context_does_not_grow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
