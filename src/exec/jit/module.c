/* module.c - the entry of the JIT's module: LLVM's target, passes and linker.
 *
 * The lane builder has already folded, numbered and hoisted, so all that is asked of LLVM is to
 * make phis and machine code.  ORC links each kernel's object file into memory that is first
 * writable and then executable, never both. */
#include "exec/jit/emit.h"

#include <llvm-c/LLJIT.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define PASSES "function(mem2reg)"

struct JitSession {
    LLVMTargetMachineRef machine;
    LLVMOrcLLJITRef linker;
    VectorShape shape;
    unsigned kernel_count;
    char *text;
};

static bool failed(LLVMErrorRef error)
{
    if (error) LLVMConsumeError(error);
    return error != NULL;
}

static void ignore_error(void *user, LLVMErrorRef error)
{
    (void)user;
    LLVMConsumeError(error);
}

/* These passes take a sixth of the time, and make no kernel faster.  LLVM's options are global, so
 * they are left alone in a library that the host may share.  One that it lacks is ignored. */
static void skip_idle_passes(void)
{
#ifdef SHALE_OWNS_LLVM
    static const char *const ARGUMENTS[] = {"shale",
                                            "-disable-cgp",
                                            "-disable-constant-hoisting",
                                            "-disable-lsr",
                                            "-disable-machine-cse",
                                            "-disable-postra-machine-licm",
                                            "-enable-misched=false",
                                            "-disable-x86-lea-opt",
                                            "-fixup-byte-word-insts=false",
                                            "-x86-disable-avoid-SFB",
                                            "-x86-machine-combiner=false"};
    LLVMParseCommandLineOptions(COUNT_OF(ARGUMENTS), ARGUMENTS, "");
#endif
}

static void initialize_llvm(void)
{
    skip_idle_passes();
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
}

/* AVX-512 counts only with its instructions for 16-bit words and for masks as vectors. */
static VectorSet widest_set(const char *features)
{
    if (strstr(features, "+avx512bw") && strstr(features, "+avx512dq")) return VECTORS_AVX512;
    if (strstr(features, "+avx2")) return VECTORS_AVX2;
    return strstr(features, "+sse2") ? VECTORS_SSE2 : VECTORS_PLAIN;
}

static VectorShape choose_shape(const char *features, JitVectors wanted)
{
    static const uint32_t LANES[] = {
        [VECTORS_PLAIN] = 4, [VECTORS_SSE2] = 4, [VECTORS_AVX2] = 8, [VECTORS_AVX512] = 16};
    VectorSet widest = widest_set(features);
    VectorSet set;
    switch (wanted) {
    case JIT_VECTORS_WIDEST: set = widest; break;
    case JIT_VECTORS_512: set = VECTORS_AVX512; break;
    case JIT_VECTORS_256: set = VECTORS_AVX2; break;
    case JIT_VECTORS_GENERIC: set = VECTORS_PLAIN; break;
    default: set = VECTORS_SSE2;
    }
    bool is_x86 = widest != VECTORS_PLAIN;
    bool has_fma = !is_x86 || (wanted != JIT_VECTORS_BASELINE && strstr(features, "+fma"));
    return (VectorShape){LANES[set], set <= widest ? set : VECTORS_PLAIN, has_fma};
}

static void create_machine(JitSession *session, JitVectors wanted)
{
    char *triple = LLVMGetDefaultTargetTriple();
    char *processor = LLVMGetHostCPUName();
    char *features = LLVMGetHostCPUFeatures();
    bool is_baseline = wanted == JIT_VECTORS_BASELINE;
    char *error = NULL;
    LLVMTargetRef target;
    if (!LLVMGetTargetFromTriple(triple, &target, &error))
        session->machine = LLVMCreateTargetMachine(
            target, triple, is_baseline ? "generic" : processor, is_baseline ? "" : features,
            LLVMCodeGenLevelLess, LLVMRelocPIC, LLVMCodeModelSmall);
    session->shape = choose_shape(features, wanted);
    LLVMDisposeMessage(error);
    LLVMDisposeMessage(features);
    LLVMDisposeMessage(processor);
    LLVMDisposeMessage(triple);
}

