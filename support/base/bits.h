/* Bit fields, alignment, and integers in either byte order. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/param.h> /* MIN and MAX */

__extension__ typedef unsigned __int128 uint128;
__extension__ typedef __int128 int128;

/* A value with its lowest `count` bits set, for a count from 0 to 64. */
static inline uint64_t low_mask(unsigned count)
{
    return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

/* Bits `high` down to `low` inclusive, where bit 0 is the least significant. */
static inline uint64_t bits(uint64_t value, unsigned high, unsigned low)
{
    return (value >> low) & low_mask(high - low + 1);
}

static inline bool bit(uint64_t value, unsigned position)
{
    return (value >> position) & 1;
}

static inline int64_t sign_extend(uint64_t value, unsigned width)
{
    return (int64_t)(value << (64 - width)) >> (64 - width);
}

static inline bool is_power_of_two(uint64_t value)
{
    return value != 0 && (value & (value - 1)) == 0;
}

static inline uint64_t align_down(uint64_t value, uint64_t power_of_two)
{
    return value & ~(power_of_two - 1);
}

static inline uint64_t align_up(uint64_t value, uint64_t power_of_two)
{
    return align_down(value + power_of_two - 1, power_of_two);
}

static inline uint64_t read_uint(const void *bytes, size_t size, bool big_endian)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | ((const uint8_t *)bytes)[big_endian ? i : size - 1 - i];
    return value;
}

static inline void write_uint(void *bytes, size_t size, bool big_endian, uint64_t value)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)bytes)[big_endian ? size - 1 - i : i] = (uint8_t)(value >> (8 * i));
}
