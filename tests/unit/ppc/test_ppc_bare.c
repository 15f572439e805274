/* PowerPC in supervisor state. Encodings are the GNU assembler's; results follow the 603e's and the 440's manuals. */
#include <string.h>

#include "cpu/lift/registers.h"
#include "cpu/ppc/bare/model.h"
#include "cpu/ppc/bare/state.h"
#include "tests/unit/rig/rig.h"

enum {
    MAX_CYCLES = 1000,
};

/* What the words left behind. */
struct outcome {
    uint64_t gpr[32];
    uint64_t msr_for_debugger;
};

static uint64_t read_as_debugger(const struct cpu *cpu, const char *name)
{
    const struct register_group *group = ppc_registers.groups;

    while (strcmp(group->name, name) != 0)
        group++;
    return group->get(cpu);
}

/* The words must run to their end with no interrupt. */
static struct outcome run_bare(struct rig *rig, const char *core, const uint32_t *words, size_t count)
{
    struct function_map no_functions = { 0 };
    uint64_t end = RIG_DATA + count * sizeof *words;

    rig_reset(rig, &ppc_arch, core, true);
    rig->guest.model = &ppc_model;
    for (size_t i = 0; i < count; i++)
        write_uint(rig->data + i * sizeof *words, sizeof *words, true, words[i]);
    assert_true(memory_protect(rig->memory, RIG_DATA, RIG_AREA_SIZE, MEMORY_READ | MEMORY_EXECUTE));

    struct engine *engine = engine_create(&rig->guest, &(struct engine_options){ .kind = rig->kind });
    struct engine_space *space = engine_add_space(engine, &no_functions);
    struct processor *p = processor_create(&rig->guest, rig->memory, engine, (struct wiring){ 0 });
    processor_start(p, space, (struct boot){ .entry = RIG_DATA });
    engine_stop_at(engine, space, end);
    while (p->cpu->location != end) {
        struct engine_stop stop = engine_run(engine, p->thread, MAX_CYCLES);
        if (stop.event == CPU_EVENT_SYSTEM || stop.event == CPU_EVENT_EXCEPTION_RETURN)
            ppc_model.handle(p, &stop);
        else
            assert_int_equal(stop.event, CPU_EVENT_STOP_ADDRESS);
    }

    struct outcome outcome = { .msr_for_debugger = read_as_debugger(p->cpu, "msr") };
    memcpy(outcome.gpr, ppc_state(p->cpu)->gpr, sizeof outcome.gpr);
    engine_destroy(engine);
    processor_destroy(p);
    return outcome;
}

static void an_address_picks_a_segment_register(void **state)
{
    static const uint32_t words[] = {
        0x3c803000, /* lis r4,0x3000 */
        0x38a0004d, /* li r5,77 */
        0x7ca021e4, /* mtsrin r5,r4 */
        0x7cc304a6, /* mfsr r6,3 */
        0x38a00058, /* li r5,88 */
        0x7ca301a4, /* mtsr 3,r5 */
        0x7ce02526, /* mfsrin r7,r4 */
        0x7c0027e4, /* tlbli r4 */
    };
    struct outcome outcome = run_bare(*state, "603e", words, COUNT(words));

    assert_int_equal(outcome.gpr[6], 77);
    assert_int_equal(outcome.gpr[7], 88);
}

static void a_machine_check_returns_through_its_own_registers(void **state)
{
    static const uint32_t words[] = {
        0x3c600004, /* lis r3,4 */
        0x6063001c, /* ori r3,r3,0x1c, which makes the address of the last word */
        0x7c7a8ba6, /* mtmcsrr0 r3 */
        0x38601000, /* li r3,0x1000 */
        0x7c7b8ba6, /* mtmcsrr1 r3 */
        0x4c00004c, /* rfmci */
        0x7fe00008, /* trap */
        0x7ca000a6, /* mfmsr r5 */
    };
    assert_int_equal(run_bare(*state, "440", words, COUNT(words)).gpr[5], 0x1000);
}

static void a_debugger_sees_the_msr_that_firmware_set(void **state)
{
    static const uint32_t words[] = {
        0x38602002, /* li r3,0x2002 */
        0x7c600124, /* mtmsr r3 */
    };
    assert_int_equal(run_bare(*state, "603e", words, COUNT(words)).msr_for_debugger, 0x2002);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TESTS(an_address_picks_a_segment_register),
        RIG_TESTS(a_machine_check_returns_through_its_own_registers),
        RIG_TESTS(a_debugger_sees_the_msr_that_firmware_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
