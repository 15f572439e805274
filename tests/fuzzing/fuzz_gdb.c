/* The input's first byte chooses a guest. Each line after it goes to the stub as a packet, or as it is after a `!`. */
#include <netinet/in.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/base/alloc.h"
#include "tests/fuzzing/fuzzing.h"

static struct {
    const uint8_t *next, *end;
    int socket;
    pthread_t reader;
} client;

static void write_packet(const uint8_t *line, size_t size, FILE *out)
{
    uint8_t checksum = 0;

    if (size > 0 && line[0] == '!') {
        fwrite(line + 1, 1, size - 1, out);
        return;
    }
    for (size_t i = 0; i < size; i++)
        checksum += line[i];
    fputc('$', out);
    fwrite(line, 1, size, out);
    fprintf(out, "#%02x+", checksum);
}

static void *drain_replies(void *unused)
{
    char replies[4096];

    while (read(client.socket, replies, sizeof replies) > 0)
        continue;
    return unused;
}

/* The stub's first message ends with its port, and it then waits. */
static void connect_and_send(const char *message)
{
    if (client.socket >= 0)
        return;

    uint16_t port = strtoul(strrchr(message, ':') + 1, NULL, 10);
    struct sockaddr_in address = { AF_INET, htons(port), { htonl(INADDR_LOOPBACK) }, { 0 } };
    client.socket = socket(AF_INET, SOCK_STREAM, 0);
    REQUIRE(connect(client.socket, (struct sockaddr *)&address, sizeof address) == 0);

    FILE *out = fdopen(dup(client.socket), "w");
    while (client.next < client.end) {
        const uint8_t *newline = memchr(client.next, '\n', client.end - client.next);
        write_packet(client.next, (newline ? newline : client.end) - client.next, out);
        client.next = newline ? newline + 1 : client.end;
    }
    fclose(out);
    shutdown(client.socket, SHUT_WR);
    REQUIRE(pthread_create(&client.reader, NULL, drain_replies, NULL) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const guests[] = { "/guests/work-armel", "/guests/work-arm64", "/guests/work-powerpc",
                                          "/guests/work-ppc64el", "/guests/work-m3" };

    if (size == 0)
        return 0;

    struct run_settings settings = settings_for_guest(guests[data[0] % COUNT(guests)]);
    settings.supervision.gdb.is_wanted = true;
    settings.machine.process.warn = connect_and_send;
    client.next = data + 1;
    client.end = data + size;
    client.socket = -1;

    run_guest(&settings);
    REQUIRE(client.socket >= 0);
    pthread_join(client.reader, NULL);
    close(client.socket);
    return 0;
}
