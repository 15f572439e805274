// Loads, stores and pairs at pseudo-random places, aligned or not. test_standard.py has the same series of addresses.

    .bss
    .balign 65536
area:
    .skip 0x40000 + 64

    .text
    .type scatter, %function
scatter:
    adrp x0, area
    mov w1, #1
    mov w2, #0x4e6d
    movk w2, #0x41c6, lsl #16
    mov w3, #12345
    mov x4, #20000
1:  madd w1, w1, w2, w3
    // The top bits choose how much of the area is in play, so that near and far reuse both happen.
    lsr w5, w1, #29
    ubfx w6, w1, #8, #18
    lsr w6, w6, w5
    lsr w6, w6, w5
    add x6, x0, x6
    tbz w1, #28, 3f
    tbz w1, #27, 2f
    ldp x7, x8, [x6]
    ldr x7, [x6, #16]
    b 4f
2:  str w7, [x6]
    b 4f
3:  ldrb w7, [x6]
4:  subs x4, x4, #1
    b.ne 1b
    ret

    .global _start
    .type _start, %function
_start:
    bl scatter
    mov x0, #0
    mov x8, #93
    svc #0
