/* qemu-user runs these guests too. Where it departs from the manual pages, or lacks a feature, they ask less of it. */
#pragma once

#include "../../common/check.h"

#include <stdlib.h>

#define is_under_qemu (getenv("UNDER_QEMU") != NULL)
