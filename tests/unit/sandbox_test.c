/* sandbox_test.c - what the library asks of the system.  Each test forks, and the child puts itself
 * under a seccomp filter that forbids something. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for the numbers of system calls */
#include "support/errand.h"
#include "support/rig.h"
#include "support/unit.h"

#if defined(__linux__)
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHILD_PASSED, CHILD_FAILED, CHILD_HAS_NO_FILTER, SIDE = 192 };

/* Slow enough to interpret that SHALE_ENGINE_AUTO asks for the JIT. */
static const RigShaders SHADERS = {
    .fragment = "out vec4 color; void main() { color = gl_FragCoord;"
                "for (int i = 0; i < 200; i++) color = sin(color * 3 + color.yzwx); }"};

/* The call ends in `action` if its third argument, a protection, has all the bits of `wanted`. */
static void forbid(unsigned call, unsigned wanted, unsigned action)
{
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 4),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_STMT(BPF_ALU | BPF_AND | BPF_K, wanted),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, wanted, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, action),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {COUNT_OF(code), code};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
        _exit(CHILD_HAS_NO_FILTER);
}

/* Whether the work returned true.  A forbidden call that traps makes it false. */
static bool passes_in_child(bool (*work)(void))
{
    pid_t child = fork();
    if (child == 0) {
        signal(SIGSYS, SIG_DFL);
        _exit(work() ? CHILD_PASSED : CHILD_FAILED);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (WIFEXITED(status) && WEXITSTATUS(status) == CHILD_HAS_NO_FILTER) skip();
    return WIFEXITED(status) && WEXITSTATUS(status) == CHILD_PASSED;
}

/* How many executable mappings belong to no file. */
static unsigned count_made_code(void)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    unsigned count = 0;
    for (char line[1024]; fgets(line, sizeof line, maps);)
        count += strchr(line, ' ')[3] == 'x' && !strpbrk(line, "/[");
    fclose(maps);
    return count;
}

typedef struct Picture {
    ShaleStatus status;
    bool was_native;
    uint32_t pixels[SIDE * SIDE];
} Picture;

static void draw(Picture *picture, ShaleEngine engine)
{
    Rig rig = rig_open_on(&(ShaleDeviceOptions){sizeof(ShaleDeviceOptions), engine, .threads = 1},
                          SHADERS);
    ShaleSurface surface = {picture->pixels, SHALE_PIXEL_RGBA8, .width = SIDE, .height = SIDE};
    unsigned before = count_made_code();
    picture->status = shale_draw_frame(
        rig.pipeline, &(ShaleTarget){sizeof(ShaleTarget), .colors = {&surface}}, NULL);
    picture->was_native = count_made_code() > before;
    rig_close(&rig);
}

static Picture expected, actual;

static int draw_with_the_jit(void **state)
{
    (void)state;
    draw(&expected, SHALE_ENGINE_JIT);
    return 0;
}

static bool draws_as_expected(ShaleEngine engine, bool is_native)
{
    memset(&actual, 0, sizeof actual);
    draw(&actual, engine);
    return actual.status == SHALE_OK && actual.was_native == is_native &&
           !memcmp(actual.pixels, expected.pixels, sizeof actual.pixels);
}

static void require_jit(void)
{
    if (expected.status == SHALE_ERROR_UNSUPPORTED) skip();
}

static void code_is_freed_with_its_pipeline(void **state)
{
    (void)state;
    require_jit();
    unsigned before = count_made_code();
    assert_true(draws_as_expected(SHALE_ENGINE_JIT, true));
    assert_int_equal(count_made_code(), before);
}

static void forbid_writable_code(void)
{
    forbid(SYS_mmap, PROT_WRITE | PROT_EXEC, SECCOMP_RET_KILL_PROCESS);
    forbid(SYS_mprotect, PROT_WRITE | PROT_EXEC, SECCOMP_RET_KILL_PROCESS);
}

static bool map_writable_code(void)
{
    forbid_writable_code();
    return mmap(NULL, 1, PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != NULL;
}

static bool compile_without_writable_code(void)
{
    forbid_writable_code();
    return draws_as_expected(SHALE_ENGINE_JIT, true);
}

static void no_memory_is_both_writable_and_executable(void **state)
{
    (void)state;
    require_jit();
    assert_false(passes_in_child(map_writable_code));
    assert_true(passes_in_child(compile_without_writable_code));
}

static bool draw_without_executable_memory(void)
{
    forbid(SYS_mprotect, PROT_EXEC, SECCOMP_RET_ERRNO | EACCES);
    return draws_as_expected(SHALE_ENGINE_AUTO, false) &&
           draws_as_expected(SHALE_ENGINE_JIT, false);
}

static void the_interpreter_takes_over_where_executable_memory_is_denied(void **state)
{
    (void)state;
    require_jit();
    assert_true(passes_in_child(draw_without_executable_memory));
}

static bool work_without_files(void)
{
    static const char TEXT[] = "#include \"" __FILE__ "\"\n";
    forbid(SYS_openat, 0, SECCOMP_RET_KILL_PROCESS);
    Errand errand;
    for (size_t i = 0; errand_at(i, &errand); i++) {
        ShaleProgram *program = rig_compile(SHADERS);
        if (!errand.uses_llvm) errand.run(&errand, program, SHALE_STAGE_FRAGMENT);
        shale_program_free(program);
    }
    ShaleSource source = {sizeof source, SHALE_STAGE_FRAGMENT, "a.frag", TEXT, strlen(TEXT)};
    return shale_compile(shale_program_new(NULL), &source, NULL) == SHALE_ERROR_SHADER;
}

static void no_file_is_opened(void **state)
{
    (void)state;
    assert_true(passes_in_child(work_without_files));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(code_is_freed_with_its_pipeline),
        cmocka_unit_test(no_memory_is_both_writable_and_executable),
        cmocka_unit_test(the_interpreter_takes_over_where_executable_memory_is_denied),
        cmocka_unit_test(no_file_is_opened),
    };
    return cmocka_run_group_tests(tests, draw_with_the_jit, NULL);
}
#else
int main(void)
{
    enum { SKIP_STATUS = 77 };
    print_message("seccomp is Linux's\n");
    return SKIP_STATUS;
}
#endif
