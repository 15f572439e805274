/* Makes and frees messages. */
#include "sim/posix/ipc/letters.h"

#include "sim/os/abi/marshal.h"
#include "support/base/alloc.h"

struct letter *letter_read(const struct thread *thread, int64_t tag, uint64_t address, size_t size)
{
    struct letter *letter = alloc_zeroed(1, sizeof *letter + size);

    letter->tag = tag;
    letter->size = size;
    if (size == 0 || guest_read(thread, address, letter->text, size) == 0)
        return letter;
    free(letter);
    return NULL;
}

void letters_free(struct list *letters)
{
    while (letters->first)
        free(letter_at(list_take_first(letters)));
}
