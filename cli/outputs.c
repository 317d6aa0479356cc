/* outputs.c - clashes are found by sorting, since a batch may hold many thousands of files. */
#include "outputs.h"

#include "files.h"

#include <stdlib.h>
#include <string.h>

static void add_contained_path(Buffer *out, const char *path)
{
    size_t root = out->length;
    for (size_t length; *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        if (length == 2 && strncmp(path, "..", 2) == 0) {
            if (out->length > root) buffer_truncate(out, path_folder_length(out->bytes) - 1);
        } else if (length > 1 || (length == 1 && *path != '.')) {
            buffer_format(out, "/%.*s", (int)length, path);
        }
    }
}

typedef struct Route {
    const char *input;
    const char *output;
} Route;

static int compare_routes(const void *a, const void *b)
{
    const Route *first = a;
    const Route *second = b;
    int order = strcmp(first->output, second->output);
    return order ? order : strcmp(first->input, second->input);
}

static void refuse_shared_outputs(const Strings *inputs, const Strings *outputs)
{
    Route *routes = memory_new(inputs->count, sizeof *routes);
    for (size_t i = 0; i < inputs->count; i++)
        routes[i] = (Route){inputs->items[i], outputs->items[i]};
    qsort(routes, inputs->count, sizeof *routes, compare_routes);
    for (size_t i = 1; i < inputs->count; i++) {
        Route a = routes[i - 1];
        Route b = routes[i];
        if (strcmp(a.output, b.output) == 0 && strcmp(a.input, b.input) != 0 &&
            !files_are_same(a.input, b.input))
            report_usage("'%s' and '%s' would both be written to '%s'", a.input, b.input, a.output);
    }
    free(routes);
}

Strings outputs_in_folder(const Strings *inputs, const char *folder)
{
    size_t folder_length = strlen(folder);
    while (folder_length && folder[folder_length - 1] == '/')
        folder_length--;

    Strings outputs = {0};
    Buffer path = {0};
    for (size_t i = 0; i < inputs->count; i++) {
        if (strcmp(inputs->items[i], "-") == 0)
            report_usage("standard input has no name to take into --out-dir");
        buffer_truncate(&path, 0);
        buffer_add(&path, folder, folder_length);
        add_contained_path(&path, inputs->items[i]);
        strings_add(&outputs, path.bytes, path.length);
    }
    buffer_free(&path);
    refuse_shared_outputs(inputs, &outputs);
    return outputs;
}

static int compare_identities(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(FileIdentity));
}

void outputs_refuse_overwriting(const Strings *inputs, const char *const *outputs, size_t count)
{
    FileIdentity *sources = NULL;
    for (size_t i = 0; i < count; i++) {
        FileIdentity target;
        if (strcmp(outputs[i], "-") == 0 || !file_identify(outputs[i], &target)) continue;
        if (!sources) {
            sources = memory_new(inputs->count, sizeof *sources);
            for (size_t j = 0; j < inputs->count; j++)
                file_identify(inputs->items[j], &sources[j]);
            qsort(sources, inputs->count, sizeof *sources, compare_identities);
        }
        if (bsearch(&target, sources, inputs->count, sizeof target, compare_identities))
            report_usage("'%s' is an input, and will not be overwritten", outputs[i]);
    }
    free(sources);
}
