/* Starts the options of a verdict, and reports a text of --expect that is missing. */
#include "sim/machine/run/verdict.h"

#include <string.h>

#include "profile/names/names.h"
#include "sim/board/endings/verdict.h"
#include "sim/machine/run/skips.h"
#include "support/base/alloc.h"

enum {
    SHOWN_LINES = 5,
    SHOWN_BYTES = 400,
};

static bool refuse_for_linux(const struct machine *machine, struct error *err)
{
    const struct verdict_options *verdict = &machine->process.verdict;
    const struct {
        bool is_given;
        const char *name, *instead;
    } options[] = {
        /* clang-format off */
        { verdict->expected_texts.count > 0,         "expect",  "pipe its output to grep" },
        { verdict->fail_symbols.count > 0,           "fail-at", "use its exit status, or --stop-at" },
        { guest_duration_is_given(verdict->run_for), "run-for", "use --stop-after" },
        { machine->options->skips.count > 0,         "skip",    "link it with a stub" },
        /* clang-format on */
    };

    for (size_t i = 0; i < COUNT(options); i++) {
        if (options[i].is_given)
            return error_set(err,
                             "--%s is only for firmware, and %s runs as a Linux program; %s, or add --board generic "
                             "if it is firmware",
                             options[i].name, machine->catalog.objects.items[0]->image->name, options[i].instead);
    }
    return true;
}

bool machine_start_verdict(struct machine *machine, struct error *err)
{
    if (!machine->is_firmware)
        return refuse_for_linux(machine, err);
    return skips_install(machine, err) && verdict_start(firmware_in(machine->platform), err);
}

static bool lacks_text(const struct machine *machine)
{
    return machine->is_firmware && expectation_is_open(&firmware_in(machine->platform)->expectation);
}

void machine_check_expectation(struct machine *machine)
{
    enum profile_ending reason = machine->ending.reason;
    /* A program that embeds sim stops at addresses too, and then runs on. */
    bool is_at_symbol = reason == ENDING_STOP_SYMBOL && machine->options->stop_symbol;

    if (lacks_text(machine) && (reason == ENDING_EXIT || reason == ENDING_FINAL_LOOP || reason == ENDING_RUN_FOR ||
                                reason == ENDING_STOP_AFTER || reason == ENDING_INSTRUCTION_LIMIT || is_at_symbol)) {
        machine->overruled = machine->ending;
        machine->ending = (struct run_ending){ ENDING_MISSING_TEXT, 0 };
    }
}

static void write_last_output(const byte_list *output, FILE *out)
{
    size_t end = output->count, start, lines = 1;

    while (end > 0 && output->items[end - 1] == '\n')
        end--;
    for (start = end; start > 0 && end - start < SHOWN_BYTES; start--) {
        if (output->items[start - 1] == '\n' && ++lines > SHOWN_LINES)
            break;
    }
    fputs(end > 0 ? "its last output was:" : "it printed nothing", out);
    while (start < end) {
        const uint8_t *line = output->items + start, *newline = memchr(line, '\n', end - start);
        size_t length = newline ? (size_t)(newline - line) : end - start;
        char *text = alloc_printf("%.*s", (int)length, line), *shown = display_text(text);

        fprintf(out, "\n  %s", shown);
        free(shown);
        free(text);
        start += length + 1;
    }
}

char *machine_report_missing_text(const struct machine *machine)
{
    if (!lacks_text(machine))
        return NULL;

    const struct expectation *expectation = &firmware_in(machine->platform)->expectation;
    char *missing = display_text(expectation->texts.items[expectation->matched]), *report;
    size_t size;
    FILE *out = alloc_text_stream(&report, &size);

    fprintf(out, "the firmware did not print '%s'", missing);
    if (expectation->matched > 0) {
        char *previous = display_text(expectation->texts.items[expectation->matched - 1]);
        fprintf(out, " after '%s'", previous);
        free(previous);
    }
    fputs(" (--expect)\n", out);
    write_last_output(&expectation->recent, out);
    fclose(out);
    free(missing);
    return report;
}
