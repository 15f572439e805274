#include "cpu/jit/x86/abi/host.h"

#if defined(__x86_64__)

#include <asm/prctl.h>
#include <sys/platform/x86.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

bool host_check(struct error *err)
{
    if (CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(BMI1) && CPU_FEATURE_ACTIVE(BMI2) && CPU_FEATURE_ACTIVE(FMA) &&
        CPU_FEATURE_ACTIVE(MOVBE) && CPU_FEATURE_ACTIVE(LZCNT))
        return true;
    return error_set(err, "this processor lacks one of AVX2, BMI1, BMI2, FMA, LZCNT and MOVBE");
}

bool host_has_crypto(void)
{
    return CPU_FEATURE_ACTIVE(AES) && CPU_FEATURE_ACTIVE(PCLMULQDQ);
}

void host_set_guest_base(const void *base)
{
    syscall(SYS_arch_prctl, ARCH_SET_GS, base);
}

const uint8_t *host_faulting_code(const void *context)
{
    return (const uint8_t *)((const ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
}

void host_resume_at(void *context, const void *code, const void *rax)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    registers[REG_RIP] = (greg_t)code;
    registers[REG_RAX] = (greg_t)rax;
}

/* IRETQ serializes as CPUID does, which a hypervisor would intercept. The frame goes below the red zone. */
void host_serialize(void)
{
    __asm__ volatile("mov %%rsp, %%rdx\n"
                     "sub $128, %%rsp\n"
                     "mov %%ss, %%eax\n"
                     "push %%rax\n"
                     "push %%rdx\n"
                     "pushfq\n"
                     "mov %%cs, %%eax\n"
                     "push %%rax\n"
                     "lea 1f(%%rip), %%rax\n"
                     "push %%rax\n"
                     "iretq\n"
                     "1:"
                     :
                     :
                     : "rax", "rdx", "cc", "memory");
}

#else

#include <stdlib.h>

bool host_check(struct error *err)
{
    return error_set(err, "the JIT generates x86-64 code only");
}

bool host_has_crypto(void)
{
    return false;
}

void host_set_guest_base(const void *base)
{
    (void)base;
    abort();
}

const uint8_t *host_faulting_code(const void *context)
{
    (void)context;
    abort();
}

void host_resume_at(void *context, const void *code, const void *rax)
{
    (void)context, (void)code, (void)rax;
    abort();
}

void host_serialize(void)
{
    abort();
}

#endif
