/* `bench` starts a thread, which starts another, and a program. Each calls `leaf` a number of times of its own. */
#include <pthread.h>
#include <spawn.h>
#include <sys/wait.h>

__attribute__((noipa)) static void leaf(void)
{
}

static void *call_leaf(void *count)
{
    for (long call = 0; call < (long)count; call++)
        leaf();
    return NULL;
}

static void in_thread(void *(*start)(void *), long count)
{
    pthread_t thread;

    pthread_create(&thread, NULL, start, (void *)count);
    pthread_join(thread, NULL);
}

static void *start_another(void *count)
{
    in_thread(call_leaf, 20);
    return call_leaf(count);
}

__attribute__((noipa)) static void bench(char *program)
{
    pid_t child;

    in_thread(start_another, 1);
    posix_spawn(&child, program, NULL, NULL, (char *[]){ program, "child", NULL }, NULL);
    wait(NULL);
}

int main(int count, char **words)
{
    if (count > 1)
        return call_leaf((void *)300) != NULL;
    in_thread(call_leaf, 4000);
    bench(words[0]);
    in_thread(call_leaf, 50000);
    return 0;
}
