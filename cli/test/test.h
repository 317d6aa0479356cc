/* test.h - runs one test file of either kind, and writes the results as JUnit XML. */
#ifndef SHALE_CLI_TEST_TEST_H
#define SHALE_CLI_TEST_TEST_H

#include "compile/compiler.h"
#include "shale/run.h"

typedef enum Verdict { VERDICT_PASS, VERDICT_FAIL, VERDICT_SKIP, VERDICT_COUNT } Verdict;

typedef struct Test {
    const char *path;
    const char *text; /* a NUL follows it */
    size_t length;
    Compiler *compiler; /* empty */
    const ShaleDeviceOptions *device;
    const char *frame_path; /* where a test that fails leaves its frame; may be NULL */
    Buffer *messages;       /* as in report.h */
} Test;

typedef struct TestResult {
    const char *path;
    Verdict verdict;
    Buffer reason; /* one line, unless it passed */
    double seconds;
} TestResult;

/* A .shader_test file. */
Verdict session_run(const Test *test, Buffer *reason);

/* A shader with a [config] block in a comment, which says whether it must compile. */
Verdict compile_test_run(const Test *test, Buffer *reason);

void junit_write(const TestResult *results, size_t count, Buffer *out);

#endif
