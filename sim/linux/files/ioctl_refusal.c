/* Names the requests of ioctl that are not implemented, and decides which deserve a warning. */
#include "sim/linux/files/ioctl_refusal.h"

#include <inttypes.h>

#include "sim/os/abi/tables.h"
#include "sim/os/base/messages.h"

/* clang-format off */
#define REQUEST(name, subject, ...) { #name, IOCTL_FOR_##subject, { __VA_ARGS__ } }

const struct ioctl_name ioctl_names[] = {
    REQUEST(TIOCSTI,                       TERMINAL,      EVERYWHERE(0x5412)),
    REQUEST(TIOCCONS,                      TERMINAL,      EVERYWHERE(0x541d)),
    REQUEST(TIOCSETD,                      TERMINAL,      EVERYWHERE(0x5423)),
    REQUEST(TIOCSBRK,                      TERMINAL,      EVERYWHERE(0x5427)),
    REQUEST(TIOCCBRK,                      TERMINAL,      EVERYWHERE(0x5428)),
    REQUEST(TIOCGSERIAL,                   TERMINAL,      EVERYWHERE(0x541e)),
    REQUEST(TIOCSSERIAL,                   TERMINAL,      EVERYWHERE(0x541f)),
    REQUEST(TIOCGRS485,                    TERMINAL,      EVERYWHERE(0x542e)),
    REQUEST(TIOCSRS485,                    TERMINAL,      EVERYWHERE(0x542f)),
    REQUEST(TIOCMIWAIT,                    TERMINAL,      EVERYWHERE(0x545c)),
    REQUEST(TIOCGICOUNT,                   TERMINAL,      EVERYWHERE(0x545d)),
    REQUEST(TIOCSERGETLSR,                 TERMINAL,      EVERYWHERE(0x5459)),
    REQUEST(TIOCGSOFTCAR,                  TERMINAL,      EVERYWHERE(0x5419)),
    REQUEST(TIOCSSOFTCAR,                  TERMINAL,      EVERYWHERE(0x541a)),
    REQUEST(TIOCGLCKTRMIOS,                TERMINAL,      EVERYWHERE(0x5456)),
    REQUEST(TIOCGDEV,                      TERMINAL,      BY_FAMILY(0x80045432, 0x40045432)),
    REQUEST(TIOCGPKT,                      TERMINAL,      BY_FAMILY(0x80045438, 0x40045438)),
    REQUEST(TIOCGPTLCK,                    TERMINAL,      BY_FAMILY(0x80045439, 0x40045439)),
    REQUEST(TIOCGEXCL,                     TERMINAL,      BY_FAMILY(0x80045440, 0x40045440)),
    REQUEST(TIOCSIG,                       TERMINAL,      BY_FAMILY(0x40045436, 0x80045436)),
    REQUEST(TIOCVHANGUP,                   TERMINAL,      EVERYWHERE(0x5437)),

    REQUEST(TIOCLINUX,                     CONSOLE,       EVERYWHERE(0x541c)),
    REQUEST(KDGKBTYPE,                     CONSOLE,       EVERYWHERE(0x4b33)),
    REQUEST(KDGETMODE,                     CONSOLE,       EVERYWHERE(0x4b3b)),
    REQUEST(KDGKBMODE,                     CONSOLE,       EVERYWHERE(0x4b44)),
    REQUEST(KIOCSOUND,                     CONSOLE,       EVERYWHERE(0x4b2f)),
    REQUEST(KDMKTONE,                      CONSOLE,       EVERYWHERE(0x4b30)),
    REQUEST(VT_GETSTATE,                   CONSOLE,       EVERYWHERE(0x5603)),
    REQUEST(VT_GETMODE,                    CONSOLE,       EVERYWHERE(0x5601)),

    REQUEST(SIOCGIFNAME,                   SOCKET,        EVERYWHERE(0x8910)),
    REQUEST(SIOCGIFCONF,                   SOCKET,        EVERYWHERE(0x8912)),
    REQUEST(SIOCGIFFLAGS,                  SOCKET,        EVERYWHERE(0x8913)),
    REQUEST(SIOCSIFFLAGS,                  SOCKET,        EVERYWHERE(0x8914)),
    REQUEST(SIOCGIFADDR,                   SOCKET,        EVERYWHERE(0x8915)),
    REQUEST(SIOCSIFADDR,                   SOCKET,        EVERYWHERE(0x8916)),
    REQUEST(SIOCGIFNETMASK,                SOCKET,        EVERYWHERE(0x891b)),
    REQUEST(SIOCGIFMTU,                    SOCKET,        EVERYWHERE(0x8921)),
    REQUEST(SIOCGIFHWADDR,                 SOCKET,        EVERYWHERE(0x8927)),
    REQUEST(SIOCGIFINDEX,                  SOCKET,        EVERYWHERE(0x8933)),
    REQUEST(SIOCADDRT,                     SOCKET,        EVERYWHERE(0x890b)),
    REQUEST(SIOCGARP,                      SOCKET,        EVERYWHERE(0x8954)),
    REQUEST(SIOCETHTOOL,                   SOCKET,        EVERYWHERE(0x8946)),
    REQUEST(SIOCGMIIPHY,                   SOCKET,        EVERYWHERE(0x8947)),
    REQUEST(SIOCOUTQNSD,                   SOCKET,        EVERYWHERE(0x894b)),
    REQUEST(SIOCGSTAMP_OLD,                SOCKET,        EVERYWHERE(0x8906)),
    REQUEST(SIOCGSTAMPNS_OLD,              SOCKET,        EVERYWHERE(0x8907)),

    REQUEST(FIBMAP,                        DISK_FILE,     BY_FAMILY(0x1, 0x20000001)),
    REQUEST(FIGETBSZ,                      DISK_FILE,     BY_FAMILY(0x2, 0x20000002)),
    REQUEST(FITRIM,                        DISK_FILE,     EVERYWHERE(0xc0185879)),
    REQUEST(FIFREEZE,                      DISK_FILE,     EVERYWHERE(0xc0045877)),
    REQUEST(FITHAW,                        DISK_FILE,     EVERYWHERE(0xc0045878)),
    REQUEST(FS_IOC_GETVERSION,             DISK_FILE,     0x80047601, 0x80087601, 0x40047601, 0x40087601),
    REQUEST(FS_IOC_FSGETXATTR,             DISK_FILE,     BY_FAMILY(0x801c581f, 0x401c581f)),
    REQUEST(FS_IOC_FSSETXATTR,             DISK_FILE,     BY_FAMILY(0x401c5820, 0x801c5820)),
    REQUEST(FS_IOC_GETFSLABEL,             DISK_FILE,     BY_FAMILY(0x81009431, 0x41009431)),

    REQUEST(FICLONE,                       SOME_DISKS,    BY_FAMILY(0x40049409, 0x80049409)),
    REQUEST(FICLONERANGE,                  SOME_DISKS,    BY_FAMILY(0x4020940d, 0x8020940d)),
    REQUEST(FIDEDUPERANGE,                 SOME_DISKS,    EVERYWHERE(0xc0189436)),
    REQUEST(FS_IOC_FIEMAP,                 SOME_DISKS,    EVERYWHERE(0xc020660b)),
    REQUEST(FS_IOC_GET_ENCRYPTION_POLICY,  SOME_DISKS,    BY_FAMILY(0x400c6615, 0x800c6615)),
    REQUEST(FS_IOC_MEASURE_VERITY,         SOME_DISKS,    EVERYWHERE(0xc0046686)),

    REQUEST(BLKROGET,                      BLOCK_DEVICE,  BY_FAMILY(0x125e, 0x2000125e)),
    REQUEST(BLKRRPART,                     BLOCK_DEVICE,  BY_FAMILY(0x125f, 0x2000125f)),
    REQUEST(BLKGETSIZE,                    BLOCK_DEVICE,  BY_FAMILY(0x1260, 0x20001260)),
    REQUEST(BLKGETSIZE64,                  BLOCK_DEVICE,  0x80041272, 0x80081272, 0x40041272, 0x40081272),
    REQUEST(BLKFLSBUF,                     BLOCK_DEVICE,  BY_FAMILY(0x1261, 0x20001261)),
    REQUEST(BLKRAGET,                      BLOCK_DEVICE,  BY_FAMILY(0x1263, 0x20001263)),
    REQUEST(BLKSSZGET,                     BLOCK_DEVICE,  BY_FAMILY(0x1268, 0x20001268)),
    REQUEST(BLKBSZGET,                     BLOCK_DEVICE,  0x80041270, 0x80081270, 0x40041270, 0x40081270),
    REQUEST(BLKPBSZGET,                    BLOCK_DEVICE,  BY_FAMILY(0x127b, 0x2000127b)),
    REQUEST(BLKIOMIN,                      BLOCK_DEVICE,  BY_FAMILY(0x1278, 0x20001278)),
    REQUEST(BLKIOOPT,                      BLOCK_DEVICE,  BY_FAMILY(0x1279, 0x20001279)),
    REQUEST(BLKALIGNOFF,                   BLOCK_DEVICE,  BY_FAMILY(0x127a, 0x2000127a)),
    REQUEST(BLKDISCARD,                    BLOCK_DEVICE,  BY_FAMILY(0x1277, 0x20001277)),
    REQUEST(BLKZEROOUT,                    BLOCK_DEVICE,  BY_FAMILY(0x127f, 0x2000127f)),
    REQUEST(HDIO_GETGEO,                   BLOCK_DEVICE,  EVERYWHERE(0x301)),
    REQUEST(CDROM_GET_CAPABILITY,          BLOCK_DEVICE,  EVERYWHERE(0x5331)),
    REQUEST(LOOP_GET_STATUS64,             BLOCK_DEVICE,  EVERYWHERE(0x4c05)),

    REQUEST(MTIOCTOP,                      DEVICE,        BY_FAMILY(0x40086d01, 0x80086d01)),
    REQUEST(MTIOCGET,                      DEVICE,        0x801c6d02, 0x80306d02, 0x401c6d02, 0x40306d02),
    REQUEST(RNDADDENTROPY,                 RANDOM_DEVICE, BY_FAMILY(0x40085203, 0x80085203)),
    REQUEST(RTC_RD_TIME,                   DEVICE,        BY_FAMILY(0x80247009, 0x40247009)),
    REQUEST(FBIOGET_VSCREENINFO,           DEVICE,        EVERYWHERE(0x4600)),
    REQUEST(FBIOGET_FSCREENINFO,           DEVICE,        EVERYWHERE(0x4602)),
    REQUEST(TUNSETIFF,                     DEVICE,        BY_FAMILY(0x400454ca, 0x800454ca)),
    REQUEST(I2C_SLAVE,                     DEVICE,        EVERYWHERE(0x703)),
    REQUEST(I2C_RDWR,                      DEVICE,        EVERYWHERE(0x707)),
    REQUEST(I2C_SMBUS,                     DEVICE,        EVERYWHERE(0x720)),
    REQUEST(SPI_IOC_WR_MODE,               DEVICE,        BY_FAMILY(0x40016b01, 0x80016b01)),
    REQUEST(GPIO_GET_CHIPINFO_IOCTL,       DEVICE,        BY_FAMILY(0x8044b401, 0x4044b401)),
    REQUEST(WDIOC_KEEPALIVE,               DEVICE,        BY_FAMILY(0x80045705, 0x40045705)),
    { .name = NULL },
};
/* clang-format on */

