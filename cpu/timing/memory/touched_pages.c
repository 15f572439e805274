/* A sparse set of page numbers, as a hash table of words with a bit for each page. */
#include "cpu/timing/memory/touched_pages.h"

#include "support/base/bits.h"
#include "support/containers/array.h"

enum {
    PAGES_PER_WORD = 64,
};

bool touched_pages_add(struct touched_pages *pages, uint64_t page)
{
    uint64_t word = map_get(&pages->words, page / PAGES_PER_WORD);

    if (bit(word, page % PAGES_PER_WORD))
        return false;
    map_put(&pages->words, page / PAGES_PER_WORD, word | (uint64_t)1 << page % PAGES_PER_WORD);
    return true;
}

/* Removes from one word the pages from `first` up to `end`, a range that overlaps it. */
static void remove_from_word(struct touched_pages *pages, uint64_t key, uint64_t first, uint64_t end)
{
    uint64_t base = key * PAGES_PER_WORD;
    uint64_t removed = low_mask(MIN(end - base, PAGES_PER_WORD)) & ~low_mask(MAX(first, base) - base);
    uint64_t left = map_get(&pages->words, key) & ~removed;

    if (left)
        map_put(&pages->words, key, left);
    else
        map_remove(&pages->words, key);
}

/* A runtime may reserve and release terabytes, so for a long range it is the table that is searched. */
void touched_pages_remove(struct touched_pages *pages, uint64_t first, uint64_t end)
{
    if (first >= end)
        return;

    uint64_t first_key = first / PAGES_PER_WORD, last_key = (end - 1) / PAGES_PER_WORD;
    if (last_key - first_key < pages->words.capacity) {
        for (uint64_t key = first_key; key <= last_key; key++)
            remove_from_word(pages, key, first, end);
        return;
    }

    /* Removing an entry may move others, so the keys are listed first. */
    ARRAY(uint64_t) keys = { 0 };
    for (size_t i = 0; i < pages->words.capacity; i++) {
        const struct map_entry *entry = &pages->words.entries[i];
        if (entry->value && entry->key >= first_key && entry->key <= last_key)
            *ARRAY_PUSH(&keys) = entry->key;
    }
    ARRAY_FOR_EACH (key, &keys)
        remove_from_word(pages, *key, first, end);
    ARRAY_FREE(&keys);
}

void touched_pages_copy(struct touched_pages *pages, uint64_t from, uint64_t to, uint64_t count)
{
    for (uint64_t key = from / PAGES_PER_WORD; key * PAGES_PER_WORD < from + count; key++) {
        for (uint64_t rest = map_get(&pages->words, key); rest; rest &= rest - 1) {
            uint64_t index = key * PAGES_PER_WORD + __builtin_ctzll(rest) - from;
            if (index < count)
                touched_pages_add(pages, to + index);
        }
    }
}

void touched_pages_free(struct touched_pages *pages)
{
    map_free(&pages->words);
}

static void visit_word(const struct touch_search *search, uint64_t key, uint64_t word)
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

void touched_pages_visit(const struct touched_pages *pages, const struct touch_search *search)
{
    const struct map *words = &pages->words;
    uint64_t word_size = search->page_size * PAGES_PER_WORD;

    if ((search->end - search->start) / word_size < words->capacity) {
        for (uint64_t key = search->start / word_size; key * word_size < search->end; key++)
            visit_word(search, key, map_get(words, key));
        return;
    }
    for (size_t i = 0; i < words->capacity; i++)
        visit_word(search, words->entries[i].key, words->entries[i].value);
}