/* A processor that lacks them calls the C library to round, and to fuse scalars and doubles. */
static bool create_linker(JitSession *session)
{
    if (failed(LLVMOrcCreateLLJIT(&session->linker, NULL))) return false;
    LLVMOrcExecutionSessionSetErrorReporter(LLVMOrcLLJITGetExecutionSession(session->linker),
                                            ignore_error, NULL);
    LLVMOrcDefinitionGeneratorRef process;
    if (failed(LLVMOrcCreateDynamicLibrarySearchGeneratorForProcess(
            &process, LLVMOrcLLJITGetGlobalPrefix(session->linker), NULL, NULL)))
        return false;
    LLVMOrcJITDylibAddGenerator(LLVMOrcLLJITGetMainJITDylib(session->linker), process);
    return true;
}

static void session_close(JitSession *session)
{
    if (session->linker) failed(LLVMOrcDisposeLLJIT(session->linker));
    if (session->machine) LLVMDisposeTargetMachine(session->machine);
    LLVMDisposeMessage(session->text);
    free(session);
}

static JitSession *session_open(JitVectors wanted)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, initialize_llvm);
    JitSession *session = calloc(1, sizeof *session);
    if (!session) return NULL;
    create_machine(session, wanted);
    if (session->machine && create_linker(session)) return session;
    session_close(session);
    return NULL;
}

static uint32_t session_vector_lanes(const JitSession *session)
{
    return session->shape.lanes;
}

/* The module belongs to the context, and ends with it. */
static LLVMModuleRef build_module(const JitSession *session, LLVMContextRef context,
                                  const JitRequest *request, const char *name)
{
    LLVMModuleRef module = emit_module(context, request, session->shape, name);
    if (!module) return NULL;
    LLVMSetTarget(module, LLVMOrcLLJITGetTripleString(session->linker));
    LLVMSetDataLayout(module, LLVMOrcLLJITGetDataLayoutStr(session->linker));
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    bool has_failed = failed(LLVMRunPasses(module, PASSES, session->machine, options));
    LLVMDisposePassBuilderOptions(options);
    return has_failed ? NULL : module;
}

static LLVMOrcExecutorAddress link_module(const JitSession *session, LLVMModuleRef module,
                                          const char *name)
{
    LLVMMemoryBufferRef object;
    char *error = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(session->machine, module, LLVMObjectFile, &error,
                                            &object)) {
        LLVMDisposeMessage(error);
        return 0;
    }
    LLVMOrcExecutorAddress address = 0;
    LLVMOrcJITDylibRef library = LLVMOrcLLJITGetMainJITDylib(session->linker);
    if (failed(LLVMOrcLLJITAddObjectFile(session->linker, library, object)) ||
        failed(LLVMOrcLLJITLookup(session->linker, &address, name)))
        return 0;
    return address;
}

static JitCode *session_compile(JitSession *session, const JitRequest *request)
{
    char name[32];
    snprintf(name, sizeof name, "kernel%u", session->kernel_count++);
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = build_module(session, context, request, name);
    LLVMOrcExecutorAddress address = module ? link_module(session, module, name) : 0;
    LLVMContextDispose(context);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): ORC gives a number */
    return (JitCode *)(uintptr_t)address;
}

static const char *session_print(JitSession *session, const JitRequest *request)
{
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = build_module(session, context, request, "kernel");
    LLVMDisposeMessage(session->text);
    session->text = module ? LLVMPrintModuleToString(module) : NULL;
    LLVMContextDispose(context);
    return session->text;
}

__attribute__((visibility("default"))) const JitModule shale_jit_module = {
    JIT_MODULE_VERSION,   session_open,    session_close,
    session_vector_lanes, session_compile, session_print,
};
