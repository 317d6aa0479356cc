/* storage.c - the memory that shaders write: --buffer and --image fill it, and --save keeps it.
 * Passes that declare the same name share the memory, and it lasts from frame to frame. */
#include "run/run.h"

#include "io/files.h"
#include "usage/vocabulary.h"

#include <stdlib.h>
#include <string.h>

static Store *find_store(const Run *run, const char *name)
{
    for (size_t i = 0; i < run->store_count; i++)
        if (strcmp(run->stores[i].name.bytes, name) == 0) return &run->stores[i];
    return NULL;
}

static Store *add_store(Run *run, const char *name)
{
    run->stores = memory_resize(run->stores, run->store_count + 1, sizeof *run->stores);
    Store *store = &run->stores[run->store_count++];
    *store = (Store){0};
    buffer_add_string(&store->name, name);
    return store;
}

/* ---- Blocks ---- */

static bool has_open_end(ShaleProgram *program, const ShaleResource *block)
{
    ShaleResource last;
    return resource_at(program, SHALE_RESOURCES_BLOCK_MEMBERS,
                       block->first_member + block->member_count - 1, &last) &&
           (last.flags & SHALE_RESOURCE_ARRAY
                ? !last.array_size
                : last.top_level_array_stride && !last.top_level_array_size);
}

static ExitStatus fill_block(const Pass *pass, const ShaleResource *block, const Assignment *given,
                             Store *store)
{
    const char *name = store->name.bytes;
    uint64_t size = block->byte_size;
    if (given && !parse_decimal(given->value, UINT64_MAX, &size)) {
        ExitStatus status = file_read(given->value, &store->bytes, NULL);
        file_allow_replacing(given->value); /* --save may carry it on to the next run */
        return status;
    }
    if (size > INT32_MAX)
        return report_error(NULL, "the block '%s' cannot take 2 GB or more", name);
    if (!given && block->flags & SHALE_RESOURCE_USED && has_open_end(pass->compiler.program, block))
        report_warning(
            NULL, "the array in the block '%s' has one element; add --buffer %s=FILE or %s=BYTES",
            name, name, name);
    buffer_add_zeroes(&store->bytes, (size_t)size);
    return EXIT_OK;
}

/* Whether an earlier block has the same set and binding, and so has bound this one too. */
static bool is_second_view(const Pass *pass, const ShaleResource *block)
{
    ShaleResource first;
    for (size_t i = 0; block->descriptor &&
                       resource_at(pass->compiler.program, SHALE_RESOURCES_BLOCKS, i, &first);
         i++)
        if (resources_alias(block, &first)) return first.first_member != block->first_member;
    return false;
}

static ExitStatus bind_block(Run *run, const Pass *pass, const ShaleResource *block,
                             const char *name, const Assignment *given)
{
    if (!given && (!(block->flags & SHALE_RESOURCE_STORAGE) || is_second_view(pass, block)))
        return EXIT_OK;
    Store *store = find_store(run, name);
    if (!store) {
        store = add_store(run, name);
        ExitStatus status = fill_block(pass, block, given, store);
        if (status != EXIT_OK) return status;
    }
    return pass_status(
        pass, shale_set_buffer(pass->pipeline, name, store->bytes.bytes, store->bytes.length));
}

/* ---- Images ---- */

static ShalePixelFormat image_format(const ShaleResource *image)
{
    for (ShalePixelFormat format = 0; shale_pixel_format_name(format); format++)
        if (strcmp(shale_pixel_format_name(format), image->image_format) == 0) return format;
    if (image->base_type == SHALE_TYPE_FLOAT) return SHALE_PIXEL_RGBA32F;
    return image->base_type == SHALE_TYPE_INT ? SHALE_PIXEL_RGBA32I : SHALE_PIXEL_RGBA32UI;
}

static ExitStatus fill_image(const Run *run, const ShaleResource *image, const Assignment *given,
                             Store *store)
{
    Extent size;
    if (!given) size = run->settings.size;
    if (!given || parse_extent(given->value, &size)) {
        store->image = picture_new(image_format(image), size.width, size.height);
        return EXIT_OK;
    }
    ShaleSurface picture;
    ExitStatus status = picture_read(given->value, &picture, NULL);
    file_allow_replacing(given->value);
    if (status != EXIT_OK) return status;
    if (image->base_type != SHALE_TYPE_FLOAT)
        picture.format = picture_format_as_integers(picture.format);
    store->image = picture_new(image_format(image), picture.width, picture.height);
    picture_copy(&picture, &store->image, run_starts_at_top(run));
    free(picture.pixels);
    return EXIT_OK;
}

static ExitStatus bind_image(Run *run, const Pass *pass, const ShaleResource *image,
                             const char *name, const Assignment *given)
{
    Store *store = find_store(run, name);
    if (!store) {
        store = add_store(run, name);
        ExitStatus status = fill_image(run, image, given, store);
        if (status != EXIT_OK) return status;
    }
    return pass_status(pass, shale_set_image(pass->pipeline, name, &store->image));
}

