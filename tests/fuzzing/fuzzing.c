#include "tests/fuzzing/fuzzing.h"

#include <stdlib.h>
#include <unistd.h>

#include "profile/store/format.h"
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

struct machine_options options_for_guest(const char *path)
{
    static char *const nothing[] = { NULL };

    static struct start_date date;
    return (struct machine_options){
        .process = { path, nothing, nothing, .repeatable = true, .date = &date, .warn = ignore_warning },
        .engine = { .profile = true, .max_instructions = MAX_INSTRUCTIONS },
        .timeout = 0.2,
    };
}

static void finish_machine(struct machine *machine)
{
    char *bytes;
    size_t size;
    struct error err;

    machine_run(machine);

    struct profile *profile = machine_profile(machine);
    FILE *out = alloc_text_stream(&bytes, &size);
    profile_encode(profile, out);
    fclose(out);
    profile_free(profile);
    machine_destroy(machine);

    struct profile *read_back = profile_decode((uint8_t *)bytes, size, "sim.profile", &err);
    REQUIRE(read_back);
    profile_free(read_back);
    free(bytes);
}

void run_guest(const struct machine_options *options)
{
    struct error err;
    struct machine *machine = machine_create(options, &err);

    if (machine)
        finish_machine(machine);
}
