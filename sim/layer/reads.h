/* A record of what a run has learned from the real files, from which to tell later whether it would learn the same. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

enum read_kind {
    READ_NAME,        /* Whether it exists, its type, mode and owner, and a link's target. */
    READ_DESTINATION, /* Where the host gets to, if it follows the links itself. */
    READ_STATUS,      /* Its size, count of links and modification time. */
    READ_CONTENTS,    /* Its bytes, and its status too. */
    READ_LISTING,     /* The names and types of a directory's entries. */
    READ_XATTRS,      /* Its extended attributes. */
    READ_KIND_COUNT,
};

struct reads;

/* `sweep` is null, or the directory of a sweep, whose own files do not count. It is borrowed. */
struct reads *reads_create(const char *sweep);
void reads_destroy(struct reads *reads);
void reads_record(struct reads *reads, const char *real, enum read_kind kind);
/* It takes a struct reads, as a file_writer does. */
void reads_write(const void *content, FILE *out);

/*
 * Null if all that a record tells still holds. Otherwise the first path that has changed, or that of the record if it
 * cannot be read. Release it with free. Unless `is_strict`, directories and named pipes may differ.
 */
char *reads_find_change(const char *record, const char *sweep, bool is_strict);

/* The CRC-32 of a regular file's contents, or 0. */
unsigned long checksum_of_file(const char *path);
