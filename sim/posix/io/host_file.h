/* What all the kinds of open file that have a host descriptor share. */
#pragma once

#include "sim/posix/file/file.h"

/* Makes the descriptor the file's, and gives the host's status for it. */
void host_file_attach(struct file *file, int host_fd, struct stat *status);

/* The `stat` operation of such a file. */
int host_file_stat(struct file *file, struct stat *status);
