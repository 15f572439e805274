#include "cpu/calls/functions/skim.h"

enum {
    OPCODE_BC = 16,
    OPCODE_B = 18,
    TRACEBACK_TABLE_SIZE = 12, /* With the zero word that starts it. */

    NOP = 0x60000000,
    GROUP_ENDING_NOP = 0x60420000, /* ori 2,2,0 */
    BCTR = 0x4e800420,
    BLR = 0x4e800020,
    TRAP = 0x7fe00008,
    MFLR_R0 = 0x7c0802a6,

    /* Without their immediate halves. */
    ADDIS_R2_R12 = 0x3c4c,
    LIS_R2 = 0x3c40,
    ADDI_R2_R2 = 0x3842,
};

static struct skimmed of_kind(enum skim_kind kind, int64_t offset)
{
    return (struct skimmed){ .size = 4, .kind = kind, .offset = (int32_t)offset };
}

/* An ELFv2 function's global entry finds the TOC, which local callers have already. */
static unsigned second_entry(const struct skim *code)
{
    uint32_t first = skim_word(code, 0) >> 16, second = skim_word(code, 4) >> 16;
    return (first == ADDIS_R2_R12 || first == LIS_R2) && second == ADDI_R2_R2 ? 8 : 0;
}

static int64_t distance_to_target(const struct skim *code, uint32_t word, unsigned width)
{
    int64_t field = sign_extend(word & ~3u, width);
    bool is_absolute = bit(word, 1);

    return is_absolute ? (int64_t)(field - code->address) : field;
}

static struct skimmed look(struct skim *code)
{
    uint32_t word = skim_word(code, 0), next = skim_word(code, 4);
    unsigned opcode = word >> 26;
    bool links = bit(word, 0);

    if (word == 0 && next != 0 && next >> 26 == 0)
        return (struct skimmed){ .size = TRACEBACK_TABLE_SIZE, .kind = SKIM_FILLER };
    if (opcode == 0 || word == NOP || word == GROUP_ENDING_NOP)
        return of_kind(SKIM_FILLER, 0);
    if (opcode == OPCODE_B)
        return of_kind(links ? SKIM_CALL : SKIM_JUMP, distance_to_target(code, word, 26));
    if (opcode == OPCODE_BC)
        return of_kind(SKIM_FORK, distance_to_target(code, word, 16));
    if (word == BCTR)
        return of_kind(SKIM_DISPATCH, 0);
    if (word == BLR || word == TRAP)
        return of_kind(SKIM_END, 0);
    if (word == MFLR_R0 || second_entry(code))
        return of_kind(SKIM_PROLOGUE, 0);
    return of_kind(SKIM_PLAIN, 0);
}

/* Linkers keep to r0, r2, r11 and r12. A compiler's own indirect tail call starts from r9 or an argument. */
static bool is_stub(const struct skim *code)
{
    static const struct stub_part parts[] = {
        { 0xffffffff, 0x60000000, false }, /* nop                      */
        { 0xffff0000, 0xf8410000, false }, /* std   r2, offset(r1)     */
        { 0xfbe00000, 0x39600000, false }, /* addi, addis to r11       */
        { 0xfbe00000, 0x39800000, false }, /* addi, addis to r12       */
        { 0xfbff0000, 0x38420000, false }, /* addi, addis r2, r2       */
        { 0xffff0000, 0x380c0000, false }, /* addi  r0, r12            */
        { 0xfbe00000, 0x80000000, false }, /* lwz, lwzu to r0          */
        { 0xffe00000, 0x81600000, false }, /* lwz   to r11             */
        { 0xffe00000, 0x81800000, false }, /* lwz   to r12             */
        { 0xffa00003, 0xe8000000, false }, /* ld    to r0 or r2        */
        { 0xffe00003, 0xe9600000, false }, /* ld    to r11             */
        { 0xffff0003, 0xe9820000, false }, /* ld    r12, offset(r2)    */
        { 0xffff0003, 0xe98b0000, false }, /* ld    r12, offset(r11)   */
        { 0xffff0003, 0xe98c0000, false }, /* ld    r12, offset(r12)   */
        { 0xffffffff, 0xe9830008, false }, /* ld    r12, 8(r3)         */
        { 0xffe007ff, 0x7c000214, false }, /* add   to r0              */
        { 0xffe007ff, 0x7d600214, false }, /* add   to r11             */
        { 0xff0007ff, 0x7d000050, false }, /* subf  to r11 or r12      */
        { 0xffffffff, 0x7800f082, false }, /* srdi  r0, r0, 2          */
        { 0xffffffff, 0x7d826278, false }, /* xor   r2, r12, r12       */
        { 0xffffffff, 0x7c601b78, false }, /* mr    r0, r3             */
        { 0xfbc0ffff, 0x28000000, false }, /* compare with 0           */
        { 0xfc1ffeff, 0x7c0802a6, false }, /* mflr, mtlr               */
        { 0xfc1fffff, 0x7c0903a6, false }, /* mtctr                    */
        { 0xffffffff, 0x429f0005, false }, /* bcl   20, 31, .+4        */
        { 0xfc00ffff, 0x4c000420, true },  /* bctr, bnectr             */
        { 0xffffffff, 0x7c6c6a14, true },  /* add   r3, r12, r13       The shortcut past __tls_get_addr, */
        { 0xffffffff, 0x7c6c1214, true },  /* add   r3, r12, r2        and its 32-bit form. */
    };
    return skim_is_made_of(code, 0, parts, COUNT(parts));
}

const struct skimmer ppc_skimmer = { look, is_stub, second_entry };
