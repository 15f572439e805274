/* Maps the memory of compiled code, and hands out room in it. */
#include "cpu/jit/code/memory.h"

#include <assert.h>
#include <errno.h>
#include <linux/mman.h>
#include <string.h>
#include <sys/mman.h>

#include "support/base/alloc.h"

enum {
    CONSTANTS_PER_BATCH = 256,
    /* Data beyond this much lies in huge pages. Only a large program has more, and it reads its counters at random. */
    DATA_IN_SMALL_PAGES = 256 << 10,
    CODE_IN_SMALL_PAGES = 1 << 20, /* An area gets huge pages once it has this much code. */
};

/* A *view* is one of the two mappings of a part's areas: the one to run, or the one to write. */
static size_t view_size(const struct code_memory *code)
{
    return AREA_COUNT * code->sizes.area;
}

static uint8_t *data_start(const struct code_memory *code)
{
    return code->start + view_size(code);
}

/*
 * Remapping no bytes of a shared mapping makes a second view of it. A file in memory would do that too, but perf looks
 * for the names of compiled code only if its memory is anonymous.
 */
static bool map_views(const struct code_memory *code)
{
    uint8_t *writable = code->start + code->to_writable;
    size_t size = view_size(code);
    int flags = MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED;

    return mmap(code->start, size, PROT_READ | PROT_EXEC, flags, -1, 0) != MAP_FAILED &&
           mremap(code->start, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED, writable) != MAP_FAILED &&
           mprotect(writable, size, PROT_READ | PROT_WRITE) == 0;
}

static bool create_part(struct code_memory *code, uint8_t *start, struct code_sizes sizes)
{
    *code = (struct code_memory){ .sizes = sizes };
    code->start = start;
    code->to_writable = view_size(code) + sizes.area;
    code_clear(code);
    /* The data gets huge pages, except at its start: see DATA_IN_SMALL_PAGES. */
    madvise(data_start(code) + HUGE_PAGE_SIZE, sizes.area - HUGE_PAGE_SIZE, MADV_HUGEPAGE);
    return map_views(code);
}

/* Reserves the full size of every part at once, since pages cost nothing until they are used. */
bool code_create(struct code_memory parts[CODE_PART_COUNT], struct code_sizes sizes, struct error *err)
{
    size_t part_size = CODE_AREAS_IN_PART * sizes.area, size = CODE_PART_COUNT * part_size;
    uint8_t *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    bool is_mapped = start != MAP_FAILED;

    assert(sizes.area % HUGE_PAGE_SIZE == 0);
    for (size_t part = 0; part < CODE_PART_COUNT; part++)
        is_mapped = is_mapped && create_part(&parts[part], start + part * part_size, sizes);
    if (is_mapped)
        return true;
    error_set(err, "this host refuses memory for generated code (%s)", strerror(errno));
    if (start != MAP_FAILED)
        munmap(start, size);
    return false;
}

void code_destroy(struct code_memory parts[CODE_PART_COUNT])
{
    for (struct code_memory *code = parts; code < parts + CODE_PART_COUNT; code++) {
        code_clear(code);
        munmap(code->start, CODE_AREAS_IN_PART * code->sizes.area);
    }
}

void code_clear(struct code_memory *code)
{
    for (unsigned area = 0; area < AREA_COUNT; area++)
        code->next_in[area] = code->start + area * code->sizes.area;
    code->area = AREA_HOT;
    code->next = code->next_in[AREA_HOT];
    /*
     * The first HUGE_PAGE_SIZE bytes of the data area have small pages. Most of them are skipped, so that just
     * DATA_IN_SMALL_PAGES bytes are used before the huge pages begin.
     */
    code->next_data = data_start(code) + HUGE_PAGE_SIZE - DATA_IN_SMALL_PAGES;
    code->free_constants = 0;
    map_free(&code->constants);
    arena_free(&code->store);
}

/*
 * Linux as usually set up gives shared memory no huge pages by itself, but collapses it into them when asked. It needs
 * a page to start from. If it refuses, the code only runs more slowly.
 */
void code_use_huge_pages(struct code_memory *code)
{
    for (unsigned area = 0; area < AREA_COUNT; area++) {
        uint8_t *start = code->start + area * code->sizes.area;
        size_t used = code_next_in(code, area) - start;

        for (size_t *huge = &code->huge_size[area]; used >= CODE_IN_SMALL_PAGES && *huge < used;
             *huge += HUGE_PAGE_SIZE)
            madvise(start + *huge, HUGE_PAGE_SIZE, MADV_COLLAPSE);
    }
}

bool code_is_full(const struct code_memory *code)
{
    size_t most_used = code->next_data - data_start(code);

    for (unsigned area = 0; area < AREA_COUNT; area++)
        most_used = MAX(most_used, (size_t)(code_next_in(code, area) - (code->start + area * code->sizes.area)));
    return most_used > code->sizes.area - code->sizes.region;
}

void code_trim_view(const struct code_memory *code)
{
    madvise(code->start + code->to_writable, view_size(code), MADV_DONTNEED);
}

enum code_area code_switch(struct code_memory *code, enum code_area area)
{
    enum code_area left = code->area;
    code->next_in[left] = code->next;
    code->next = code->next_in[area];
    code->area = area;
    return left;
}

const uint8_t *code_next_in(const struct code_memory *code, enum code_area area)
{
    return area == code->area ? code->next : code->next_in[area];
}

enum code_area code_branch_area(const struct code_memory *code)
{
    static const uint8_t areas[] = { [AREA_HOT] = AREA_SIDE, [AREA_SIDE] = AREA_FAR, [AREA_FAR] = AREA_COLD };

    assert(code->area != AREA_COLD);
    return areas[code->area];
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

const struct ir_value *code_constant(struct code_memory *code, uint64_t low, uint64_t high)
{
    /*
     * The factor is 2^64 over the golden ratio. If two values collide, the later gets a new copy and takes the entry.
     */
    uint64_t hash = low ^ high * 0x9e3779b97f4a7c15;
    struct ir_value *constant = map_get_pointer(&code->constants, hash);

    if (!constant || constant->low != low || constant->high != high) {
        constant = new_constant(code);
        *constant = (struct ir_value){ low, high };
        map_put_pointer(&code->constants, hash, constant);
    }
    return constant;
}
