/* Recursion a million deep, and a million distinct arcs: each of 1,000 call sites calls each of 1,000 functions. */
#include <sys/resource.h>

/* clang-format off */
#define TEN(M, n) M(n##0) M(n##1) M(n##2) M(n##3) M(n##4) M(n##5) M(n##6) M(n##7) M(n##8) M(n##9)
#define HUNDRED(M, n) \
    TEN(M, n##0) TEN(M, n##1) TEN(M, n##2) TEN(M, n##3) TEN(M, n##4) \
    TEN(M, n##5) TEN(M, n##6) TEN(M, n##7) TEN(M, n##8) TEN(M, n##9)
#define THOUSAND(M) \
    HUNDRED(M, 0) HUNDRED(M, 1) HUNDRED(M, 2) HUNDRED(M, 3) HUNDRED(M, 4) \
    HUNDRED(M, 5) HUNDRED(M, 6) HUNDRED(M, 7) HUNDRED(M, 8) HUNDRED(M, 9)

#define CALLEE(n) void callee_##n(void) {}
#define CALLER(n) void caller_##n(void (*callee)(void)) { callee(); }
#define NAME_CALLEE(n) callee_##n,
#define NAME_CALLER(n) caller_##n,

THOUSAND(CALLEE)
THOUSAND(CALLER)
static void (*const callees[])(void) = { THOUSAND(NAME_CALLEE) };
static void (*const callers[])(void (*)(void)) = { THOUSAND(NAME_CALLER) };
/* clang-format on */

static int depth;

void recurse(void)
{
    if (++depth < 1000000)
        recurse();
}

int main(void)
{
    setrlimit(RLIMIT_STACK, &(struct rlimit){ 64 << 20, RLIM_INFINITY });
    recurse();
    for (int i = 0; i < 1000000; i++)
        callers[i / 1000](callees[i % 1000]);
    return 0;
}
