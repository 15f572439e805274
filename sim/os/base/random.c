/* A seeded generator, and the host's. */
#include "sim/os/base/random.h"

/* SplitMix64 (Steele, Lea and Flood), for which every seed is a good one. */
uint64_t random_next(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

void kernel_random(struct kernel *kernel, void *bytes, size_t size)
{
    if (!kernel->repeatable) {
        arc4random_buf(bytes, size);
        return;
    }
    for (size_t done = 0; done < size; done += sizeof(uint64_t))
        write_uint((uint8_t *)bytes + done, MIN(size - done, sizeof(uint64_t)), false,
                   random_next(&kernel->random_state));
}
