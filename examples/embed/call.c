/*
 * A unit test of firmware: calls one function of examples/firmware/checksum.c, and checks its result and its cycles.
 * docs/library.md shows how to build and run it.
 */
#include <inttypes.h>
#include <sim.h>
#include <stdlib.h>
#include <string.h>

#define CHECK_TEXT "123456789"
#define CHECK_VALUE 0xcbf43926 /* The CRC-32 of CHECK_TEXT, as every catalogue of CRCs gives it. */
#define CYCLE_BUDGET 1000

/* Start-up code must have set up the data and the stack before a function can be called. */
static bool start(struct sim *sim, const char *image)
{
    uint64_t main_address;

    return sim_set(sim, "max-instructions", "1e6") && sim_load(sim, image, NULL) &&
           sim_find_symbol(sim, "main", &main_address) && sim_run_to(sim, main_address) == SIM_AT_ADDRESS;
}

static bool call_crc(struct sim *sim, const char *text, struct sim_result *result)
{
    uint64_t function, buffer;

    if (!sim_find_symbol(sim, "crc_in_software", &function) || !sim_find_symbol(sim, "message", &buffer) ||
        !sim_write_memory(sim, buffer, text, strlen(text)))
        return false;

    const struct sim_argument arguments[] = { SIM_WORD(buffer), SIM_WORD(strlen(text)) };
    return sim_call(sim, function, arguments, 2, result);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: call checksum.elf\n", stderr);
        return EXIT_FAILURE;
    }

    struct sim *sim = sim_create();
    struct sim_result result;
    bool has_run = sim && start(sim, argv[1]) && call_crc(sim, CHECK_TEXT, &result);

    if (has_run)
        printf("crc_in_software gave %08" PRIx64 " in %" PRIu64 " cycles\n", result.word, result.cycles);
    else
        fprintf(stderr, "%s\n", sim ? sim_error(sim) : "out of memory");
    sim_destroy(sim);
    return has_run && result.word == CHECK_VALUE && result.cycles <= CYCLE_BUDGET ? EXIT_SUCCESS : EXIT_FAILURE;
}
