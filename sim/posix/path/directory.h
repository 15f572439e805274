/* Lists a host directory as the guest sees it: with the sysroot's entries added, and hidden ones left out. */
#pragma once

#include "sim/posix/file/file.h"

/* The `list` operation of a host directory. */
int directory_list_host(struct thread *thread, struct file *file);
