/*
 * A function can begin only where the instruction before does not run on, or is a call that might never return. One
 * pass over the code lists those openings, with the direct branches, and steps over the literals that it sees loaded.
 *
 * - An opening is surely an entry if something calls it, or if it saves the return address and no conditional branch
 *   leads there.
 * - Between two sure entries, an opening is one too unless a branch reaches or crosses it, or a switch might. That
 *   finds the small functions that are only called through pointers.
 */
#include "loader/functions/entries.h"

#include "loader/functions/conventions.h"
#include "support/base/alloc.h"

enum mark {
    MARK_LITERAL = 1 << 0,
    MARK_CALLED = 1 << 1,
    MARK_FORKED_TO = 1 << 2,
};

enum sight_kind {
    SIGHT_SURE_ENTRY,
    SIGHT_OPENING,
    SIGHT_AFTER_CALL,
    SIGHT_BRANCH,
    SIGHT_DISPATCH,
    SIGHT_END_OF_STRETCH,
};

/* Both places are offsets in the segment. An opening's filler lies between them. */
struct sight {
    uint32_t from, to;
    uint8_t kind; /* enum sight_kind */
    bool has_prologue;
};

struct survey {
    const struct skimmer *skimmer;
    const struct image_segment *segment;
    const uint8_t *bytes;
    uint8_t *marks; /* For each halfword of the segment. */
    struct skim code;
    ARRAY(struct sight) sights; /* In order of address. */
};

static void mark(struct survey *survey, uint64_t offset, enum mark what)
{
    if (offset < survey->segment->file_size)
        survey->marks[offset / 2] |= what;
}

static void add_sight(struct survey *survey, enum sight_kind kind, uint64_t from, uint64_t to)
{
    *ARRAY_PUSH(&survey->sights) = (struct sight){ .from = from, .to = to, .kind = kind };
}

static void note(struct survey *survey, uint64_t offset, struct skimmed insn)
{
    uint64_t target = offset + insn.offset;

    switch (insn.kind) {
    case SKIM_LITERAL:
        for (unsigned i = 0; i < insn.literal_size; i += 2)
            mark(survey, target + i, MARK_LITERAL);
        break;
    case SKIM_CALL:
        if (insn.offset != insn.size) /* Otherwise it only reads the PC. */
            mark(survey, target, MARK_CALLED);
        break;
    case SKIM_FORK:
        mark(survey, target, MARK_FORKED_TO);
        add_sight(survey, SIGHT_BRANCH, offset, target);
        break;
    case SKIM_JUMP:
        add_sight(survey, SIGHT_BRANCH, offset, target);
        break;
    case SKIM_DISPATCH:
        add_sight(survey, SIGHT_DISPATCH, offset, offset);
        break;
    case SKIM_PROLOGUE:
        survey->sights.items[survey->sights.count - 1].has_prologue = true;
        break;
    default:
        break;
    }
}

static bool runs_on(enum skim_kind kind)
{
    return kind != SKIM_JUMP && kind != SKIM_DISPATCH && kind != SKIM_END;
}

static void skim_stretch(struct survey *survey, uint64_t offset, uint64_t end)
{
    struct skim *code = &survey->code;
    struct sight opening = { .from = offset, .kind = SIGHT_SURE_ENTRY };

    code->may_start_function = true;
    while (offset < end) {
        if (survey->marks[offset / 2] & MARK_LITERAL) {
            offset += 2;
            if (!code->may_start_function || opening.kind == SIGHT_AFTER_CALL)
                opening.kind = SIGHT_OPENING;
            opening.from = offset;
            code->may_start_function = true;
            continue;
        }

        code->bytes = survey->bytes + offset;
        code->left = end - offset;
        code->address = survey->segment->address + offset;
        struct skimmed insn = survey->skimmer->look(code);
        if (code->may_start_function && insn.kind != SKIM_FILLER) {
            add_sight(survey, opening.kind, opening.from, offset);
            code->may_start_function = false;
        }
        note(survey, offset, insn);
        offset += insn.size;
        if (insn.kind == SKIM_CALL || !runs_on(insn.kind)) {
            opening =
                (struct sight){ .from = offset, .kind = insn.kind == SKIM_CALL ? SIGHT_AFTER_CALL : SIGHT_OPENING };
            code->may_start_function = true;
        }
    }
    add_sight(survey, SIGHT_END_OF_STRETCH, end, end);
}

/* A function may begin with what looks like filler, which only a call to it shows. */
static void promote_if_sure(const struct survey *survey, struct sight *opening)
{
    for (uint32_t offset = opening->from; offset <= opening->to; offset += 2) {
        if (survey->marks[offset / 2] & MARK_CALLED) {
            opening->to = offset;
            opening->kind = SIGHT_SURE_ENTRY;
        }
    }
    if (opening->has_prologue && !(survey->marks[opening->to / 2] & MARK_FORKED_TO))
        opening->kind = SIGHT_SURE_ENTRY;
}

/* Adds the entries from a sure one up to the next. */
static void choose_entries(const struct survey *survey, const struct sight *sure, address_list *entries)
{
    const struct sight *after = sure + 1;
    while (after->kind != SIGHT_SURE_ENTRY && after->kind != SIGHT_END_OF_STRETCH)
        after++;

    uint64_t base = survey->segment->address, reach = sure->to, end = after->to;
    *ARRAY_PUSH(entries) = base + sure->to;
    for (const struct sight *sight = sure + 1; sight < after; sight++) {
        if (sight->kind == SIGHT_OPENING && sight->from > reach) {
            *ARRAY_PUSH(entries) = base + sight->to;
        } else if (sight->kind == SIGHT_DISPATCH) {
            reach = end;
        } else if (sight->kind == SIGHT_BRANCH && sight->to > sure->to && sight->to < end) {
            reach = MAX(reach, sight->to);
            while (entries->items[entries->count - 1] > base + sight->to)
                entries->count--;
        }
    }
}

void entries_find(const struct image *image, const struct image_segment *segment, const code_range_list *stretches,
                  address_list *entries)
{
    struct survey survey = {
        .skimmer = conventions_of(image)->skimmer,
        .segment = segment,
        .bytes = image->bytes + segment->file_offset,
        .marks = alloc_zeroed(segment->file_size / 2 + 1, 1),
        .code = { .big_endian = image->guest.big_endian_code },
    };

    ARRAY_FOR_EACH (stretch, stretches) {
        uint64_t offset = stretch->start - segment->address;
        uint64_t end = MIN(stretch->end - segment->address, MIN(segment->file_size, UINT32_MAX));
        if (offset < end)
            skim_stretch(&survey, offset, end);
    }
    ARRAY_FOR_EACH (sight, &survey.sights) {
        if (sight->kind == SIGHT_OPENING || sight->kind == SIGHT_AFTER_CALL || sight->kind == SIGHT_SURE_ENTRY)
            promote_if_sure(&survey, sight);
    }
    ARRAY_FOR_EACH (sight, &survey.sights) {
        if (sight->kind == SIGHT_SURE_ENTRY)
            choose_entries(&survey, sight, entries);
    }
    ARRAY_FREE(&survey.sights);
    free(survey.marks);
}
