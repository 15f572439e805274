/* Turns the words of a space's touched pages into ranges of addresses. */
#include "cpu/engine/touches.h"

#include "cpu/engine/state.h"

enum {
    PAGES_PER_WORD = 64,
};

struct search {
    uint64_t start, end;
    uint64_t page_size;
    touch_visitor *visit;
    void *context;
};

bool engine_records_touches(const struct engine *engine)
{
    return engine->guest->timing != LEVEL_FAST;
}

static void visit_word(const struct search *search, uint64_t key, uint64_t word)
{
    while (word) {
        unsigned first = __builtin_ctzll(word), after = first + 1;
        while (after < PAGES_PER_WORD && bit(word, after))
            after++;
        word &= ~low_mask(after);

        uint64_t start = MAX((key * PAGES_PER_WORD + first) * search->page_size, search->start);
        uint64_t end = MIN((key * PAGES_PER_WORD + after) * search->page_size, search->end);
        if (start < end)
            search->visit(search->context, start, end);
    }
}

void engine_visit_touches(const struct engine *engine, const struct engine_space *space, uint64_t start, uint64_t end,
                          touch_visitor *visit, void *context)
{
    const struct map *words = &space->touched.words;
    struct search search = { start, end, engine->guest->core->parts.dtlb.page, visit, context };
    uint64_t word_size = search.page_size * PAGES_PER_WORD;

    if ((end - start) / word_size < words->capacity) {
        for (uint64_t key = start / word_size; key * word_size < end; key++)
            visit_word(&search, key, map_get(words, key));
        return;
    }
    for (size_t i = 0; i < words->capacity; i++)
        visit_word(&search, words->entries[i].key, words->entries[i].value);
}
