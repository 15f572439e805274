/*
 * AArch64 code that runs from a copy, and treats frames as HotSpot does. An interpreter with a large frame calls a
 * compiled method, which calls a trap. That drops the method's frame and jumps to another function's entry.
 */
#include <string.h>
#include <sys/mman.h>

extern const char code[], resume[], code_end[];
__asm__(".section .rodata; .balign 4; .globl code, resume, code_end\n"
        "code:   stp x29, x30, [sp, #-16]!; mov x29, sp; sub sp, sp, #2048; adr x1, resume; bl method; udf #0\n"
        "method: sub sp, sp, #1024; bl trap; udf #0\n"
        "trap:   add sp, sp, #2048; br x1\n"
        "        .balign 256\n"
        "resume: cbnz x2, 1f; blr x0; mov sp, x29; ldp x29, x30, [sp], #16\n"
        "1:      ret\n"
        "code_end: .text");

__attribute__((noipa)) void leaf(void)
{
}

int main(void)
{
    char *copy = mmap(0, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    memcpy(copy, code, code_end - code);
    __builtin___clear_cache(copy, copy + 4096);
    ((void (*)(long, long, long))(copy + (resume - code)))(0, 0, 1);
    for (int i = 0; i < 3000; i++)
        ((void (*)(void (*)(void), long, long))copy)(leaf, 0, 0);
}
