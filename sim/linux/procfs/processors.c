/*
 * The machine is one package of equal cores, each with one thread, in one node. Each core has the caches of the core
 * model, apart from the last of the outer levels, which all share. Linux's Documentation/ABI describes the files.
 */
#include "sim/linux/procfs/processors.h"

#include <inttypes.h>

#include "cpu/timing/core/core.h"
#include "sim/host/path_text.h"
#include "sim/linux/abi/affinity.h"
#include "sim/linux/procfs/format.h"
#include "sim/posix/memory/limits.h"

#define SYSTEM "/sys/devices/system"

enum {
    MASK_GROUP_BITS = 32,
    HEX_DIGIT_BITS = 4,
};

static const struct core *core_of(const struct subject *subject)
{
    return subject->reader->process->guest->core;
}

/* ---- Sets of processors ---- */

/* As in "0-2,5". */
static void print_list(FILE *out, cpu_set_t set)
{
    const char *separator = "";

    for (unsigned first = 0; first < MAX_CPUS; first++) {
        if (!CPU_ISSET(first, &set))
            continue;

        unsigned last = first;
        while (last + 1 < MAX_CPUS && CPU_ISSET(last + 1, &set))
            last++;
        fprintf(out, "%s%u", separator, first);
        if (last > first)
            fprintf(out, "-%u", last);
        separator = ",";
        first = last;
    }
    fputc('\n', out);
}

/* As in "0f,ffffffff": as many digits as the machine's processors need, with the highest first. */
static void print_mask(FILE *out, const struct subject *subject, cpu_set_t set)
{
    for (unsigned low = align_up(processor_count(kernel_of(subject->reader)), HEX_DIGIT_BITS); low > 0;) {
        unsigned digit = 0;
        low -= HEX_DIGIT_BITS;
        for (unsigned i = 0; i < HEX_DIGIT_BITS; i++)
            digit |= CPU_ISSET(low + i, &set) ? 1u << i : 0;
        fprintf(out, "%x%s", digit, low > 0 && low % MASK_GROUP_BITS == 0 ? "," : "");
    }
    fputc('\n', out);
}

static cpu_set_t own_processor(const struct subject *subject)
{
    cpu_set_t set;

    CPU_ZERO(&set);
    CPU_SET(subject->processor, &set);
    return set;
}

static void print_own_list(FILE *out, const struct subject *subject)
{
    print_list(out, own_processor(subject));
}

static void print_own_mask(FILE *out, const struct subject *subject)
{
    print_mask(out, subject, own_processor(subject));
}

void processors_print_all(FILE *out, const struct subject *subject)
{
    print_list(out, processors_all(kernel_of(subject->reader)));
}

static void print_whole_mask(FILE *out, const struct subject *subject)
{
    print_mask(out, subject, processors_all(kernel_of(subject->reader)));
}

void processors_print_allowed(FILE *out, const struct subject *subject)
{
    cpu_set_t allowed = subject->thread ? affinity_of(subject->thread) : processors_all(kernel_of(subject->reader));

    fputs("Cpus_allowed:\t", out);
    print_mask(out, subject, allowed);
    fputs("Cpus_allowed_list:\t", out);
    print_list(out, allowed);
    fputs("Mems_allowed:\t1\nMems_allowed_list:\t0\n", out);
}

/* ---- Caches ---- */

/* The level of the cache with this index, or CACHE_LEVEL_COUNT. Linux puts the first level's data before its code. */
static unsigned level_at(const struct core *core, unsigned index)
{
    for (unsigned place = 0; place < CACHE_LEVEL_COUNT; place++) {
        unsigned level = place == 0 ? CACHE_L1D : place == 1 ? CACHE_L1I : place;
        if (core->parts.caches[level].size > 0 && index-- == 0)
            return level;
    }
    return CACHE_LEVEL_COUNT;
}

static bool has_cache(const struct subject *subject, unsigned index)
{
    return level_at(core_of(subject), index) < CACHE_LEVEL_COUNT;
}

static unsigned level_of(const struct subject *subject)
{
    return level_at(core_of(subject), subject->cache);
}

static const struct cache_figures *cache_of(const struct subject *subject)
{
    return &core_of(subject)->parts.caches[level_of(subject)];
}

static bool is_shared(const struct subject *subject)
{
    return level_of(subject) >= CACHE_L2 && !has_cache(subject, subject->cache + 1);
}

static cpu_set_t sharers_of(const struct subject *subject)
{
    return is_shared(subject) ? processors_all(kernel_of(subject->reader)) : own_processor(subject);
}

