/* The loopback interface, by netdevice(7), rtnetlink(7) and proc(5). */
#pragma once

#include "common.h"

#include <ifaddrs.h>
#include <linux/rtnetlink.h>
#include <net/if.h>
#include <net/if_arp.h>

static int is_loopback_address(const struct sockaddr *given)
{
    const struct sockaddr_in *ipv4 = (const void *)given;
    return given && given->sa_family == AF_INET && ipv4->sin_addr.s_addr == htonl(INADDR_LOOPBACK);
}

static void listing(void)
{
    struct ifaddrs *list = NULL, *entry;
    char name[IFNAMSIZ];
    CHECK(getifaddrs(&list) == 0);
    for (entry = list; entry && !is_loopback_address(entry->ifa_addr);)
        entry = entry->ifa_next;
    CHECK(entry && strcmp(entry->ifa_name, "lo") == 0 && (entry->ifa_flags & IFF_LOOPBACK));
    CHECK(entry && ((struct sockaddr_in *)entry->ifa_netmask)->sin_addr.s_addr == inet_addr("255.0.0.0"));
    CHECK(if_nametoindex("lo") == 1 && if_indextoname(1, name) && strcmp(name, "lo") == 0);
    CHECK(if_nametoindex("none") == 0 && errno == ENODEV);
}

static void requests(void)
{
    int fd = socket(AF_INET, SOCK_DGRAM, 0);
    struct ifreq request = { .ifr_name = "lo" }, all[64];
    struct ifconf configuration = { sizeof all, .ifc_req = all };
    CHECK(ioctl(fd, SIOCGIFFLAGS, &request) == 0 && request.ifr_flags == (IFF_UP | IFF_LOOPBACK | IFF_RUNNING));
    CHECK(ioctl(fd, SIOCGIFMTU, &request) == 0 && request.ifr_mtu == 65536);
    CHECK(ioctl(fd, SIOCGIFHWADDR, &request) == 0 && request.ifr_hwaddr.sa_family == ARPHRD_LOOPBACK);
    CHECK(ioctl(fd, SIOCGIFADDR, &request) == 0 && is_loopback_address(&request.ifr_addr));
    CHECK(ioctl(fd, SIOCGIFCONF, &configuration) == 0 && configuration.ifc_len % sizeof request == 0);
    CHECK(configuration.ifc_len > 0 && strcmp(all[0].ifr_name, "lo") == 0 && is_loopback_address(&all[0].ifr_addr));
    CHECK_FAILS(ioctl(fd, SIOCGIFCONF, NULL), EFAULT);
}

static void routing_messages(void)
{
    int fd = socket(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE);
    struct sockaddr_nl name;
    struct {
        struct nlmsghdr header;
        struct rtmsg route;
        struct rtattr attribute;
        in_addr_t destination;
    } question = {
        { sizeof question, RTM_GETROUTE, NLM_F_REQUEST, 77 },
        { AF_INET, 32 },
        { 8, RTA_DST },
        inet_addr("127.0.0.5"),
    };
    struct nlmsghdr answer[64];
    CHECK(write(fd, &question, sizeof question) == sizeof question && read(fd, answer, sizeof answer) > 0);
    CHECK(getsockname(fd, (void *)&name, &(socklen_t){ sizeof name }) == 0 && answer->nlmsg_pid == name.nl_pid);
    CHECK(answer->nlmsg_type == RTM_NEWROUTE && answer->nlmsg_seq == 77);
    CHECK(((struct rtmsg *)NLMSG_DATA(answer))->rtm_type == RTN_LOCAL);

    struct {
        struct nlmsghdr header;
        struct ifinfomsg link;
    } missing = { { sizeof missing, RTM_GETLINK, NLM_F_REQUEST }, { .ifi_index = INT32_MAX } };
    CHECK(write(fd, &missing, sizeof missing) == sizeof missing && read(fd, answer, sizeof answer) > 0);
    CHECK(answer->nlmsg_type == NLMSG_ERROR && ((struct nlmsgerr *)NLMSG_DATA(answer))->error == -ENODEV);
}

static int has_line_with(const char *path, const char *text)
{
    char line[256];
    FILE *file = fopen(path, "r");
    while (file && fgets(line, sizeof line, file))
        if (strstr(line, text))
            return 1;
    return 0;
}

static void interfaces(void)
{
    char entry[32];
    snprintf(entry, sizeof entry, ":%04X 00000000:0000 0A ", port_of(listening("127.0.0.1")));
    CHECK(has_line_with("/proc/net/tcp", entry) && has_line_with("/proc/net/dev", "lo:"));
    CHECK(has_line_with("/sys/class/net/lo/mtu", "65536") && has_line_with("/proc/sys/net/core/somaxconn", "\n"));
    listing();
    requests();
    routing_messages();
}
