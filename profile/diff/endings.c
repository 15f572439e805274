/* Pairs each new run with an old run of the same program, and judges how it ended. */
#include "profile/diff/endings.h"

#include "profile/diff/remarks.h"
#include "profile/model/runs.h"
#include "support/base/alloc.h"
#include "support/text/strings.h"

struct pairing {
    run_list runs[SIDE_COUNT];
    bool *is_paired[SIDE_COUNT];
    bool ignores_names; /* Each side has one program, so they match whatever they are called. */
};

/* Whether a run came to an end that was intended, whatever its exit status. */
static bool is_complete(const struct added_run *run)
{
    return ending_is_intended(run->ending) || run->ending == ENDING_DUMP || run->ending == ENDING_MERGED;
}

static bool has_ending(const run_list *runs, enum profile_ending ending)
{
    ARRAY_FOR_EACH (run, runs) {
        if (run->ending == ending)
            return true;
    }
    return false;
}

/* A profile's runs without its dumps, which are only the earlier parts of a run. If it has nothing else, they stay. */
static run_list list_runs(const struct profile *profile)
{
    run_list runs = { 0 };
    size_t kept = 0;

    profile_list_runs(profile, &runs);
    ARRAY_FOR_EACH (run, &runs) {
        if (run->ending != ENDING_DUMP)
            runs.items[kept++] = *run;
    }
    runs.count = kept > 0 ? kept : runs.count;
    return runs;
}

static bool is_of_one_program(const run_list *runs)
{
    ARRAY_FOR_EACH (run, runs) {
        if (strcmp(run->program, runs->items[0].program) != 0)
            return false;
    }
    return true;
}

/* Takes an old run of the same program that is still unpaired, or gives null. */
static const struct added_run *take_partner(struct pairing *p, const struct added_run *new, bool must_end_alike)
{
    for (size_t row = 0; row < p->runs[OLD].count; row++) {
        const struct added_run *old = &p->runs[OLD].items[row];
        bool ends_alike = old->ending == new->ending && old->ending_code == new->ending_code;
        if (p->is_paired[OLD][row] || old->ending == ENDING_MERGED || (must_end_alike && !ends_alike))
            continue;
        if (p->ignores_names || strcmp(old->program, new->program) == 0) {
            p->is_paired[OLD][row] = true;
            return old;
        }
    }
    return NULL;
}

/*
 * Adds a failure if a new run ended badly. A run that is paired already ended just as an old one did. Any other is now
 * paired with an old run of its program that ended differently, if one is left. An old sum with ENDING_MERGED does not
 * say how its runs ended, so against that any status but 0 counts as a new failure.
 */
static void judge_new_run(struct pairing *p, size_t row, bool is_forced, owned_texts *failures)
{
    const struct added_run *new = &p->runs[NEW].items[row];
    struct ending_text words = ending_in_words(new->ending, new->ending_code);

    if (p->is_paired[NEW][row]) {
        if (!is_complete(new) && !is_forced)
            remarks_add(failures, "The new run of %s %s. So did the old one; if that is meant, add --force.",
                        new->program, words.text);
        return;
    }

    const struct added_run *old = take_partner(p, new, false);
    bool may_have_passed_before = has_ending(&p->runs[OLD], ENDING_MERGED) && !is_forced;
    if (old)
        remarks_add(failures, "The new run of %s %s, but the old one %s.", new->program, words.text,
                    ending_in_words(old->ending, old->ending_code).text);
    else if (!is_complete(new) || (new->ending_code != 0 && may_have_passed_before))
        remarks_add(failures, "The new run of %s %s.", new->program, words.text);
}

static void pair_runs(struct pairing *p, bool is_forced, owned_texts *failures)
{
    for (size_t row = 0; row < p->runs[NEW].count; row++)
        p->is_paired[NEW][row] = take_partner(p, &p->runs[NEW].items[row], true) != NULL;
    for (size_t row = 0; row < p->runs[NEW].count; row++)
        judge_new_run(p, row, is_forced, failures);
    /* A new sum that does not list its runs cannot show that one is missing. */
    for (size_t row = 0; row < p->runs[OLD].count && !has_ending(&p->runs[NEW], ENDING_MERGED); row++) {
        if (!p->is_paired[OLD][row] && p->runs[OLD].items[row].ending != ENDING_MERGED)
            remarks_add(failures, "A run of %s is missing from the new side.", p->runs[OLD].items[row].program);
    }
}

/* A forked child has the name of the launched program, which may have been renamed. */
static bool is_same_program(const struct comparison *c, const char *old, const char *new)
{
    return strcmp(old, new) == 0 || (strcmp(old, c->profiles[OLD]->objects.items[0].name) == 0 &&
                                     strcmp(new, c->profiles[NEW]->objects.items[0].name) == 0);
}

static bool is_same_failure(const struct comparison *c, const struct added_run *before, const struct added_run *after)
{
    return before->ending == after->ending && before->ending_code == after->ending_code &&
           is_same_program(c, before->program, after->program);
}

/* A script polls its server until that is up, and a faster loop fails more often in a given time. */
static bool has_failures_that_vary(const struct profile *profile)
{
    ARRAY_FOR_EACH (option, &profile->options) {
        if (starts_with(*option, "--start-") || starts_with(*option, "--stop-after ") ||
            starts_with(*option, "--instr-atstart "))
            return true;
    }
    return false;
}

/* Children often fail by design, as `grep -q` or a death test does. So only a failure that is new counts. */
static void judge_children(const struct comparison *c, owned_texts *failures)
{
    const run_list *earlier = &c->profiles[OLD]->failed_children;
    bool *is_paired = alloc_zeroed(earlier->count, sizeof *is_paired);
    bool may_repeat = has_failures_that_vary(c->profiles[NEW]);

    ARRAY_FOR_EACH (new, &c->profiles[NEW]->failed_children) {
        bool is_known = false;
        for (size_t row = 0; !is_known && row < earlier->count; row++) {
            is_known = !is_paired[row] && is_same_failure(c, &earlier->items[row], new);
            is_paired[row] |= is_known && !may_repeat;
        }
        if (!is_known)
            remarks_add(failures, "A child process, %s, %s only in the new run; if that is meant, add --force.",
                        new->program, ending_in_words(new->ending, new->ending_code).text);
    }
    free(is_paired);
}

bool judge_endings(const struct comparison *comparison, bool is_forced, owned_texts *failures, struct error *err)
{
    struct pairing p = { .ignores_names = true };

    for (enum side side = 0; side < SIDE_COUNT; side++) {
        p.runs[side] = list_runs(comparison->profiles[side]);
        p.is_paired[side] = alloc_zeroed(p.runs[side].count, sizeof(bool));
        p.ignores_names &= is_of_one_program(&p.runs[side]);
    }
    pair_runs(&p, is_forced, failures);
    if (!is_forced)
        judge_children(comparison, failures);

    bool is_known = is_forced || !has_ending(&p.runs[NEW], ENDING_MERGED);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        ARRAY_FREE(&p.runs[side]);
        free(p.is_paired[side]);
    }
    return is_known || error_set(err, "the new profile is a sum from an earlier sim, which does not say whether a run "
                                      "crashed; merge its parts again, or add --force");
}
