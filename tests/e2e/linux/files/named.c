/* Says which build of it has run. */
#include <stdio.h>

int main(void)
{
    puts(NAME);
    return 0;
}
