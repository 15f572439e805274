/* Changes a file's mode, owner, times, flags or length. Where a path has a null name, its descriptor is the file. */
#pragma once

#include <time.h>

#include "sim/posix/base/path.h"
#include "sim/posix/file/file.h"

/* As fchmodat. */
int attributes_set_mode(struct thread *thread, struct path_at at, mode_t mode);

/* As fchownat. An ID of -1 is left alone. */
int attributes_set_owner(struct thread *thread, struct path_at at, int user, int group);

/* As utimensat. */
int attributes_set_times(struct thread *thread, struct path_at at, const struct timespec times[2]);

/*
 * Gives the file's flags, as FS_IOC_GETFLAGS does, but only those that any file system may have: FS_IMMUTABLE_FL,
 * FS_APPEND_FL, FS_SYNC_FL, FS_NOATIME_FL and FS_NODUMP_FL. A file that is no regular one or directory gives -ENOTTY.
 */
int attributes_get_flags(struct thread *thread, struct path_at at);

/* Sets the flags that attributes_get_flags gives. */
int attributes_set_flags(struct thread *thread, struct path_at at, int flags);

/* As truncate. */
int attributes_truncate(struct thread *thread, struct path_at at, int64_t length);

/* As ftruncate. */
int64_t attributes_truncate_file(struct thread *thread, struct file *file, int64_t length);

/* As fallocate. */
int64_t attributes_allocate(struct thread *thread, struct file *file, int mode, int64_t offset, int64_t length);
