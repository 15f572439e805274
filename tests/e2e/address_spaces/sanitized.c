/* A correct program with threads and a child. An argument names a bug for it to have. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const char *bug = "";
static int total;

static void *count(void *unused)
{
    int is_careful = strcmp(bug, "race") != 0;

    if (is_careful)
        pthread_mutex_lock(&lock);
    total++;
    if (is_careful)
        pthread_mutex_unlock(&lock);
    return NULL;
}

static void *use_heap(void *unused)
{
    volatile char *block = malloc(24);

    block[strcmp(bug, "overflow") == 0 ? 24 : 23] = 7;
    if (strcmp(bug, "leak") != 0)
        free((void *)block);
    return NULL;
}

int main(int count_of_arguments, char **arguments)
{
    void *(*const tasks[])(void *) = { count, count, use_heap };
    pthread_t threads[3];
    int status;

    if (count_of_arguments > 1)
        bug = arguments[1];
    if (fork() == 0)
        _exit(3);
    wait(&status);
    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, tasks[i], NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    printf("%d %d\n", total, WEXITSTATUS(status));
    return 0;
}
