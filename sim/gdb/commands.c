/* The packets are in GDB's manual, under "Remote Protocol". An empty reply says that one is not supported. */
#include <inttypes.h>
#include <signal.h>
#include <string.h>

#include "sim/gdb/registers.h"
#include "sim/gdb/session.h"
#include "support/base/alloc.h"
#include "support/text/strings.h"

#define OK "OK"
#define ERROR "E01"

enum {
    LAST_SIGNAL = 64,
    MAX_CALLS_LISTED = GDB_MAX_PACKET / (2 * sizeof "0x0123456789abcdef\n"), /* A reply takes two digits a byte. */
};

struct request {
    struct gdb_session *session;
    const char *packet;
    const char *rest; /* Of the packet, after the command's name. */
    FILE *reply;
    struct platform_thread thread; /* The chosen one. */
    struct cpu *cpu;
    enum gdb_wish wish;
};

int gdb_signal_number(int signal)
{
    static const uint8_t differing[] = {
        [SIGBUS] = 10,  [SIGUSR1] = 30, [SIGUSR2] = 31, [SIGCHLD] = 20, [SIGCONT] = 19, [SIGSTOP] = 17,
        [SIGTSTP] = 18, [SIGURG] = 16,  [SIGIO] = 23,   [SIGPWR] = 32,  [SIGSYS] = 12,
    };
    const int unknown = 143, real_time_32 = 77, real_time_33 = 45, real_time_64 = 78;

    if (signal == SIGSTKFLT || signal > LAST_SIGNAL)
        return unknown;
    if ((size_t)signal < COUNT(differing))
        return differing[signal] ? differing[signal] : signal;
    return signal == 32 ? real_time_32 : signal == LAST_SIGNAL ? real_time_64 : real_time_33 + signal - 33;
}

/* 0 if Linux has no such signal. */
static int linux_signal_number(uint64_t number)
{
    int signal = LAST_SIGNAL;

    while (signal > 0 && (uint64_t)gdb_signal_number(signal) != number)
        signal--;
    return signal;
}

bool gdb_find_thread(const struct gdb_session *session, uint32_t id, struct platform_thread *thread)
{
    for (size_t i = 0; session->platform->operations->thread_at(session->platform, i, thread); i++) {
        if (thread->id == id)
            return true;
    }
    return false;
}

void gdb_write_stop_reply(const struct gdb_session *session, FILE *reply)
{
    fprintf(reply, "T%02xthread:%" PRIx32 ";", gdb_signal_number(session->signal), session->stopped_thread);
    if (session->hit.reason)
        fprintf(reply, "%s:%" PRIx64 ";", session->hit.reason, session->hit.address);
}

/* Passes the separator after it, too. */
static uint64_t take_number(struct request *r)
{
    char *end;
    uint64_t number = strtoull(r->rest, &end, 16);

    r->rest = end + (*end != '\0');
    return number;
}

static void answer(struct request *r, bool is_done)
{
    fputs(is_done ? OK : ERROR, r->reply);
}

static void report_stop(struct request *r)
{
    gdb_write_stop_reply(r->session, r->reply);
}

static void read_registers(struct request *r)
{
    for (uint64_t number = 0; gdb_print_register(r->cpu, number, r->reply);)
        number++;
}

static void write_registers(struct request *r)
{
    for (uint64_t number = 0; r->rest && *r->rest; number++)
        r->rest = gdb_parse_register(r->cpu, number, r->rest);
    answer(r, r->rest);
}

static void read_register(struct request *r)
{
    if (!gdb_print_register(r->cpu, take_number(r), r->reply))
        answer(r, false);
}

static void write_register(struct request *r)
{
    uint64_t number = take_number(r);
    answer(r, gdb_parse_register(r->cpu, number, r->rest));
}

