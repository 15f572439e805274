/* Tables of events. ARM's are the common events of its Architecture Reference Manual, and POWER's follow Linux. */
#include "sim/linux/perf/events.h"

#include <inttypes.h>
#include <linux/perf_event.h>

#include "cpu/timing/core/core.h"
#include "sim/os/base/messages.h"

_Static_assert(PMU_COUNT_COUNT <= 8 * sizeof(count_set), "a set has a bit for each count");

/* clang-format off */
#define ACCESSES        (COUNT_BIT(LOADS) | COUNT_BIT(STORES))
#define DATA_MISSES(of) (COUNT_BIT(of##_READ_MISSES) | COUNT_BIT(of##_WRITE_MISSES))
#define READ_MISSES(of) (COUNT_BIT(of##_READ_MISSES) | COUNT_BIT(of##_FETCH_MISSES))
#define ALL_MISSES(of)  (DATA_MISSES(of) | COUNT_BIT(of##_FETCH_MISSES))
#define LL_READS        (COUNT_BIT(LAST_LEVEL_FETCHES) | COUNT_BIT(LAST_LEVEL_READS))

#define EVENT(name, number, counts, part) \
    { { name, VIRTUAL_TEXT, .text = "event=" #number "\n" }, number, counts, PART_##part, .is_clock = false }
#define CLOCK(name, number) { { name, .mode = 0 }, number, .is_clock = true }
#define CACHE(name, cache, operation, result, counts, part) \
    EVENT(name, PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_##operation << 8 | \
                PERF_COUNT_HW_CACHE_RESULT_##result << 16, counts, part)

static const struct event_kind hardware_events[] = {
    EVENT("cycles",           PERF_COUNT_HW_CPU_CYCLES,          ALL_CYCLES,              ANY),
    EVENT("instructions",     PERF_COUNT_HW_INSTRUCTIONS,        COUNT_BIT(INSTRUCTIONS), ANY),
    EVENT("cache-references", PERF_COUNT_HW_CACHE_REFERENCES,    ACCESSES,                ANY),
    EVENT("cache-misses",     PERF_COUNT_HW_CACHE_MISSES,        DATA_MISSES(L1),         L1D),
    EVENT("branches",         PERF_COUNT_HW_BRANCH_INSTRUCTIONS, COUNT_BIT(BRANCHES),     ANY),
    EVENT("branch-misses",    PERF_COUNT_HW_BRANCH_MISSES,       COUNT_BIT(MISPREDICTS),  PREDICTOR),
    EVENT("ref-cycles",       PERF_COUNT_HW_REF_CPU_CYCLES,      ALL_CYCLES,              ANY),
};

/* No thread migrates, waits for a disk, or has the kernel mend or emulate an instruction, so those counts are 0. */
static const struct event_kind software_events[] = {
    CLOCK("cpu-clock",        PERF_COUNT_SW_CPU_CLOCK),
    CLOCK("task-clock",       PERF_COUNT_SW_TASK_CLOCK),
    EVENT("page-faults",      PERF_COUNT_SW_PAGE_FAULTS,      COUNT_BIT(PAGE_FAULTS),      KERNEL),
    EVENT("context-switches", PERF_COUNT_SW_CONTEXT_SWITCHES, COUNT_BIT(CONTEXT_SWITCHES), ANY),
    EVENT("cpu-migrations",   PERF_COUNT_SW_CPU_MIGRATIONS,   0,                           ANY),
    EVENT("minor-faults",     PERF_COUNT_SW_PAGE_FAULTS_MIN,  COUNT_BIT(PAGE_FAULTS),      KERNEL),
    EVENT("major-faults",     PERF_COUNT_SW_PAGE_FAULTS_MAJ,  0,                           ANY),
    EVENT("alignment-faults", PERF_COUNT_SW_ALIGNMENT_FAULTS, 0,                           ANY),
    EVENT("emulation-faults", PERF_COUNT_SW_EMULATION_FAULTS, 0,                           ANY),
    EVENT("dummy",            PERF_COUNT_SW_DUMMY,            0,                           ANY),
};

static const struct event_kind cache_events[] = {
    CACHE("L1-dcache-loads",        L1D,  READ,  ACCESS, COUNT_BIT(LOADS),                   ANY),
    CACHE("L1-dcache-load-misses",  L1D,  READ,  MISS,   COUNT_BIT(L1_READ_MISSES),          L1D),
    CACHE("L1-dcache-stores",       L1D,  WRITE, ACCESS, COUNT_BIT(STORES),                  ANY),
    CACHE("L1-dcache-store-misses", L1D,  WRITE, MISS,   COUNT_BIT(L1_WRITE_MISSES),         L1D),
    CACHE("L1-icache-load-misses",  L1I,  READ,  MISS,   COUNT_BIT(L1_FETCH_MISSES),         L1I),
    CACHE("LLC-loads",              LL,   READ,  ACCESS, LL_READS,                           L2),
    CACHE("LLC-load-misses",        LL,   READ,  MISS,   READ_MISSES(LAST_LEVEL),            L2),
    CACHE("LLC-stores",             LL,   WRITE, ACCESS, COUNT_BIT(LAST_LEVEL_WRITES),       L2),
    CACHE("LLC-store-misses",       LL,   WRITE, MISS,   COUNT_BIT(LAST_LEVEL_WRITE_MISSES), L2),
    CACHE("dTLB-loads",             DTLB, READ,  ACCESS, COUNT_BIT(LOADS),                   ANY),
    CACHE("dTLB-load-misses",       DTLB, READ,  MISS,   COUNT_BIT(TLB_READ_MISSES),         DTLB),
    CACHE("dTLB-stores",            DTLB, WRITE, ACCESS, COUNT_BIT(STORES),                  ANY),
    CACHE("dTLB-store-misses",      DTLB, WRITE, MISS,   COUNT_BIT(TLB_WRITE_MISSES),        DTLB),
    CACHE("iTLB-load-misses",       ITLB, READ,  MISS,   COUNT_BIT(TLB_FETCH_MISSES),        ITLB),
    CACHE("branch-loads",           BPU,  READ,  ACCESS, COUNT_BIT(BRANCHES),                ANY),
    CACHE("branch-load-misses",     BPU,  READ,  MISS,   COUNT_BIT(MISPREDICTS),             PREDICTOR),
};

/* No wrong path is simulated, so an event that counts speculative work equals the one for retired work. */
static const struct event_kind arm_events[] = {
    EVENT("l1i_cache_refill",    0x0001, COUNT_BIT(L1_FETCH_MISSES),               L1I),
    EVENT("l1i_tlb_refill",      0x0002, COUNT_BIT(TLB_FETCH_MISSES),              ITLB),
    EVENT("l1d_cache_refill",    0x0003, DATA_MISSES(L1),                          L1D),
    EVENT("l1d_cache",           0x0004, ACCESSES,                                 ANY),
    EVENT("l1d_tlb_refill",      0x0005, DATA_MISSES(TLB),                         DTLB),
    EVENT("ld_retired",          0x0006, COUNT_BIT(LOADS),                         ANY),
    EVENT("st_retired",          0x0007, COUNT_BIT(STORES),                        ANY),
    EVENT("inst_retired",        0x0008, COUNT_BIT(INSTRUCTIONS),                  ANY),
    EVENT("pc_write_retired",    0x000c, COUNT_BIT(BRANCHES),                      ANY),
    EVENT("br_mis_pred",         0x0010, COUNT_BIT(MISPREDICTS),                   PREDICTOR),
    EVENT("cpu_cycles",          0x0011, ALL_CYCLES,                               ANY),
    EVENT("br_pred",             0x0012, COUNT_BIT(BRANCHES),                      ANY),
    EVENT("mem_access",          0x0013, ACCESSES,                                 ANY),
    EVENT("l2d_cache",           0x0016, ALL_MISSES(L1),                           L2),
    EVENT("l2d_cache_refill",    0x0017, ALL_MISSES(L2),                           L2),
    EVENT("inst_spec",           0x001b, COUNT_BIT(INSTRUCTIONS),                  ANY),
    EVENT("br_retired",          0x0021, COUNT_BIT(BRANCHES),                      ANY),
    EVENT("br_mis_pred_retired", 0x0022, COUNT_BIT(MISPREDICTS),                   PREDICTOR),
    EVENT("l1d_tlb",             0x0025, ACCESSES,                                 ANY),
    EVENT("l3d_cache_refill",    0x002a, ALL_MISSES(L3),                           L3),
    EVENT("l3d_cache",           0x002b, ALL_MISSES(L2),                           L3),
    EVENT("l2d_tlb_refill",      0x002d, DATA_MISSES(TLB),                         DTLB),
    EVENT("ll_cache",            0x0032, LL_READS | COUNT_BIT(LAST_LEVEL_WRITES),  L2),
    EVENT("ll_cache_miss",       0x0033, ALL_MISSES(LAST_LEVEL),                   L2),
    EVENT("dtlb_walk",           0x0034, DATA_MISSES(TLB),                         DTLB),
    EVENT("itlb_walk",           0x0035, COUNT_BIT(TLB_FETCH_MISSES),              ITLB),
    EVENT("ll_cache_rd",         0x0036, LL_READS,                                 L2),
    EVENT("ll_cache_miss_rd",    0x0037, READ_MISSES(LAST_LEVEL),                  L2),
    EVENT("l1d_cache_rd",        0x0040, COUNT_BIT(LOADS),                         ANY),
    EVENT("l1d_cache_wr",        0x0041, COUNT_BIT(STORES),                        ANY),
    EVENT("l1d_cache_refill_rd", 0x0042, COUNT_BIT(L1_READ_MISSES),                L1D),
    EVENT("l1d_cache_refill_wr", 0x0043, COUNT_BIT(L1_WRITE_MISSES),               L1D),
    EVENT("l1d_tlb_refill_rd",   0x004c, COUNT_BIT(TLB_READ_MISSES),               DTLB),
    EVENT("l1d_tlb_refill_wr",   0x004d, COUNT_BIT(TLB_WRITE_MISSES),              DTLB),
    EVENT("l2d_cache_rd",        0x0050, READ_MISSES(L1),                          L2),
    EVENT("l2d_cache_wr",        0x0051, COUNT_BIT(L1_WRITE_MISSES),               L2),
    EVENT("l2d_cache_refill_rd", 0x0052, READ_MISSES(L2),                          L2),
    EVENT("l2d_cache_refill_wr", 0x0053, COUNT_BIT(L2_WRITE_MISSES),               L2),
    EVENT("mem_access_rd",       0x0066, COUNT_BIT(LOADS),                         ANY),
    EVENT("mem_access_wr",       0x0067, COUNT_BIT(STORES),                        ANY),
    EVENT("ld_spec",             0x0070, COUNT_BIT(LOADS),                         ANY),
    EVENT("st_spec",             0x0071, COUNT_BIT(STORES),                        ANY),
    EVENT("ldst_spec",           0x0072, ACCESSES,                                 ANY),
    EVENT("pc_write_spec",       0x0076, COUNT_BIT(BRANCHES),                      ANY),
};

/* Of POWER8 and POWER9. A number's top digit is the counter that it needs, so some events have several numbers. */
static const struct event_kind power_events[] = {
    EVENT("PM_INST_CMPL",         0x00002, COUNT_BIT(INSTRUCTIONS),     ANY),
    EVENT("PM_INST_CMPL_PMC1",    0x10002, COUNT_BIT(INSTRUCTIONS),     ANY),
    EVENT("PM_INST_CMPL_PMC2",    0x20002, COUNT_BIT(INSTRUCTIONS),     ANY),
    EVENT("PM_INST_CMPL_PMC3",    0x30002, COUNT_BIT(INSTRUCTIONS),     ANY),
    EVENT("PM_INST_CMPL_PMC4",    0x40002, COUNT_BIT(INSTRUCTIONS),     ANY),
    EVENT("PM_RUN_INST_CMPL",     0x500fa, COUNT_BIT(INSTRUCTIONS),     ANY),
    EVENT("PM_RUN_INST_CMPL_ALT", 0x400fa, COUNT_BIT(INSTRUCTIONS),     ANY),
    EVENT("PM_CYC",               0x0001e, ALL_CYCLES,                  ANY),
    EVENT("PM_CYC_PMC1",          0x1001e, ALL_CYCLES,                  ANY),
    EVENT("PM_CYC_PMC2",          0x2001e, ALL_CYCLES,                  ANY),
    EVENT("PM_CYC_PMC3",          0x3001e, ALL_CYCLES,                  ANY),
    EVENT("PM_CYC_PMC4",          0x4001e, ALL_CYCLES,                  ANY),
    EVENT("PM_CYC_ALT",           0x100f0, ALL_CYCLES,                  ANY),
    EVENT("PM_RUN_CYC",           0x600f4, ALL_CYCLES,                  ANY),
    EVENT("PM_RUN_CYC_ALT",       0x200f4, ALL_CYCLES,                  ANY),
    EVENT("PM_BRU_FIN",           0x10068, COUNT_BIT(BRANCHES),         ANY),
    EVENT("PM_BR_CMPL",           0x4d05e, COUNT_BIT(BRANCHES),         ANY),
    EVENT("PM_BR_MPRED_CMPL",     0x400f6, COUNT_BIT(MISPREDICTS),      PREDICTOR),
    EVENT("PM_LD_REF_L1",         0x100fc, COUNT_BIT(LOADS),            ANY),
    EVENT("PM_LD_REF_L1_POWER8",  0x100ee, COUNT_BIT(LOADS),            ANY),
    EVENT("PM_ST_FIN",            0x20016, COUNT_BIT(STORES),           ANY),
    EVENT("PM_ST_CMPL",           0x200f0, COUNT_BIT(STORES),           ANY),
    EVENT("PM_LD_MISS_L1",        0x3e054, COUNT_BIT(L1_READ_MISSES),   L1D),
    EVENT("PM_LD_MISS_L1_ALT",    0x400f0, COUNT_BIT(L1_READ_MISSES),   L1D),
    EVENT("PM_LD_MISS_L1_FIN",    0x2c04e, COUNT_BIT(L1_READ_MISSES),   L1D),
    EVENT("PM_ST_MISS_L1",        0x300f0, COUNT_BIT(L1_WRITE_MISSES),  L1D),
    EVENT("PM_L1_ICACHE_MISS",    0x200fd, COUNT_BIT(L1_FETCH_MISSES),  L1I),
    EVENT("PM_DATA_FROM_L2MISS",  0x200fe, COUNT_BIT(L2_READ_MISSES),   L2),
    EVENT("PM_DATA_FROM_L3MISS",  0x300fe, COUNT_BIT(L3_READ_MISSES),   L3),
    EVENT("PM_DTLB_MISS",         0x300fc, DATA_MISSES(TLB),            DTLB),
    EVENT("PM_ITLB_MISS",         0x400fc, COUNT_BIT(TLB_FETCH_MISSES), ITLB),
};
/* clang-format on */

bool events_are_powers(const struct thread *thread)
{
    return thread->process->abi == ABI_PPC || thread->process->abi == ABI_PPC64;
}

struct event_table events_raw(const struct thread *thread)
{
    if (events_are_powers(thread))
        return (struct event_table){ power_events, COUNT(power_events) };
    return (struct event_table){ arm_events, COUNT(arm_events) };
}

static const struct event_kind *find_in(struct event_table table, uint64_t number)
{
    for (size_t i = 0; i < table.count; i++)
        if (table.rows[i].number == number)
            return &table.rows[i];
    return NULL;
}

static bool is_type_of_processor(const struct thread *thread, uint64_t type)
{
    return type == PERF_TYPE_RAW || (type == PERF_TYPE_OF_ARM_PMU && !events_are_powers(thread));
}

const struct event_kind *event_find(const struct thread *thread, uint32_t type, uint64_t config)
{
    /* The high word of a generic event may say which PMU is to count it. */
    bool may_be_generic = config >> 32 == 0 || is_type_of_processor(thread, config >> 32);

    if (type == PERF_TYPE_HARDWARE && may_be_generic)
        return find_in((struct event_table){ hardware_events, COUNT(hardware_events) }, (uint32_t)config);
    if (type == PERF_TYPE_HW_CACHE && may_be_generic)
        return find_in((struct event_table){ cache_events, COUNT(cache_events) }, (uint32_t)config);
    if (type == PERF_TYPE_SOFTWARE)
        return find_in((struct event_table){ software_events, COUNT(software_events) }, config);
    if (!is_type_of_processor(thread, type))
        return NULL;
    /* ARM's drivers ignore what lies above the event's number. */
    if (!events_are_powers(thread))
        config &= thread->process->abi == ABI_ARM ? UINT8_MAX : UINT16_MAX;
    return find_in(events_raw(thread), config);
}

static const char *remedy_for_core(const struct core_parts *parts, enum core_part part)
{
    bool has_l2 = parts->caches[CACHE_L2].size > 0;

    switch (part) {
    case PART_PREDICTOR:
        return parts->predictor.kind != PREDICTOR_NONE ? NULL : "a --core with a predictor, or --set predictor.kind";
    case PART_ITLB:
        return parts->itlb.entries > 0 ? NULL : "a --core with a TLB, or --set itlb.entries";
    case PART_DTLB:
        return parts->dtlb.entries > 0 ? NULL : "a --core with a TLB, or --set dtlb.entries";
    case PART_L1I:
        return parts->caches[CACHE_L1I].size > 0 ? NULL : "a --core with that cache, or --set l1i.size";
    case PART_L1D:
        return parts->caches[CACHE_L1D].size > 0 ? NULL : "a --core with that cache, or --set l1d.size";
    case PART_L2:
        return has_l2 ? NULL : "a --core with a second-level cache, or --set l2.size";
    case PART_L3:
        return has_l2 && parts->caches[CACHE_L2 + 1].size > 0 ? NULL : "a --board with that cache, or --set l3.size";
    default:
        return NULL;
    }
}

const char *event_remedy(const struct thread *thread, const struct event_kind *kind)
{
    const struct guest *guest = thread->process->guest;
    const char *remedy = remedy_for_core(&guest->core->parts, kind->part);

    return !remedy && kind->part != PART_ANY && guest->timing == LEVEL_FAST ? "--timing standard" : remedy;
}

static const char *name_of_type(uint32_t type)
{
    static const char *const names[] = {
        [PERF_TYPE_HARDWARE] = "hardware", [PERF_TYPE_SOFTWARE] = "software", [PERF_TYPE_TRACEPOINT] = "tracepoint",
        [PERF_TYPE_HW_CACHE] = "cache",    [PERF_TYPE_RAW] = "raw",           [PERF_TYPE_BREAKPOINT] = "breakpoint",
    };
    return type < COUNT(names) ? names[type] : "raw";
}

const struct event_kind *event_start(struct thread *thread, uint32_t type, uint64_t config, const char *outcome)
{
    struct kernel *kernel = kernel_of(thread);
    const struct event_kind *kind = event_find(thread, type, config);

    if (!kind) {
        kernel_warn(kernel, "no option makes sim count the %s event %#" PRIx64 "; %s", name_of_type(type), config,
                    outcome);
        return NULL;
    }
    if (event_remedy(thread, kind)) {
        kernel_warn(kernel, "counting the event %s needs %s; %s", kind->file.name, event_remedy(thread, kind), outcome);
        return NULL;
    }
    if (kind->counts & (COUNT_BIT(BRANCHES) | ACCESSES))
        engine_count_mix(kernel->engine);
    return kind;
}

count_set counts_in_modes(count_set set, bool in_user, bool in_kernel)
{
    const count_set of_kernel = COUNT_BIT(KERNEL_CYCLES) | COUNT_BIT(CONTEXT_SWITCHES);

    return (in_user ? set & ~of_kernel : 0) | (in_kernel ? set & of_kernel : 0);
}

uint64_t counts_between(count_set set, const struct pmu_counts *before, const struct pmu_counts *after)
{
    uint64_t sum = 0;

    for (; set; set &= set - 1)
        sum += after->of[__builtin_ctz(set)] - before->of[__builtin_ctz(set)];
    return sum;
}
