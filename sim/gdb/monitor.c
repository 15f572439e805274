/* `monitor clock`, `monitor calls` and `monitor stop-at`. */
#include "sim/gdb/monitor.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "support/text/strings.h"

enum {
    MAX_CALLS_LISTED = GDB_MAX_PACKET / (2 * sizeof "0x0123456789abcdef\n"), /* A reply takes two digits a byte. */
};

/* `monitor stop-at N`. N is written as for --max-instructions. A long double holds every 64-bit number exactly. */
static void set_stop_instruction(struct gdb_session *session, const char *text, FILE *out)
{
    char *end;
    long double count = strtold(text, &end);

    if (*end || !(count >= 1 && count <= UINT64_MAX) || (uint64_t)count != count) {
        fputs("Give a whole number of instructions from 1 up, as in: monitor stop-at 2e9\n", out);
        return;
    }
    session->stop_instruction = (uint64_t)count;
    fprintf(out, "It will stop once %" PRIu64 " instructions have run.\n", session->stop_instruction);
}

void gdb_run_monitor_command(struct gdb_session *session, const struct platform_thread *thread, const char *command,
                             FILE *out)
{
    const char *stop_at = "stop-at ";

    if (strcmp(command, "clock") == 0) {
        fprintf(out, "%" PRIu64 " cycles, %" PRIu64 " instructions\n", session->now.cycles, session->now.instructions);
    } else if (strcmp(command, "calls") == 0) {
        fprintf(out, "%zu open calls\n", engine_call_depth(thread->code));
        /* engine_call_site gives the return address less 1. Return addresses are even, so rounding up restores it. */
        for (size_t i = 0; i < MIN(engine_call_depth(thread->code), MAX_CALLS_LISTED); i++)
            fprintf(out, "0x%" PRIx64 "\n", align_up(engine_call_site(thread->code, i), 2));
    } else if (starts_with(command, stop_at)) {
        set_stop_instruction(session, command + strlen(stop_at), out);
    } else {
        fputs("monitor clock      The cycles and instructions so far\n"
              "monitor calls      The return addresses of the open calls, as sim saw them made\n"
              "monitor stop-at N  Stop once N instructions have run\n",
              out);
    }
}
