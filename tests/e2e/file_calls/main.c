/* Runs the group of checks that its argument names. They follow the manual pages, and pass in a native build. */
#include "watches.h"

int main(int argc, char **argv)
{
    block(SIGRTMIN);
    if (strcmp(argv[1], "guests") == 0) {
        check_sigio();
        mkdir("d", 0700);
        make_file("d/f", "x", 0600);
        check_watches();
        check_leases();
    } else if (strcmp(argv[1], "limits") == 0) {
        mkdir("d", 0700);
        make_file("d/b", "", 0600);
        check_overflow();
        check_lease_timeout();
    } else if (strcmp(argv[1], "host") == 0) {
        check_watches_on_host();
        check_sigio_from_host();
    }
    return failures;
}
