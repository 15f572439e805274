/*
 * What a repeatable guest is told about files. They are numbered in the order in which it meets them. Their times are
 * the host's until the guest changes them, and then come from file_clock.h. Under `exec` there are no records, and
 * the host's answers stand.
 */
#pragma once

#include <time.h>

#include "sim/os/base/kernel.h"
#include "sim/posix/base/path.h"

/* A time that may be unset. Where the guest is shown one that is set, it takes the place of the host's. */
struct virtual_time {
    bool is_set;
    struct timespec time;
};

/* The owner of a file that the layer has copied. The copy itself is always the user's. */
struct original_owner {
    bool is_set;
    uid_t user;
    gid_t group;
};

struct inode {
    uint64_t number;
    unsigned device; /* 0 for the disks that every run uses. Other mounts count up from 1. */
    bool has_times;  /* It is a plain file, a directory or a link. The times of devices and pipes are only noise. */
    bool is_busy; /* Its real time differs in each run, as with /tmp or standard output, so stamps do not follow it. */
    struct virtual_time accessed, modified, changed;
    struct virtual_time last_shown; /* Its modification time, when the guest last asked. */
    /* The host's modification time at the last look. Unset if the guest has changed the file since. */
    struct virtual_time host_modified;
    struct original_owner original;
};

struct inodes *inodes_create(void);
void inodes_destroy(struct inodes *inodes);

/* The record of the file with this host status, made if need be. Null under `exec`. */
struct inode *inodes_find(struct kernel *kernel, const struct stat *status);
/* As inodes_find, for a host descriptor and a path as fstatat takes them. A last link is not followed. */
struct inode *inodes_find_at(struct kernel *kernel, int host_fd, const char *host_path);
/* A record for something that is not on the host. There is one under `exec` too. */
struct inode *inodes_add(struct kernel *kernel);

/* Turns a host status into the one that the guest sees. */
void inodes_virtualize(struct kernel *kernel, struct stat *status);
/* The guest has asked for this status, so what it writes from now on must be newer. */
void inodes_on_shown(struct kernel *kernel, const struct stat *status);
/*
 * The guest has asked for a status by name, as programs do that compare times. If the file is an input that
 * file_clock_search does not reach, stamps follow the host's present from now on.
 */
void inodes_on_stat_by_name(struct kernel *kernel, const struct path *path, const struct stat *status);
/*
 * The guest starts another program. If it has asked for the status of an input, it may be a `make` that is rebuilding a
 * file, so stamps follow the host's present from now on.
 */
void inodes_on_new_program(struct kernel *kernel);
/* The status of an empty file that is not on the host. */
void inode_describe(const struct kernel *kernel, const struct inode *inode, mode_t mode, struct stat *status);

/* The guest is about to change or make the file, which must end up newer than it was. */
void inodes_prepare_change(struct kernel *kernel, const char *host_path);
/* The guest has changed the file's contents. The inode may be null. */
void inode_touch(struct kernel *kernel, struct inode *inode);

/* The guest has changed only the file's mode, owner or links. The inode may be null. */
void inode_touch_status(struct kernel *kernel, struct inode *inode);
/* Does what utimensat does, for a path as inodes_find_at takes it. */
int inodes_set_times(struct kernel *kernel, int host_fd, const char *host_path, const struct timespec times[2]);
/* A host program is about to run. It writes with the host's clock, so from now on all files show the host's times. */
void inodes_use_host_times(struct kernel *kernel);
/* The guest has made this file. It gets a new number even if the host has reused an old one. */
void inodes_on_creation(struct kernel *kernel, int host_fd, const char *host_path);
/* The layer has copied a file, and the guest must take the copy for the same one. */
void inodes_on_copy(struct kernel *kernel, const struct stat *original, const struct stat *copy);
/* The guest has added or removed this name, which changes its directory. */
void inodes_on_entry_change(struct kernel *kernel, const char *host_path);
