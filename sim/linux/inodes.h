/*
 * What a repeatable guest is told about files in place of the host's inode numbers, owners and times. Files are
 * numbered in the order in which the guest meets them. Under `exec` there are no records, and these do nothing.
 */
#pragma once

#include <sys/stat.h>

#include "sim/linux/kernel.h"

struct inode {
    uint64_t number;
    struct timespec accessed, modified, changed;
};

struct inodes *inodes_create(void);
void inodes_destroy(struct inodes *inodes);

/* The record of the file with this host status, made if need be. Null under `exec`. */
struct inode *inodes_find(struct kernel *kernel, const struct stat *status);
/* The same for a path from a host descriptor, as fstatat takes them. A last link is not followed. */
struct inode *inodes_find_at(struct kernel *kernel, int host_fd, const char *host_path);
/* A record for something that is not on the host. There is one under `exec` too. */
struct inode *inodes_add(struct kernel *kernel);

/* Turns a host status into the one that the guest sees. */
void inodes_disguise(struct kernel *kernel, struct stat *status);
/* The status of an empty file that is not on the host. */
void inode_describe(const struct kernel *kernel, const struct inode *inode, mode_t mode, struct stat *status);

/* The guest has changed the file's contents. The inode may be null. */
void inode_touch(struct kernel *kernel, struct inode *inode);
/* The guest has made this file. It gets a new number even if the host has reused an old one. */
void inodes_note_creation(struct kernel *kernel, int host_fd, const char *host_path);
/* The layer has copied a file, and the guest must take the copy for the same one. */
void inodes_note_copy(struct kernel *kernel, const struct stat *original, const struct stat *copy);
/* The guest has added or removed this name, which changes its directory. */
void inodes_note_entry_change(struct kernel *kernel, const char *host_path);
