/* Runs the group of checks, or the probe, that its first argument names. Run it in an empty directory. */
#include "common.h"

#include "events.h"
#include "family.h"
#include "pipes.h"
#include "sharing.h"
#include "sockets.h"

#include "outside.h"
#include "probes.h"

static void among_guests(void)
{
    pipes();
    events();
    memory_and_locks();
    unix_sockets();
    network();
    family();
}

static void with_the_host(void)
{
    terminals();
    host_programs();
}

int main(int count, char **arguments)
{
    const char *action = arguments[1];
    if (strcmp(action, "guests") == 0)
        among_guests();
    else if (strcmp(action, "host") == 0)
        with_the_host();
    else if (strcmp(action, "echo") == 0)
        echo(arguments);
    else if (strcmp(action, "count") == 0)
        count_calls(arguments[2]);
    else if (strcmp(action, "crowd") == 0)
        crowd(atoi(arguments[2]));
    else if (strcmp(action, "read") == 0)
        read_beside_child();
    else if (strcmp(action, "write") == 0)
        write_beside_child();
    else if (strcmp(action, "fifo") == 0)
        dprintf(1, "read %zd\n", read(open("fifo", O_RDONLY), (char[8]){ 0 }, 8));
    else if (strcmp(action, "lock") == 0)
        hold_lock();
    else if (strcmp(action, "meet") == 0)
        meet_host();
    else
        return 2;
    return failures;
}
