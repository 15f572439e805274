/* Computes CRC32 and CRC32C a bit at a time, in a helper that lifted code calls. */
#include "cpu/arm/common/crc.h"

#define CRC32_POLYNOMIAL 0xedb88320U
#define CRC32C_POLYNOMIAL 0x82f63b78U

/* The low word of `parameters` is the polynomial, bit-reversed, and the high word is the data's size in bytes. */
static uint64_t extend_checksum(struct cpu *cpu, uint64_t checksum, uint64_t data, uint64_t parameters)
{
    uint32_t polynomial = parameters;
    unsigned bit_count = 8 * (parameters >> 32);
    uint64_t remainder = checksum ^ (data & low_mask(bit_count));

    (void)cpu;
    for (unsigned i = 0; i < bit_count; i++)
        remainder = remainder >> 1 ^ (remainder & 1 ? polynomial : 0);
    return remainder;
}

ir_ref arm_crc32(struct ir_builder *ir, ir_ref checksum, ir_ref data, unsigned size, bool castagnoli)
{
    static const struct ir_helper helper = { "crc32", extend_checksum, IR_HELPER_PURE };
    uint64_t parameters = (uint64_t)size << 32 | (castagnoli ? CRC32C_POLYNOMIAL : CRC32_POLYNOMIAL);

    return ir_call(ir, &helper, IR_I32, checksum, data, ir_const(ir, IR_I64, parameters));
}
