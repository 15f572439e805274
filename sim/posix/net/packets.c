/* Adds packets to a queue, and takes them off it whole or as a stream. */
#include "sim/posix/net/packets.h"

#include "sim/os/base/messages.h"
#include "sim/posix/base/state.h"
#include "sim/posix/net/host_socket.h"
#include "support/base/alloc.h"

enum {
    SMALLEST_STREAM_CAPACITY = 768,
};

static struct packet *packet_at(struct list_link *link)
{
    return link ? CONTAINER_OF(link, struct packet, link) : NULL;
}

static struct packet *add_empty(struct packet_queue *queue, size_t capacity)
{
    struct packet *packet = alloc_resize(NULL, sizeof *packet + capacity, 1);
    *packet = (struct packet){ .capacity = capacity };
    list_append(&queue->packets, &packet->link);
    queue->count++;
    return packet;
}

static void fill(struct packet_queue *queue, struct packet *packet, const void *bytes, size_t size)
{
    memcpy(packet->bytes + packet->size, bytes, size);
    packet->size += size;
    queue->size += size;
}

struct packet *packets_add(struct packet_queue *queue, const void *bytes, size_t size)
{
    struct packet *packet = add_empty(queue, size);
    fill(queue, packet, bytes, size);
    return packet;
}

void packets_add_to_stream(struct packet_queue *queue, const void *bytes, size_t size)
{
    struct packet *last = packet_at(queue->packets.last);
    if (!last || last->capacity - last->size < size)
        last = add_empty(queue, MAX(size, SMALLEST_STREAM_CAPACITY));
    fill(queue, last, bytes, size);
}

void packet_add_files(struct kernel *kernel, struct packet *packet, const struct socket_envelope *envelope)
{
    ARRAY_FOR_EACH (passed, &envelope->files)
        *ARRAY_PUSH(&packet->files) = file_retain(*passed);
    posix_kernel(kernel)->files_in_flight += envelope->files.count;
}

static void release_files(struct packet *packet)
{
    ARRAY_FOR_EACH (file, &packet->files) {
        posix_kernel((*file)->kernel)->files_in_flight--;
        file_release(*file);
    }
    ARRAY_FREE(&packet->files);
}

static void copy_files(const struct packet *packet, struct socket_envelope *envelope)
{
    ARRAY_FOR_EACH (file, &packet->files)
        *ARRAY_PUSH(&envelope->files) = file_retain(*file);
}

static void remove_packet(struct packet_queue *queue, struct packet *packet)
{
    queue->size -= packet->size - packet->taken;
    queue->count--;
    list_remove(&packet->link);
    release_files(packet);
    free(packet);
}

static void take_bytes(struct packet_queue *queue, struct packet *packet, size_t count)
{
    release_files(packet);
    packet->taken += count;
    queue->size -= count;
    if (packet->taken == packet->size)
        remove_packet(queue, packet);
}

size_t packets_read_stream(struct packet_queue *queue, const struct packet_read *read)
{
    struct packet *packet = packets_first(queue), *next;
    pid_t sender = packet ? packet->credentials.pid : 0;
    size_t done = 0, left_to_skip = read->skipped;

    for (; packet && read->envelope->files.count == 0; packet = next) {
        if ((done == read->size && left_to_skip == 0) || (read->is_one_sender && packet->credentials.pid != sender))
            break;
        size_t skipped = MIN(left_to_skip, packet->size - packet->taken), start = packet->taken + skipped;
        size_t count = MIN(read->size - done, packet->size - start);
        if (!(read->flags & MSG_TRUNC))
            memcpy(read->bytes + done, packet->bytes + start, count);
        done += count;
        left_to_skip -= skipped;
        copy_files(packet, read->envelope);
        next = packet_at(packet->link.next);
        if (!(read->flags & MSG_PEEK))
            take_bytes(queue, packet, skipped + count);
    }
    return done;
}

size_t packets_read_one(struct packet_queue *queue, const struct packet_read *read)
{
    struct packet *packet = packets_first(queue);
    size_t whole = packet->size;

    memcpy(read->bytes, packet->bytes, MIN(read->size, whole));
    copy_files(packet, read->envelope);
    read->envelope->address = packet->sender;
    read->envelope->flags |= read->size < whole ? MSG_TRUNC : 0;
    if (!(read->flags & MSG_PEEK))
        remove_packet(queue, packet);
    return read->flags & MSG_TRUNC ? whole : MIN(read->size, whole);
}

/* Sends the unread part of a packet through a host socket. */
static bool send_again(const struct packet *packet, int host_sender)
{
    struct socket_envelope envelope = { 0 };
    size_t size = packet->size - packet->taken;

    copy_files(packet, &envelope);
    int64_t sent = host_socket_send_through(host_sender, packet->bytes + packet->taken, size, &envelope);
    socket_envelope_free(&envelope);
    return sent == (int64_t)size;
}

void packets_drain(struct kernel *kernel, struct packet_queue *queue, int host_sender)
{
    for (struct packet *packet = packets_first(queue), *next; packet; packet = next) {
        next = packet_at(packet->link.next);
        if (host_sender >= 0 && !send_again(packet, host_sender))
            kernel_warn(kernel, "data that waited in a socket was lost as a host program took it over");
        remove_packet(queue, packet);
    }
}
