/* Two functions that run the same instructions, and differ only in the order of their addresses. */
enum {
    SIZE = 1024,
};

static int matrix[SIZE * SIZE];

__attribute__((noipa)) static int sum(const int *start, int step)
{
    int total = 0;

    for (int i = 0; i < SIZE; i++)
        total += start[i * step];
    return total;
}

__attribute__((noipa)) static int by_rows(void)
{
    int total = 0;

    for (int row = 0; row < SIZE; row++)
        total += sum(&matrix[row * SIZE], 1);
    return total;
}

__attribute__((noipa)) static int by_columns(void)
{
    int total = 0;

    for (int column = 0; column < SIZE; column++)
        total += sum(&matrix[column], SIZE);
    return total;
}

int main(void)
{
    for (int i = 0; i < SIZE * SIZE; i++)
        matrix[i] = i % 7;
    return by_rows() != by_columns();
}
