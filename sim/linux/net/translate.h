/* Addresses, options and control messages, between the guest's form and the host's. */
#pragma once

#include "sim/os/abi/tables.h"
#include "sim/posix/net/socket.h"

/*
 * What a value is made of, as a mask: bit N is set if its Nth 32-bit word is an integer, and so in the guest's byte
 * order. Other words, such as addresses, are bytes. FORM_TIME and FORM_TIME64 are no masks, and never reach
 * translate_value.
 */
enum value_form {
    FORM_BYTES = 0,
    FORM_INT = 1 << 0,
    FORM_TWO_INTS = 0x3,
    FORM_THREE_INTS = 0x7,
    FORM_EXTENDED_ERROR = 0xd, /* A struct sock_extended_err: an integer, four bytes, and two integers. */
    FORM_IP_GROUP = 1 << 2,    /* Two IPv4 addresses, then an interface. */
    FORM_IPV6_AND_INT = 1 << 4,
    FORM_TCP_INFO = 0x3fffffc, /* Eight bytes, then 24 integers. */
    FORM_TIME = 1 << 29,       /* A struct timeval or timespec of words. */
    FORM_TIME64 = 1 << 30,     /* A struct timeval or timespec of 64-bit numbers. */
};

/* The size of each of the two members of a FORM_TIME or FORM_TIME64. */
static inline unsigned translate_time_member_size(const struct thread *thread, enum value_form form)
{
    return form == FORM_TIME64 || word_size_of(thread) == 8 ? sizeof(int64_t) : sizeof(int32_t);
}

struct socket_option {
    struct guest_flag name;
    int level;
    enum value_form form;
};

/* The options that we know, ending with one that has no name. */
extern const struct socket_option socket_options[];

/* Null for an unknown option. Such an option must not reach the host, since it may hold a pointer or a descriptor. */
const struct socket_option *translate_find_option(enum abi_id abi, int level, uint32_t name);
/* Converts the value's integers between the guest's byte order and the host's, in either direction. */
void translate_value(const struct thread *thread, enum value_form form, uint8_t *value, size_t size);

int translate_read_address(struct thread *thread, uint64_t address, int64_t size, struct socket_address *host);
/* `size_address` points to the room that there is, and gets the address's whole size. */
int translate_write_address(struct thread *thread, uint64_t address, uint64_t size_address,
                            const struct socket_address *host);

int translate_read_control(struct thread *thread, uint64_t address, uint64_t size, struct socket_envelope *envelope);
/*
 * Writes the envelope's control messages, with a new descriptor for each file in it, and returns the bytes used. What
 * does not fit sets MSG_CTRUNC.
 */
uint64_t translate_write_control(struct thread *thread, uint64_t address, uint64_t room, bool closes_on_exec,
                                 struct socket_envelope *envelope);
