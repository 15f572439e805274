/* Runs the group of checks that its argument names. They follow the manual pages, and pass in a native build. */
#include "sigio.h"

int main(int argc, char **argv)
{
    if (strcmp(argv[1], "guests") == 0) {
        check_sigio();
    } else if (strcmp(argv[1], "host") == 0) {
        check_sigio_from_host();
    }
    return failures;
}
