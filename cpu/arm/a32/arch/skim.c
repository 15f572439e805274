/* The skimmer for A32 and Thumb. */
#include "cpu/calls/functions/skim.h"

enum {
    ALWAYS = 14,
    LR = 14,
    PC = 15,
    THUMB_BX_PC = 0x4778,
    MODE_SAMPLE_WORDS = 6,
    MAX_TABLE_SIZE = 2048,
};

/* The top five bits of a Thumb halfword. */
enum {
    T16_LSL = 0x00,
    T16_DATA_OR_BX = 0x08,
    T16_LDR_LITERAL = 0x09,
    T16_MISCELLANEOUS = 0x16,
    T16_B_CONDITIONAL = 0x1a,
    T16_B = 0x1c,
    T32_FIRST_PREFIX = 0x1d,
};

static struct skimmed narrow(enum skim_kind kind, int64_t offset)
{
    return (struct skimmed){ .size = 2, .kind = kind, .offset = (int32_t)offset };
}

static struct skimmed wide(enum skim_kind kind, int64_t offset)
{
    return (struct skimmed){ .size = 4, .kind = kind, .offset = (int32_t)offset };
}

/* From the instruction to the PC that it reads, aligned to a word. */
static int literal_base(const struct skim *code)
{
    return code->is_thumb ? 4 - (int)(code->address & 2) : 8;
}

static struct skimmed narrow_literal(const struct skim *code, int offset)
{
    struct skimmed insn = narrow(SKIM_LITERAL, literal_base(code) + offset);
    insn.literal_size = 4;
    return insn;
}

/* Bit 23 says which way the offset goes, in both instruction sets. */
static struct skimmed wide_literal(const struct skim *code, uint32_t word, int offset, unsigned size)
{
    struct skimmed insn = wide(SKIM_LITERAL, literal_base(code) + (bits(word, 23, 23) ? offset : -offset));
    insn.literal_size = size;
    return insn;
}

static bool is_vldr_literal(uint32_t word)
{
    return (word & 0x0f3f0e00) == 0x0d1f0a00;
}

static struct skimmed vldr_literal(const struct skim *code, uint32_t word)
{
    return wide_literal(code, word, 4 * (int)bits(word, 7, 0), bits(word, 8, 8) ? 8 : 4);
}

static struct skimmed look_at_a32(const struct skim *code)
{
    uint32_t word = skim_word(code, 0);
    uint32_t operation = bits(word, 27, 0);
    unsigned condition = word >> 28;
    int64_t branch_offset = 8 + 4 * sign_extend(word, 24);

    if (word == 0 || word == 0xe1a00000 || word == 0xe320f000) /* mov r0, r0; nop */
        return wide(SKIM_FILLER, 0);
    if (bits(word, 27, 25) == 5 && condition > ALWAYS) /* blx */
        return wide(SKIM_CALL, branch_offset + (bits(word, 24, 24) ? 2 : 0));
    if (bits(word, 27, 24) == 0xb) /* bl */
        return wide(SKIM_CALL, branch_offset);
    if (bits(word, 27, 24) == 0xa) /* b */
        return wide(condition == ALWAYS ? SKIM_JUMP : SKIM_FORK, branch_offset);
    if ((word & 0x0f7f0000) == 0x051f0000 && bits(word, 15, 12) != PC) /* ldr */
        return wide_literal(code, word, (int)bits(word, 11, 0), 4);
    if (is_vldr_literal(word))
        return vldr_literal(code, word);
    if ((operation & ~15u) == 0x79ff100 || (operation & ~15u) == 0x08ff100) /* ldr pc or add pc, by a table */
        return wide(SKIM_DISPATCH, 0);
    if (condition != ALWAYS)
        return wide(SKIM_PLAIN, 0);
    if ((operation & 0xfff4000) == 0x92d4000 || operation == 0x52de004) /* push with lr */
        return wide(SKIM_PROLOGUE, 0);
    if (word == 0xe1a0e00f) /* mov lr, pc, which makes the next instruction a call */
        return (struct skimmed){ .size = 8, .kind = SKIM_PLAIN };

    bool loads_pc = (word & 0x0e108000) == 0x08108000 || (word & 0x0c10f000) == 0x0410f000; /* ldm, ldr */
    bool computes_pc = (word & 0x0c00f000) == 0x0000f000 && bits(word, 24, 23) != 2; /* But not tst, teq, cmp, cmn */
    bool is_bx = (operation & ~15u) == 0x12fff10;
    return wide(loads_pc || computes_pc || is_bx ? SKIM_END : SKIM_PLAIN, 0);
}

