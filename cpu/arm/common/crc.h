/* The CRC32 instructions of AArch32 and AArch64. */
#pragma once

#include "cpu/ir/builder.h"

/* Extends an IR_I32 checksum by the low `size` bytes of `data`. CRC32C uses Castagnoli's polynomial. */
ir_ref arm_crc32(struct ir_builder *ir, ir_ref checksum, ir_ref data, unsigned size, bool castagnoli);
