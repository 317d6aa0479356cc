/* compile.cpp - times shale beside glslang, which is C++.
 *
 *     bench_compile ROUNDS glsl|spirv both|alone FILE...
 *
 * For `glsl`, shale goes from text to optimized text, and glslang only parses and checks.  For
 * `spirv`, both go from Vulkan's GLSL to a module, which spirv-opt's passes optimize for glslang.
 * shale starts a new program each time, and glslang has its built-in tables already made.  They
 * take turns, and each is given its best time.  For each file that all accept, a line has shale's
 * milliseconds, the peer's, shale's peak of bytes, and the path. */
#include "tally.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <spirv-tools/optimizer.hpp>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>

static const EShLanguage STAGES[SHALE_STAGE_COUNT] = {EShLangVertex,         EShLangTessControl,
                                                      EShLangTessEvaluation, EShLangGeometry,
                                                      EShLangFragment,       EShLangCompute};

static bool optimize(const ShaleSource &source, bool is_for_vulkan)
{
    ShaleCompileOptions compile = {sizeof compile};
    ShaleLinkOptions link = {sizeof link, SHALE_LINK_STAGES_APART};
    ShaleEmitOptions emit = {sizeof emit};
    if (is_for_vulkan) {
        compile.flags = SHALE_COMPILE_VULKAN;
        link.flags = 0;
        emit.format = SHALE_FORMAT_SPIRV;
    }
    ShaleProgram *program = tally_program_new();
    ShaleText output;
    shale_compile(program, &source, &compile);
    shale_link(program, &link);
    shale_optimize(program, nullptr);
    bool is_accepted = shale_emit(program, source.stage, &emit, &output) == SHALE_OK;
    shale_program_free(program);
    return is_accepted;
}

static bool parse(const ShaleSource &source)
{
    glslang::TShader shader(STAGES[source.stage]);
    shader.setStrings(&source.text, 1);
    return shader.parse(GetDefaultResources(), 110, false, EShMsgDefault);
}

/* As `glslangValidator -V` and `spirv-opt -O`, less the validator, which shale does not run. */
static bool translate(const ShaleSource &source)
{
    const EShLanguage stage = STAGES[source.stage];
    const auto rules = EShMessages(EShMsgSpvRules | EShMsgVulkanRules);
    glslang::TShader shader(stage);
    shader.setStrings(&source.text, 1);
    shader.setEnvInput(glslang::EShSourceGlsl, stage, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
    glslang::TProgram program;
    program.addShader(&shader);
    if (!shader.parse(GetDefaultResources(), 110, false, rules) || !program.link(rules))
        return false;
    std::vector<uint32_t> words;
    glslang::GlslangToSpv(*program.getIntermediate(stage), words);

    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_1);
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    return optimizer.RegisterPerformancePasses().Run(words.data(), words.size(), &words, options);
}

static void race(const ShaleSource &source, int rounds, bool is_for_vulkan, bool has_peer)
{
    const auto peer = is_for_vulkan ? translate : parse;
    double ours = INFINITY;
    double theirs = INFINITY;
    if (has_peer && !peer(source)) return;
    tally_take_peak();
    for (int round = 0; round < rounds; round++) {
        double start = milliseconds(1);
        if (!optimize(source, is_for_vulkan)) return;
        double middle = milliseconds(1);
        if (has_peer) peer(source);
        theirs = fmin(theirs, milliseconds(1) - middle);
        ours = fmin(ours, middle - start);
    }
    printf("%f %f %zu %s\n", ours, theirs, tally_take_peak(), source.name);
}

int main(int argc, char **argv)
{
    require(argc > 4 && atoi(argv[1]) > 0,
            "usage: bench_compile ROUNDS glsl|spirv both|alone FILE...");
    glslang::InitializeProcess();
    for (int i = 4; i < argc; i++) {
        ShaleSource source = source_read(argv[i]);
        race(source, atoi(argv[1]), strcmp(argv[2], "spirv") == 0, strcmp(argv[3], "both") == 0);
        free(const_cast<char *>(source.text));
    }
    glslang::FinalizeProcess();
}