static void read_memory(struct request *r)
{
    uint8_t bytes[GDB_MAX_PACKET / 2];
    uint64_t address = take_number(r), wanted = take_number(r);
    uint64_t size = memory_span(r->cpu->memory, address, MIN(wanted, sizeof bytes), MEMORY_READ);

    if (size > 0 && memory_read(r->cpu->memory, address, bytes, size))
        gdb_write_hex(bytes, size, r->reply);
    else
        answer(r, false);
}

/* As with ptrace, a private page may be written although the guest could not. */
static bool force_byte(struct guest_memory *memory, uint64_t address, uint8_t byte)
{
    const struct memory_region *region = memory_region_at(memory, address);
    uint64_t page = align_down(address, MEMORY_PAGE_SIZE);

    if (!region || (region->access & MEMORY_WRITE))
        return memory_write(memory, address, &byte, 1);

    unsigned access = region->access;
    return memory_protect(memory, page, MEMORY_PAGE_SIZE, access | MEMORY_WRITE) &&
           memory_write(memory, address, &byte, 1) && memory_protect(memory, page, MEMORY_PAGE_SIZE, access);
}

static void write_memory(struct request *r)
{
    uint8_t bytes[GDB_MAX_PACKET / 2];
    uint64_t address = take_number(r), size = take_number(r);
    bool is_done = size <= sizeof bytes && gdb_read_hex(r->rest, bytes, size);

    for (uint64_t i = 0; is_done && i < size; i++)
        is_done = force_byte(r->cpu->memory, address + i, bytes[i]);
    if (is_done && size > 0)
        engine_invalidate(r->session->engine, engine_thread_space(r->thread.code), address, address + size);
    answer(r, is_done);
}

static void insert_breakpoint(struct request *r)
{
    *ARRAY_PUSH(&r->session->breakpoints) = take_number(r) & r->session->guest->arch->address_mask;
    answer(r, true);
}

static void remove_breakpoint(struct request *r)
{
    struct gdb_session *session = r->session;
    uint64_t address = take_number(r) & session->guest->arch->address_mask;

    ARRAY_FOR_EACH (breakpoint, &session->breakpoints) {
        if (*breakpoint == address) {
            *breakpoint = session->breakpoints.items[--session->breakpoints.count];
            break;
        }
    }
    answer(r, true);
}

static struct watchpoint take_watchpoint(struct request *r)
{
    struct watchpoint point = { .kind = r->packet[1] - '0' };

    point.address = take_number(r);
    point.size = take_number(r);
    return point;
}

static void insert_watchpoint(struct request *r)
{
    watchpoints_add(&r->session->watchpoints, take_watchpoint(r), r->cpu->memory);
    answer(r, true);
}

static void remove_watchpoint(struct request *r)
{
    watchpoints_remove(&r->session->watchpoints, take_watchpoint(r));
    answer(r, true);
}

static void plan_signal(struct gdb_session *session, const char *number, uint32_t thread_id)
{
    session->signal_to_send = linux_signal_number(strtoull(number, NULL, 16));
    session->signalled_thread = thread_id;
}

static void go_on(struct request *r)
{
    r->wish = GDB_RESUMES;
}

static void step(struct request *r)
{
    r->session->stepping_thread = r->thread.id;
    r->wish = GDB_RESUMES;
}

static void go_on_with_signal(struct request *r)
{
    plan_signal(r->session, r->rest, r->thread.id);
    go_on(r);
}

static void step_with_signal(struct request *r)
{
    plan_signal(r->session, r->rest, r->thread.id);
    step(r);
}

/* The other threads keep their turns whatever GDB asks, or debugging would change the counts. */
static void resume_threads(struct request *r)
{
    for (const char *next = strchr(r->rest, ';'); next; next = strchr(next + 1, ';')) {
        const char *action = next + 1, *colon = action + strcspn(action, ":;");
        long id = *colon == ':' ? strtol(colon + 1, NULL, 16) : 0;
        uint32_t thread_id = id > 0 ? (uint32_t)id : r->session->stopped_thread;
        if (action[0] == 's' || action[0] == 'S')
            r->session->stepping_thread = thread_id;
        if (action[0] == 'C' || action[0] == 'S')
            plan_signal(r->session, action + 1, thread_id);
    }
    r->wish = GDB_RESUMES;
}

