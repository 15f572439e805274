/* Checked runs of the interpreter: what a debugger sees between instructions, and what a device is offered. */
#include <string.h>

#include "tests/unit/rig/rig.h"

enum {
    DEVICE = 0x80000,
    ENOUGH_CYCLES = 1000,
    NZCV_SHIFT = 28,
};

/* An ordinary run would drop the first comparison, whose flags nothing reads. The nop has no operation at all. */
static const uint32_t code[] = {
    0xe3500000, /* cmp r0, #0 */
    0xe2801004, /* add r1, r0, #4 */
    0xe320f000, /* nop */
    0xe3500001, /* cmp r0, #1 */
    0xe1a02001, /* mov r2, r1 */
    0xe1d310f0, /* ldrsh r1, [r3] */
    0xe5c32002, /* strb r2, [r3, #2] */
    0xef000000, /* svc #0 */
};

struct sight {
    uint32_t nzcv, r1, r2;
};

struct onlooker {
    struct engine *engine;
    struct engine_thread *thread;
    unsigned count;
    struct sight sights[COUNT(code)];
    struct device_access store;
};

static uint32_t nzcv_of(const struct cpu *cpu)
{
    const struct register_group *group = arm_arch.registers->groups;

    while (strcmp(group->name, "cpsr") != 0)
        group++;
    return group->get(cpu) >> NZCV_SHIFT;
}

static bool watches(void *context, const struct block *block)
{
    (void)context, (void)block;
    return true;
}

static void look(void *context, struct cost now)
{
    struct onlooker *o = context;
    const struct cpu *cpu = engine_thread_cpu(o->engine, o->thread);

    assert_int_equal(now.instructions, o->count);
    assert_int_equal(cpu->location, RIG_CODE + 4 * o->count);
    o->sights[o->count++] = (struct sight){ nzcv_of(cpu), cpu_get_word(cpu, arch_register(&arm_arch, 1)),
                                            cpu_get_word(cpu, arch_register(&arm_arch, 2)) };
}

static bool stops_at_access(void *context, uint64_t address, unsigned size, bool is_store)
{
    (void)context, (void)address, (void)size, (void)is_store;
    return false;
}

static bool needs_platform(void *context)
{
    (void)context;
    return false;
}

static bool serve(void *context, struct device_access *access)
{
    struct onlooker *o = context;

    if (access->is_store)
        o->store = *access;
    else
        access->value = 0x12348001; /* A halfword takes only the low bits. */
    return true;
}

static enum cpu_event run(struct rig *rig, struct onlooker *o, const struct engine_options *options, uint64_t r3)
{
    struct function_map no_functions = { 0 };

    rig_reset(rig, &arm_arch, "cortex-a7", false);
    assert_true(memory_map(rig->memory, RIG_CODE, RIG_AREA_SIZE, MEMORY_WRITE | MEMORY_EXECUTE));
    assert_true(memory_write(rig->memory, RIG_CODE, code, sizeof code));
    write_uint(rig->data, 2, false, 0xfffe);
    rig->cpu->location = RIG_CODE;
    rig_set_register(rig, 3, r3);

    o->engine = engine_create(&rig->guest, options);
    o->thread = engine_add_thread(o->engine, engine_add_space(o->engine, &no_functions), rig->cpu, 0);
    enum cpu_event event = engine_run(o->engine, o->thread, ENOUGH_CYCLES).event;
    engine_destroy(o->engine);
    return event;
}

static void a_debugger_sees_whole_state_before_each_instruction(void **state)
{
    /* 0 - 0 sets Z and C, and 0 - 1 sets N alone. */
    static const struct sight expected[COUNT(code)] = {
        { 0x0, 0, 0 }, { 0x6, 0, 0 }, { 0x6, 4, 0 },          { 0x6, 4, 0 },
        { 0x8, 4, 0 }, { 0x8, 4, 4 }, { 0x8, 0xfffffffe, 4 }, { 0x8, 0xfffffffe, 4 },
    };
    struct onlooker o = { 0 };
    struct engine_debugger debugger = { watches, look, stops_at_access, needs_platform, &o };

    assert_int_equal(run(*state, &o, &(struct engine_options){ .debugger = &debugger }, RIG_DATA), CPU_EVENT_SYSCALL);
    assert_int_equal(o.count, COUNT(code));
    assert_memory_equal(o.sights, expected, sizeof expected);
}

static void a_device_serves_what_memory_refuses(void **state)
{
    struct rig *rig = *state;
    struct onlooker o = { 0 };
    struct engine_options options = { .kind = rig->kind, .access_device = serve, .device_context = &o };

    assert_int_equal(run(rig, &o, &options, DEVICE), CPU_EVENT_SYSCALL);
    assert_int_equal(rig_register(rig, 1), 0xffff8001);
    assert_int_equal(o.store.address, DEVICE + 2);
    assert_int_equal(o.store.size, 1);
    assert_int_equal(o.store.value, 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST("a_debugger_sees_whole_state_before_each_instruction",
                 a_debugger_sees_whole_state_before_each_instruction, rig_set_up_interp),
        RIG_TESTS(a_device_serves_what_memory_refuses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
