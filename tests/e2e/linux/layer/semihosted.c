/* Firmware that adds a line to a log, prints the log, and moves and removes files. */
#include <stdio.h>

int _rename(const char *from, const char *to); /* Newlib's rename would use link, which semihosting lacks. */

int main(void)
{
    FILE *log = fopen("log", "a");
    fputs("more\n", log);
    fclose(log);

    log = fopen("log", "r");
    for (int c; (c = getc(log)) != EOF;)
        putchar(c);
    printf("%d %d\n", _rename("old", "new"), remove("spare"));
    return 0;
}
