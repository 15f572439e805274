/* Writes a file that the user asked for. It is replaced atomically, so a failure leaves the earlier one whole. */
#pragma once

#include <stdio.h>

#include "support/error.h"

#define STORE_OTHER_PLACE "choose another place with -o" /* The next step, in an error. */

typedef void file_writer(const void *content, FILE *out);

/* A device or pipe, such as /dev/stdout, is written in place. */
bool store_file(const void *content, file_writer *write, const char *path, struct error *err);
/* Whether that would be able to replace a file at the path. It changes nothing. */
bool store_check_writable(const char *path, struct error *err);

/* Sets the error from errno, and returns false. */
bool store_cannot_write(const char *path, struct error *err);
bool store_is_directory(const char *path);
