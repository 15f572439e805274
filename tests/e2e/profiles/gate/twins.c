/* `parse` and `other` are identical, so a linker may fold them. Nearly all the calls are of `other`. */
#define TWIN(name)                              \
    __attribute__((noipa)) void name(void)      \
    {                                           \
        for (int trip = 0; trip < 1000; trip++) \
            __asm__ volatile("");               \
    }

TWIN(parse)
TWIN(other)

int main(void)
{
    for (int call = 0; call < CALLS; call++)
        parse();
    for (int call = 0; call < 1000; call++)
        other();
    return 0;
}
