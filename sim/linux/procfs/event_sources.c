/* Two PMUs: the kernel's own, and the core's, whose directory of events has those that the run models. */
#include "sim/linux/procfs/event_sources.h"

#include <linux/perf_event.h>

#include "sim/host/path_text.h"
#include "sim/linux/abi/state.h"
#include "sim/linux/perf/events.h"
#include "sim/linux/procfs/format.h"
#include "sim/linux/procfs/processors.h"

struct pmu_directory {
    const char *name;
    const struct virtual_file *files; /* By the rest of their paths, ending with a zeroed row. */
};

static void print_arm_type(FILE *out, const struct subject *subject)
{
    (void)subject;
    fprintf(out, "%d\n", PERF_TYPE_OF_ARM_PMU);
}

/* clang-format off */
#define CORE_FILES DIRECTORY(""), DIRECTORY("/events"), DIRECTORY("/format")
#define ARM_FILES  CORE_FILES, PRINTED("/cpus", processors_print_all), PRINTED("/type", print_arm_type)

static const struct virtual_file software_files[] = { DIRECTORY(""), FIXED("/type", "1\n"), { NULL } };
static const struct virtual_file arm_files[] = { ARM_FILES, FIXED("/format/event", "config:0-7\n"), { NULL } };
static const struct virtual_file aarch64_files[] = {
    ARM_FILES,
    FIXED("/format/event", "config:0-15\n"),
    FIXED("/format/long",  "config1:0\n"),
    FIXED("/format/rdpmc", "config1:1\n"),
    { NULL },
};
static const struct virtual_file power_files[] = {
    CORE_FILES,
    FIXED("/format/event", "config:0-49\n"),
    FIXED("/type",         "4\n"),
    { NULL },
};

static const struct pmu_directory software_pmu = { "software", software_files };
static const struct pmu_directory core_pmus[ABI_COUNT] = {
    [ABI_ARM]     = { "armv7_pmu",   arm_files },
    [ABI_AARCH64] = { "armv8_pmuv3", aarch64_files },
    [ABI_PPC]     = { "cpu",         power_files },
    [ABI_PPC64]   = { "cpu",         power_files },
};
/* clang-format on */

/* The files of the PMU that a path below EVENT_SOURCES leads to, or null. It leaves the rest of the path in `path`. */
static const struct virtual_file *files_of_pmu(const struct thread *reader, const char **path)
{
    const struct pmu_directory *pmus[] = { &software_pmu, &core_pmus[reader->process->abi] };
    const char *name = path_after(*path, EVENT_SOURCES) + 1;

    for (size_t i = 0; i < COUNT(pmus); i++) {
        *path = path_after(name, pmus[i]->name);
        if (*path)
            return pmus[i]->files;
    }
    return NULL;
}

const struct virtual_file *event_sources_find(const struct thread *reader, const char *path)
{
    static const struct virtual_file devices = DIRECTORY(EVENT_SOURCES);
    if (strcmp(path, EVENT_SOURCES) == 0)
        return &devices;

    const struct virtual_file *files = files_of_pmu(reader, &path);
    for (const struct virtual_file *row = files; row && row->name; row++)
        if (strcmp(row->name, path) == 0)
            return row;

    const char *name = files && files != software_files ? path_after(path, "/events") : NULL;
    struct event_table events = events_raw(reader);
    for (const struct event_kind *kind = events.rows; name && kind < events.rows + events.count; kind++)
        if (strcmp(kind->file.name, name + 1) == 0 && !event_remedy(reader, kind))
            return &kind->file;
    return NULL;
}

void event_sources_list(const struct thread *reader, const char *path, void (*add)(void *context, const char *name),
                        void *context)
{
    if (strcmp(path, EVENT_SOURCES) == 0) {
        add(context, core_pmus[reader->process->abi].name);
        add(context, software_pmu.name);
        return;
    }

    const struct virtual_file *files = files_of_pmu(reader, &path);
    for (const struct virtual_file *row = files; row && row->name; row++) {
        const char *name = path_after(row->name, path);
        if (name && name[0] == '/' && !strchr(name + 1, '/'))
            add(context, name + 1);
    }

    struct event_table events = events_raw(reader);
    for (size_t i = 0; files && strcmp(path, "/events") == 0 && i < events.count; i++)
        add(context, events.rows[i].file.name);
}
