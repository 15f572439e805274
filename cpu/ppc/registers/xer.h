/* Where the fields of the fixed-point exception register lie, counted from the least significant bit. */
#pragma once

enum {
    XER_SO = 31,
    XER_OV = 30,
    XER_CA = 29,
    XER_OV32 = 19, /* OV32 and CA32 came with version 3.0. */
    XER_CA32 = 18,
    XER_BYTE_COUNT_MASK = 0x7f,
};
