/* Describes files and file systems to the guest. */
#pragma once

#include <sys/statfs.h>

#include "sim/posix/base/path.h"
#include "sim/posix/file/file.h"

/* As fstatat. */
int status_by_name(struct thread *thread, struct path_at at, struct stat *status);

/* As fstat. */
int status_of_file(struct thread *thread, struct file *file, struct stat *status);

/* As faccessat. */
int status_check_access(struct thread *thread, struct path_at at, int wanted);

/* As statfs. It leaves `status` as it is if the run is repeatable, or the file is not the host's. */
int64_t file_system_by_name(struct thread *thread, const char *name, struct statfs *status);

/* As fstatfs. It leaves `status` as it is if the run is repeatable, or the file is not the host's. */
int64_t file_system_by_file(struct thread *thread, const struct file *file, struct statfs *status);
