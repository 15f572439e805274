/* What a handler finds in its frame and may change there, read through the C library's own declarations. */
#include "reference.h"

#include <fenv.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

#if defined __arm__
#define PC(context) ((context)->uc_mcontext.arm_pc)
#define SP(context) ((context)->uc_mcontext.arm_sp)
#define FIRST_ARGUMENT(context) ((context)->uc_mcontext.arm_r0)
#define ARGUMENT_REGISTER "r0"
#ifdef __thumb__
#define UNDEFINED ".inst.n 0xde42; nop"
#else
#define UNDEFINED ".inst 0xe7f123f4"
#endif
#elif defined __aarch64__
#define PC(context) ((context)->uc_mcontext.pc)
#define SP(context) ((context)->uc_mcontext.sp)
#define FIRST_ARGUMENT(context) ((context)->uc_mcontext.regs[0])
#define ARGUMENT_REGISTER "x0"
#define UNDEFINED ".inst 0x0000dead"
#else
#ifdef __powerpc64__
#define REGISTERS(context) ((context)->uc_mcontext.gp_regs)
#else
#define REGISTERS(context) ((context)->uc_mcontext.uc_regs->gregs)
#endif
#define PC(context) (REGISTERS(context)[32])
#define SP(context) (REGISTERS(context)[1])
#define FIRST_ARGUMENT(context) (REGISTERS(context)[3])
#define ARGUMENT_REGISTER "r3"
#define UNDEFINED ".long 0"
#endif

typedef float lanes __attribute__((vector_size(16)));

static siginfo_t seen;
static volatile sig_atomic_t runs;
static sigjmp_buf escape;

static void handle(int number, void (*handler)(int, siginfo_t *, void *), int flags)
{
    CHECK(sigaction(number, &(struct sigaction){ .sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags }, NULL) == 0);
    runs = 0;
}

static void emulate_increment(int number, siginfo_t *info, void *argument)
{
    ucontext_t *context = argument;
    CHECK(info->si_addr == (void *)PC(context) && SP(context) > (uintptr_t)&context);
    FIRST_ARGUMENT(context) += 1;
    PC(context) += 4;
}

static void a_handler_may_change_registers(void)
{
    long total = 0;

    handle(SIGILL, emulate_increment, 0);
    for (long i = 0; i < 100; i++) {
        register long value __asm__(ARGUMENT_REGISTER) = i;
        __asm__ volatile(UNDEFINED : "+r"(value));
        total += value;
    }
    CHECK(total == 5050);
}

static void unprotect(int number, siginfo_t *info, void *context)
{
    seen = *info;
    runs++;
    mprotect((void *)((uintptr_t)info->si_addr & -4096), 4096, PROT_READ | PROT_WRITE);
}

static void a_faulting_loop_resumes_where_it_was(void)
{
    enum {
        PAGES = 20,
        WORDS = PAGES * 1024
    };
    volatile uint32_t *words = mmap(NULL, 4 * WORDS, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    uint64_t sum = 0;

    handle(SIGSEGV, unprotect, 0);
    for (uint32_t i = 0; i < WORDS; i++) {
        sum += i;
        words[i] += i;
    }
    CHECK(runs == PAGES && (is_under_qemu || (seen.si_code == SEGV_ACCERR && seen.si_addr == words + WORDS - 1024)));
    CHECK(sum == (uint64_t)WORDS * (WORDS - 1) / 2 && words[1024] == 1024);
}

static stack_t stack_inside;

static void jump_out(int number, siginfo_t *info, void *context)
{
    seen = *info;
    sigaltstack(NULL, &stack_inside);
    siglongjmp(escape, 1);
}

static int recurse(int depth)
{
    volatile char room[2048];
    room[0] = depth;
    return depth < 0 ? 0 : recurse(depth + 1) + room[0];
}

static void bad_accesses_say_what_they_were(void)
{
    static char *volatile nowhere = (char *)24;
    char *past_end = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, fileno(tmpfile()), 0);

    handle(SIGSEGV, jump_out, 0);
    handle(SIGBUS, jump_out, 0);
    if (!sigsetjmp(escape, 1))
        *nowhere = 1;
    CHECK(seen.si_signo == SIGSEGV && seen.si_code == SEGV_MAPERR && seen.si_addr == nowhere);
    if (!sigsetjmp(escape, 1))
        *(volatile char *)past_end = 1;
    CHECK(seen.si_signo == SIGBUS && (is_under_qemu || (seen.si_code == BUS_ADRERR && seen.si_addr == past_end)));

    CHECK(mprotect(past_end, 4096, PROT_READ) == 0);
    seen.si_signo = 0;
    if (!sigsetjmp(escape, 1))
        (void)*(volatile char *)past_end;
    CHECK(seen.si_signo == SIGBUS);
    if (!sigsetjmp(escape, 1))
        *(volatile char *)past_end = 1;
    CHECK(seen.si_signo == SIGSEGV);
}

