/*
 * AArch64 code that leaves a trace as LuaJIT does. An interpreter jumps to generated code, which calls an exit handler.
 * That calls a function of its own, and then jumps back into the interpreter with the call still open.
 */
#include <string.h>
#include <sys/mman.h>

void interpret(void *trace, long turns);
extern const char trace[], trace_end[];
__asm__(".globl interpret; .type interpret, %function\n"
        "interpret: stp x29, x30, [sp, #-32]!; stp x19, x20, [sp, #16]; mov x19, x0; mov x20, x1\n"
        "1:      adr x2, handler; adr x3, 2f; br x19\n"
        "2:      bl leaf; subs x20, x20, #1; b.ne 1b\n"
        "        ldp x19, x20, [sp, #16]; ldp x29, x30, [sp], #32; ret\n"
        ".type handler, %function\n"
        "handler: str x3, [sp]; bl restore; ldr x3, [sp], #16; br x3\n"
        ".section .rodata; .balign 4; .globl trace, trace_end\n"
        "trace:  sub sp, sp, #16; blr x2\n"
        "trace_end: .text");

__attribute__((noipa)) void leaf(void)
{
}

__attribute__((noipa)) void restore(void)
{
}

int main(void)
{
    char *copy = mmap(0, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    memcpy(copy, trace, trace_end - trace);
    __builtin___clear_cache(copy, copy + 4096);
    interpret(copy, 3000);
    return 0;
}
