@ Firmware for board.ini. It exits with 0, or with the number of the check that failed.
    .syntax unified
    .thumb
    .word 0x20002800, _start, fault, fault

    .macro expect number, value
    movs r7, #\number
    ldr r2, =\value
    cmp r0, r2
    bne exit
    .endm

    .global _start
    .thumb_func
_start:
    ldr r0, =0x11223344
    ldr r1, =0x20001000
    str r0, [r1]
    ldr r1, =0x20006000
    ldr r0, [r1]
    expect 1, 0x11223344

    ldr r0, =0xaabbccdd     @ A word across the end of RAM and the start of its first alias.
    ldr r1, =0x20002ffe
    str r0, [r1]
    ldr r1, =0x20006000
    ldr r0, [r1]
    expect 2, 0x1122aabb

    bl give_number
    expect 3, 1
    ldr r1, =first_of_give_number + 0x08001000
    movw r0, #0x2002        @ movs r0, #2, stored through the alias of a page of pure code.
    strh r0, [r1]
    dsb
    isb
    bl give_number
    expect 4, 2

    movs r7, #5             @ The page between the two aliases has no memory.
    ldr r1, =0x20005000
    ldr r0, [r1]
    b exit

    .thumb_func
fault:
    cmp r7, #5
    it eq
    moveq r7, #0
exit:
    ldr r6, =0x20026        @ ADP_Stopped_ApplicationExit
    push {r6, r7}
    mov r1, sp
    movs r0, #0x20          @ SYS_EXIT_EXTENDED
    bkpt 0xab
    .ltorg

    .balign 4096
    .thumb_func
give_number:
first_of_give_number:       @ The function's address without its Thumb bit.
    movs r0, #1
    bx lr
