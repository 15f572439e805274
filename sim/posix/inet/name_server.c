/* Reads queries and writes answers as RFC 1035 has them. */
#include "sim/posix/inet/name_server.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <resolv.h>

enum {
    /* In the header. */
    FLAGS_OFFSET = 2,
    QUESTIONS_OFFSET = 4,
    ANSWERS_OFFSET = 6,
    RESPONSE_FLAGS = 0x8180, /* A response, with recursion desired and available. */

    NAME_OF_QUESTION = 0xc000 | NS_HFIXEDSZ, /* A pointer, which stands for that name. */
    LONGEST_RECORD = 2 + NS_RRFIXEDSZ + NS_IN6ADDRSZ,
    LONGEST_RELAYED_ANSWER = 4096,
};

bool name_server_is_at(const struct endpoint *endpoint)
{
    struct endpoint own = { address_from_ipv4((struct in_addr){ inet_addr(NAME_SERVER_ADDRESS) }), NS_DEFAULTPORT, 0 };
    return endpoint_equals(endpoint, &own);
}

static void put(byte_list *answer, unsigned size, uint32_t number)
{
    uint8_t bytes[sizeof number];
    write_uint(bytes, size, true, number);
    writer_bytes(answer, bytes, size);
}

static void put_record(byte_list *answer, unsigned type, const struct addrinfo *found)
{
    struct socket_address address;
    memcpy(&address.storage, found->ai_addr, found->ai_addrlen);
    size_t size = type == ns_t_a ? NS_INADDRSZ : NS_IN6ADDRSZ;

    put(answer, 2, NAME_OF_QUESTION);
    put(answer, 2, type);
    put(answer, 2, ns_c_in);
    put(answer, 4, 0); /* The time to live. */
    put(answer, 2, size);
    writer_bytes(answer, type == ns_t_a ? (const void *)&address.ipv4.sin_addr : &address.ipv6.sin6_addr, size);
}

/* getaddrinfo also knows the host's /etc/hosts and its search domains. Returns the code of the response. */
static int add_addresses(byte_list *answer, const char *name, unsigned type)
{
    struct addrinfo hints = { .ai_socktype = SOCK_STREAM }, *list;
    unsigned count = 0;
    int error = getaddrinfo(name, NULL, &hints, &list);
    if (error != 0)
        return error == EAI_NONAME || error == EAI_NODATA ? ns_r_nxdomain : ns_r_servfail;

    for (const struct addrinfo *found = list; found; found = found->ai_next) {
        if (found->ai_family == (type == ns_t_a ? AF_INET : AF_INET6) &&
            answer->count + LONGEST_RECORD <= NS_PACKETSZ) {
            put_record(answer, type, found);
            count++;
        }
    }
    freeaddrinfo(list);
    write_uint(answer->items + ANSWERS_OFFSET, 2, true, count);
    return ns_r_noerror;
}

/* Passes the query to the host's own name server. */
static bool relay(const uint8_t *query, size_t size, byte_list *answer)
{
    uint8_t bytes[LONGEST_RELAYED_ANSWER];
    int count = res_send(query, (int)size, bytes, sizeof bytes);
    if (count > 0)
        writer_bytes(answer, bytes, MIN((size_t)count, sizeof bytes));
    return count > 0;
}

void name_server_answer(const uint8_t *query, size_t size, byte_list *answer)
{
    char name[NS_MAXDNAME];
    int name_size = size > NS_HFIXEDSZ ? dn_expand(query, query + size, query + NS_HFIXEDSZ, name, sizeof name) : -1;
    if (name_size < 0 || (size_t)name_size + NS_QFIXEDSZ > size - NS_HFIXEDSZ)
        return;

    unsigned type = read_uint(query + NS_HFIXEDSZ + name_size, 2, true);
    bool wants_addresses = type == ns_t_a || type == ns_t_aaaa;
    if (!wants_addresses && relay(query, size, answer))
        return;

    writer_bytes(answer, query, NS_HFIXEDSZ + name_size + NS_QFIXEDSZ);
    memset(answer->items + QUESTIONS_OFFSET, 0, NS_HFIXEDSZ - QUESTIONS_OFFSET);
    write_uint(answer->items + QUESTIONS_OFFSET, 2, true, 1);
    int code = wants_addresses ? add_addresses(answer, name, type) : ns_r_servfail;
    write_uint(answer->items + FLAGS_OFFSET, 2, true, RESPONSE_FLAGS | code);
}
