/* What the files of the M profile share. Names follow the ARMv7-M Architecture Reference Manual. */
#pragma once

#include "cpu/arm/a32/state.h"
#include "cpu/arm/common/features.h"
#include "cpu/bare/processor.h"
#include "cpu/timing/core/core.h"

enum m_exception {
    M_THREAD_MODE = 0,
    M_NMI = 2,
    M_HARD_FAULT = 3,
    M_MEM_MANAGE = 4,
    M_BUS_FAULT = 5,
    M_USAGE_FAULT = 6,
    M_SVCALL = 11,
    M_DEBUG_MONITOR = 12,
    M_PENDSV = 14,
    M_SYSTICK = 15,
    M_FIRST_IRQ = 16,
};

/* By their bits in the CFSR, and then in the HFSR. */
enum m_fault {
    FAULT_IACCVIOL = 0,
    FAULT_IBUSERR = 8,
    FAULT_PRECISERR = 9,
    FAULT_UNSTKERR = 11,
    FAULT_STKERR = 12,
    FAULT_LSPERR = 13,
    FAULT_UNDEFINSTR = 16,
    FAULT_INVSTATE = 17,
    FAULT_INVPC = 18,
    FAULT_NOCP = 19,
    FAULT_UNALIGNED = 24,
    FAULT_DIVBYZERO = 25,
    FAULT_IN_HFSR = 32,
    FAULT_FORCED = FAULT_IN_HFSR + 30,
    FAULT_DEBUGEVT = FAULT_IN_HFSR + 31,
};

/* The numbers by which MRS and MSR name them. Those below MSP are the parts of the xPSR. */
enum special_register {
    SYSM_HAS_IPSR = 1 << 0,
    SYSM_LACKS_APSR = 1 << 2,
    SYSM_MSP = 8,
    SYSM_PSP,
    SYSM_MSPLIM,
    SYSM_PSPLIM,
    SYSM_PRIMASK = 16,
    SYSM_BASEPRI,
    SYSM_BASEPRI_MAX,
    SYSM_FAULTMASK,
    SYSM_CONTROL,
};

enum {
    CONTROL_NPRIV = 1 << 0,
    CONTROL_SPSEL = 1 << 1,
    CONTROL_FPCA = 1 << 2,

    SCR_SLEEPONEXIT = 1 << 1,
    SCR_SEVONPEND = 1 << 4,

    CCR_NONBASETHRDENA = 1 << 0,
    CCR_USERSETMPEND = 1 << 1,
    CCR_UNALIGN_TRP = 1 << 3,
    CCR_DIV_0_TRP = 1 << 4,
    CCR_STKALIGN = 1 << 9,

    FPCCR_LSPACT = 1 << 0,
    FPCCR_LSPEN = 1 << 30,
    FPDSCR_MASK = 0x07c00000, /* AHP, DN, FZ and RMode. */

    DEMCR_TRCENA = 1 << 24,

    PRIORITY_OF_THREAD = 256,
    BELOW_FRAME_WORDS = 32,
};

#define FPCCR_ASPEN (1U << 31)

struct exception_set {
    uint64_t words[PROCESSOR_MAX_EXCEPTIONS / 64];
};

struct systick {
    uint32_t control, reload, value;
    uint64_t updated; /* The cycle at which it had that value. */
};

struct m_processor {
    struct processor processor;
    unsigned ipsr;
    uint32_t other_sp; /* The one that is not r13. */
    uint32_t control, basepri;
    bool primask, faultmask;
    bool has_event, awaits_event;
    bool is_tail_chaining;

    struct exception_set pending, active, enabled;
    uint8_t priorities[PROCESSOR_MAX_EXCEPTIONS];
    uint32_t vtor, prigroup, scr, ccr, cpacr;
    uint32_t cfsr, hfsr, bfar;
    uint32_t fpccr, fpcar, fpdscr;

    struct systick systick;
    uint32_t demcr, dwt_control;
    uint32_t cycle_count; /* As it was at `counted_until`. */
    uint64_t counted_until;

