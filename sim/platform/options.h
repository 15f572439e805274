/* A Linux process: its address space as the kernel lays it out, and the system calls that it makes. */
#pragma once

#include <stdio.h>

#include "sim/host/inheritance.h"
#include "sim/host/progress.h"
#include "sim/host/start_date.h"
#include "sim/platform/platform.h"

struct kernel;
struct layer;
struct process;
struct program_location;

struct process_options {
    const char *path;         /* Of the program, as the user gave it. */
    char *const *arguments;   /* After the program's name, ending with a null pointer. */
    char *const *environment; /* The same. */
    bool repeatable;          /* `run`, not `exec`: virtual time, randomness, identities and paths. */
    uint64_t seed;
    struct start_date *date;
    struct inheritance inherited;
    void (*warn)(const char *message);
    FILE *strace;                 /* Null, or where to print each system call. */
    const char *output_directory; /* Null, or where the profile goes. */
    bool profiles;
    const char *sysroot;                     /* Null, or as the user gave it. */
    const struct program_location *location; /* What the machine has made of `path` and `sysroot`. */
    bool writes_root;                        /* Its system folders are written for real. */
    bool is_isolated;                        /* No file is written for real. */
    struct layer *layer;                     /* What the machine has made of those two. */
    struct death_watch death_watch;
    struct progress *progress;

    /* Each is null or 0 for the usual one. */
    const char *first_argument, *kernel_release;
    uint64_t stack_size;
};

/* How a process ended. */
struct process_end {
    int status; /* If there is no signal. */
    int signal; /* The guest's number for the one that killed it, or 0. */
};

/* Starts the kernel's first process. It takes over the image, even if it fails. */
bool process_launch(struct kernel *kernel, const struct guest *guest, struct image *image,
                    const struct process_options *options, struct error *err);