static void detach(struct request *r)
{
    answer(r, true);
    r->wish = GDB_DETACHES;
}

static void kill_program(struct request *r)
{
    answer(r, true);
    r->wish = GDB_KILLS;
}

static void choose_thread(struct request *r)
{
    struct platform_thread thread;
    uint32_t id = take_number(r);

    r->session->chosen_thread = gdb_find_thread(r->session, id, &thread) ? id : r->session->stopped_thread;
    answer(r, true);
}

static void check_thread(struct request *r)
{
    struct platform_thread thread;
    answer(r, gdb_find_thread(r->session, take_number(r), &thread));
}

static void name_stopped_thread(struct request *r)
{
    fprintf(r->reply, "QC%" PRIx32, r->session->stopped_thread);
}

static void describe_thread(struct request *r)
{
    struct platform_thread thread;

    if (gdb_find_thread(r->session, take_number(r), &thread))
        gdb_write_hex(thread.name, strlen(thread.name), r->reply);
}

static void list_threads(struct request *r)
{
    const struct platform *platform = r->session->platform;
    struct platform_thread thread;

    for (size_t i = 0; platform->operations->thread_at(platform, i, &thread); i++)
        fprintf(r->reply, "%c%" PRIx32, i == 0 ? 'm' : ',', thread.id);
}

static void send_part(struct request *r, const void *bytes, size_t size)
{
    uint64_t offset = take_number(r), length = take_number(r);

    offset = MIN(offset, size);
    length = MIN(length, size - offset);
    fputc(offset + length < size ? 'm' : 'l', r->reply);
    if (length > 0)
        fwrite((const char *)bytes + offset, 1, length, r->reply);
}

static void send_description(struct request *r)
{
    char *text;
    size_t size;
    FILE *out = alloc_text_stream(&text, &size);

    gdb_describe_registers(r->session->guest, out);
    fclose(out);
    send_part(r, text, size);
    free(text);
}

static void send_auxiliary_vector(struct request *r)
{
    send_part(r, r->thread.auxiliary_vector, r->thread.auxiliary_vector_size);
}

static void stop_acknowledging(struct request *r)
{
    r->session->wants_no_acknowledgements = true;
    answer(r, true);
}

/* N is written as for --max-instructions. A long double holds every 64-bit number. */
static void plan_stop(struct gdb_session *session, const char *text, FILE *out)
{
    char *end;
    long double count = strtold(text, &end);

    if (*end || !(count >= 1 && count <= UINT64_MAX) || (uint64_t)count != count) {
        fputs("Give a whole number of instructions from 1 up, as in: monitor stop-at 2e9\n", out);
        return;
    }
    session->stop_instruction = (uint64_t)count;
    fprintf(out, "It will stop once %" PRIu64 " instructions have run.\n", session->stop_instruction);
}

static void run_monitor_command(struct request *r, const char *command, FILE *out)
{
    struct gdb_session *session = r->session;
    const char *stop_at = "stop-at ";

    if (strcmp(command, "clock") == 0) {
        fprintf(out, "%" PRIu64 " cycles, %" PRIu64 " instructions\n", session->now.cycles, session->now.instructions);
    } else if (strcmp(command, "calls") == 0) {
        fprintf(out, "%zu open calls\n", engine_call_depth(r->thread.code));
        for (size_t i = 0; i < MIN(engine_call_depth(r->thread.code), MAX_CALLS_LISTED); i++)
            fprintf(out, "0x%" PRIx64 "\n", align_up(engine_call_site(r->thread.code, i), 2));
    } else if (starts_with(command, stop_at)) {
        plan_stop(session, command + strlen(stop_at), out);
    } else {
        fputs("monitor clock      The cycles and instructions so far\n"
              "monitor calls      The return addresses of the open calls, as sim saw them made\n"
              "monitor stop-at N  Stop once N instructions have run\n",
              out);
    }
}

