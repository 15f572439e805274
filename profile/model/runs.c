/* Lists a profile's runs, and puts their endings into words. */
#include "profile/model/runs.h"

#include <stdio.h>

void profile_list_runs(const struct profile *profile, run_list *runs)
{
    ARRAY_FOR_EACH (run, &profile->runs)
        *ARRAY_PUSH(runs) = *run;
    if (profile->runs.count == 0)
        *ARRAY_PUSH(runs) = (struct added_run){ profile->objects.items[0].name, profile->run.ending,
                                                profile->run.ending_code, profile->fingerprint };
}

void profile_add_failed_children(struct profile *profile, const run_list *children)
{
    ARRAY_FOR_EACH (child, children) {
        struct added_run copy = *child;
        copy.program = profile_keep_string(profile, child->program);
        *ARRAY_PUSH(&profile->failed_children) = copy;
    }
}

struct ending_text ending_in_words(enum profile_ending ending, unsigned code)
{
    static const char *const endings[] = {
        [ENDING_EXIT] = "exited with status",
        [ENDING_SIGNAL] = "was killed by signal",
        [ENDING_INSTRUCTION_LIMIT] = "reached the limit on instructions",
        [ENDING_TIMEOUT] = "reached the limit on time",
        [ENDING_STOP_SYMBOL] = "reached the symbol to stop at",
        [ENDING_INTERRUPTED] = "was interrupted",
        [ENDING_DUMP] = "asked for the counts so far",
        [ENDING_DEADLOCK] = "ended in a deadlock",
        [ENDING_OTHER] = "was stopped early",
        [ENDING_FINAL_LOOP] = "reached its final loop",
        [ENDING_MERGED] = "is the sum of several runs",
        [ENDING_EXPECTED_TEXT] = "printed the expected text",
        [ENDING_MISSING_TEXT] = "did not print the expected text",
        [ENDING_RUN_FOR] = "ran for the time that was asked for",
        [ENDING_FAIL_SYMBOL] = "reached a symbol to fail at",
        [ENDING_ERROR_HANDLER] = "was stuck in an error handler",
        [ENDING_MASKED_LOOP] = "halted with interrupts masked",
        [ENDING_UNKNOWN_LOOP] = "halted in a place that gives no verdict",
        [ENDING_RESET_LOOP] = "kept resetting",
        [ENDING_STOP_AFTER] = "ran to the end of its window",
        [ENDING_NO_WINDOW] = "ended before its window opened",
        [ENDING_SHORT_WINDOW] = "ended before its window was over",
    };
    struct ending_text words;

    if (ending == ENDING_EXIT || ending == ENDING_SIGNAL)
        snprintf(words.text, sizeof words.text, "%s %u", endings[ending], code);
    else
        snprintf(words.text, sizeof words.text, "%s", endings[ending]);
    return words;
}

void profile_set_run(struct profile *profile, const struct profile_run *run)
{
    struct profile_run *own = &profile->run;
    const char **texts[] = { &own->core,  &own->core_parameters, &own->timing,
                             &own->board, &own->core_remark,     &own->label };

    *own = *run;
    for (size_t i = 0; i < COUNT(texts); i++)
        *texts[i] = *texts[i] ? profile_keep_string(profile, *texts[i]) : NULL;
}

struct model_text model_in_words(const struct profile_run *run)
{
    struct model_text words;

    snprintf(words.text, sizeof words.text, "%s%s%s", run->core, run->board ? ", board " : "",
             run->board ? run->board : "");
    return words;
}

bool ending_is_intended(enum profile_ending ending)
{
    return ending == ENDING_EXIT || ending == ENDING_STOP_SYMBOL || ending == ENDING_FINAL_LOOP ||
           ending == ENDING_EXPECTED_TEXT || ending == ENDING_RUN_FOR || ending == ENDING_STOP_AFTER;
}
