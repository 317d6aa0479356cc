/* in_locale.c - uses the library in the user's locale, as an application may.
 *
 * Prints 0.5 as the C library does, to show the locale, and then text of the library's that holds
 * numbers that it has read, folded and printed. */
#include "shale/reflect.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

static const char TEXT[] =
    "#version 120\n"
    "uniform float gain = 1.5e-1, bias;\n"
    "void main() { gl_FragColor = vec4(gain * 0.25, bias * 1.5, 0.1, 1e9); }";

int main(void)
{
    if (!setlocale(LC_ALL, "")) return 1;
    printf("%.1f\n", 0.5);
    ShaleProgram *program = shale_program_new(NULL);
    ShaleSource source = {sizeof source, SHALE_STAGE_FRAGMENT, "a.frag", TEXT, strlen(TEXT)};
    shale_compile(program, &source, NULL);
    shale_link(program, NULL);
    bool is_good = shale_specialize(program, "bias", "0.25") == SHALE_OK &&
                   shale_optimize(program, NULL) == SHALE_OK;

    static const ShaleFormat FORMATS[] = {SHALE_FORMAT_GLSL, SHALE_FORMAT_IR,  SHALE_FORMAT_AST,
                                          SHALE_FORMAT_VEC4, SHALE_FORMAT_ARB, SHALE_FORMAT_METAL};
    ShaleText text;
    for (size_t i = 0; is_good && i < sizeof FORMATS / sizeof *FORMATS; i++) {
        ShaleEmitOptions options = {.size = sizeof options, .format = FORMATS[i]};
        is_good = shale_emit(program, source.stage, &options, &text) == SHALE_OK &&
                  puts(text.bytes) != EOF;
    }
    is_good = is_good && shale_reflect_json(program, &text) == SHALE_OK && puts(text.bytes) != EOF;
    shale_program_free(program);
    return !is_good;
}