/* The table of TBB or TBH ends where the first of the cases begins. */
static struct skimmed table_branch(const struct skim *code, bool has_halfwords)
{
    size_t size = 0;

    for (size_t end = MIN(code->left - 4, MAX_TABLE_SIZE); size < end; size += 1 + has_halfwords) {
        size_t target = 2 * (size_t)(has_halfwords ? skim_halfword(code, 4 + size) : code->bytes[4 + size]);
        if (target > size)
            end = MIN(end, target);
    }
    return (struct skimmed){ .size = 4 + size, .kind = SKIM_DISPATCH };
}

static struct skimmed wide_thumb_branch(const struct skim *code, uint32_t word)
{
    uint32_t s = bit(word, 26);
    uint32_t j1 = bit(word, 13);
    uint32_t j2 = bit(word, 11);
    uint32_t low = bits(word, 10, 0) << 1;
    uint32_t far = s << 24 | (j1 == s) << 23 | (j2 == s) << 22 | bits(word, 25, 16) << 12 | low;
    uint32_t near = s << 20 | j2 << 19 | j1 << 18 | bits(word, 21, 16) << 12 | low;

    switch (word & 0x5000) {
    case 0x5000: /* bl */
        return wide(SKIM_CALL, 4 + sign_extend(far, 25));
    case 0x4000: /* blx */
        return wide(SKIM_CALL, literal_base(code) + sign_extend(far, 25));
    case 0x1000: /* b.w */
        return wide(SKIM_JUMP, 4 + sign_extend(far, 25));
    default:
        if (bits(word, 25, 22) < ALWAYS) /* b<cond>.w */
            return wide(SKIM_FORK, 4 + sign_extend(near, 21));
        return wide(word == 0xf3af8000 ? SKIM_FILLER : SKIM_PLAIN, 0); /* nop.w */
    }
}

static struct skimmed look_at_wide_thumb(const struct skim *code, uint32_t word)
{
    if ((word & 0xf8008000) == 0xf0008000) /* Branches and miscellaneous control */
        return wide_thumb_branch(code, word);
    if ((word & 0xffff4000) == 0xe92d4000 || word == 0xf84ded04) /* push with lr */
        return wide(SKIM_PROLOGUE, 0);
    if ((word & 0xffff8000) == 0xe8bd8000 || (word & 0xff70f000) == 0xf850f000) /* pop with pc; ldr pc */
        return wide(SKIM_END, 0);
    if ((word & 0xff7f0000) == 0xf85f0000) /* ldr */
        return wide_literal(code, word, (int)bits(word, 11, 0), 4);
    if (word >> 28 == ALWAYS && is_vldr_literal(word))
        return vldr_literal(code, word);
    if ((word & 0xffffffe0) == 0xe8dff000) /* tbb, tbh */
        return table_branch(code, bits(word, 4, 4));
    return wide(SKIM_PLAIN, 0);
}

static struct skimmed look_at_narrow_thumb(struct skim *code, uint32_t half)
{
    switch (half >> 11) {
    case T16_LSL:
        return narrow(half == 0 ? SKIM_FILLER : SKIM_PLAIN, 0);
    case T16_DATA_OR_BX:
        if ((half & 0xfd87) == 0x4487 && bits(half, 6, 3) != LR) /* add pc, mov pc */
            return narrow(SKIM_DISPATCH, 0);
        if ((half & 0xff87) == 0x4700 || half == 0x46f7) /* bx; mov pc, lr */
            return narrow(SKIM_END, 0);
        return narrow(half == 0x46c0 ? SKIM_FILLER : SKIM_PLAIN, 0); /* mov r8, r8 */
    case T16_LDR_LITERAL:
        return narrow_literal(code, 4 * (int)bits(half, 7, 0));
    case T16_MISCELLANEOUS:
    case T16_MISCELLANEOUS + 1:
        if ((half & 0x0500) == 0x0100) /* cbz, cbnz */
            return narrow(SKIM_FORK, 4 + (bits(half, 9, 9) << 6 | bits(half, 7, 3) << 1));
        if (half >> 8 == 0xbf && bits(half, 3, 0) != 0) /* it */
            code->conditional_count = 4 - __builtin_ctz(half);
        if (half >> 8 == 0xb5 || half >> 8 == 0xbd) /* push with lr, pop with pc */
            return narrow(half >> 8 == 0xb5 ? SKIM_PROLOGUE : SKIM_END, 0);
        return narrow(half == 0xbf00 ? SKIM_FILLER : SKIM_PLAIN, 0); /* nop */
    case T16_B_CONDITIONAL:
    case T16_B_CONDITIONAL + 1:
        if (bits(half, 11, 8) < ALWAYS)
            return narrow(SKIM_FORK, 4 + 2 * sign_extend(half, 8));
        return narrow(bits(half, 11, 8) == ALWAYS ? SKIM_END : SKIM_PLAIN, 0); /* udf, svc */
    case T16_B:
        return narrow(SKIM_JUMP, 4 + 2 * sign_extend(half, 11));
    default:
        return narrow(SKIM_PLAIN, 0);
    }
}

