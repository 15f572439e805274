/*
 * The bytes of a simulated TCP connection. One queue, at the receiver, stands for both ends' buffers: its first bytes
 * are in the receive buffer, and any beyond that buffer's size are still in the sender's.
 */
#pragma once

#include "sim/posix/tcp/tcp_socket.h"

/* The operation `send`, without MSG_FASTOPEN. */
int64_t tcp_stream_send(struct thread *thread, struct tcp_socket *socket, const void *bytes, size_t size, int flags);

/* The operation `receive`. */
int64_t tcp_stream_receive(struct thread *thread, struct file *file, void *bytes, size_t size, int flags,
                           struct socket_envelope *envelope);

/* Which of POLLIN, POLLPRI and POLLOUT the buffers allow. */
unsigned tcp_stream_poll(struct tcp_socket *socket);

/* For FIONREAD. */
size_t tcp_stream_readable_size(const struct tcp_socket *socket);

/* What the socket has in its send buffer. */
size_t tcp_stream_unsent_size(const struct tcp_socket *socket);

/* Whether the urgent byte is the next. */
bool tcp_stream_is_at_mark(const struct tcp_socket *socket);

/* The most bytes in a segment, were there any. */
unsigned tcp_stream_segment_size(const struct tcp_socket *socket);
