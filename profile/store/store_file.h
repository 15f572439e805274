/* Writes a file that the user asked for. It is replaced atomically, so a failure leaves the earlier one whole. */
#pragma once

#include <stdio.h>

#include "support/base/error.h"

#define STORE_OTHER_PLACE "choose another place with -o" /* The next step, in an error. */

typedef void file_writer(const void *content, FILE *out);

/* Calls `write` to fill the file. A device or a pipe, such as /dev/stdout, is written in place. */
bool store_file(const void *content, file_writer *write, const char *path, struct error *err);
/* Whether store_file would be able to replace a file at the path. It changes nothing. */
bool store_check_writable(const char *path, struct error *err);

/* A file that has been written beside its place, and replaces nothing until it is committed. */
struct draft {
    char *temporary, *target;
};

/* Writes a draft. Call store_discard afterwards, even if this fails or the draft is committed. */
bool store_draft(struct draft *draft, const void *content, file_writer *write, const char *path, struct error *err);
bool store_commit(const struct draft *draft, struct error *err);
void store_discard(struct draft *draft);

/* Sets the error from errno, and returns false. */
bool store_cannot_write(const char *path, struct error *err);
/* The path of a file in a directory, which may end with a slash. Release it with free. */
char *store_path_in(const char *directory, const char *name);
bool store_is_directory(const char *path);
/* Whether the path is a device, a pipe or an open descriptor, and so cannot be replaced. */
bool store_is_stream(const char *path);
/* Whether both exist and are one file, by whatever links. */
bool store_is_same_file(const char *path, const char *other);
