#include "sim/gdb/stub.h"

#include <signal.h>
#include <string.h>

#include "sim/gdb/session.h"
#include "sim/stop_request.h"
#include "support/alloc.h"

struct gdb_stub {
    struct engine_debugger hooks;
    struct gdb_connection connection;
    struct gdb_session session;
    void (*say)(const char *text);
    bool is_awaited;   /* GDB has let the guest go on, and waits to hear that it has stopped. */
    int signal_wanted; /* 0, or why to stop at the next instruction. */
};

static bool is_attached(const struct gdb_stub *stub)
{
    return stub->connection.socket >= 0;
}

static enum gdb_wish answer_packet(struct gdb_stub *stub, const char *packet)
{
    char *reply;
    size_t size;
    FILE *out = alloc_text_stream(&reply, &size);
    enum gdb_wish wish = gdb_obey(&stub->session, packet, out);

    fclose(out);
    if (wish != GDB_RESUMES)
        gdb_send(&stub->connection, reply, size);
    stub->connection.is_acknowledged = !stub->session.wants_no_acknowledgements;
    free(reply);
    return wish;
}

static void stop(struct gdb_stub *stub, uint32_t thread_id, int signal, struct cost now)
{
    struct gdb_session *session = &stub->session;
    char packet[GDB_MAX_PACKET + 1];

    session->now = now;
    session->signal = signal;
    session->stopped_thread = session->chosen_thread = thread_id;
    session->stepping_thread = GDB_NO_THREAD;
    stub->signal_wanted = 0;

    enum gdb_wish wish = stub->is_awaited ? answer_packet(stub, "?") : GDB_STAYS;
    while (wish == GDB_STAYS)
        wish = gdb_receive(&stub->connection, packet) ? answer_packet(stub, packet) : GDB_DETACHES;

    session->changed = NULL;
    stub->is_awaited = true;
    if (wish == GDB_KILLS)
        stop_request_make(SIGKILL);
    if (wish != GDB_RESUMES)
        gdb_close(&stub->connection);
}

static bool has_breakpoint(const struct gdb_session *session, uint64_t first, uint64_t last)
{
    uint64_t mask = session->guest->arch->address_mask;

    ARRAY_FOR_EACH (breakpoint, &session->breakpoints) {
        if (*breakpoint >= (first & mask) && *breakpoint <= (last & mask))
            return true;
    }
    return false;
}

static bool watches(void *context, const struct block *block)
{
    const struct gdb_stub *stub = context;
    const struct gdb_session *session = &stub->session;
    uint64_t end = engine_clock(session->engine).instructions + block->insn_count;

    return is_attached(stub) &&
           (stub->signal_wanted || session->stepping_thread != GDB_NO_THREAD || session->watchpoints.count > 0 ||
            (session->stop_instruction > 0 && end > session->stop_instruction) ||
            has_breakpoint(session, block->location, block->insns[block->insn_count - 1].location));
}

static const struct watchpoint *find_changed(struct gdb_session *session, const struct guest_memory *memory)
{
    ARRAY_FOR_EACH (point, &session->watchpoints) {
        uint8_t bytes[GDB_MAX_WATCHED_BYTES];
        if (memory_read(memory, point->address, bytes, point->size) && memcmp(bytes, point->bytes, point->size) != 0) {
            memcpy(point->bytes, bytes, point->size);
            return point;
        }
    }
    return NULL;
}

static void before_insn(void *context, struct cost now)
{
    struct gdb_stub *stub = context;
    struct gdb_session *session = &stub->session;
    struct platform_thread thread = session->platform->operations->running_thread(session->platform);

    if (!is_attached(stub) || !gdb_find_thread(session, thread.id, &thread))
        return;

    const struct cpu *cpu = engine_thread_cpu(session->engine, thread.code);
    bool is_due = session->stop_instruction > 0 && now.instructions >= session->stop_instruction;
    if (is_due)
        session->stop_instruction = 0;
    session->changed = find_changed(session, cpu->memory);
    if (is_due || session->changed || session->stepping_thread == thread.id ||
        has_breakpoint(session, cpu->location, cpu->location))
        stop(stub, thread.id, SIGTRAP, now);
    else if (stub->signal_wanted)
        stop(stub, thread.id, stub->signal_wanted, now);
}

struct gdb_stub *gdb_stub_create(uint16_t port, void (*say)(const char *text), struct error *err)
{
    struct gdb_stub *stub = NEW(struct gdb_stub);

    stub->hooks = (struct engine_debugger){ watches, before_insn, stub };
    stub->say = say;
    if (gdb_listen(&stub->connection, port, err))
        return stub;
    gdb_stub_destroy(stub);
    return NULL;
}

void gdb_stub_destroy(struct gdb_stub *stub)
{
    if (!stub)
        return;
    gdb_close(&stub->connection);
    ARRAY_FREE(&stub->session.breakpoints);
    ARRAY_FREE(&stub->session.watchpoints);
    free(stub);
}

const struct engine_debugger *gdb_stub_hooks(struct gdb_stub *stub)
{
    return &stub->hooks;
}

void gdb_stub_attach(struct gdb_stub *stub, const struct platform *platform, struct engine *engine,
                     const struct guest *guest)
{
    char *text =
        alloc_printf("waiting for GDB; in gdb-multiarch, type: target remote localhost:%u", stub->connection.port);

    stub->session = (struct gdb_session){ platform, engine, .guest = guest };
    stub->say(text);
    free(text);
    gdb_accept(&stub->connection);
    stub->signal_wanted = SIGTRAP;
}

void gdb_stub_poll(struct gdb_stub *stub)
{
    if (is_attached(stub) && !stub->signal_wanted && gdb_has_input(&stub->connection))
        stub->signal_wanted = SIGINT;
}

void gdb_stub_report_death(void *context, uint32_t thread_id, int signal)
{
    struct gdb_stub *stub = context;

    if (is_attached(stub))
        stop(stub, thread_id, signal, engine_clock(stub->session.engine));
}

void gdb_stub_report_ending(struct gdb_stub *stub, struct run_ending ending)
{
    char packet[sizeof "W00"];

    if (ending.reason == ENDING_EXIT || ending.reason == ENDING_STOP_SYMBOL)
        snprintf(packet, sizeof packet, "W%02x", (uint8_t)ending.code);
    else
        snprintf(packet, sizeof packet, "X%02x",
                 (uint8_t)gdb_signal_number(ending.reason == ENDING_SIGNAL ? (int)ending.code : SIGKILL));
    if (is_attached(stub))
        gdb_send(&stub->connection, packet, strlen(packet));
}