static void print_sharers_list(FILE *out, const struct subject *subject)
{
    print_list(out, sharers_of(subject));
}

static void print_sharers_mask(FILE *out, const struct subject *subject)
{
    print_mask(out, subject, sharers_of(subject));
}

static void print_level(FILE *out, const struct subject *subject)
{
    fprintf(out, "%u\n", level_of(subject) < CACHE_L2 ? 1 : 2 + level_of(subject) - CACHE_L2);
}

static void print_type(FILE *out, const struct subject *subject)
{
    static const char *const names[] = {
        [CACHE_HOLDS_BOTH] = "Unified",
        [CACHE_HOLDS_CODE] = "Instruction",
        [CACHE_HOLDS_DATA] = "Data",
    };
    unsigned level = level_of(subject);
    unsigned first_holds = level == CACHE_L1I ? CACHE_HOLDS_CODE : CACHE_HOLDS_DATA;

    fprintf(out, "%s\n", names[level < CACHE_L2 ? first_holds : cache_of(subject)->holds]);
}

static void print_size(FILE *out, const struct subject *subject)
{
    fprintf(out, "%uK\n", cache_of(subject)->size >> 10);
}

static void print_line_size(FILE *out, const struct subject *subject)
{
    fprintf(out, "%u\n", cache_of(subject)->line);
}

static void print_ways(FILE *out, const struct subject *subject)
{
    fprintf(out, "%u\n", cache_of(subject)->ways);
}

static void print_sets(FILE *out, const struct subject *subject)
{
    const struct cache_figures *cache = cache_of(subject);
    fprintf(out, "%u\n", cache->size / cache->line / cache->ways);
}

/* ---- The rest ---- */

static void print_number(FILE *out, const struct subject *subject)
{
    fprintf(out, "%u\n", subject->processor);
}

static void print_highest_number(FILE *out, const struct subject *subject)
{
    (void)subject;
    fprintf(out, "%d\n", MAX_CPUS - 1);
}

static void print_kilohertz(FILE *out, const struct subject *subject)
{
    fprintf(out, "%u000\n", kernel_of(subject->reader)->mhz);
}

static void print_midr(FILE *out, const struct subject *subject)
{
    fprintf(out, "0x%016x\n", (unsigned)subject->reader->process->guest->core->id_register);
}

static void print_link_to_processor(FILE *out, const struct subject *subject)
{
    fprintf(out, "../../cpu/cpu%u", subject->processor);
}

static void print_node_memory(FILE *out, const struct subject *subject)
{
    procfs_print_size(out, "Node 0 MemTotal:       ", memory_installed(subject->reader->process));
    procfs_print_size(out, "Node 0 MemFree:        ", memory_installed(subject->reader->process));
    procfs_print_size(out, "Node 0 MemUsed:        ", 0);
}

/* clang-format off */
/* Below SYSTEM. */
static const struct virtual_file machine_files[] = {
    DIRECTORY(""),
    DIRECTORY("/cpu"),
    FIXED("/cpu/isolated",                    "\n"),
    PRINTED("/cpu/kernel_max",                print_highest_number),
    FIXED("/cpu/offline",                     "\n"),
    PRINTED("/cpu/online",                    processors_print_all),
    PRINTED("/cpu/possible",                  processors_print_all),
    PRINTED("/cpu/present",                   processors_print_all),
    DIRECTORY("/cpu/smt"),
    FIXED("/cpu/smt/active",                  "0\n"),
    FIXED("/cpu/smt/control",                 "notsupported\n"),

    DIRECTORY("/node"),
    FIXED("/node/has_cpu",                    "0\n"),
    FIXED("/node/has_memory",                 "0\n"),
    FIXED("/node/has_normal_memory",          "0\n"),
    DIRECTORY("/node/node0"),
    PRINTED("/node/node0/cpulist",            processors_print_all),
    PRINTED("/node/node0/cpumap",             print_whole_mask),
    FIXED("/node/node0/distance",             "10\n"),
    PRINTED("/node/node0/meminfo",            print_node_memory),
    FIXED("/node/online",                     "0\n"),
    FIXED("/node/possible",                   "0\n"),
    { NULL },
};

