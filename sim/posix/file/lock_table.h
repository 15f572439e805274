/*
 * Who holds which advisory locks.
 *
 * To the host all guests are one process, whose record locks never conflict. So we keep the locks ourselves, and hold
 * their union on the host, through a description of our own, to keep other programs out.
 */
#pragma once

#include <fcntl.h>

#include "sim/os/base/kernel.h"

/* The `end` of a lock that reaches to the end of the file, however far that grows. */
#define TO_THE_END ((uint64_t)INT64_MAX + 1)

struct lock {
    const void *owner;   /* A descriptor table, or an open file. */
    pid_t process_id;    /* -1 if the owner is an open file. */
    short type;          /* F_RDLCK, F_WRLCK or F_UNLCK. */
    bool is_flock;       /* Locks from flock and record locks ignore each other. */
    uint64_t start, end; /* `end` is one past the last byte. */
};

/* The locks on one host file. The record exists only while there are any. */
struct locked_file {
    dev_t device;
    ino_t inode;
    int holder; /* Our host descriptor that holds the union of the record locks, or -1 before the first. */
    ARRAY(struct lock) locks;
    struct wait_queue changes; /* Woken whenever the locks change. */
};

/* By the file's numbers on the host. Null if it has no locks. */
struct locked_file *lock_table_find(const struct kernel *kernel, dev_t device, ino_t inode);

struct locked_file *lock_table_find_or_add(struct kernel *kernel, dev_t device, ino_t inode);
void lock_table_free_if_unused(struct kernel *kernel, struct locked_file *locked);

/* A lock of another owner's that is in the way, or null. */
const struct lock *lock_table_find_conflict(const struct locked_file *locked, const struct lock *wanted);

/* Replaces what the owner has in the range, and joins it to neighbours of the same type. */
void lock_table_record(struct locked_file *locked, struct lock wanted);

/* Sets a lock on the host, through the file's `holder`. It gives -EAGAIN if a host program's lock is in the way. */
int lock_table_set_on_host(const struct locked_file *locked, short type, uint64_t start, uint64_t end);

/* Drops all that the owner holds on the file. */
void lock_table_drop(struct kernel *kernel, dev_t device, ino_t inode, const void *owner);

/* The layer has copied a file, whose locks are now on the copy. */
void lock_table_on_copy(struct kernel *kernel, const struct stat *original, const struct stat *copy);

struct flock lock_as_flock(short type, uint64_t start, uint64_t end);
