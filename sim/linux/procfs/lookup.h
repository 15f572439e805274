/*
 * The files of /proc and /sys, and the few in /etc, as rows. Their contents come from the guest's kernel alone, so none
 * can lead to the simulator's own memory or descriptors.
 */
#pragma once

#include "sim/posix/file/file.h"

enum {
    VIRTUAL_DIRECTORY = S_IFDIR | 0555,
    VIRTUAL_LINK = S_IFLNK | 0777,
    VIRTUAL_TEXT = S_IFREG | 0444,
    VIRTUAL_SETTING = S_IFREG | 0644,
};

/* What a file is about. */
struct subject {
    struct thread *reader;

    /* Below /proc/PID. */
    struct process *process;
    struct thread *thread; /* Null in a zombie. */
    bool is_task;          /* Below task/TID, which is about the one thread. */
    struct file *file;     /* For fd/N. */
};

struct virtual_file {
    const char *name;
    mode_t mode;
    /* A file's contents or a link's target comes from one of these two. */
    void (*print)(FILE *out, const struct subject *subject);
    const char *text;
    void (*store)(const struct subject *subject, const char *bytes, size_t size); /* For a setting. */
};

/* Each ends with a zeroed row. Names are absolute in the first, and follow /proc/PID in the second. */
extern const struct virtual_file system_files[], process_files[];
/* For each fd/N. */
extern const struct virtual_file descriptor_link;

void procfs_print_cpuinfo(FILE *out, const struct subject *subject);
void procfs_print_maps(FILE *out, const struct subject *subject);
/* A line such as "MemTotal:  1024 kB". */
void procfs_print_size(FILE *out, const char *label, uint64_t bytes);
uint64_t procfs_ticks(uint64_t nanoseconds);

/* Gives null if no row has the path, or its process or descriptor is gone. */
const struct virtual_file *procfs_find(struct thread *reader, const char *path, struct subject *subject);
/* Calls `add` with each name that may be in the directory. */
void procfs_list(struct thread *reader, const char *path, void (*add)(void *context, const char *name), void *context);

/* What to show for the path of an open or mapped file, which may be null or empty. */
const char *procfs_file_name(const char *path);
