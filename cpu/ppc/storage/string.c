/*
 * The rows and lifters of loads and stores of many registers: the multiples, and the strings, which fill words from the
 * left. See "Fixed-Point Load and Store Multiple Instructions" and "Fixed-Point Move Assist Instructions" in Book I of
 * the Power ISA.
 */
#include "cpu/guest/memory/memory.h"
#include "cpu/ppc/lift/operands.h"
#include "cpu/ppc/registers/xer.h"
#include "cpu/ppc/storage/tables.h"

#define NO_FAULT UINT64_MAX

/* Traps and returns false in little-endian mode, where multiples and strings cause an alignment interrupt. */
static bool require_big_endian(struct lifter *l, ir_ref ea)
{
    if (!l->guest->big_endian)
        lift_trap(l, CPU_EVENT_MISALIGNED, ea);
    return l->guest->big_endian;
}

static unsigned register_for_byte(unsigned first, unsigned offset)
{
    return (first + offset / 4) % 32;
}

static unsigned shift_for_byte(unsigned offset)
{
    return 24 - 8 * (offset % 4);
}

/* The word at `offset` in a string of `size` bytes. A short last word has zeros on its right. */
static ir_ref load_word(struct lifter *l, ir_ref ea, unsigned offset, unsigned size)
{
    struct ir_builder *ir = l->ir;
    if (offset + 4 <= size)
        return ir_load(ir, word_type(l), IR_U32, ir_add_imm(ir, ea, offset));

    ir_ref word = word_const(l, 0);
    for (; offset < size; offset++) {
        ir_ref byte = ir_load(ir, word_type(l), IR_U8, ir_add_imm(ir, ea, offset));
        word = ir_or(ir, word, ir_shl_imm(ir, byte, shift_for_byte(offset)));
    }
    return word;
}

/*
 * Loads `size` bytes into the registers from RT up. Having RA among them is an invalid form that cores run all the
 * same. RA is then written last, so that the instruction can be restarted after a fault.
 */
static void load_string(struct lifter *l, const struct ppc_fields *f, ir_ref ea, unsigned size)
{
    ir_ref new_base = IR_NONE;

    if (!require_big_endian(l, ea))
        return;
    for (unsigned offset = 0; offset < size; offset += 4) {
        int n = register_for_byte(f->RT, offset);
        ir_ref word = load_word(l, ea, offset, size);
        if (n == f->RA)
            new_base = word;
        else
            set_gpr(l, n, word);
    }
    if (new_base != IR_NONE)
        set_gpr(l, f->RA, new_base);
}

static void store_string(struct lifter *l, const struct ppc_fields *f, ir_ref ea, unsigned size)
{
    struct ir_builder *ir = l->ir;
    unsigned offset = 0;

    if (!require_big_endian(l, ea))
        return;
    for (; offset + 4 <= size; offset += 4) {
        ir_ref word = gpr(l, register_for_byte(f->RS, offset));
        ir_store(ir, IR_U32, ir_add_imm(ir, ea, offset), word);
    }
    for (; offset < size; offset++) {
        ir_ref byte = ir_shr_imm(ir, gpr(l, register_for_byte(f->RS, offset)), shift_for_byte(offset));
        ir_store(ir, IR_U8, ir_add_imm(ir, ea, offset), byte);
    }
}

static void lift_lmw(struct lifter *l, const struct ppc_fields *f)
{
    load_string(l, f, displaced_address(l, f), 4 * (32 - f->RT));
}

static void lift_stmw(struct lifter *l, const struct ppc_fields *f)
{
    store_string(l, f, displaced_address(l, f), 4 * (32 - f->RS));
}

static void lift_lswi(struct lifter *l, const struct ppc_fields *f)
{
    load_string(l, f, gpr_or_zero(l, f->RA), f->NB ? f->NB : 32);
}

static void lift_stswi(struct lifter *l, const struct ppc_fields *f)
{
    store_string(l, f, gpr_or_zero(l, f->RA), f->NB ? f->NB : 32);
}

/* ---- Strings whose length is in XER. The helpers return NO_FAULT, or the first address that faults. ---- */

static uint64_t load_counted(struct cpu *cpu, uint64_t ea, uint64_t first, uint64_t size)
{
    uint8_t bytes[XER_BYTE_COUNT_MASK + 1] = { 0 };

    if (size > 0 && !memory_read(cpu->memory, ea, bytes, size))
        return ea + memory_span(cpu->memory, ea, size, MEMORY_READ);
    for (unsigned offset = 0; offset < size; offset += 4)
        ppc_state(cpu)->gpr[register_for_byte(first, offset)] = read_uint(&bytes[offset], 4, true);
    return NO_FAULT;
}

static uint64_t store_counted(struct cpu *cpu, uint64_t ea, uint64_t first, uint64_t size)
{
    uint8_t bytes[XER_BYTE_COUNT_MASK + 1];

    for (unsigned offset = 0; offset < size; offset += 4)
        write_uint(&bytes[offset], 4, true, ppc_state(cpu)->gpr[register_for_byte(first, offset)]);
    if (size > 0 && !memory_write(cpu->memory, ea, bytes, size))
        return ea + memory_span(cpu->memory, ea, size, MEMORY_WRITE);
    return NO_FAULT;
}

static void move_counted(struct lifter *l, const struct ir_helper *helper, ir_ref ea, unsigned first)
{
    struct ir_builder *ir = l->ir;
    if (!require_big_endian(l, ea))
        return;

    ir_ref size = ir_get(ir, IR_I32, PPC_SLOT(byte_count));
    ir_ref fault = ir_call(ir, helper, IR_I64, ea, ir_const(ir, IR_I32, first), size);
    lift_trap_if(l, ir_compare_imm(ir, IR_NE, fault, NO_FAULT), CPU_EVENT_DATA_FAULT, fault);
}

static void lift_lswx(struct lifter *l, const struct ppc_fields *f)
{
    static const struct ir_helper helper = { "load_counted", load_counted, IR_HELPER_ANY_STATE };
    move_counted(l, &helper, indexed_address(l, f), f->RT);
}

static void lift_stswx(struct lifter *l, const struct ppc_fields *f)
{
    static const struct ir_helper helper = { "store_counted", store_counted, IR_HELPER_ANY_STATE };
    move_counted(l, &helper, indexed_address(l, f), f->RS);
}

/* clang-format off */
static const struct ppc_row rows[] = {
    INSN("lmw",   "101110 RT:5 RA:5 D:s16",             LOAD_MULTIPLE,  BASE, lift_lmw),
    INSN("stmw",  "101111 RS:5 RA:5 D:s16",             STORE_MULTIPLE, BASE, lift_stmw),
    INSN("lswi",  "011111 RT:5 RA:5 NB:5 1001010101 0", LOAD_MULTIPLE,  BASE, lift_lswi),
    INSN("lswx",  "011111 RT:5 RA:5 RB:5 1000010101 0", LOAD_MULTIPLE,  BASE, lift_lswx),
    INSN("stswi", "011111 RS:5 RA:5 NB:5 1011010101 0", STORE_MULTIPLE, BASE, lift_stswi),
    INSN("stswx", "011111 RS:5 RA:5 RB:5 1010010101 0", STORE_MULTIPLE, BASE, lift_stswx),
};
/* clang-format on */

const struct decode_table ppc_string_table = DECODE_TABLE(rows);
