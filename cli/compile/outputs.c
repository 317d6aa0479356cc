/* outputs.c - clashes are found by sorting, since a batch may hold many thousands of files. */
#include "compile/outputs.h"

#include "compile/batch.h"
#include "io/files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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

/* A link could lead out of the folder, or bring two outputs together.  The folder itself is the
 * user's choice, and may be one. */
static void refuse_links(Buffer *path, size_t folder_length)
{
    bool exists = true;
    for (size_t end = folder_length; exists && end < path->length;) {
        end += 1 + strcspn(path->bytes + end + 1, "/");
        char after = path->bytes[end];
        path->bytes[end] = '\0';
        struct stat info;
        exists = lstat(path->bytes, &info) == 0;
        if (exists && S_ISLNK(info.st_mode))
            report_usage("'%s' is a symbolic link, which could lead out of the output folder",
                         path->bytes);
        path->bytes[end] = after;
    }
}

Strings outputs_in_folder(const Strings *inputs, const char *folder, const char *suffix)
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
        buffer_add_string(&path, suffix);
        refuse_links(&path, folder_length);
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
            report_usage(FILE_IS_INPUT, outputs[i]);
    }
    free(sources);
}

/* What is wrong with the file is left for its real job to say.  A pipe cannot be read twice. */
static ExitStatus read_includes(void *user, Job *job)
{
    const Strings *inputs = user;
    const char *path = inputs->items[job->index];
    FileIdentity identity;
    ShaleSource source;
    ShaleText text;
    if (file_identify(path, &identity) &&
        compiler_read(job->compiler, path, &source, &job->messages) == EXIT_OK &&
        strstr(source.text, "include"))
        shale_preprocess(job->compiler->program, &source, &job->compiler->options, &text);
    buffer_free(&job->messages);
    return EXIT_OK;
}

void outputs_spare_includes(const Strings *inputs, const Strings *outputs,
                            const CompileSettings *settings, uint32_t threads)
{
    FileIdentity identity;
    for (size_t i = 0; i < outputs->count; i++) {
        if (!file_identify(outputs->items[i], &identity)) continue;
        batch_run(&(Batch){inputs->count, threads, settings, read_includes, NULL, (void *)inputs});
        return;
    }
}

/* For a file that is yet to be made. */
static bool are_one_place(const char *a, const char *b)
{
    const char *paths[] = {a, b};
    struct stat folders[2];
    for (size_t i = 0; i < 2; i++) {
        Buffer folder = {0};
        buffer_format(&folder, "%.*s.", (int)path_folder_length(paths[i]), paths[i]);
        bool exists = stat(folder.bytes, &folders[i]) == 0;
        buffer_free(&folder);
        if (!exists) return false;
    }
    return folders[0].st_dev == folders[1].st_dev && folders[0].st_ino == folders[1].st_ino &&
           strcmp(a + path_folder_length(a), b + path_folder_length(b)) == 0;
}

void outputs_refuse_same(const char *a, const char *b)
{
    if (!a || !b || strcmp(a, "-") == 0) return;
    struct stat info;
    if (stat(a, &info) == 0 ? files_are_same(a, b) : are_one_place(a, b))
        report_usage("two results would both be written to '%s'", a);
}
