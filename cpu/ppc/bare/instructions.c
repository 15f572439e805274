/* The supervisor's instructions. A register that the model has no use for reads back what was written. */
#include "cpu/ppc/bare/instructions.h"

#include "cpu/ppc/bare/timers.h"
#include "cpu/ppc/lift/operands.h"
#include "cpu/timing/core/core.h"

/* The keys of registers that are not SPRs. */
enum {
    FIRST_DCR = 1 << 10,
    FIRST_SEGMENT_REGISTER = 1 << 11,
};

/* The variant of wrteei. */
enum {
    IMMEDIATE = 1,
};

struct system_row {
    struct ppc_row row;
    void (*perform)(struct ppc_processor *ppc, const struct ppc_fields *f, const struct engine_stop *stop);
    bool is_open_to_users;
};

static uint64_t *gpr_of(const struct ppc_processor *ppc, unsigned n)
{
    return &ppc_state(ppc->processor.cpu)->gpr[n];
}

/* An instruction holds the low five bits of the number, as RA, before the high five. The variant is the first key. */
static unsigned key_of(const struct ppc_fields *f)
{
    return f->variant + (f->RB << 5 | f->RA);
}

static void perform_read(struct ppc_processor *ppc, const struct ppc_fields *f, const struct engine_stop *stop)
{
    unsigned key = key_of(f);
    uint32_t value;

    (void)stop;
    if (key >= SPR_USER_SPRG4 && key < SPR_USER_SPRG4 + 4)
        key += SPR_SPRG4 - SPR_USER_SPRG4;
    if (key == SPR_PVR)
        value = ppc->processor.guest->core->id_register;
    else if (!ppc_read_timer(ppc, key, &value))
        value = processor_recall(&ppc->processor, key);
    *gpr_of(ppc, f->RT) = value;
}

static void perform_write(struct ppc_processor *ppc, const struct ppc_fields *f, const struct engine_stop *stop)
{
    (void)stop;
    if (!ppc_write_timer(ppc, key_of(f), *gpr_of(ppc, f->RS)))
        processor_keep(&ppc->processor, key_of(f), *gpr_of(ppc, f->RS));
}

/* The one that would translate the address in RB. */
static unsigned segment_key(const struct ppc_processor *ppc, const struct ppc_fields *f)
{
    return FIRST_SEGMENT_REGISTER + bits(*gpr_of(ppc, f->RB), 31, 28);
}

static void perform_mfsrin(struct ppc_processor *ppc, const struct ppc_fields *f, const struct engine_stop *stop)
{
    (void)stop;
    *gpr_of(ppc, f->RT) = processor_recall(&ppc->processor, segment_key(ppc, f));
}

static void perform_mtsrin(struct ppc_processor *ppc, const struct ppc_fields *f, const struct engine_stop *stop)
{
    (void)stop;
    processor_keep(&ppc->processor, segment_key(ppc, f), *gpr_of(ppc, f->RS));
}

static void perform_mfmsr(struct ppc_processor *ppc, const struct ppc_fields *f, const struct engine_stop *stop)
{
    (void)stop;
    *gpr_of(ppc, f->RT) = ppc->msr;
}

static void set_msr(struct ppc_processor *ppc, uint32_t msr)
{
    ppc->msr = msr;
    if (msr & MSR_WAIT)
        ppc->processor.state = PROCESSOR_ASLEEP;
}

static void perform_mtmsr(struct ppc_processor *ppc, const struct ppc_fields *f, const struct engine_stop *stop)
{
    (void)stop;
    set_msr(ppc, *gpr_of(ppc, f->RS));
}

static void perform_wrtee(struct ppc_processor *ppc, const struct ppc_fields *f, const struct engine_stop *stop)
{
    uint32_t source = f->variant == IMMEDIATE ? (uint32_t)f->UI : *gpr_of(ppc, f->RS);

    (void)stop;
    ppc->msr = (ppc->msr & ~MSR_EE) | (source & MSR_EE);
}

static void perform_wait(struct ppc_processor *ppc, const struct ppc_fields *f, const struct engine_stop *stop)
{
    (void)f;
    (void)stop;
    ppc->processor.state = PROCESSOR_ASLEEP;
}

/* The variant is the first of the two registers that it restores from. */
static void perform_return(struct ppc_processor *ppc, const struct ppc_fields *f, const struct engine_stop *stop)
{
    const uint32_t classic_restored = MSR_VEC | 0xffff;
    struct processor *p = &ppc->processor;
    unsigned first = f->variant == SPR_CSRR0 && ppc->kind == KIND_405 ? SPR_405_SRR2 : f->variant;

    p->cpu->location = align_down(processor_recall(p, first), 4);
    set_msr(ppc, processor_recall(p, first + 1) & (ppc->kind == KIND_CLASSIC ? classic_restored : UINT32_MAX));
    processor_leave_handler(p, stop, p->guest->core->parts.exception_return);
}

static void lift_system(struct lifter *l, const struct ppc_fields *f)
{
    (void)f;
    lift_event(l, CPU_EVENT_SYSTEM, IR_NONE);
}

static void lift_return(struct lifter *l, const struct ppc_fields *f)
{
    (void)f;
    lift_event(l, CPU_EVENT_EXCEPTION_RETURN, IR_NONE);
}

/* clang-format off */
#define FOR_USERS(name, pattern, performer) \
    { INSN(name, pattern, SPECIAL_REGISTER, BASE, lift_system), performer, true }
