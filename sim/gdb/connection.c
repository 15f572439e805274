/* The socket to GDB, and the framing of packets: `$`, the data, `#`, and a checksum of two digits. */
#include "sim/gdb/connection.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "sim/host/stop_request.h"
#include "support/base/alloc.h"

static void enable_socket_option(int fd, int level, int option)
{
    int yes = 1;
    setsockopt(fd, level, option, &yes, sizeof yes);
}

bool gdb_listen(struct gdb_connection *connection, uint16_t port, struct error *err)
{
    struct sockaddr_in address = { AF_INET, htons(port), .sin_addr = { htonl(INADDR_LOOPBACK) } };
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);

    *connection = (struct gdb_connection){ listener, .socket = -1, .sends_acknowledgements = true };
    enable_socket_option(listener, SOL_SOCKET, SO_REUSEADDR);
    if (bind(listener, (struct sockaddr *)&address, size) != 0 || listen(listener, 1) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0)
        return error_set(err, "--gdb: cannot listen on port %u (%s); choose another, or 0 for any free one", port,
                         strerror(errno));
    connection->port = ntohs(address.sin_port);
    return true;
}

bool gdb_accept(struct gdb_connection *connection)
{
    do
        connection->socket = accept4(connection->listener, NULL, NULL, SOCK_CLOEXEC);
    while (connection->socket < 0 && stop_request_allows_retry());

    close(connection->listener);
    connection->listener = -1;
    enable_socket_option(connection->socket, IPPROTO_TCP, TCP_NODELAY);
    return connection->socket >= 0;
}

/* Waits for a byte. Returns EOF if GDB has gone, or the run is asked to stop. */
static int next_byte(struct gdb_connection *connection)
{
    while (connection->next == connection->count) {
        ssize_t count = read(connection->socket, connection->received, sizeof connection->received);
        if (count == 0 || (count < 0 && !stop_request_allows_retry()))
            return EOF;
        connection->next = 0;
        connection->count = count < 0 ? 0 : count;
    }
    return (unsigned char)connection->received[connection->next++];
}

static void send_all(const struct gdb_connection *connection, const char *bytes, size_t size)
{
    while (size > 0) {
        ssize_t sent = send(connection->socket, bytes, size, MSG_NOSIGNAL);
        if (sent < 0 && !stop_request_allows_retry())
            return;
        if (sent > 0) {
            bytes += sent;
            size -= sent;
        }
    }
}

/* TCP has checked the bytes, so the checksum is skipped. A packet that is too long is left empty. */
bool gdb_receive(struct gdb_connection *connection, char packet[GDB_MAX_PACKET + 1])
{
    size_t length = 0;
    int byte;

    while ((byte = next_byte(connection)) != EOF && byte != '$')
        continue;
    for (; (byte = next_byte(connection)) != EOF && byte != '#'; length++) {
        if (length < GDB_MAX_PACKET)
            packet[length] = (char)byte;
    }
    packet[length <= GDB_MAX_PACKET ? length : 0] = '\0';
    for (unsigned digit = 0; digit < 2 && byte != EOF; digit++)
        byte = next_byte(connection);
    if (byte != EOF && connection->sends_acknowledgements)
        send_all(connection, "+", 1);
    return byte != EOF;
}

void gdb_send(struct gdb_connection *connection, const char *bytes, size_t size)
{
    const char escape = '}', escaped_bit = 0x20;
    char *packet = alloc_zeroed(2 * size + sizeof "$#00", 1), *end = packet;
    uint8_t checksum = 0;

    *end++ = '$';
    for (const char *next = bytes; next < bytes + size; next++) {
        bool is_special = *next != '\0' && strchr("$#}*", *next);
        if (is_special)
            *end++ = escape;
        *end++ = (char)(is_special ? *next ^ escaped_bit : *next);
    }
    for (const char *next = packet + 1; next < end; next++)
        checksum += *next;
    end += sprintf(end, "#%02x", checksum);
    send_all(connection, packet, end - packet);
    free(packet);
}

bool gdb_has_input(const struct gdb_connection *connection)
{
    struct pollfd watched = { connection->socket, .events = POLLIN };
    return connection->next < connection->count || poll(&watched, 1, 0) > 0;
}

void gdb_close(struct gdb_connection *connection)
{
    if (connection->listener >= 0)
        close(connection->listener);
    if (connection->socket >= 0)
        close(connection->socket);
    connection->listener = connection->socket = -1;
}
