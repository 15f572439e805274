/* Where text is going: how wide it may be, and whether it may have colour. profile/text/terminal.h finds that out. */
#pragma once

#include <stdbool.h>

/* A zeroed terminal stands for a file or a pipe. */
struct terminal {
    unsigned width; /* In columns, or 0 for no limit. */
    bool has_colour, can_move_cursor;
};
