/* Keeps a bitmap of the cache lines in which pieces start, with one 64-bit word for each page. */
#include "loader/generated/flushes.h"

enum {
    LINE_SIZE = 64,
    LINES_PER_PAGE = 64,
    MAX_GAP_IN_PIECE = 1, /* In lines. HotSpot flushes its interpreter in parts, with a small header before each. */
    MAX_FUNCTION_SIZE = 256 << 10, /* In bytes. Addresses further apart are taken to be in different functions. */
};

struct flushes flushes_copy(const struct flushes *original)
{
    struct flushes copy = *original;

    copy.starts = map_copy(&original->starts);
    copy.last_pieces = map_copy(&original->last_pieces);
    return copy;
}

void flushes_free(struct flushes *flushes)
{
    map_free(&flushes->starts);
    map_free(&flushes->last_pieces);
}

/* A bit for each of a page's lines that lies in the range of lines from `first` up to `end`. */
static uint64_t mask_of(uint64_t page, uint64_t first, uint64_t end)
{
    uint64_t base = page * LINES_PER_PAGE;
    return low_mask(MIN(end - base, LINES_PER_PAGE)) & ~low_mask(MAX(first, base) - base);
}

/* Clears the marks of the pieces that start in the lines from `first` up to `end`. */
static void forget_starts(struct flushes *flushes, uint64_t first, uint64_t end)
{
    for (uint64_t page = first / LINES_PER_PAGE; first < end && page * LINES_PER_PAGE < end; page++) {
        uint64_t starts = map_get(&flushes->starts, page) & ~mask_of(page, first, end);
        if (starts)
            map_put(&flushes->starts, page, starts);
        else
            map_remove(&flushes->starts, page);
    }
}

void flushes_record(struct flushes *flushes, struct code_range flushed)
{
    struct code_range *current = &flushes->current;
    uint64_t first = flushed.start / LINE_SIZE, end = (flushed.end - 1) / LINE_SIZE + 1;

    /* A flush continues the current piece if it starts in that piece's last line, or just after it. */
    if (first + 1 < current->end || first > current->end + MAX_GAP_IN_PIECE) {
        uint64_t page = first / LINES_PER_PAGE;
        map_put(&flushes->starts, page, map_get(&flushes->starts, page) | mask_of(page, first, first + 1));
        *current = (struct code_range){ first, first + 1 };
        flushes->piece_count++;
    }

    /*
     * Older pieces in these lines have been overwritten. The last flushed line keeps its mark, since another piece may
     * start there, just after the end of the current one.
     */
    forget_starts(flushes, MAX(current->start + 1, current->end - 1), end - 1);
    current->end = MAX(current->end, end);
    for (uint64_t page = first / LINES_PER_PAGE; page * LINES_PER_PAGE < end; page++)
        map_put(&flushes->last_pieces, page, flushes->piece_count);
}

bool flushes_are_near(uint64_t first, uint64_t second)
{
    return MAX(first, second) - MIN(first, second) <= MAX_FUNCTION_SIZE;
}

bool flushes_are_one_piece(const struct flushes *flushes, uint64_t first, uint64_t second)
{
    /* A piece that starts in the lower address's own line does not part the two, so that line is left out. */
    uint64_t low = MIN(first, second) / LINE_SIZE + 1, end = MAX(first, second) / LINE_SIZE + 1;

    if (!flushes_are_near(first, second))
        return false;
    for (uint64_t page = low / LINES_PER_PAGE; page * LINES_PER_PAGE < end; page++) {
        if (map_get(&flushes->starts, page) & mask_of(page, low, end))
            return false;
    }
    return true;
}

uint64_t flushes_last_piece_in_page(const struct flushes *flushes, uint64_t address)
{
    return map_get(&flushes->last_pieces, address / LINE_SIZE / LINES_PER_PAGE);
}