    /* What lay below the last frame on the process stack, to see how much a scheduler saves there. */
    uint32_t last_frame, below_frame[BELOW_FRAME_WORDS];
    uint32_t unstacked[8]; /* What r4 to r11 held then. */
};

static inline struct m_processor *m_of(const struct processor *p)
{
    return (struct m_processor *)p;
}

static inline struct arm_cpu *m_registers_of(const struct m_processor *m)
{
    return arm_cpu_of(m->processor.cpu);
}

static inline bool m_has(const struct m_processor *m, enum arm_feature feature)
{
    return core_has_feature(m->processor.guest->core, feature);
}

/* ARMv6-M lacks BASEPRI, FAULTMASK and the configurable faults. */
static inline bool m_is_mainline(const struct m_processor *m)
{
    return m_has(m, ARM_V7);
}

static inline bool m_is_privileged(const struct m_processor *m)
{
    return m->ipsr != M_THREAD_MODE || !(m->control & CONTROL_NPRIV);
}

static inline uint8_t m_priority_mask(const struct m_processor *m)
{
    return UINT8_MAX << (8 - m->processor.guest->core->parts.priority_bits);
}

static inline bool set_has(const struct exception_set *set, unsigned exception)
{
    return bit(set->words[exception / 64], exception % 64);
}

static inline void set_put(struct exception_set *set, unsigned exception, bool is_in)
{
    uint64_t mask = (uint64_t)1 << exception % 64;
    set->words[exception / 64] = (set->words[exception / 64] & ~mask) | (is_in ? mask : 0);
}

/* priority.c */
void m_pend(struct m_processor *m, unsigned exception);
/* The enabled one that would be taken first, or 0. */
unsigned m_first_pending(const struct m_processor *m);
bool m_can_preempt(const struct m_processor *m, unsigned exception);
/* Whether making it pending would have an effect now: on a sleeping processor, also that of waking it. */
bool m_heeds(const struct m_processor *m, unsigned exception);
unsigned m_active_count(const struct m_processor *m);

/* exceptions.c */
void m_take_exception(struct m_processor *m);
void m_return(struct m_processor *m, const struct engine_stop *stop);
void m_select_stack(struct m_processor *m, bool is_process_stack);
uint32_t *m_stack_pointer(const struct cpu *cpu, bool is_process_stack);
uint32_t m_get_xpsr(const struct cpu *cpu);
void m_set_xpsr(struct cpu *cpu, uint32_t xpsr); /* All but the exception's number. */
/* The manual's ExecuteFPCheck, and whether that would do nothing. */
void m_prepare_fp(struct m_processor *m, const struct engine_stop *stop);
bool m_is_fp_ready(const struct m_processor *m);

/* faults.c. Each makes an exception pending, or locks up. */
void m_raise_fault(struct m_processor *m, enum m_fault fault, const struct engine_stop *stop);
void m_raise_for_event(struct m_processor *m, const struct engine_stop *stop);
char *m_name_exception(const struct processor *p, unsigned exception);

/* instructions.c */
extern const struct decode_set m_thumb_16_set, m_thumb_32_set;
uint32_t m_read_special(const struct cpu *cpu, unsigned number);

/* registers.c */
extern const struct register_file m_registers;

/* stack_use.c. Call the first after pushing a frame on the process stack, and the second on a return to another. */
void m_remember_below_frame(struct m_processor *m, uint32_t frame);
void m_note_saved_registers(struct m_processor *m);

/* system_control.c */
enum access_result m_access_private_bus(struct m_processor *m, struct device_access *access);

/* bit_band.c */
enum access_result m_access_bit_band(struct m_processor *m, struct device_access *access);

/* timers.c. The first two bring a counter up to the present. */
void m_update_systick(struct m_processor *m);
void m_update_cycle_count(struct m_processor *m);
/* The cycle of SysTick's next interrupt, or CYCLE_NEVER. */
uint64_t m_next_tick(const struct m_processor *m);
uint32_t m_read_systick(struct m_processor *m, uint32_t address);
void m_write_systick(struct m_processor *m, uint32_t address, uint32_t value);