#define PERFORMED(name, pattern, performer, variant) \
    { INSN(name, pattern, SPECIAL_REGISTER, BASE, lift_system, variant), performer, false }
#define RETURNING(name, pattern, first) { INSN(name, pattern, SYSTEM, BASE, lift_return, first), perform_return, false }
#define IGNORED(name, pattern) { INSN(name, pattern, SYSTEM, BASE, ppc_lift_nothing), NULL, false }

static const struct system_row rows[] = {
    FOR_USERS("mftb",    "011111 RT:5 01100 01000 0101x10011 0 RA=12 RB=8", perform_read),
    FOR_USERS("mftbu",   "011111 RT:5 01101 01000 0101x10011 0 RA=13 RB=8", perform_read),
    FOR_USERS("mfsprg4", "011111 RT:5 00100 01000 0101010011 0 RA=4 RB=8",  perform_read),
    FOR_USERS("mfsprg5", "011111 RT:5 00101 01000 0101010011 0 RA=5 RB=8",  perform_read),
    FOR_USERS("mfsprg6", "011111 RT:5 00110 01000 0101010011 0 RA=6 RB=8",  perform_read),
    FOR_USERS("mfsprg7", "011111 RT:5 00111 01000 0101010011 0 RA=7 RB=8",  perform_read),
    FOR_USERS("wait",    "011111 00000 00000 00000 0000111110 0",           perform_wait),

    PERFORMED("mfspr",  "011111 RT:5 RA:1!=0 RA:4 RB:5 0101010011 0",    perform_read,   0),
    PERFORMED("mtspr",  "011111 RS:5 RA:1!=0 RA:4 RB:5 0111010011 0",    perform_write,  0),
    PERFORMED("mfdcr",  "011111 RT:5 RA:5 RB:5 0101000011 x",            perform_read,   FIRST_DCR),
    PERFORMED("mtdcr",  "011111 RS:5 RA:5 RB:5 0111000011 x",            perform_write,  FIRST_DCR),
    PERFORMED("mfsr",   "011111 RT:5 0 RA:4 00000 1001010011 x",         perform_read,   FIRST_SEGMENT_REGISTER),
    PERFORMED("mtsr",   "011111 RS:5 0 RA:4 00000 0011010010 x",         perform_write,  FIRST_SEGMENT_REGISTER),
    PERFORMED("mfsrin", "011111 RT:5 xxxxx RB:5 1010010011 x",           perform_mfsrin, 0),
    PERFORMED("mtsrin", "011111 RS:5 xxxxx RB:5 0011110010 x",           perform_mtsrin, 0),
    PERFORMED("mfmsr",  "011111 RT:5 00000 00000 0001010011 x",          perform_mfmsr,  0),
    PERFORMED("mtmsr",  "011111 RS:5 0000x 00000 0010010010 x",          perform_mtmsr,  0),
    PERFORMED("wrtee",  "011111 RS:5 00000 00000 0010000011 x",          perform_wrtee,  0),
    PERFORMED("wrteei", "011111 00000 00000 UI:1<<15 0000 0010100011 x", perform_wrtee,  IMMEDIATE),

    RETURNING("rfi",   "010011 00000 00000 00000 0000110010 0", SPR_SRR0),
    RETURNING("rfci",  "010011 00000 00000 00000 0000110011 0", SPR_CSRR0),
    RETURNING("rfmci", "010011 00000 00000 00000 0000100110 0", SPR_MCSRR0),

    /* Caches and TLBs hold nothing that a program could see. */
    IGNORED("dcbi",    "011111 xxxxx xxxxx xxxxx 0111010110 x"),
    IGNORED("dccci",   "011111 xxxxx xxxxx xxxxx 0111000110 x"),
    IGNORED("iccci",   "011111 xxxxx xxxxx xxxxx 1111000110 x"),
    IGNORED("tlbia",   "011111 xxxxx xxxxx xxxxx 0101110010 x"),
    IGNORED("tlbie",   "011111 xxxxx xxxxx xxxxx 0100110010 x"),
    IGNORED("tlbsync", "011111 xxxxx xxxxx xxxxx 1000110110 x"),
    IGNORED("tlbivax", "011111 xxxxx xxxxx xxxxx 1100010010 x"),
    IGNORED("tlbsx",   "011111 xxxxx xxxxx xxxxx 1110010010 x"),
    IGNORED("tlbre",   "011111 xxxxx xxxxx xxxxx 1110110010 x"),
    IGNORED("tlbwe",   "011111 xxxxx xxxxx xxxxx 1111010010 x"), /* Also the 603e's tlbld. */
    IGNORED("tlbli",   "011111 xxxxx xxxxx xxxxx 1111110010 x"),
};
/* clang-format on */

const struct decode_set ppc_system_set = PPC_SET_OF_ROWS("ppc system", rows);

void ppc_perform(struct processor *p, const struct engine_stop *stop)
{
    struct ppc_fields f;
    const struct system_row *row =
        (const struct system_row *)engine_decode_system(p->engine, 0, stop->insn->encoding, &f);

    f.variant = row->row.variant;
    if (row->is_open_to_users || !(ppc_processor_of(p)->msr & MSR_PR)) {
        row->perform(ppc_processor_of(p), &f, stop);
        return;
    }
    p->cpu->location = stop->insn->location;
    p->model->handle(p, &(struct engine_stop){ CPU_EVENT_PRIVILEGED, 0, stop->insn });
}
