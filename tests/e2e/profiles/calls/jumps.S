/* AArch64 returns and indirect jumps that are not what they seem. _start runs each 3000 times. */
#define FUNCTION(name) .type name, %function; name:
#define END(name) .size name, . - name

    .globl _start
FUNCTION(_start)
    adr x20, .Lin_jumper /* Targets are worked out here, so that no jump can be taken for a direct one. */
    adr x21, leaf
    adr x22, .Lin_first
    adr x23, .Lin_second
    adr x24, .Lback
    mov x19, #3000
1:  bl pushes_arguments
    bl jumps_by_return
    bl dispatches
    subs x19, x19, #1
    b.ne 1b
    mov x0, #0
    mov x8, #93
    svc #0
END(_start)

FUNCTION(pushes_arguments)
    str x30, [sp, #-16]!
    stp x0, x1, [sp, #-32]!
    bl pops_arguments
    bl leaf
    ldr x30, [sp], #16
    ret
END(pushes_arguments)

FUNCTION(pops_arguments)
    add sp, sp, #32
    ret
END(pops_arguments)

/* The first stays in the function, and the second is a tail call. */
FUNCTION(jumps_by_return)
    ret x20
.Lin_jumper:
    ret x21
END(jumps_by_return)

/* Like a threaded interpreter, it goes through the middles of two handlers and back, all in one frame. */
FUNCTION(dispatches)
    str x30, [sp, #-16]!
    br x22
.Lback:
    ldr x30, [sp], #16
    ret
END(dispatches)

FUNCTION(first_handler)
    udf #0
.Lin_first:
    br x23
END(first_handler)

FUNCTION(second_handler)
    udf #0
.Lin_second:
    bl leaf
    br x24
END(second_handler)

FUNCTION(leaf)
    ret
END(leaf)
