/* Sockets of IP. The first argument chooses what to do. */
#include "interfaces.h"
#include "scenes.h"
#include "tcp.h"
#include "udp.h"

static int type_named(const char *name)
{
    return strcmp(name, "tcp") == 0 ? SOCK_STREAM : SOCK_DGRAM;
}

static void conform(void)
{
    tcp();
    udp();
    interfaces();
}

int main(int count, char **arguments)
{
    const char *action = arguments[1];
    if (strcmp(action, "conform") == 0)
        conform();
    else if (strcmp(action, "serve") == 0)
        serve(type_named(arguments[2]));
    else if (strcmp(action, "look") == 0)
        serve_by_accepting(O_NONBLOCK);
    else if (strcmp(action, "block") == 0)
        serve_by_accepting(0);
    else if (strcmp(action, "minute") == 0)
        serve_for_a_minute();
    else if (strcmp(action, "call") == 0)
        call(type_named(arguments[2]), atoi(arguments[3]));
    else if (strcmp(action, "together") == 0)
        start_together(atoi(arguments[2]), count > 3);
    else if (strcmp(action, "sleep") == 0)
        sleep_beside_server();
    else if (strcmp(action, "retry") == 0)
        retry();
    else if (strcmp(action, "late") == 0)
        call_too_late(atoi(arguments[2]));
    else if (strcmp(action, "many") == 0)
        open_file_after_many_ports();
    else if (strcmp(action, "hand-over") == 0)
        hand_over();
    else if (strcmp(action, "resolve") == 0)
        resolve(arguments[2]);
    else if (strcmp(action, "ask") == 0)
        ask_name_server();
    else if (strcmp(action, "lacking") == 0)
        ask_for_what_is_lacking();
    else if (strcmp(action, "list") == 0)
        list_interfaces();
    else
        return 2;
    return failures;
}
