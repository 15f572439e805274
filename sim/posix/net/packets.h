/* The data that waits in a simulated socket of any family. A stream socket joins and splits packets as it is read. */
#pragma once

#include "sim/posix/net/socket.h"

/* What IP tells the receiver of a datagram, if it asks. */
struct packet_arrival {
    struct in6_addr destination; /* An IPv4 address is mapped. */
    int interface;
    uint8_t hop_limit, traffic_class;
};

struct packet {
    struct list_link link;
    struct socket_address sender;
    union {
        struct ucred credentials; /* In a Unix socket. */
        struct packet_arrival arrival;
    };
    struct timespec time; /* When a datagram arrived. */
    ARRAY(struct file *) files;
    size_t size, capacity;
    size_t taken; /* How many of its bytes a stream socket has read. */
    uint8_t bytes[];
};

/* A zeroed queue is empty. */
struct packet_queue {
    struct list packets;
    size_t count;
    size_t size; /* Of the bytes that have not been read. */
};

/* Null if the queue is empty. */
static inline struct packet *packets_first(const struct packet_queue *queue)
{
    return queue->packets.first ? CONTAINER_OF(queue->packets.first, struct packet, link) : NULL;
}

/* What the queue counts for against the size of a buffer. Each packet has an overhead, so empty ones fill it too. */
static inline size_t packets_charge(const struct packet_queue *queue, size_t overhead)
{
    return queue->size + queue->count * overhead;
}

/* Adds a packet with a copy of the bytes. The caller fills in the rest. */
struct packet *packets_add(struct packet_queue *queue, const void *bytes, size_t size);

/* Adds bytes to a stream that keeps nothing else of a send, so that small sends can share a packet. */
void packets_add_to_stream(struct packet_queue *queue, const void *bytes, size_t size);

/* Passes the envelope's files with the packet. */
void packet_add_files(struct kernel *kernel, struct packet *packet, const struct socket_envelope *envelope);

/* One read from a queue. */
struct packet_read {
    uint8_t *bytes;
    size_t size;
    int flags; /* MSG_PEEK and MSG_TRUNC count. */
    struct socket_envelope *envelope;

    /* ---- For a stream ---- */
    size_t skipped;     /* The bytes to pass over first. */
    bool is_one_sender; /* It stops before a packet from another process than the first one's. */
};

/* Reads on through the packets, but stops after one that carries files. MSG_TRUNC discards the bytes. */
size_t packets_read_stream(struct packet_queue *queue, const struct packet_read *read);

/* Reads the first packet, which must exist, and its sender's address. With MSG_TRUNC it gives the whole size. */
size_t packets_read_one(struct packet_queue *queue, const struct packet_read *read);

/* Empties the queue. Unless `host_sender` is -1, its packets are sent through that. */
void packets_drain(struct kernel *kernel, struct packet_queue *queue, int host_sender);
