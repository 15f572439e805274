/* Runs the groups of checks that its arguments name. Most also hold for a native build, which shows them right. */
#include "common.h"

#include "filters.h"
#include "newer.h"
#include "queues.h"
#include "rights.h"
#include "system_v.h"

static const struct {
    const char *name;
    void (*check)(void);
} groups[] = {
    { "system_v", check_system_v },
    { "queues", check_queues },
    { "newer", check_newer },
    { "filters", check_filters },
    { "filtered", check_filtered },
    { "filter_and_host", check_filter_and_host_program },
    { "settings", check_settings },
    { "root", check_root },
    { "stays_out", check_what_stays_out },
};

int main(int argc, char **argv)
{
    int count = 0;

    for (int i = 1; i < argc; i++) {
        for (size_t j = 0; j < COUNT(groups); j++) {
            if (strcmp(argv[i], groups[j].name) == 0) {
                groups[j].check();
                count++;
            }
        }
    }
    CHECK(count == argc - 1);
    return failures;
}