const struct ioctl_name *ioctl_find_name(enum abi_id abi, uint32_t request)
{
    for (const struct ioctl_name *row = ioctl_names; row->name; row++)
        if (row->numbers[abi] == request)
            return row;
    return NULL;
}

static bool linux_would_answer(struct file *file, enum ioctl_subject subject)
{
    mode_t type = file_type(file);
    bool is_memory_device = type == S_IFCHR && file->operations->seek;

    switch (subject) {
    case IOCTL_FOR_TERMINAL:
        return type == S_IFCHR && file->is_terminal;
    case IOCTL_FOR_SOCKET:
        return type == S_IFSOCK;
    case IOCTL_FOR_DISK_FILE:
        return type == S_IFREG || type == S_IFDIR;
    case IOCTL_FOR_BLOCK_DEVICE:
        return type == S_IFBLK;
    case IOCTL_FOR_DEVICE:
        return type == S_IFCHR && !file->is_terminal && !is_memory_device;
    case IOCTL_FOR_RANDOM_DEVICE:
        return is_memory_device;
    default:
        return false;
    }
}

int ioctl_refuse(struct thread *thread, struct file *file, uint32_t request)
{
    const struct ioctl_name *row = ioctl_find_name(thread->process->abi, request);
    unsigned type = bits(request, 15, 8), number = bits(request, 7, 0);
    char name[64];

    if (row && row->subject == IOCTL_FOR_SOME_DISKS && linux_would_answer(file, IOCTL_FOR_DISK_FILE))
        return -EOPNOTSUPP;
    if (row && !linux_would_answer(file, row->subject))
        return -ENOTTY;

    if (row)
        snprintf(name, sizeof name, "%s", row->name);
    else if (type > ' ' && type <= '~')
        snprintf(name, sizeof name, "%#" PRIx32 " (type '%c', number %u)", request, type, number);
    else
        snprintf(name, sizeof name, "%#" PRIx32 " (type %#x, number %u)", request, type, number);
    kernel_warn(kernel_of(thread), "ioctl %s is not implemented; the program gets ENOTTY", name);
    return -ENOTTY;
}
