/* hash.h - fast hashes for tables.  Output must never depend on their values or on table order. */
#ifndef SHALE_BASE_HASH_H
#define SHALE_BASE_HASH_H

#include "base/attributes.h"

#include <string.h>

/* Start from 0, mix in each word of the key, then finish. */
static inline uint64_t hash_mix(uint64_t state, uint64_t word)
{
    return ((state << 26 | state >> 38) ^ word) * UINT64_C(0x9E3779B97F4A7C15);
}

static inline uint32_t hash_finish(uint64_t state)
{
    return (uint32_t)(((state ^ state >> 32) * UINT64_C(0xD6E8FEB86659FD93)) >> 32);
}

static inline uint64_t hash_mix_pointer(uint64_t state, const void *pointer)
{
    return hash_mix(state, (uint64_t)(uintptr_t)pointer);
}

/* Reads whole words, the last overlapping the one before, so short keys need no loop. */
static inline uint32_t hash_bytes(const void *bytes, size_t length)
{
    const unsigned char *at = bytes;
    uint64_t state = length;
    uint64_t word = 0;
    if (length >= 8) {
        for (size_t i = 0; i + 8 < length; i += 8) {
            memcpy(&word, at + i, 8);
            state = hash_mix(state, word);
        }
        memcpy(&word, at + length - 8, 8);
    } else if (length >= 4) {
        uint32_t head;
        uint32_t tail;
        memcpy(&head, at, 4);
        memcpy(&tail, at + length - 4, 4);
        word = (uint64_t)head << 32 | tail;
    } else if (length) {
        word = (uint64_t)at[0] << 16 | (uint64_t)at[length / 2] << 8 | at[length - 1];
    }
    return hash_finish(hash_mix(state, word));
}

#endif