static void an_overflow_is_handled_on_the_alternate_stack(void)
{
    stack_t stack = { .ss_sp = malloc(1 << 16), .ss_size = 1 << 16 };

    CHECK_FAILS(sigaltstack(&(stack_t){ .ss_sp = stack.ss_sp, .ss_size = 100 }, NULL), ENOMEM);
    CHECK(sigaltstack(&stack, NULL) == 0);
    handle(SIGSEGV, jump_out, SA_ONSTACK);
    if (!sigsetjmp(escape, 1))
        recurse(0);
    CHECK(stack_inside.ss_flags == SS_ONSTACK && stack_inside.ss_sp == stack.ss_sp);
    CHECK(sigaltstack(NULL, &stack) == 0 && stack.ss_flags == 0);
    signal(SIGSEGV, SIG_DFL);
}

/* It keeps integer, floating-point and vector registers busy, and its result depends on the rounding mode. */
static __attribute__((noipa)) double compute(int steps, double start)
{
    lanes a = { start, 2, 3, 4 }, b = { 0.5f, 0.25f, 0.125f, start };
    double x = start, y = 0;
    uint64_t wide = start;

    for (int i = 0; i < steps; i++) {
        a = a * 0.75f + b;
        b = b * 0.5f + a * 0.01f;
        x = x / 3 + i;
        y += x;
        wide += wide << 7 | i;
    }
    return a[0] + a[3] + b[1] + b[2] + y + (wide >> 40);
}

static void disturb(int number)
{
    fesetround(FE_TOWARDZERO);
    runs += compute(2, number) != 0;
}

static void interrupted_code_notices_nothing(void)
{
#ifndef __SOFTFP__
    fesetround(FE_UPWARD);
#endif
    double expected = compute(200, 1);

    for (int flags = 0; flags <= SA_SIGINFO; flags += SA_SIGINFO) {
        runs = 0;
        sigaction(SIGALRM, &(struct sigaction){ .sa_handler = disturb, .sa_flags = flags }, NULL);
        while (runs < 20) {
            int before = runs;
            setitimer(ITIMER_REAL, &(struct itimerval){ .it_value = { 0, 7 } }, NULL);
            while (runs == before)
                CHECK(compute(200, 1) == expected);
        }
    }
    signal(SIGALRM, SIG_IGN);
}

static __attribute__((noipa)) void interrupted_caller(void)
{
    raise(SIGUSR1);
    __asm__ volatile("");
}

static uintptr_t return_to_main;

static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *found)
{
    runs += _Unwind_GetIP(context) == (return_to_main & ~(uintptr_t)1);
    return _URC_NO_REASON;
}

static void walk_stack(int number)
{
    _Unwind_Backtrace(visit, NULL);
}

static __attribute__((noipa)) void the_unwinder_passes_through_frames(void)
{
    return_to_main = (uintptr_t)__builtin_return_address(0);
    for (int flags = 0; flags <= SA_SIGINFO; flags += SA_SIGINFO) {
        runs = 0;
        sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = walk_stack, .sa_flags = flags }, NULL);
        interrupted_caller();
        CHECK(runs == 1);
    }
}

static ucontext_t outer, inner;

static void produce(int step)
{
    for (int i = 0; i < 10; i++) {
        runs += step;
        swapcontext(&inner, &outer);
    }
}

static void contexts_take_turns(void)
{
    runs = 0;
    CHECK(getcontext(&inner) == 0);
    inner.uc_stack = (stack_t){ .ss_sp = malloc(1 << 16), .ss_size = 1 << 16 };
    inner.uc_link = &outer;
    makecontext(&inner, (void (*)(void))produce, 1, 3);
    for (volatile int i = 1; i <= 11; i++)
        CHECK(swapcontext(&outer, &inner) == 0 && runs == 3 * (i < 10 ? i : 10));
}

int main(void)
{
    a_handler_may_change_registers();
    a_faulting_loop_resumes_where_it_was();
    bad_accesses_say_what_they_were();
    an_overflow_is_handled_on_the_alternate_stack();
    if (!is_under_qemu) {
        interrupted_code_notices_nothing();
        the_unwinder_passes_through_frames();
    }
    contexts_take_turns();
    return failures;
}
