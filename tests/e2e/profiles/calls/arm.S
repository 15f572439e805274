/* Idioms of hand-written ARM and Thumb code. _start runs each 100 times, and test_calls.py has the arcs. */
#define FUNCTION(name) .type name, %function; name:
#define END(name) .size name, . - name

    .syntax unified
    .globl _start
FUNCTION(_start)
    mov r4, #100
1:  bl conditional_calls
    bl old_style_calls
    bl falls_through
    bl enters_middle
    bl has_subroutine
    bl tail_by_pop
    mov r0, #3
    bl branches_to_own_return
    bl kernel_helpers
    blx far_jump
    subs r4, #1
    bne 1b
    mov r0, #0
    mov r7, #1
    svc #0
END(_start)

FUNCTION(leaf)
    bx lr
END(leaf)

FUNCTION(conditional_calls)
    push {r4, lr}
    cmp r0, r0
    bleq leaf
    blne leaf
    popne {r4, pc}
    pop {r4, lr}
    bne old_style_calls
    beq leaf
END(conditional_calls)

FUNCTION(old_style_calls)
    str lr, [sp, #-8]!
    ldr r3, =returns_by_mov
    mov lr, pc
    bx r3
    mov lr, pc
    ldr pc, =leaf
    mov r0, #1
    cmp r0, #1
    addls pc, pc, r0, lsl #2
    b .
    b .
    ldr pc, [sp], #8
    .ltorg
END(old_style_calls)

FUNCTION(returns_by_mov)
    mov pc, lr
END(returns_by_mov)

FUNCTION(falls_through)
    nop
END(falls_through)
FUNCTION(fallen_into)
    nop
middle:
    bx lr
END(fallen_into)

FUNCTION(enters_middle)
    push {r4, lr}
    bl middle
    pop {r4, lr}
    b middle
END(enters_middle)

FUNCTION(has_subroutine)
    push {r4, lr}
    cmp r0, r0
    bleq 1f
    pop {r4, pc}
1:  bx lr
END(has_subroutine)

FUNCTION(tail_by_pop)
    ldr r1, =leaf
    push {r0, r1}
    pop {r0, pc}
    .ltorg
END(tail_by_pop)

FUNCTION(branches_to_own_return)
    push {r4, lr}
    subs r0, #1
    beq 1f
    bl branches_to_own_return
1:  pop {r4, pc}
END(branches_to_own_return)

FUNCTION(kernel_helpers)
    push {r4, lr}
    mvn r3, #0xf000
    mov lr, pc
    sub pc, r3, #95
    pop {r4, lr}
    mvn r0, #0xf000
    sub pc, r0, #31
END(kernel_helpers)

    .thumb
FUNCTION(far_jump)
    push {r4, lr}
    bl 1f
    nop
1:  blx leaf
    pop {r4}
    pop {r3}
    bx r3
END(far_jump)
