/* Each walk follows one random ring of 64-byte nodes, so each of its STEPS needs the line of the step before. */
#define STEPS 20000
#define NODES (1 << 15)
#define WALK __attribute__((noinline, noclone))

static struct node {
    _Alignas(64) struct node *next;
    long key, mark;
} nodes[NODES];

struct node *position;
volatile long sink;

WALK void walk_plainly(struct node *node)
{
    for (int i = 0; i < STEPS; i++)
        node = node->next;
    position = node;
}

WALK void walk_summing(struct node *node)
{
    long sum = 0;

    for (int i = 0; i < STEPS; i++, node = node->next)
        sum += node->key;
    sink = sum;
    position = node;
}

WALK void walk_marking(struct node *node)
{
    for (int i = 0; i < STEPS; i++, node = node->next)
        node->mark = i;
    position = node;
}

WALK void walk_searching(struct node *node, long key)
{
    for (int i = 0; i < STEPS && node->key != key; i++)
        node = node->next;
    position = node;
}

WALK void advance(struct node **iterator)
{
    *iterator = (*iterator)->next;
}

WALK void walk_by_calls(void)
{
    for (int i = 0; i < STEPS; i++)
        advance(&position);
}

/* Sattolo's shuffle, which makes a single ring. */
int main(void)
{
    unsigned state = 1;

    for (int i = 0; i < NODES; i++)
        nodes[i].next = &nodes[i];
    for (int i = NODES - 1; i > 0; i--) {
        state = state * 1103515245 + 12345;
        struct node *other = &nodes[(state >> 8) % i], *next = nodes[i].next;
        nodes[i].next = other->next;
        other->next = next;
    }
    walk_plainly(nodes);
    walk_summing(position);
    walk_marking(position);
    walk_searching(position, 1);
    walk_by_calls();
    return 0;
}