static struct skimmed look_at_thumb(struct skim *code)
{
    uint32_t first = skim_halfword(code, 0), second = skim_halfword(code, 2);
    bool is_conditional = code->conditional_count > 0;

    code->conditional_count -= is_conditional;
    if ((first & 0xffc0) == 0x4400 && second == (0x4700 | bits(first, 2, 0) << 3)) /* add r, offset; bx r */
        return wide(SKIM_DISPATCH, 0);

    bool is_wide = first >> 11 >= T32_FIRST_PREFIX && code->left >= 4;
    struct skimmed insn = is_wide ? look_at_wide_thumb(code, first << 16 | second) : look_at_narrow_thumb(code, first);
    if (is_conditional && (insn.kind == SKIM_JUMP || insn.kind == SKIM_END))
        insn.kind = insn.kind == SKIM_JUMP ? SKIM_FORK : SKIM_PLAIN;
    return insn;
}

/* Stripping removes the marks that tell A32 from Thumb. Most A32 words have the condition "always"; few others do. */
static bool seems_thumb(const struct skim *code)
{
    bool starts_like_a32 = skim_word(code, 0) >> 28 == ALWAYS;
    unsigned always = 0;

    if (code->address % 4 != 0)
        return true;
    if (code->is_thumb && !starts_like_a32)
        return true;
    for (size_t i = 0; i < MODE_SAMPLE_WORDS; i++)
        always += skim_word(code, 4 * i) >> 28 == ALWAYS;

    /* It takes nearly all of the sample to change from the instruction set of the code before. */
    if (code->is_thumb)
        return always < MODE_SAMPLE_WORDS - 1;
    return always <= 1 && !starts_like_a32;
}

static struct skimmed look(struct skim *code)
{
    if (code->may_start_function)
        code->is_thumb = seems_thumb(code);
    if (!code->is_thumb)
        return look_at_a32(code);
    if (skim_halfword(code, 0) != THUMB_BX_PC)
        return look_at_thumb(code);
    code->is_thumb = false;
    return wide(SKIM_PLAIN, 0);
}

static bool is_stub(const struct skim *code)
{
    static const struct stub_part parts[] = {
        { 0xfffffff0, 0xe59fc000, false }, /* ldr  ip, literal       */
        { 0xffb0f000, 0xe300c000, false }, /* movw, movt ip          */
        { 0xfdfcf000, 0xe08cc000, false }, /* add  ip, ip or pc, ... */
        { 0xfffcfffc, 0xe08cf00c, true },  /* add  pc, pc, ip        */
        { 0xfffff000, 0xe5bcf000, true },  /* ldr  pc, [ip, #n]!     */
        { 0xffffffff, 0xe51ff004, true },  /* ldr  pc, [pc, #-4]     */
        { 0xffffffff, 0xe12fff1c, true },  /* bx   ip                */
    };
    uint32_t first = skim_halfword(code, 0), second = skim_halfword(code, 2);
    bool is_bx = (first & 0xff87) == 0x4700 && bits(first, 6, 3) != LR; /* To A32, or ARMv4T's call by register. */
    bool loads_pc = (first & 0xff7f) == 0xf85f && second == 0xf000;     /* ldr.w pc, [pc] */

    if (code->address % 4 == 0 && skim_is_made_of(code, 0, parts, COUNT(parts)))
        return true;
    return loads_pc ||
           (is_bx && (code->address % 4 != 0 || skim_word(code, 0) >> 28 != ALWAYS || first == THUMB_BX_PC));
}

const struct skimmer a32_skimmer = { look, is_stub, NULL };
