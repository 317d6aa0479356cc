/* junit.c - the results as the XML that CI servers read: one suite, with a case for each file. */
#include "test/test.h"

#include "io/files.h"

#include <string.h>

/* XML has no way to write most control characters, so they are spelt out as on a terminal. */
static void add_attribute(Buffer *out, const char *name, const char *value)
{
    Buffer printable = {0};
    add_printable(&printable, value);
    buffer_format(out, " %s=\"", name);
    for (const char *at = buffer_string(&printable); *at; at++) {
        if (strchr("<>&\"", *at)) {
            buffer_format(out, "&#%d;", *at);
        } else if (strncmp(at, "\uFFFE", 3) == 0 || strncmp(at, "\uFFFF", 3) == 0) {
            buffer_add_string(out, "\uFFFD");
            at += 2;
        } else {
            buffer_add(out, at, 1);
        }
    }
    buffer_add_string(out, "\"");
    buffer_free(&printable);
}

static void add_case(Buffer *out, const TestResult *result)
{
    size_t folder_length = path_folder_length(result->path);
    Buffer folder = {0};
    buffer_add(&folder, folder_length ? result->path : ".",
               folder_length > 1 ? folder_length - 1 : 1);
    buffer_add_string(out, "  <testcase");
    add_attribute(out, "classname", folder.bytes);
    add_attribute(out, "name", result->path + folder_length);
    buffer_format(out, " time=\"%.3f\"", result->seconds);
    buffer_free(&folder);
    if (result->verdict == VERDICT_PASS) {
        buffer_add_string(out, "/>\n");
        return;
    }
    buffer_format(out, ">\n    <%s", result->verdict == VERDICT_FAIL ? "failure" : "skipped");
    add_attribute(out, "message", buffer_string(&result->reason));
    buffer_add_string(out, "/>\n  </testcase>\n");
}

void junit_write(const TestResult *results, size_t count, Buffer *out)
{
    size_t counts[VERDICT_COUNT] = {0};
    double seconds = 0;
    for (size_t i = 0; i < count; i++) {
        counts[results[i].verdict]++;
        seconds += results[i].seconds;
    }
    buffer_format(out,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                  "<testsuite name=\"shale\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" "
                  "skipped=\"%zu\" time=\"%.3f\">\n",
                  count, counts[VERDICT_FAIL], counts[VERDICT_SKIP], seconds);
    for (size_t i = 0; i < count; i++)
        add_case(out, &results[i]);
    buffer_add_string(out, "</testsuite>\n");
}
