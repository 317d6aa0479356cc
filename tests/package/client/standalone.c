/* standalone.c - compiles a file as Mesa's standalone compiler does, and prints it optimized. */
#include <glsl_standalone.h>

/* The library has a function of this name too, and must keep it to itself. */
int file_read(void);
int file_read(void)
{
    return 0;
}

int main(int argc, char **argv)
{
    StandaloneOptions options = {.size = sizeof options, .glsl_version = 330, .do_link = true};
    ShaleProgram *program =
        standalone_compile(&options, (size_t)argc - 1, (const char *const *)argv + 1, NULL);
    ShaleText text;
    if (shale_emit(program, SHALE_STAGE_FRAGMENT, NULL, &text) != SHALE_OK) return 1;
    fputs(text.bytes, stdout);
    shale_program_free(program);
    return file_read();
}
