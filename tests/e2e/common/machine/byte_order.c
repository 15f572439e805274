/*
 * Needs neither a C library nor libgcc, of which Debian has no big-endian ARM builds. It prints sums that depend on the
 * byte order of its data, its arguments, the auxiliary vector and a structure from the kernel.
 */
#ifdef __ARM_NEON
#include <arm_neon.h>
#endif
#include <asm/unistd.h>
#include <linux/auxvec.h>

#define NOINLINE __attribute__((noinline))

enum {
    PIXELS = 256,
    RLIMIT_NOFILE = 7,
};

static union {
    unsigned char bytes[3 * PIXELS];
    unsigned short halves[3 * PIXELS / 2];
    unsigned words[3 * PIXELS / 4];
    unsigned long long doublewords[3 * PIXELS / 8];
} image = { .words = { 0x01020304 } };

static unsigned short grey[PIXELS];

long system_call(long a, long b, long c, long d, long number);
void start(const long *stack);

#if defined(__aarch64__)
__asm__(".globl _start\n .type _start, %function\n _start: mov x0, sp\n bl start\n"
        ".type system_call, %function\n system_call: mov x8, x4\n svc 0\n ret");
#else
__asm__(".arm\n .globl _start\n .type _start, %function\n _start: mov r0, sp\n bl start\n"
        ".type system_call, %function\n system_call: mov ip, r7\n ldr r7, [sp]\n svc 0\n mov r7, ip\n bx lr");
#endif

static NOINLINE void print(unsigned long long value)
{
    char line[17];
    for (int i = 15; i >= 0; i--, value >>= 4)
        line[i] = "0123456789abcdef"[value & 15];
    line[16] = '\n';
    system_call(1, (long)line, sizeof line, 0, __NR_write);
}

static NOINLINE void fill(unsigned seed)
{
    for (int i = 1; i < 3 * PIXELS / 4; i++)
        image.words[i] = (seed + i) * 0x9e3779b9;
}

static NOINLINE void convert(void)
{
#ifdef __ARM_NEON
    for (int i = 0; i < PIXELS; i += 8) {
        uint8x8x3_t rgb = vld3_u8(&image.bytes[3 * i]);
        vst1q_u16(&grey[i], vmlal_u8(vaddl_u8(rgb.val[0], rgb.val[2]), rgb.val[1], vdup_n_u8(150)));
    }
#else
    for (int i = 0; i < PIXELS; i++)
        grey[i] = image.bytes[3 * i] + 150 * image.bytes[3 * i + 1] + image.bytes[3 * i + 2];
#endif
}

static NOINLINE unsigned long long sum(void)
{
    unsigned products = 0;
    unsigned long long total = 0;

    for (int i = 0; i < PIXELS; i++)
        products += (unsigned)grey[i] * image.halves[i];
    for (int i = 0; i < 3 * PIXELS / 8; i++)
        total += image.doublewords[i];
    return total ^ products;
}

static unsigned long auxiliary_value(const long *stack, long type)
{
    const long *entry = stack + stack[0] + 2;

    while (*entry++)
        continue;
    while (entry[0] != type && entry[0] != AT_NULL)
        entry += 2;
    return entry[1];
}

void start(const long *stack)
{
    static unsigned long long limits[2] = { 100, 200 };
    unsigned long long total = 0;

    for (int round = 0; round < 100; round++) {
        fill(round + ((const char *)stack[2])[0]);
        convert();
        total += sum();
    }
    print(image.bytes[0]);
    print(total);
    print(auxiliary_value(stack, AT_PAGESZ));

    system_call(0, RLIMIT_NOFILE, (long)limits, 0, __NR_prlimit64);
    limits[0] = 0;
    system_call(0, RLIMIT_NOFILE, 0, (long)limits, __NR_prlimit64);
    print(limits[0]);
    system_call(0, 0, 0, 0, __NR_exit);
}
