/*
 * The parts of the host that a guest must not see, such as our own entry in /proc, and the files that a system puts in
 * their place. Their contents come from the guest's kernel alone, so none can lead to the simulator's memory or
 * descriptors.
 */
#pragma once

#include "sim/posix/base/path.h"
#include "sim/posix/file/file.h"

enum {
    VIRTUAL_DIRECTORY = S_IFDIR | 0555,
    VIRTUAL_LINK = S_IFLNK | 0777,
    VIRTUAL_TEXT = S_IFREG | 0444,
    VIRTUAL_SETTING = S_IFREG | 0644,
};

/* What a virtual file is about. */
struct subject {
    struct thread *reader;
    struct process *process;   /* Null for a file about the whole machine. */
    struct thread *thread;     /* One of the process's. Null for a zombie. */
    bool is_task;              /* The file is about that thread alone. */
    struct file *file;         /* For a link that stands for a descriptor. */
    int descriptor;            /* For a file that describes one. */
    unsigned processor, cache; /* For a file about a processor, or about one of its caches. */
};

struct virtual_file {
    const char *name;
    mode_t mode;
    void (*print)(FILE *out, const struct subject *subject); /* Gives the contents, or a link's target. */
    const char *text;                                        /* Stands in for a null `print`. */
    int (*store)(const struct subject *subject, const char *bytes, size_t size); /* Null unless it can be written. */
    int number; /* The contents, as a line, if there is neither `print` nor `text`. */
    /* These stand in for `print` and `store` in a file too large to be printed whole. They give a size or an error. */
    int64_t (*read_at)(const struct subject *subject, void *bytes, size_t size, uint64_t offset);
    int64_t (*write_at)(const struct subject *subject, const void *bytes, size_t size, uint64_t offset);
};

/*
 * Takes a path whose `guest` and `host` are filled in. If the host's file is hidden, it fills in the rest, from the
 * virtual file if there is one, and returns true.
 */
bool virtual_files_claim(struct thread *thread, struct path *path);

/* ---- For a path that virtual_files_claim has completed ---- */

/* The open file that a link such as /proc/PID/fd/N stands for. Null for any other path. */
struct file *virtual_files_linked_file(struct thread *thread, const struct path *path);

/* `target` holds PATH_MAX bytes. Returns the length. */
int virtual_files_read_link(struct thread *thread, const struct path *path, char *target);

int virtual_files_open(struct thread *thread, const struct path *path, int flags, struct file **file);
void virtual_files_stat(struct thread *thread, const struct path *path, struct stat *status);
