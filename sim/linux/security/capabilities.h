/* The options of prctl that are about privileges. Each is a handler, whose first argument is the option. */
#pragma once

#include "sim/linux/syscall/row.h"

syscall_handler prctl_capbset_read, prctl_capbset_drop, prctl_cap_ambient;
syscall_handler prctl_get_securebits, prctl_set_securebits, prctl_get_keepcaps, prctl_set_keepcaps;
syscall_handler prctl_get_no_new_privs, prctl_set_no_new_privs;
syscall_handler prctl_get_seccomp, prctl_set_seccomp;
