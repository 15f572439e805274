// A member function that is called three times, after another has run.
#include <cstdio>

namespace store
{
struct Index {
    int size = 0;

    __attribute__((noipa)) void clear()
    {
        size = 0;
    }

    __attribute__((noipa)) void add(int count)
    {
        size += count;
    }
};
} // namespace store

int main()
{
    store::Index index;

    index.clear();
    for (int i = 0; i < 3; i++)
        index.add(i);
    std::puts("done");
}