const ShaleSurface *storage_first_image(const Run *run)
{
    for (size_t i = 0; i < run->store_count; i++)
        if (run->stores[i].image.pixels) return &run->stores[i].image;
    return NULL;
}

/* ---- Binding and saving ---- */

typedef ExitStatus Binder(Run *run, const Pass *pass, const ShaleResource *resource,
                          const char *name, const Assignment *given);

static ExitStatus bind_list(Run *run, const Pass *pass, ShaleResourceList list,
                            const Assignments *options, Binder *bind)
{
    ExitStatus status = EXIT_OK;
    Buffer name = {0};
    ShaleResource resource;
    for (size_t i = 0; resource_at(pass->compiler.program, list, i, &resource); i++) {
        for (uint32_t element = 0; element < resource_element_count(&resource); element++) {
            const Assignment *given =
                assignment_for_element(options, pass, &resource, element, &name);
            status = exit_worse(status, bind(run, pass, &resource, name.bytes, given));
        }
    }
    buffer_free(&name);
    return status;
}

/* The counters of one binding share a store, whose name has a colon so that it is no shader's. */
static ExitStatus bind_counters(Run *run, const Pass *pass)
{
    ExitStatus status = EXIT_OK;
    Buffer name = {0};
    ShaleResource counter;
    for (size_t i = 0;
         resource_at(pass->compiler.program, SHALE_RESOURCES_ATOMIC_COUNTERS, i, &counter); i++) {
        uint32_t binding = counter.binding < 0 ? 0 : (uint32_t)counter.binding;
        buffer_truncate(&name, 0);
        buffer_format(&name, "%s:counters%u", pass->name, binding);
        Store *store = find_store(run, name.bytes);
        Buffer *bytes = store ? &store->bytes : &add_store(run, name.bytes)->bytes;
        size_t end = (size_t)counter.offset + sizeof(uint32_t) * resource_element_count(&counter);
        if (end > bytes->length) buffer_add_zeroes(bytes, end - bytes->length);
        status = exit_worse(
            status, pass_status(pass, shale_bind_buffer(pass->pipeline, SHALE_BUFFER_ATOMIC_COUNTER,
                                                        binding, bytes->bytes, bytes->length)));
    }
    buffer_free(&name);
    return status;
}

ExitStatus storage_bind(Run *run, Pass *pass)
{
    ExitStatus status =
        bind_list(run, pass, SHALE_RESOURCES_BLOCKS, &run->settings.buffers, bind_block);
    if (status == EXIT_OK)
        status = bind_list(run, pass, SHALE_RESOURCES_IMAGES, &run->settings.images, bind_image);
    return status == EXIT_OK ? bind_counters(run, pass) : status;
}

static ExitStatus report_unknown(const Run *run, const char *name)
{
    Buffer names = {0};
    for (size_t i = 0; i < run->store_count; i++)
        if (!strchr(run->stores[i].name.bytes, ':'))
            buffer_format(&names, "%s%s", names.length ? ", " : "", run->stores[i].name.bytes);
    report_misspelling(name, buffer_string(&names),
                       "the shader has no storage block or image '%s'; it declares %s", name,
                       names.length ? names.bytes : "none");
    buffer_free(&names);
    return EXIT_TROUBLE;
}

ExitStatus storage_check_saves(const Run *run)
{
    if (run->settings.output && run_image_pass(run)->computes && !storage_first_image(run))
        return report_error(
            NULL, "the compute shader has no image for -o; --save BLOCK=FILE writes a buffer");
    ExitStatus status = EXIT_OK;
    for (size_t i = 0; i < run->settings.saves.count && status == EXIT_OK; i++) {
        const Assignment *save = &run->settings.saves.items[i];
        const Store *store = find_store(run, save->name);
        PictureKind kind;
        if (!store)
            status = report_unknown(run, save->name);
        else if (store->image.pixels)
            status = picture_kind_of(save->value, &kind);
    }
    return status;
}

ExitStatus storage_save(const Run *run)
{
    ExitStatus worst = EXIT_OK;
    for (size_t i = 0; i < run->settings.saves.count; i++) {
        const Assignment *save = &run->settings.saves.items[i];
        const Store *store = find_store(run, save->name);
        ExitStatus status =
            store->image.pixels
                ? frames_write_picture(run, save->value, &store->image, 0)
                : file_write(save->value, store->bytes.bytes, store->bytes.length, NULL);
        worst = exit_worse(worst, status);
    }
    return worst;
}

void storage_free(Run *run)
{
    for (size_t i = 0; i < run->store_count; i++) {
        buffer_free(&run->stores[i].name);
        buffer_free(&run->stores[i].bytes);
        free(run->stores[i].image.pixels);
    }
    free(run->stores);
}
