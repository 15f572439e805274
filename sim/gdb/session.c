/* Looks up the threads of the program that GDB is attached to. */
#include "sim/gdb/session.h"

bool gdb_find_thread(const struct gdb_session *session, uint32_t id, struct platform_thread *thread)
{
    for (size_t i = 0; session->platform->operations->thread_at(session->platform, i, thread); i++) {
        if (thread->id == id)
            return true;
    }
    return false;
}
