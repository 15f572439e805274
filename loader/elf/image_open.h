/*
 * Opens an ELF file as an image: checks its headers, and reads its segments and what it says about dynamic linking.
 * Each function fails with ERROR_NOT_FOUND or ERROR_CANNOT_RUN, and one line that says what the file is.
 */
#pragma once

#include "loader/image/image.h"

/* Opens a program, and refuses a shared library. `name` is what reports call it. */
struct image *image_open(const char *path, const char *name, struct error *err);
/* As image_open, from a descriptor, which stays open. The file may no longer be at `path`. */
struct image *image_read_program(int fd, const char *path, const char *name, struct error *err);
/* Opens a program or a shared library. */
struct image *image_open_library(const char *path, const char *name, struct error *err);
/* Reads a program or a shared library from a descriptor, which stays open. It does not look for the entry point. */
struct image *image_read_library(int fd, const char *path, const char *name, struct error *err);
