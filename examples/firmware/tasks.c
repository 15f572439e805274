/*
 * Two tasks under a preemptive scheduler, for a Cortex-M3 or later. On each tick SysTick raises a more urgent
 * interrupt, which nests inside it, and then PendSV switches tasks.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define SYST_CSR REGISTER(0xe000e010)
#define SYST_RVR REGISTER(0xe000e014)
#define NVIC_ISER REGISTER(0xe000e100)
#define NVIC_ISPR REGISTER(0xe000e200)
#define ICSR REGISTER(0xe000ed04)
#define SHPR3 REGISTER(0xe000ed20)

enum {
    TICK_CYCLES = 5000,
    SYST_ENABLE = 1 << 0,
    SYST_TICKINT = 1 << 1,
    SYST_CLKSOURCE = 1 << 2,
    PENDSVSET = 1 << 28,
    THUMB_STATE = 1 << 24,
    STACK_WORDS = 512,
    SAVED_WORDS = 16, /* r4 to r11, and then the exception's frame. */
    BLOCKS = 300,
    SAMPLES = 2000,
};

static uint64_t stacks[2][STACK_WORDS / 2];
static uint32_t *saved[2];
static unsigned running = 1;
static volatile unsigned tasks_done, ticks, readings, checksum, level;

static void add_block(unsigned seed)
{
    for (unsigned i = 0; i < 100; i++)
        checksum = checksum * 31 + seed + i;
}

static void smooth(unsigned sample)
{
    level = (level * 7 + sample) / 8;
}

static void finish(void)
{
    __asm__ volatile("cpsid i");
    if (++tasks_done == 2) {
        printf("checksum %08x, level %u, %u ticks, %u readings\n", checksum, level, ticks, readings);
        exit(0);
    }
    __asm__ volatile("cpsie i");
    for (;;)
        __asm__ volatile("wfi");
}

static void checksum_task(void)
{
    for (unsigned block = 0; block < BLOCKS; block++)
        add_block(block);
    finish();
}

static void filter_task(void)
{
    for (unsigned sample = 0; sample < SAMPLES; sample++)
        smooth(sample);
    finish();
}

static void read_sensor(void)
{
    readings++;
}

void IRQ0_Handler(void)
{
    read_sensor();
}

void SysTick_Handler(void)
{
    NVIC_ISPR = 1;
    __asm__ volatile("dsb; isb");
    ticks++;
    ICSR = PENDSVSET;
}

/* Takes the stack pointer of the task that stops, which is null at first, and gives that of the next. */
uint32_t *choose_task(uint32_t *stack)
{
    if (stack)
        saved[running] = stack;
    running = 1 - running;
    return saved[running];
}

__attribute__((naked)) void PendSV_Handler(void)
{
    __asm__ volatile("mrs r0, psp\n"
                     "cbz r0, 1f\n"
                     "stmdb r0!, {r4-r11}\n"
                     "1: bl choose_task\n"
                     "ldmia r0!, {r4-r11}\n"
                     "msr psp, r0\n"
                     "mvn lr, #2\n" /* To thread mode, on the process stack. */
                     "bx lr");
}

static void prepare_task(unsigned number, void (*start)(void))
{
    uint32_t *words = (uint32_t *)stacks[number] + STACK_WORDS - SAVED_WORDS;

    words[SAVED_WORDS - 2] = (uintptr_t)start & ~(uintptr_t)1;
    words[SAVED_WORDS - 1] = THUMB_STATE;
    saved[number] = words;
}

int main(void)
{
    prepare_task(0, checksum_task);
    prepare_task(1, filter_task);
    __asm__ volatile("msr psp, %0" : : "r"(0));

    SHPR3 = 0x80ff0000; /* SysTick is below IRQ 0, and PendSV below all. */
    NVIC_ISER = 1;
    SYST_RVR = TICK_CYCLES - 1;
    SYST_CSR = SYST_ENABLE | SYST_TICKINT | SYST_CLKSOURCE;
    ICSR = PENDSVSET;
    for (;;)
        __asm__ volatile("wfi");
}
