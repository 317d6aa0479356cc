/* originals.c - a search tree, since a batch may read many thousands of files. */
#include "io/originals.h"

#include <pthread.h>
#include <search.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* The time and size are part of the key because a deleted file's inode may be given to an output,
 * as happens when an editor saves under `shale run --watch`. */
typedef struct Key {
    uint64_t device, inode, time, size;
} Key;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *tree;

static Key key_of(const struct stat *file)
{
    return (Key){file->st_dev, file->st_ino, (uint64_t)file->st_mtime, (uint64_t)file->st_size};
}

static int compare_keys(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Key));
}

bool originals_add(const struct stat *file)
{
    Key *key = malloc(sizeof *key);
    if (!key) return false;
    *key = key_of(file);
    pthread_mutex_lock(&lock);
    Key *const *node = tsearch(key, &tree, compare_keys);
    if (!node || *node != key) free(key);
    pthread_mutex_unlock(&lock);
    return node != NULL;
}

void originals_remove(const struct stat *file)
{
    Key key = key_of(file);
    pthread_mutex_lock(&lock);
    Key *const *node = tfind(&key, &tree, compare_keys);
    Key *stored = node ? *node : NULL;
    tdelete(&key, &tree, compare_keys);
    pthread_mutex_unlock(&lock);
    free(stored);
}

bool originals_hold(const struct stat *file)
{
    Key key = key_of(file);
    pthread_mutex_lock(&lock);
    bool is_held = tfind(&key, &tree, compare_keys) != NULL;
    pthread_mutex_unlock(&lock);
    return is_held;
}