/* Below cpu/cpuN. */
static const struct virtual_file processor_files[] = {
    DIRECTORY(""),
    DIRECTORY("/cache"),
    FIXED("/cpu_capacity",                    "1024\n"),
    DIRECTORY("/cpufreq"),
    PRINTED("/cpufreq/affected_cpus",         print_number),
    PRINTED("/cpufreq/cpuinfo_max_freq",      print_kilohertz),
    PRINTED("/cpufreq/cpuinfo_min_freq",      print_kilohertz),
    PRINTED("/cpufreq/related_cpus",          print_number),
    PRINTED("/cpufreq/scaling_cur_freq",      print_kilohertz),
    FIXED("/cpufreq/scaling_governor",        "performance\n"),
    PRINTED("/cpufreq/scaling_max_freq",      print_kilohertz),
    PRINTED("/cpufreq/scaling_min_freq",      print_kilohertz),
    { "/node0",                               VIRTUAL_LINK, .text = "../../node/node0" },
    FIXED("/online",                          "1\n"),
    DIRECTORY("/topology"),
    PRINTED("/topology/core_cpus",            print_own_mask),
    PRINTED("/topology/core_cpus_list",       print_own_list),
    PRINTED("/topology/core_id",              print_number),
    PRINTED("/topology/core_siblings",        print_whole_mask),
    PRINTED("/topology/core_siblings_list",   processors_print_all),
    PRINTED("/topology/package_cpus",         print_whole_mask),
    PRINTED("/topology/package_cpus_list",    processors_print_all),
    FIXED("/topology/physical_package_id",    "0\n"),
    PRINTED("/topology/thread_siblings",      print_own_mask),
    PRINTED("/topology/thread_siblings_list", print_own_list),
    { NULL },
};

/* Below cpu/cpuN/cache/indexN. */
static const struct virtual_file aarch64_register_files[] = {
    DIRECTORY(""),
    DIRECTORY("/identification"),
    PRINTED("/identification/midr_el1",       print_midr),
    { NULL },
};
static const struct virtual_file cache_files[] = {
    DIRECTORY(""),
    PRINTED("/coherency_line_size",           print_line_size),
    PRINTED("/level",                         print_level),
    PRINTED("/number_of_sets",                print_sets),
    PRINTED("/shared_cpu_list",               print_sharers_list),
    PRINTED("/shared_cpu_map",                print_sharers_mask),
    PRINTED("/size",                          print_size),
    PRINTED("/type",                          print_type),
    PRINTED("/ways_of_associativity",         print_ways),
    { NULL },
};

/* node/node0/cpuN. */
static const struct virtual_file node_link[] = {
    { "", VIRTUAL_LINK, .print = print_link_to_processor },
    { NULL },
};
/* clang-format on */

/* If the path starts with the prefix and the number of one of the machine's processors, moves past both. */
static bool take_processor(const char **path, const char *prefix, struct subject *subject)
{
    const char *rest = *path;
    int number = procfs_take_number(&rest, prefix);

    if (number < 0 || (unsigned)number >= processor_count(kernel_of(subject->reader)))
        return false;
    subject->processor = number;
    *path = rest;
    return true;
}

const struct virtual_file *processors_find_table(const char **path, struct subject *subject)
{
    if (!path_after(*path, SYSTEM))
        return NULL;
    *path += strlen(SYSTEM);
    if (take_processor(path, "/node/node0/cpu", subject))
        return node_link;
    if (!take_processor(path, "/cpu/cpu", subject))
        return machine_files;

    if (subject->reader->process->abi == ABI_AARCH64 && path_after(*path, "/regs")) {
        *path = path_after(*path, "/regs");
        return aarch64_register_files;
    }

    const char *rest = *path;
    int index = procfs_take_number(&rest, "/cache/index");
    if (index < 0 || !has_cache(subject, index))
        return processor_files;
    subject->cache = index;
    *path = rest;
    return cache_files;
}

void processors_list(const struct virtual_file *table, const char *path, const struct subject *subject,
                     void (*add)(void *context, const char *name), void *context)
{
    bool holds_processors = table == machine_files && (strcmp(path, "/cpu") == 0 || strcmp(path, "/node/node0") == 0);
    bool holds_caches = table == processor_files && strcmp(path, "/cache") == 0;
    char name[24];

    if (table == processor_files && *path == '\0')
        add(context, "regs");
    for (unsigned i = 0; holds_processors && i < processor_count(kernel_of(subject->reader)); i++) {
        snprintf(name, sizeof name, "cpu%u", i);
        add(context, name);
    }
    for (unsigned i = 0; holds_caches && has_cache(subject, i); i++) {
        snprintf(name, sizeof name, "index%u", i);
        add(context, name);
    }
}
