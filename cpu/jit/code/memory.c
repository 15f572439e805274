#include "cpu/jit/code/memory.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "support/base/alloc.h"

/* Pages cost nothing until they are used. */
enum {
    AREA_SIZE = 96 << 20,
    CODE_SIZE = AREA_COUNT * AREA_SIZE,
    PART_SIZE = CODE_SIZE + AREA_SIZE + CODE_SIZE, /* The code to run, the data, the code to write. */
    RESERVATION_SIZE = CODE_PART_COUNT * PART_SIZE,
    ROOM_FOR_A_REGION = 32 << 20,
    CONSTANTS_PER_BATCH = 256,
    DATA_IN_SMALL_PAGES = 256 << 10, /* More is a large program's, which reads its counters at random. */
};

/* Remapping no bytes of a shared mapping makes a second view of it. perf reads its map only for nameless memory. */
static bool map_views(uint8_t *start)
{
    uint8_t *writable = start + CODE_SIZE + AREA_SIZE;
    int flags = MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED;

    return mmap(start, CODE_SIZE, PROT_READ | PROT_EXEC, flags, -1, 0) != MAP_FAILED &&
           mremap(start, 0, CODE_SIZE, MREMAP_MAYMOVE | MREMAP_FIXED, writable) != MAP_FAILED &&
           mprotect(writable, CODE_SIZE, PROT_READ | PROT_WRITE) == 0;
}

uint8_t *code_reserve(struct error *err)
{
    uint8_t *start =
        mmap(NULL, RESERVATION_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    bool is_mapped = start != MAP_FAILED;

    for (size_t part = 0; part < CODE_PART_COUNT; part++)
        is_mapped = is_mapped && map_views(start + part * PART_SIZE);
    if (is_mapped)
        return start;
    error_set(err, "this host refuses memory for generated code (%s)", strerror(errno));
    if (start != MAP_FAILED)
        code_release(start);
    return NULL;
}

void code_release(uint8_t *reservation)
{
    munmap(reservation, RESERVATION_SIZE);
}

void code_init(struct code_memory *code, uint8_t *reservation, enum code_part part)
{
    *code = (struct code_memory){ .start = reservation + (size_t)part * PART_SIZE,
                                  .as.to_writable = CODE_SIZE + AREA_SIZE };
    code_clear(code);
    madvise(code->next_data + DATA_IN_SMALL_PAGES, AREA_SIZE - HUGE_PAGE_SIZE, MADV_HUGEPAGE);
}

void code_free(struct code_memory *code)
{
    map_free(&code->constants);
}

void code_clear(struct code_memory *code)
{
    for (unsigned area = 0; area < AREA_COUNT; area++)
        code->next[area] = code->start + area * AREA_SIZE;
    code->area = AREA_HOT;
    code->as.next = code->start;
    code->next_data = code->start + CODE_SIZE + HUGE_PAGE_SIZE - DATA_IN_SMALL_PAGES;
    code->free_constants = 0;
    map_free(&code->constants);
}

bool code_is_full(const struct code_memory *code)
{
    size_t most_used = code->next_data - (code->start + CODE_SIZE);

    for (unsigned area = 0; area < AREA_COUNT; area++)
        most_used = MAX(most_used, (size_t)(code_next_in(code, area) - (code->start + area * AREA_SIZE)));
    return most_used > AREA_SIZE - ROOM_FOR_A_REGION;
}

void code_trim_views(uint8_t *reservation)
{
    for (size_t part = 0; part < CODE_PART_COUNT; part++)
        madvise(reservation + part * PART_SIZE + CODE_SIZE + AREA_SIZE, CODE_SIZE, MADV_DONTNEED);
}

enum code_area code_switch(struct code_memory *code, enum code_area area)
{
    enum code_area left = code->area;
    code->next[left] = code->as.next;
    code->as.next = code->next[area];
    code->area = area;
    return left;
}

const uint8_t *code_next_in(const struct code_memory *code, enum code_area area)
{
    return area == code->area ? code->as.next : code->next[area];
}

void *code_data(struct code_memory *code, size_t size)
{
    uint8_t *data = (uint8_t *)align_up((uintptr_t)code->next_data, MIN(size, 16));
    code->next_data = data + size;
    return memset(data, 0, size);
}

/* Constants lie together. Scattered among the counters, each would take a cache line of its own. */
static struct ir_value *new_constant(struct code_memory *code)
{
    if (code->free_constants == 0) {
        code->free_constants = CONSTANTS_PER_BATCH;
        code->constant_batch = code_data(code, CONSTANTS_PER_BATCH * sizeof *code->constant_batch);
    }
    return &code->constant_batch[--code->free_constants];
}

struct x86_operand code_constant(struct code_memory *code, uint64_t low, uint64_t high)
{
    uint64_t hash = low ^ high * 0x9e3779b97f4a7c15;
    struct ir_value *constant = map_get_pointer(&code->constants, hash);

    if (!constant || constant->low != low || constant->high != high) {
        constant = new_constant(code);
        *constant = (struct ir_value){ low, high };
        map_put_pointer(&code->constants, hash, constant);
    }
    return x86_at(constant);
}
