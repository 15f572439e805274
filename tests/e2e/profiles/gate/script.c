/* It runs its arguments as a child, and ignores how that ends, as a careless script does. */
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **words)
{
    if (count > 1 && fork() == 0) {
        execv(words[1], words + 1);
        _exit(127);
    }
    wait(NULL);
    return 0;
}
