/* Carries out its arguments as a script: each step is a word and the word after it. */
#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

static struct stat status;
static char made_up[256];
static const char *text = "text";

static void check(int is_fine, const char *name)
{
    if (!is_fine) {
        perror(name);
        exit(1);
    }
}

static void put(const char *name, int flags)
{
    int file = open(name, O_WRONLY | O_CREAT | flags, 0666);
    check(file >= 0 && write(file, text, strlen(text)) > 0 && close(file) == 0, name);
}

static void write_file(const char *name)
{
    put(name, O_TRUNC);
}

static void append(const char *name)
{
    put(name, O_APPEND);
}

static void set_text(const char *word)
{
    text = word;
}

static void print_file(const char *name)
{
    char contents[64] = "";
    check(read(open(name, O_RDONLY), contents, sizeof contents - 1) >= 0, name);
    puts(contents);
}

/* As cat does, it refuses the file that its output goes to. */
static void copy_out(const char *name)
{
    struct stat output;
    char byte;
    int file = open(name, O_RDONLY);
    check(fstat(file, &status) == 0 && fstat(1, &output) == 0, name);
    if (S_ISREG(output.st_mode) && output.st_dev == status.st_dev && output.st_ino == status.st_ino)
        return;
    for (int i = 0; i < 1000 && read(file, &byte, 1) == 1; i++)
        check(write(1, &byte, 1) == 1, "write");
}

static void look(const char *name)
{
    check(stat(name, &status) == 0, name);
}

static void print_times(const char *name)
{
    look(name);
    printf("%lld%09ld %lld%09ld %lld%09ld\n", (long long)status.st_mtime, status.st_mtim.tv_nsec,
           (long long)status.st_atime, status.st_atim.tv_nsec, (long long)status.st_ctime, status.st_ctim.tv_nsec);
}

static void print_owner(const char *name)
{
    look(name);
    printf("%s\n", status.st_uid == getuid() ? "mine" : "another's");
}

static void print_device(const char *name)
{
    look(name);
    printf("%d\n", (int)status.st_dev);
}

static void copy_times(const char *name)
{
    check(utimensat(AT_FDCWD, name, (struct timespec[]){ status.st_atim, status.st_mtim }, 0) == 0, name);
}

static void copy_seconds(const char *name)
{
    check(utime(name, &(struct utimbuf){ status.st_atime, status.st_mtime }) == 0, name);
}

static void stamp_from_clock(const char *name)
{
    struct timeval now;
    gettimeofday(&now, NULL);
    check(utimes(name, (struct timeval[]){ now, now }) == 0, name);
}

static void print_date(const char *unused)
{
    printf("%lld\n", (long long)time(NULL));
}

static void make_directory(const char *name)
{
    check(mkdir(name, 0777) == 0, name);
}

static void remove_name(const char *name)
{
    check(remove(name) == 0, name);
}

static void list(const char *name)
{
    DIR *directory = opendir(name);
    check(directory != NULL, name);
    for (struct dirent *entry; (entry = readdir(directory));)
        if (entry->d_name[0] != '.')
            puts(entry->d_name);
}

static void name_by_id(const char *format)
{
    snprintf(made_up, sizeof made_up, format, getpid());
}

static void name_by_chance(const char *format)
{
    unsigned long long number;
    check(getrandom(&number, sizeof number, 0) == sizeof number, "getrandom");
    snprintf(made_up, sizeof made_up, format, number);
}

static void make_temporary(const char *template)
{
    check(mkstemp(strcpy(made_up, template)) >= 0, template);
    puts(made_up);
}

static void try_lock(const char *name)
{
    int file = open(name, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    puts(flock(file, LOCK_EX | LOCK_NB) == 0 ? "locked" : "busy");
}

static void try_create(const char *name)
{
    puts(open(name, O_WRONLY | O_CREAT | O_EXCL, 0600) >= 0 ? "made" : "exists");
}

static void make_segment(const char *key)
{
    check(shmget(atoi(key), 4096, IPC_CREAT | IPC_EXCL | 0600) >= 0, "shmget");
}

static void map_file(const char *name)
{
    check(mmap(NULL, 1, PROT_READ, MAP_PRIVATE, open(name, O_RDONLY), 0) != MAP_FAILED, name);
}

/* Tells the test that it has come this far, and waits for its word. */
static void hold(const char *unused)
{
    char byte;
    puts("holding");
    fflush(stdout);
    check(read(0, &byte, 1) >= 0, "read");
}

static void seek_in_vain(const char *name)
{
    check(access(name, F_OK) != 0, name);
}

static void poll_for(const char *name)
{
    while (access(name, F_OK) != 0)
        usleep(1000);
}

static void run(const char *command)
{
    fflush(stdout);
    if (fork() == 0) {
        execlp(command, command, "touched", NULL);
        check(0, command);
    }
    wait(NULL);
}

static const struct {
    const char *name;
    void (*run)(const char *word);
} steps[] = {
    { "write", write_file },
    { "append", append },
    { "text", set_text },
    { "print", print_file },
    { "cat", copy_out },
    { "look", look },
    { "times", print_times },
    { "owner", print_owner },
    { "device", print_device },
    { "copy-times", copy_times },
    { "copy-seconds", copy_seconds },
    { "stamp", stamp_from_clock },
    { "date", print_date },
    { "mkdir", make_directory },
    { "remove", remove_name },
    { "list", list },
    { "by-id", name_by_id },
    { "by-chance", name_by_chance },
    { "mkstemp", make_temporary },
    { "lock", try_lock },
    { "create", try_create },
    { "segment", make_segment },
    { "map", map_file },
    { "hold", hold },
    { "poll", poll_for },
    { "seek", seek_in_vain },
    { "run", run },
};

/* The word @ stands for the last name that was made up. */
int main(int argc, char **argv)
{
    for (int i = 1; i + 1 < argc; i += 2) {
        size_t step = 0;
        while (strcmp(steps[step].name, argv[i]) != 0)
            check(++step < sizeof steps / sizeof steps[0], argv[i]);
        steps[step].run(strcmp(argv[i + 1], "@") == 0 ? made_up : argv[i + 1]);
    }
    return 0;
}
