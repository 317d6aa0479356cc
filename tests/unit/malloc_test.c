/* malloc_test.c - each call of malloc fails in turn under the two interfaces of compat/, which take
 * no allocator.  The linker sends the calls of this program through the functions below. */
#include "glsl_optimizer.h"
#include "glsl_standalone.h"
#include "support/unit.h"

#include <stdlib.h>
#include <unistd.h>

static size_t requests, failing_request, blocks_held;

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names */
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size), *__wrap_realloc(void *memory, size_t size);
void __real_free(void *memory), __wrap_free(void *memory);

static bool grants(bool is_new_block)
{
    if (++requests == failing_request) return false;
    blocks_held += is_new_block;
    return true;
}

void *__wrap_malloc(size_t size)
{
    return grants(true) ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size)
{
    return grants(true) ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *memory, size_t size)
{
    return grants(!memory) ? __real_realloc(memory, size) : NULL;
}

void __wrap_free(void *memory)
{
    blocks_held -= memory != NULL;
    __real_free(memory);
}
/* NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming) */

static int lowest_free_descriptor(void)
{
    int descriptor = dup(STDERR_FILENO);
    close(descriptor);
    return descriptor;
}

/* The work returns whether it succeeded.  Its first run may leave what lasts for the process. */
static void fail_each(bool (*work)(void))
{
    assert_true(work());
    size_t held = blocks_held;
    int descriptor = lowest_free_descriptor();
    for (requests = failing_request = 0; requests >= failing_request;) {
        failing_request++;
        requests = 0;
        bool has_succeeded = work();
        assert_int_equal(has_succeeded, requests < failing_request);
        assert_int_equal(blocks_held, held);
        assert_int_equal(lowest_free_descriptor(), descriptor);
    }
    assert_true(failing_request > 10);
    failing_request = 0;
}

static bool optimize(void)
{
    glslopt_ctx *context = glslopt_initialize(kGlslTargetMetal);
    glslopt_shader *shader = glslopt_optimize(
        context, kGlslOptShaderVertex,
        "#version 300 es\nin vec4 at; uniform mat4 m; void main() { gl_Position = m * at; }", 0);
    bool has_succeeded = glslopt_get_raw_output(shader) && glslopt_shader_get_input_count(shader) &&
                         glslopt_shader_get_uniform_count(shader);
    glslopt_cleanup(context);
    return has_succeeded;
}

static void in_glsl_optimizer(void **state)
{
    (void)state;
    fail_each(optimize);
}

static const char *const FILES[][2] = {
    {"a.vert", "#version 330\n#include \"b.glsl\"\nvoid main() { gl_Position = AWAY; }\n"},
    {"c.shader_test", "[require]\nGLSL >= 3.30\n[fragment shader]\n"
                      "out vec4 color; void main() { color = vec4(1); }\n"},
    {"b.glsl", "#define AWAY vec4(2)\n"},
};

static bool compile_standalone(void)
{
    StandaloneOptions options = {sizeof options, 330, .dump_hir = true, .do_link = true,
                                 .output = fopen("/dev/null", "w")};
    int status;
    ShaleProgram *program =
        standalone_compile(&options, 2, (const char *[]){FILES[0][0], FILES[1][0]}, &status);
    assert_int_equal(!program, status != 0);
    shale_program_free(program);
    fclose(options.output);
    return status == 0;
}

static void in_standalone_compile(void **state)
{
    (void)state;
    char folder[] = "/tmp/shale-XXXXXX";
    assert_true(mkdtemp(folder) && chdir(folder) == 0);
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        FILE *file = fopen(FILES[i][0], "w");
        fputs(FILES[i][1], file);
        fclose(file);
    }
    fail_each(compile_standalone);
    for (size_t i = 0; i < COUNT_OF(FILES); i++)
        remove(FILES[i][0]);
    remove(folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_glsl_optimizer),
        cmocka_unit_test(in_standalone_compile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
