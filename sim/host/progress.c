/* Draws and clears the line of progress. */
#include "sim/host/progress.h"

#include <unistd.h>

#include "profile/text/table.h"
#include "sim/host/host_time.h"

#define SECONDS_BEFORE_FIRST_LINE 3.0
#define SECONDS_BETWEEN_LINES 0.25

enum {
    INSTRUCTIONS_BETWEEN_CHECKS = 1 << 21,
};

void progress_start(struct progress *progress)
{
    progress->is_wanted = terminal_behind(STDERR_FILENO).can_move_cursor;
    progress->start = host_seconds();
    progress->next_time = progress->start + SECONDS_BEFORE_FIRST_LINE;
}

/* A job in the background has no business on the terminal. */
static bool is_in_foreground(void)
{
    pid_t group = tcgetpgrp(STDERR_FILENO);
    return group <= 0 || group == getpgrp();
}

void progress_update(struct progress *progress, struct cost done)
{
    if (!progress->is_wanted || progress->is_mid_line || done.instructions < progress->next_check)
        return;
    progress->next_check = done.instructions + INSTRUCTIONS_BETWEEN_CHECKS;

    double now = host_seconds(), spent = now - progress->start;
    if (now < progress->next_time || !is_in_foreground())
        return;
    fprintf(stderr, CLEAR_LINE "sim: %.0f s, %s million instructions, %.0f MIPS", spent,
            grouped(done.instructions / 1000000).text, (double)done.instructions / 1e6 / spent);
    progress->next_time = now + SECONDS_BETWEEN_LINES;
    progress->is_shown = true;
}

void progress_make_way(struct progress *progress, const void *bytes, size_t size)
{
    if (!progress)
        return;
    if (progress->is_shown)
        fputs(CLEAR_LINE, stderr);
    progress->is_shown = false;
    if (size > 0)
        progress->is_mid_line = ((const char *)bytes)[size - 1] != '\n';
}
