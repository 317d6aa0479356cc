/* compile.cpp - times shale's whole optimizer beside glslang's parser, which is C++.
 *
 *     bench_compile ROUNDS both|alone FILE...
 *
 * shale goes from text to optimized text in a new program.  glslang only parses and checks, with
 * its built-in tables already made.  They take turns, and each is given its best time.  For each
 * file that all accept, a line has shale's milliseconds, glslang's, shale's peak of bytes, and the
 * path. */
#include "tally.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>

static bool optimize(const ShaleSource &source)
{
    const ShaleLinkOptions link = {sizeof link, SHALE_LINK_STAGES_APART};
    ShaleProgram *program = tally_program_new();
    ShaleText output;
    shale_compile(program, &source, nullptr);
    shale_link(program, &link);
    shale_optimize(program, nullptr);
    bool is_accepted = shale_emit(program, source.stage, nullptr, &output) == SHALE_OK;
    shale_program_free(program);
    return is_accepted;
}

static bool parse(const ShaleSource &source)
{
    static const EShLanguage STAGES[SHALE_STAGE_COUNT] = {EShLangVertex,         EShLangTessControl,
                                                          EShLangTessEvaluation, EShLangGeometry,
                                                          EShLangFragment,       EShLangCompute};
    glslang::TShader shader(STAGES[source.stage]);
    shader.setStrings(&source.text, 1);
    return shader.parse(GetDefaultResources(), 110, false, EShMsgDefault);
}

static void race(const ShaleSource &source, int rounds, bool has_peer)
{
    double ours = INFINITY;
    double theirs = INFINITY;
    if (has_peer && !parse(source)) return;
    tally_take_peak();
    for (int round = 0; round < rounds; round++) {
        double start = milliseconds(1);
        if (!optimize(source)) return;
        double middle = milliseconds(1);
        if (has_peer) parse(source);
        theirs = fmin(theirs, milliseconds(1) - middle);
        ours = fmin(ours, middle - start);
    }
    printf("%f %f %zu %s\n", ours, theirs, tally_take_peak(), source.name);
}

int main(int argc, char **argv)
{
    require(argc > 3 && atoi(argv[1]) > 0, "usage: bench_compile ROUNDS both|alone FILE...");
    glslang::InitializeProcess();
    for (int i = 3; i < argc; i++) {
        ShaleSource source = source_read(argv[i]);
        race(source, atoi(argv[1]), strcmp(argv[2], "both") == 0);
        free(const_cast<char *>(source.text));
    }
    glslang::FinalizeProcess();
}
