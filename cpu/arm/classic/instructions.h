/* The rows of the classic ARM processor's privileged instructions, which are tried before those of user mode. */
#pragma once

#include "cpu/lift/decode.h"

extern const struct decode_set classic_arm_set, classic_thumb_16_set, classic_thumb_32_set;
