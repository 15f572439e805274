/*
 * A co-simulation: models the CRC accelerator that examples/firmware/checksum.c uses, and says what it would gain.
 * docs/library.md shows how to build and run it.
 */
#include <inttypes.h>
#include <sim.h>
#include <stdlib.h>

enum {
    BASE = 0x40023000,
    IRQ = 0,
    CYCLES_PER_BYTE = 2,

    /* The registers, by offset. */
    SOURCE = 0,
    LENGTH = 4,
    RESULT = 8,
    SIZE = 12,
};

struct accelerator {
    uint32_t source, length, result;
    bool is_busy;
};

static bool serve(struct sim *sim, void *context, struct sim_access *access)
{
    struct accelerator *device = context;

    if (access->is_write && access->offset == SOURCE) {
        device->source = access->value;
    } else if (access->is_write && access->offset == LENGTH) {
        device->length = access->value;
        device->is_busy = true;
        sim_pause(sim); /* So that co_simulate can time the job. */
    } else if (!access->is_write && access->offset == RESULT) {
        access->value = device->result;
    } else {
        return false;
    }
    return true;
}

/* Reads the firmware's memory, as a bus master would, and then interrupts. */
static bool finish_job(struct sim *sim, struct accelerator *device)
{
    uint32_t crc = UINT32_MAX;

    for (uint32_t i = 0; i < device->length; i++) {
        uint8_t byte;
        if (!sim_read_memory(sim, device->source + i, &byte, 1))
            return false;
        crc ^= byte;
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    device->result = ~crc;
    device->is_busy = false;
    return sim_raise_interrupt(sim, IRQ);
}

/* Runs freely while the device is idle, and for just the length of its job while it is busy. */
static bool co_simulate(struct sim *sim, struct accelerator *device)
{
    for (;;) {
        uint64_t job_cycles = (uint64_t)device->length * CYCLES_PER_BYTE;
        enum sim_stop stop = device->is_busy ? sim_run_cycles(sim, job_cycles) : sim_run(sim);

        if (stop != SIM_PAUSED && stop != SIM_AT_COUNT)
            return stop == SIM_EXITED && sim_exit_status(sim) == 0;
        if (stop == SIM_AT_COUNT && !finish_job(sim, device))
            return false;
    }
}

static bool print_cost(struct sim *sim, const char *function)
{
    struct sim_cost cost;

    if (!sim_function_cost(sim, function, "cycles", &cost))
        return false;
    printf("%s took %" PRIu64 " cycles\n", function, cost.inclusive);
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: device checksum.elf\n", stderr);
        return EXIT_FAILURE;
    }

    struct sim *sim = sim_create();
    struct accelerator device = { 0 };
    bool ok = sim && sim_load(sim, argv[1], NULL) && sim_add_device(sim, BASE, SIZE, serve, &device) &&
              co_simulate(sim, &device) && print_cost(sim, "crc_in_software") && print_cost(sim, "crc_in_hardware") &&
              sim_save_profile(sim, "accelerated");

    if (!ok)
        fprintf(stderr, "%s\n", sim ? sim_error(sim) : "out of memory");
    sim_destroy(sim);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
