/* Adds spans to the timeline, and doubles the length of its slots when it is full. */
#include "cpu/engine/timeline.h"

#include "support/base/bits.h"

void timeline_clear(struct timeline *timeline)
{
    ARRAY_FREE(&timeline->spans);
    ARRAY_FREE(&timeline->latest);
    timeline->slot_count = 0;
}

static bool share_a_slot(const struct timeline *timeline, const struct timeline_span *a, const struct timeline_span *b)
{
    return align_down(a->start, timeline_slot_cycles(timeline)) == align_down(b->start, timeline_slot_cycles(timeline));
}

/*
 * Merges a later span into one of the same thread and slot. The node that is kept is that of a span which ends its
 * slot, the later if both do, or else that of the longer span.
 */
static void absorb(struct timeline_span *span, const struct timeline_span *later)
{
    if (later->ends_slot || (!span->ends_slot && later->cycles > span->cycles)) {
        span->node = later->node;
        span->is_folded = later->is_folded;
        span->ends_slot = later->ends_slot;
    }
    span->cycles += later->cycles;
}

/* Adds a span, or merges it into the one that its thread has in that slot. */
static void place(struct timeline *timeline, const struct timeline_span *span)
{
    while (!timeline->latest.items || timeline->latest.count <= span->thread)
        (void)ARRAY_PUSH(&timeline->latest);

    size_t *latest = &timeline->latest.items[span->thread];
    size_t count = timeline->spans.count;
    if (*latest > 0 && share_a_slot(timeline, &timeline->spans.items[*latest - 1], span)) {
        absorb(&timeline->spans.items[*latest - 1], span);
        return;
    }
    if (count == 0 || !share_a_slot(timeline, &timeline->spans.items[count - 1], span))
        timeline->slot_count++;
    *ARRAY_PUSH(&timeline->spans) = *span;
    *latest = timeline->spans.count;
}

/* Merges the spans of each pair of slots. It works in place, since no span lands later in the array than it was. */
static void double_slots(struct timeline *timeline)
{
    size_t count = timeline->spans.count;

    timeline->doublings++;
    timeline->slot_count = 0;
    timeline->spans.count = 0;
    ARRAY_FOR_EACH (latest, &timeline->latest)
        *latest = 0;
    for (size_t i = 0; i < count; i++) {
        struct timeline_span span = timeline->spans.items[i]; /* Placing it may clear its old place. */
        place(timeline, &span);
    }
}

void timeline_add(struct timeline *timeline, struct timeline_span *span)
{
    if (span->cycles == 0)
        return;
    span->ends_slot = span->cycles >= timeline_left_in_slot(timeline, span->start);
    place(timeline, span);
    while (timeline->slot_count > TIMELINE_MAX_SLOTS ||
           timeline->spans.count > TIMELINE_MAX_SPANS + 2 * timeline->latest.count)
        double_slots(timeline);
}
