/* `parse` is a small part of the run, and its work is set when it is built. */
#ifndef TRIPS
#define TRIPS 100000
#endif
#ifndef EXTRA_CALLS
#define EXTRA_CALLS 1
#endif
#ifndef PARSE
#define PARSE "parse"
#endif

#define LOOP(count)                            \
    for (int trip = 0; trip < (count); trip++) \
    __asm__ volatile("")

#ifdef PADDED
__attribute__((used)) static void padding(void)
{
    __asm__ volatile(".skip 4096");
}
#endif

__attribute__((noipa)) static void bulk(void)
{
    LOOP(1000000);
}

static void parse(void) __asm__(PARSE);

__attribute__((noipa)) static void parse(void)
{
    LOOP(TRIPS);
}

#ifdef EXTRA
__attribute__((noipa)) static void EXTRA(void)
{
    LOOP(10);
}
#endif

int main(void)
{
    bulk();
    parse();
#ifdef EXTRA
    for (int call = 0; call < EXTRA_CALLS; call++)
        EXTRA();
#endif
    return 0;
}
