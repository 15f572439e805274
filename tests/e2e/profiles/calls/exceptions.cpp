// An exception that passes a cleanup, is caught, thrown again and caught again. test_calls.py has the arcs.
#define WHOLE extern "C" __attribute__((noinline))

volatile int sink;

WHOLE void leaf()
{
    sink = sink + 1;
}

WHOLE void release()
{
    sink = sink - 1;
}

struct Guard {
    ~Guard()
    {
        release();
    }
};

WHOLE void thrower(int depth)
{
    Guard guard;
    if (depth == 0)
        throw depth;
    thrower(depth - 1);
    leaf();
}

WHOLE void rethrower()
{
    try {
        thrower(2);
    } catch (...) {
        leaf();
        throw;
    }
}

int main()
{
    for (int round = 0; round < 60; round++) {
        try {
            rethrower();
        } catch (int) {
            leaf();
        }
    }
}
