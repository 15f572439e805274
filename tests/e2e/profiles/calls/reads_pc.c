/* A function that links to its next instruction to learn its own address. It and a copy are each called 5000 times. */
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#if defined __powerpc__
#define BODY "mflr 0; bl 1f; 1: mflr 3; mtlr 0; blr"
#elif defined __aarch64__
#define BODY "mov x1, x30; bl 1f; 1: mov x0, x30; ret x1"
#else
#define BODY "mov r1, lr; bl 1f; 1: mov r0, lr; bx r1"
#endif

#ifdef __thumb__
#define MODE ".thumb; "
#define MODE_BIT 1
#else
#define MODE ""
#define MODE_BIT 0
#endif

extern const char code[], code_end[];
__asm__(MODE ".text; .globl code, code_end; .balign 4; code: " BODY "; code_end: .balign 4");

static __attribute__((noipa)) void call_often(const char *start)
{
    uintptr_t entry = (uintptr_t)start | MODE_BIT;
#if defined __powerpc64__ && _CALL_ELF != 2
    volatile uintptr_t descriptor[3] = { entry };
    entry = (uintptr_t)descriptor;
#endif
    for (int i = 0; i < 5000; i++)
        ((void (*)(void))entry)();
}

int main(void)
{
    char *copy = mmap(0, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    memcpy(copy, code, code_end - code);
    __builtin___clear_cache(copy, copy + 4096);
    call_often(code);
    call_often(copy);
    return 0;
}
