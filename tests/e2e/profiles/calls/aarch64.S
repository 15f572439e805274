/* Idioms of hand-written AArch64 code. _start runs each 100 times, and test_calls.py has the arcs. */
#define FUNCTION(name) .type name, %function; name:
#define END(name) .size name, . - name

    .globl _start
FUNCTION(_start)
    mov x19, #100
1:  bl returns_by_x15
    bl tail_to_next
    bl tail_past_landing_pad
    bl conditional_tail
    bl tail_by_x16
    subs x19, x19, #1
    b.ne 1b
    mov x0, #0
    mov x8, #93
    svc #0
END(_start)

FUNCTION(returns_by_x15)
    mov x15, x30
    bl returns_by_br
    ret x15
END(returns_by_x15)

FUNCTION(returns_by_br)
    br x30
END(returns_by_br)

FUNCTION(tail_to_next)
    b leaf
END(tail_to_next)
FUNCTION(leaf)
    nop
    ret
END(leaf)

FUNCTION(tail_past_landing_pad)
    b leaf + 4
END(tail_past_landing_pad)

FUNCTION(conditional_tail)
    tbnz x19, #0, leaf
    ret
END(conditional_tail)

FUNCTION(tail_by_x16)
    adr x16, leaf
    br x16
END(tail_by_x16)
