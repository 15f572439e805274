/* Calls a library that it is linked with, and then plugins that take turns at one address, from one call site. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

int entry(int n);

__attribute__((noipa)) static void call_often(int (*function)(int), int times)
{
    for (int i = 0; i < times; i++)
        if (function(i) != 2 * i + 2)
            abort();
}

/* The arguments are pairs: a plugin, and how often to call it. */
int main(int argc, char **argv)
{
    call_often(entry, 5);
    for (int i = 1; i + 1 < argc; i += 2) {
        void *plugin = dlopen(argv[i], RTLD_NOW);
        if (!plugin) {
            puts(dlerror());
            return 1;
        }
        void *function = dlsym(plugin, "entry");
        printf("%p\n", function);
        call_often((int (*)(int))function, atoi(argv[i + 1]));
        dlclose(plugin);
    }
    return 0;
}