static void monitor(struct request *r)
{
    char command[GDB_MAX_PACKET / 2 + 1] = "", *text;
    size_t size;
    FILE *out = alloc_text_stream(&text, &size);

    gdb_read_hex(r->rest, command, strlen(r->rest) / 2);
    run_monitor_command(r, command, out);
    fclose(out);
    gdb_write_hex(text, size, r->reply);
    free(text);
}

/* The first whose name starts the packet has it. */
static const struct {
    const char *name;
    void (*obey)(struct request *r);
    const char *reply; /* If there is nothing to do. */
} commands[] = {
    /* clang-format off */
    { "?",                               .obey = report_stop },
    { "g",                               .obey = read_registers },
    { "G",                               .obey = write_registers },
    { "p",                               .obey = read_register },
    { "P",                               .obey = write_register },
    { "m",                               .obey = read_memory },
    { "M",                               .obey = write_memory },
    { "Z0,",                             .obey = insert_breakpoint },
    { "Z1,",                             .obey = insert_breakpoint },
    { "Z2,",                             .obey = insert_watchpoint },
    { "Z3,",                             .obey = insert_watchpoint },
    { "Z4,",                             .obey = insert_watchpoint },
    { "z0,",                             .obey = remove_breakpoint },
    { "z1,",                             .obey = remove_breakpoint },
    { "z2,",                             .obey = remove_watchpoint },
    { "z3,",                             .obey = remove_watchpoint },
    { "z4,",                             .obey = remove_watchpoint },
    { "c",                               .obey = go_on },
    { "C",                               .obey = go_on_with_signal },
    { "s",                               .obey = step },
    { "S",                               .obey = step_with_signal },
    { "vCont?",                          .reply = "vCont;c;C;s;S" },
    { "vCont",                           .obey = resume_threads },
    { "D",                               .obey = detach },
    { "k",                               .obey = kill_program },
    { "vKill",                           .obey = kill_program },
    { "Hg",                              .obey = choose_thread },
    { "Hc",                              .reply = OK },
    { "T",                               .obey = check_thread },
    { "qCRC",                            .reply = "" },
    { "qC",                              .obey = name_stopped_thread },
    { "qThreadExtraInfo,",               .obey = describe_thread },
    { "qfThreadInfo",                    .obey = list_threads },
    { "qsThreadInfo",                    .reply = "l" },
    { "qAttached",                       .reply = "0" },
    { "qSupported",                      .reply = "PacketSize=4000;QStartNoAckMode+;qXfer:features:read+;"
                                                  "qXfer:auxv:read+;vContSupported+" },
    { "qXfer:features:read:target.xml:", .obey = send_description },
    { "qXfer:auxv:read::",               .obey = send_auxiliary_vector },
    { "qRcmd,",                          .obey = monitor },
    { "QStartNoAckMode",                 .obey = stop_acknowledging },
    /* clang-format on */
};

_Static_assert(GDB_MAX_PACKET == 0x4000, "qSupported gives it");

enum gdb_wish gdb_obey(struct gdb_session *session, const char *packet, FILE *reply)
{
    struct request request = { session, packet, .reply = reply, .wish = GDB_STAYS };

    if (!gdb_find_thread(session, session->chosen_thread, &request.thread))
        return GDB_DETACHES;
    request.cpu = engine_thread_cpu(session->engine, request.thread.code);

    for (size_t i = 0; i < COUNT(commands); i++) {
        if (!starts_with(packet, commands[i].name))
            continue;
        request.rest = packet + strlen(commands[i].name);
        if (commands[i].obey)
            commands[i].obey(&request);
        else
            fputs(commands[i].reply, reply);
        break;
    }
    return request.wish;
}
