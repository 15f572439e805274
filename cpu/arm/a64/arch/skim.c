/* The skimmer for A64. */
#include "cpu/calls/functions/skim.h"

#define NOP 0xd503201f
#define BTI_C 0xd503245f

static struct skimmed of_kind(enum skim_kind kind, int64_t words)
{
    return (struct skimmed){ .size = 4, .kind = kind, .offset = (int32_t)(4 * words) };
}

static struct skimmed look(struct skim *code)
{
    uint32_t word = skim_word(code, 0);

    if (word == 0 || word == NOP)
        return of_kind(SKIM_FILLER, 0);
    if ((word & 0x7c000000) == 0x14000000) /* b, bl */
        return of_kind(word >> 31 ? SKIM_CALL : SKIM_JUMP, sign_extend(word, 26));
    if ((word & 0xff000000) == 0x54000000 || (word & 0x7e000000) == 0x34000000) /* b.cond, cbz, cbnz */
        return of_kind(SKIM_FORK, sign_extend(word >> 5, 19));
    if ((word & 0x7e000000) == 0x36000000) /* tbz, tbnz */
        return of_kind(SKIM_FORK, sign_extend(word >> 5, 14));
    if ((word & 0xfffffc1f) == 0xd61f0000) /* br, which is a tail call through x16 or x17 */
        return of_kind(bits(word, 9, 6) == 8 ? SKIM_END : SKIM_DISPATCH, 0);
    if ((word & 0xfffff000) == 0xd65f0000 || (word & 0xffe0001f) == 0xd4200000) /* ret, retaa, brk */
        return of_kind(SKIM_END, 0);
    if ((word & 0xfe407fff) == 0xa8007bfd || (word & 0xffe00fff) == 0xf8000ffe) /* stp x29, x30 or str x30, on sp */
        return of_kind(SKIM_PROLOGUE, 0);
    return of_kind(SKIM_PLAIN, 0);
}

static bool is_stub(const struct skim *code)
{
    static const struct stub_part parts[] = {
        { 0xffffffff, BTI_C, false },      /* bti  c                   */
        { 0x1f00001e, 0x10000010, false }, /* adr, adrp x16 or x17     */
        { 0xff00001f, 0x58000010, false }, /* ldr  x16, literal        */
        { 0xffc003ff, 0xf9400211, false }, /* ldr  x17, [x16, #offset] */
        { 0xffc003ff, 0x91000210, false }, /* add  x16, x16, #offset   */
        { 0xffffffff, 0x8b110210, false }, /* add  x16, x16, x17       */
        { 0xffffffdf, 0xd61f0200, true },  /* br   x16 or x17          */
    };
    return skim_is_made_of(code, 0, parts, COUNT(parts));
}

/* A direct branch has no need of the landing pad, and may skip it. */
static unsigned second_entry(const struct skim *code)
{
    uint32_t word = skim_word(code, 0);
    return word == NOP || word == BTI_C ? 4 : 0;
}

const struct skimmer a64_skimmer = { look, is_stub, second_entry };
