/* Idioms of hand-written PowerPC code. _start runs each 100 times, and test_calls.py has the arcs. */
#define FUNCTION(name) .type name, @function; name:
#define END(name) .size name, . - name

#ifdef __powerpc64__
    .abiversion 2
#endif
    .globl _start
FUNCTION(_start)
    li 14, 100
1:  bl reads_pc
    bl calls_by_registers
    bl has_subroutine
    bl returns_conditionally
    addic. 14, 14, -1
    bne 1b
    li 3, 0
    li 0, 1
    sc
END(_start)

FUNCTION(leaf)
    blr
END(leaf)

FUNCTION(reads_pc)
    mflr 0
    bcl 20, 31, 1f
1:  bcl 20, 31, 2f
    trap
2:  mtlr 0
    blr
END(reads_pc)

FUNCTION(calls_by_registers)
    mflr 15
    lis 12, leaf@ha
    addi 12, 12, leaf@l
    mtctr 12
    bctrl
    mtlr 12
    blrl
    mtlr 15
    bctr
END(calls_by_registers)

FUNCTION(has_subroutine)
    mflr 15
    cmpwi 14, 1000
    bltl 1f
    mtlr 15
1:  blr
END(has_subroutine)

FUNCTION(returns_conditionally)
    andi. 0, 14, 1
    beqlr
    b leaf
END(returns_conditionally)
