/* The names of socket options and of their levels, for warnings and for --strace. */
#pragma once

#include "sim/os/base/kernel.h"

/* Null for an unknown one. */
const char *socket_level_name(int level);

/* Null for an unknown one. It also names the options that sim lacks. */
const char *socket_option_name(enum abi_id abi, int level, uint32_t number);
