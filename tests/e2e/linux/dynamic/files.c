/*
 * Each argument is a letter and a path: c prints the file, l lists the directory, w makes the file, and s prints its
 * inode number and time. n, with no path, prints the program's own names.
 */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static void print_file(const char *path)
{
    FILE *file = fopen(path, "r");
    for (int byte; file && (byte = fgetc(file)) != EOF;)
        putchar(byte);
    if (!file)
        fputs("missing", stdout);
}

static void list_directory(const char *path)
{
    DIR *directory = opendir(path);
    for (struct dirent *entry; directory && (entry = readdir(directory));)
        if (entry->d_name[0] != '.')
            printf("%s;", entry->d_name);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        const char *path = argv[i] + 1;
        struct stat status;
        if (argv[i][0] == 'c')
            print_file(path);
        else if (argv[i][0] == 'l')
            list_directory(path);
        else if (argv[i][0] == 'w')
            fputs(fopen(path, "w") ? "made" : "refused", stdout);
        else if (argv[i][0] == 's' && stat(path, &status) == 0)
            printf("%lld %lld", (long long)status.st_ino, (long long)status.st_mtime);
        else
            printf("%s %s", argv[0], realpath("/proc/self/exe", NULL));
        putchar('\n');
    }
    return 0;
}
