#include "tests/fuzzing/fuzzing.h"

#include <stdlib.h>
#include <unistd.h>

#include "profile/store/format.h"
#include "sim/cli/commands/supervisor.h"
#include "sim/machine/run/profile.h"
#include "sim/machine/sim.h"
#include "support/base/alloc.h"

enum {
    MAX_INSTRUCTIONS = 20000,
};

/* An input can make a guest do anything that its user may. */
__attribute__((constructor)) static void insist_on_jail(void)
{
    if (access("/guests", F_OK) != 0 || access("/home", F_OK) == 0) {
        fputs("This runs random system calls, so start it with `make fuzz`, which confines it.\n", stderr);
        _Exit(EXIT_FAILURE);
    }
}

void report_finding(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: %s does not hold\n", file, line, condition);
    abort();
}

const char *input_file(const char *name, const void *data, size_t size)
{
    remove(name); /* The last guest may have made something else of it. */

    FILE *file = fopen(name, "wb");
    REQUIRE(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
    return name;
}

FILE *discarded_output(void)
{
    static FILE *out;

    if (!out)
        out = fopen("/dev/null", "w");
    return out;
}

static void ignore_warning(const char *message)
{
    (void)message;
}

struct run_settings settings_for_guest(const char *path)
{
    struct run_settings settings = { .machine = machine_default_options(), .supervision.timeout = 0.2 };

    settings.machine.process.path = path;
    settings.machine.process.warn = ignore_warning;
    settings.machine.engine = (struct engine_options){ .profile = true, .max_instructions = MAX_INSTRUCTIONS };
    return settings;
}

static void check_profile(struct machine *machine)
{
    char *bytes;
    size_t size;
    struct error err;

    struct profile *profile = machine_final_profile(machine);
    FILE *out = alloc_text_stream(&bytes, &size);
    profile_encode(profile, out);
    fclose(out);
    profile_free(profile);

    struct profile *read_back = profile_decode((uint8_t *)bytes, size, "sim.profile", &err);
    REQUIRE(read_back);
    profile_free(read_back);
    free(bytes);
}

void run_guest(struct run_settings *settings)
{
    struct supervisor supervisor = { .wanted = settings->supervision };
    struct sim *sim = sim_create();

    sim->options = &settings->machine;
    REQUIRE(supervisor_prepare(&supervisor, sim->options, &sim->error));
    if (sim_load(sim, settings->machine.process.path, NULL)) {
        REQUIRE(supervisor_run(&supervisor, sim));
        check_profile(sim->machine);
    }
    sim_destroy(sim);
    supervisor_free(&supervisor);
    run_settings_free(settings);
}
