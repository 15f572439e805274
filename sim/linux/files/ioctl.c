/* Linux's ioctl requests and terminal modes in each ABI, and their translation. */
#include "sim/linux/files/ioctl.h"

#include <asm/termbits.h>
#include <linux/fs.h>
#include <linux/random.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include "sim/linux/abi/abi.h"
#include "sim/linux/files/ioctl_refusal.h"
#include "sim/linux/files/signal_control.h"
#include "sim/os/abi/marshal.h"
#include "sim/posix/file/descriptors.h"
#include "sim/posix/fs/attributes.h"
#include "sim/posix/fs/open.h"

/* clang-format off */
/* A row for one value of the field of several bits that `mask` covers. */
#define CHOICE(mask, name, ...) { #name, name, { __VA_ARGS__ }, &(mask) }

static const struct guest_flag input_modes[] = {
    FLAG(IGNBRK,  EVERYWHERE(0x1)),
    FLAG(BRKINT,  EVERYWHERE(0x2)),
    FLAG(IGNPAR,  EVERYWHERE(0x4)),
    FLAG(PARMRK,  EVERYWHERE(0x8)),
    FLAG(INPCK,   EVERYWHERE(0x10)),
    FLAG(ISTRIP,  EVERYWHERE(0x20)),
    FLAG(INLCR,   EVERYWHERE(0x40)),
    FLAG(IGNCR,   EVERYWHERE(0x80)),
    FLAG(ICRNL,   EVERYWHERE(0x100)),
    FLAG(IUCLC,   BY_FAMILY(0x200, 0x1000)),
    FLAG(IXON,    BY_FAMILY(0x400, 0x200)),
    FLAG(IXANY,   EVERYWHERE(0x800)),
    FLAG(IXOFF,   BY_FAMILY(0x1000, 0x400)),
    FLAG(IMAXBEL, EVERYWHERE(0x2000)),
    FLAG(IUTF8,   EVERYWHERE(0x4000)),
};

static const struct guest_flag output_modes[] = {
    FLAG(OPOST,   EVERYWHERE(0x1)),
    FLAG(OLCUC,   BY_FAMILY(0x2, 0x4)),
    FLAG(ONLCR,   BY_FAMILY(0x4, 0x2)),
    FLAG(OCRNL,   EVERYWHERE(0x8)),
    FLAG(ONOCR,   EVERYWHERE(0x10)),
    FLAG(ONLRET,  EVERYWHERE(0x20)),
    FLAG(OFILL,   EVERYWHERE(0x40)),
    FLAG(OFDEL,   EVERYWHERE(0x80)),
    FLAG(NL1,     EVERYWHERE(0x100)),
    FLAG(CR1,     BY_FAMILY(0x200, 0x1000)),
    FLAG(CR2,     BY_FAMILY(0x400, 0x2000)),
    FLAG(TAB1,    BY_FAMILY(0x800, 0x400)),
    FLAG(TAB2,    BY_FAMILY(0x1000, 0x800)),
    FLAG(BS1,     BY_FAMILY(0x2000, 0x8000)),
    FLAG(VT1,     BY_FAMILY(0x4000, 0x10000)),
    FLAG(FF1,     BY_FAMILY(0x8000, 0x4000)),
};

static const struct guest_flag csize_mask = FLAG(CSIZE, BY_FAMILY(0x30, 0x300));
static const struct guest_flag cbaud_mask = FLAG(CBAUD, BY_FAMILY(0x100f, 0xff));
static const struct guest_flag control_modes[] = {
    FLAG(CSTOPB,  BY_FAMILY(0x40, 0x400)),
    FLAG(CREAD,   BY_FAMILY(0x80, 0x800)),
    FLAG(PARENB,  BY_FAMILY(0x100, 0x1000)),
    FLAG(PARODD,  BY_FAMILY(0x200, 0x2000)),
    FLAG(HUPCL,   BY_FAMILY(0x400, 0x4000)),
    FLAG(CLOCAL,  BY_FAMILY(0x800, 0x8000)),
    FLAG(CMSPAR,  EVERYWHERE(0x40000000)),
    FLAG(CRTSCTS, EVERYWHERE(0x80000000)),
    CHOICE(csize_mask, CS6,      BY_FAMILY(0x10, 0x100)),
    CHOICE(csize_mask, CS7,      BY_FAMILY(0x20, 0x200)),
    CHOICE(csize_mask, CS8,      BY_FAMILY(0x30, 0x300)),
    CHOICE(cbaud_mask, B50,      EVERYWHERE(0x1)),
    CHOICE(cbaud_mask, B75,      EVERYWHERE(0x2)),
    CHOICE(cbaud_mask, B110,     EVERYWHERE(0x3)),
    CHOICE(cbaud_mask, B134,     EVERYWHERE(0x4)),
    CHOICE(cbaud_mask, B150,     EVERYWHERE(0x5)),
    CHOICE(cbaud_mask, B200,     EVERYWHERE(0x6)),
    CHOICE(cbaud_mask, B300,     EVERYWHERE(0x7)),
    CHOICE(cbaud_mask, B600,     EVERYWHERE(0x8)),
    CHOICE(cbaud_mask, B1200,    EVERYWHERE(0x9)),
    CHOICE(cbaud_mask, B1800,    EVERYWHERE(0xa)),
    CHOICE(cbaud_mask, B2400,    EVERYWHERE(0xb)),
    CHOICE(cbaud_mask, B4800,    EVERYWHERE(0xc)),
    CHOICE(cbaud_mask, B9600,    EVERYWHERE(0xd)),
    CHOICE(cbaud_mask, B19200,   EVERYWHERE(0xe)),
    CHOICE(cbaud_mask, B38400,   EVERYWHERE(0xf)),
    CHOICE(cbaud_mask, B57600,   BY_FAMILY(0x1001, 0x10)),
    CHOICE(cbaud_mask, B115200,  BY_FAMILY(0x1002, 0x11)),
    CHOICE(cbaud_mask, B230400,  BY_FAMILY(0x1003, 0x12)),
    CHOICE(cbaud_mask, B460800,  BY_FAMILY(0x1004, 0x13)),
    CHOICE(cbaud_mask, B500000,  BY_FAMILY(0x1005, 0x14)),
    CHOICE(cbaud_mask, B576000,  BY_FAMILY(0x1006, 0x15)),
    CHOICE(cbaud_mask, B921600,  BY_FAMILY(0x1007, 0x16)),
    CHOICE(cbaud_mask, B1000000, BY_FAMILY(0x1008, 0x17)),
    CHOICE(cbaud_mask, B1152000, BY_FAMILY(0x1009, 0x18)),
    CHOICE(cbaud_mask, B1500000, BY_FAMILY(0x100a, 0x19)),
    CHOICE(cbaud_mask, B2000000, BY_FAMILY(0x100b, 0x1a)),
    CHOICE(cbaud_mask, B2500000, BY_FAMILY(0x100c, 0x1b)),
    CHOICE(cbaud_mask, B3000000, BY_FAMILY(0x100d, 0x1c)),
    CHOICE(cbaud_mask, B3500000, BY_FAMILY(0x100e, 0x1d)),
    CHOICE(cbaud_mask, B4000000, BY_FAMILY(0x100f, 0x1e)),
};

static const struct guest_flag local_modes[] = {
    FLAG(ISIG,    BY_FAMILY(0x1, 0x80)),
    FLAG(ICANON,  BY_FAMILY(0x2, 0x100)),
    FLAG(XCASE,   BY_FAMILY(0x4, 0x4000)),
    FLAG(ECHO,    EVERYWHERE(0x8)),
    FLAG(ECHOE,   BY_FAMILY(0x10, 0x2)),
    FLAG(ECHOK,   BY_FAMILY(0x20, 0x4)),
    FLAG(ECHONL,  BY_FAMILY(0x40, 0x10)),
    FLAG(NOFLSH,  BY_FAMILY(0x80, 0x80000000)),
    FLAG(TOSTOP,  BY_FAMILY(0x100, 0x400000)),
    FLAG(ECHOCTL, BY_FAMILY(0x200, 0x40)),
    FLAG(ECHOPRT, BY_FAMILY(0x400, 0x20)),
    FLAG(ECHOKE,  BY_FAMILY(0x800, 0x1)),
    FLAG(FLUSHO,  BY_FAMILY(0x1000, 0x800000)),
    FLAG(PENDIN,  BY_FAMILY(0x4000, 0x20000000)),
    FLAG(IEXTEN,  BY_FAMILY(0x8000, 0x400)),
    FLAG(EXTPROC, BY_FAMILY(0x10000, 0x10000000)),
};

const struct guest_flags terminal_modes[4] = {
    { "asm/termbits.h", ROWS(input_modes) },
    { "asm/termbits.h", ROWS(output_modes) },
    { "asm/termbits.h", ROWS(control_modes) },
    { "asm/termbits.h", ROWS(local_modes) },
};

/* A control character, with its offset in struct termios on ARM and on PowerPC. */
#define CHARACTER(name, arm, ppc) \
    FIELD_NAMED("c_cc[" #name "]", struct termios, c_cc[name], {arm, 1}, {arm, 1}, {ppc, 1}, {ppc, 1})

static const struct guest_field termios_fields[] = {
    /* {offset, bytes} on          arm      aarch64  ppc      ppc64 */
    FIELD(struct termios, c_iflag, AT(0, 4)),
    FIELD(struct termios, c_oflag, AT(4, 4)),
    FIELD(struct termios, c_cflag, AT(8, 4)),
    FIELD(struct termios, c_lflag, AT(12, 4)),
    FIELD(struct termios, c_line,  {16, 1}, {16, 1}, {35, 1}, {35, 1}),
    CHARACTER(VINTR,    17, 16),
    CHARACTER(VQUIT,    18, 17),
    CHARACTER(VERASE,   19, 18),
    CHARACTER(VKILL,    20, 19),
    CHARACTER(VEOF,     21, 20),
    CHARACTER(VTIME,    22, 23),
    CHARACTER(VMIN,     23, 21),
    CHARACTER(VSWTC,    24, 25),
    CHARACTER(VSTART,   25, 29),
    CHARACTER(VSTOP,    26, 30),
    CHARACTER(VSUSP,    27, 28),
    CHARACTER(VEOL,     28, 22),
    CHARACTER(VREPRINT, 29, 27),
    CHARACTER(VDISCARD, 30, 32),
    CHARACTER(VWERASE,  31, 26),
    CHARACTER(VLNEXT,   32, 31),
    CHARACTER(VEOL2,    33, 24),
    /* Only struct termios2 has these. It begins as struct termios does. */
    FIELD(struct termios2, c_ispeed, AT(36, 4)),
    FIELD(struct termios2, c_ospeed, AT(40, 4)),
};
static const struct guest_struct termios2_layout = {
    "asm/termbits.h", { BY_FAMILY("struct termios2", NULL) }, { EVERYWHERE(44) }, ROWS(termios_fields),
};
static const struct guest_struct termios_layout = {
    "asm/termbits.h", { EVERYWHERE("struct termios") }, { BY_FAMILY(36, 44) }, termios_fields,
    COUNT(termios_fields) - 2,
};

/* System V's older structure has the low half of each set of modes, and the first control characters. */
static const struct guest_field termio_fields[] = {
    FIELD(struct termios, c_iflag, AT(0, 2)),
    FIELD(struct termios, c_oflag, AT(2, 2)),
    FIELD(struct termios, c_cflag, AT(4, 2)),
    FIELD(struct termios, c_lflag, AT(6, 2)),
    FIELD(struct termios, c_line,  AT(8, 1)),
    CHARACTER(VINTR,  9, 9),
    CHARACTER(VQUIT,  10, 10),
    CHARACTER(VERASE, 11, 11),
    CHARACTER(VKILL,  12, 12),
    CHARACTER(VEOF,   13, 13),
    CHARACTER(VTIME,  14, 16),
    CHARACTER(VMIN,   15, 14),
    CHARACTER(VSWTC,  16, 18),
    FIELD_NAMED("c_cc[VEOL]",  struct termios, c_cc[VEOL],  {0, 0}, {0, 0}, {15, 1}, {15, 1}),
    FIELD_NAMED("c_cc[VEOL2]", struct termios, c_cc[VEOL2], {0, 0}, {0, 0}, {17, 1}, {17, 1}),
};
static const struct guest_struct termio_layout = {
    "asm/termios.h", { EVERYWHERE("struct termio") }, { BY_FAMILY(18, 20) }, ROWS(termio_fields),
};

static const struct guest_field winsize_fields[] = {
    FIELD(struct winsize, ws_row,    AT(0, 2)),
    FIELD(struct winsize, ws_col,    AT(2, 2)),
    FIELD(struct winsize, ws_xpixel, AT(4, 2)),
    FIELD(struct winsize, ws_ypixel, AT(6, 2)),
};
static const struct guest_struct winsize_layout = {
    "asm/termios.h", { EVERYWHERE("struct winsize") }, { EVERYWHERE(8) }, ROWS(winsize_fields),
};

const struct ioctl_request ioctl_requests[] = {
    { FLAG(TCGETS,     BY_FAMILY(0x5401, 0x402c7413)),     IOCTL_OUT,   &termios_layout },
    { FLAG(TCSETS,     BY_FAMILY(0x5402, 0x802c7414)),     IOCTL_IN,    &termios_layout },
    { FLAG(TCSETSW,    BY_FAMILY(0x5403, 0x802c7415)),     IOCTL_IN,    &termios_layout },
    { FLAG(TCSETSF,    BY_FAMILY(0x5404, 0x802c7416)),     IOCTL_IN,    &termios_layout },
    { FLAG(TCGETA,     BY_FAMILY(0x5405, 0x40147417)),     IOCTL_OUT,   &termio_layout },
    { FLAG(TCSETA,     BY_FAMILY(0x5406, 0x80147418)),     IOCTL_IN,    &termio_layout },
    { FLAG(TCSETAW,    BY_FAMILY(0x5407, 0x80147419)),     IOCTL_IN,    &termio_layout },
    { FLAG(TCSETAF,    BY_FAMILY(0x5408, 0x8014741c)),     IOCTL_IN,    &termio_layout },
    { FLAG(TCSBRK,     BY_FAMILY(0x5409, 0x2000741d)),     IOCTL_VALUE, NULL },
    { FLAG(TCSBRKP,    EVERYWHERE(0x5425)),                IOCTL_VALUE, NULL },
    { FLAG(TCXONC,     BY_FAMILY(0x540a, 0x2000741e)),     IOCTL_VALUE, NULL },
    { FLAG(TCFLSH,     BY_FAMILY(0x540b, 0x2000741f)),     IOCTL_VALUE, NULL },
    { FLAG(TIOCEXCL,   EVERYWHERE(0x540c)),                IOCTL_VALUE, NULL },
    { FLAG(TIOCNXCL,   EVERYWHERE(0x540d)),                IOCTL_VALUE, NULL },
    { FLAG(TIOCGWINSZ, BY_FAMILY(0x5413, 0x40087468)),     IOCTL_OUT,   &winsize_layout },
    { FLAG(TIOCSWINSZ, BY_FAMILY(0x5414, 0x80087467)),     IOCTL_IN,    &winsize_layout },
    { FLAG(TIOCGPGRP,  BY_FAMILY(0x540f, 0x40047477)),     IOCTL_OUT,   &int_layout },
    { FLAG(TIOCSPGRP,  BY_FAMILY(0x5410, 0x80047476)),     IOCTL_IN,    &int_layout },
    { FLAG(TIOCGSID,   EVERYWHERE(0x5429)),                IOCTL_OUT,   &int_layout },
    { FLAG(TIOCSCTTY,  EVERYWHERE(0x540e)),                IOCTL_VALUE, NULL },
    { FLAG(TIOCNOTTY,  EVERYWHERE(0x5422)),                IOCTL_VALUE, NULL },
    { FLAG(TIOCGETD,   EVERYWHERE(0x5424)),                IOCTL_OUT,   &int_layout },
    { FLAG(TIOCPKT,    EVERYWHERE(0x5420)),                IOCTL_IN,    &int_layout },
    { FLAG(TIOCOUTQ,   BY_FAMILY(0x5411, 0x40047473)),     IOCTL_OUT,   &int_layout },
    { FLAG(TIOCMGET,   EVERYWHERE(0x5415)),                IOCTL_OUT,   &int_layout },
    { FLAG(TIOCMSET,   EVERYWHERE(0x5418)),                IOCTL_IN,    &int_layout },
    { FLAG(TIOCMBIS,   EVERYWHERE(0x5416)),                IOCTL_IN,    &int_layout },
    { FLAG(TIOCMBIC,   EVERYWHERE(0x5417)),                IOCTL_IN,    &int_layout },
    { FLAG(TIOCGPTN,   BY_FAMILY(0x80045430, 0x40045430)), IOCTL_OUT,   &int_layout },
    { FLAG(TIOCSPTLCK, BY_FAMILY(0x40045431, 0x80045431)), IOCTL_IN,    &int_layout },
    { FLAG(TIOCGPTPEER, BY_FAMILY(0x5441, 0x20005441)),    IOCTL_VALUE, NULL },
    { FLAG(SIOCATMARK, EVERYWHERE(0x8905)),                IOCTL_OUT,   &int_layout },
    { FLAG(FIONREAD,   BY_FAMILY(0x541b, 0x4004667f)),     IOCTL_OUT,   &int_layout },
    { FLAG(FIONBIO,    BY_FAMILY(0x5421, 0x8004667e)),     IOCTL_IN,    &int_layout },
    { FLAG(FIOASYNC,   BY_FAMILY(0x5452, 0x8004667d)),     IOCTL_IN,    &int_layout },
    { FLAG(FIOSETOWN,  EVERYWHERE(0x8901)),                IOCTL_IN,    &int_layout },
    { FLAG(SIOCSPGRP,  EVERYWHERE(0x8902)),                IOCTL_IN,    &int_layout },
    { FLAG(FIOGETOWN,  EVERYWHERE(0x8903)),                IOCTL_OUT,   &int_layout },
    { FLAG(SIOCGPGRP,  EVERYWHERE(0x8904)),                IOCTL_OUT,   &int_layout },
    { FLAG(FIOCLEX,    BY_FAMILY(0x5451, 0x20006601)),     IOCTL_VALUE, NULL },
    { FLAG(FIONCLEX,   BY_FAMILY(0x5450, 0x20006602)),     IOCTL_VALUE, NULL },

    { FLAG(FS_IOC_GETFLAGS, 0x80046601, 0x80086601, 0x40046601, 0x40086601), IOCTL_OUT, &int_layout },
    { FLAG(FS_IOC_SETFLAGS, 0x40046602, 0x40086602, 0x80046602, 0x80086602), IOCTL_IN,  &int_layout },
    { FLAG(RNDGETENTCNT,    BY_FAMILY(0x80045200, 0x40045200)),              IOCTL_OUT, &int_layout },

    /* PowerPC has none of these. */
    { FLAG(TCGETS2,  BY_FAMILY(0x802c542a, IOCTL_NO_NUMBER)), IOCTL_OUT, &termios2_layout },
    { FLAG(TCSETS2,  BY_FAMILY(0x402c542b, IOCTL_NO_NUMBER)), IOCTL_IN,  &termios2_layout },
    { FLAG(TCSETSW2, BY_FAMILY(0x402c542c, IOCTL_NO_NUMBER)), IOCTL_IN,  &termios2_layout },
    { FLAG(TCSETSF2, BY_FAMILY(0x402c542d, IOCTL_NO_NUMBER)), IOCTL_IN,  &termios2_layout },
    { .layout = NULL },
};
/* clang-format on */

static const struct ioctl_request *find_request(enum abi_id abi, uint32_t number)
{
    for (const struct ioctl_request *request = ioctl_requests; request->number.name; request++)
        if (request->number.guest[abi] == number && number != IOCTL_NO_NUMBER)
            return request;
    return NULL;
}

static void translate_modes(enum abi_id abi, struct termios *settings,
                            uint32_t (*translate)(enum abi_id, const struct guest_flags *, uint32_t))
{
    tcflag_t *modes[] = { &settings->c_iflag, &settings->c_oflag, &settings->c_cflag, &settings->c_lflag };
    for (size_t i = 0; i < COUNT(modes); i++)
        *modes[i] = translate(abi, &terminal_modes[i], *modes[i]);
}

const char *ioctl_name(enum abi_id abi, uint32_t request)
{
    const struct ioctl_request *known = find_request(abi, request);
    const struct ioctl_name *other = ioctl_find_name(abi, request);

    if (known)
        return known->number.name;
    return other ? other->name : NULL;
}

/* Opens the slave of a pseudoterminal's master. The host's own request would give a descriptor of the host's. */
static int64_t open_peer(struct thread *thread, int number, struct file *master, uint32_t flags)
{
    int index = 0;
    char name[32];
    struct ioctl_call call = { .request = TIOCGPTN, .direction = IOCTL_OUT, .operand = &index };
    int64_t error = descriptor_ioctl(thread, number, master, &call);
    if (error < 0)
        return master->is_terminal ? -EIO : error;

    snprintf(name, sizeof name, "/dev/pts/%d", index);
    return open_at(thread, AT_FDCWD, name, (int)flags_to_host(thread->process->abi, &open_flags, flags) & ~O_CREAT, 0,
                   0);
}

static int control_flags(struct thread *thread, int number, const struct ioctl_call *call)
{
    struct path_at itself = { number, "", AT_EMPTY_PATH };
    int *flags = call->operand;

    if (!flags)
        return -EFAULT;
    if (call->direction == IOCTL_IN)
        return attributes_set_flags(thread, itself, *flags);
    *flags = attributes_get_flags(thread, itself);
    return MIN(*flags, 0);
}

static int64_t carry_out(struct thread *thread, int number, struct file *file, const struct ioctl_call *call)
{
    if (signal_control_handles(file, call->request))
        return signal_control_ioctl(thread, number, file, call);
    switch (call->request) {
    case TIOCGPTPEER:
        return open_peer(thread, number, file, call->value);
    case FS_IOC_GETFLAGS:
    case FS_IOC_SETFLAGS:
        return control_flags(thread, number, call);
    default:
        return descriptor_ioctl(thread, number, file, call);
    }
}

/* Carries out TCGETA or one of its kin through struct termios, so that what struct termio lacks stays as it is. */
static int64_t control_by_termio(struct thread *thread, int number, struct file *file, uint32_t request,
                                 uint64_t argument)
{
    enum abi_id abi = thread->process->abi;
    struct termios settings = { 0 };
    struct ioctl_call call = { .request = TCGETS, .direction = IOCTL_OUT, .operand = &settings };
    int64_t error = descriptor_ioctl(thread, number, file, &call);
    if (error < 0)
        return error;
    translate_modes(abi, &settings, flags_to_guest);
    if (request == TCGETA)
        return guest_write_struct(thread, argument, &termio_layout, &settings);

    struct termios old = settings;
    if (guest_read_struct(thread, argument, &termio_layout, &settings) < 0)
        return -EFAULT;
    settings.c_iflag |= old.c_iflag & ~UINT16_MAX;
    settings.c_oflag |= old.c_oflag & ~UINT16_MAX;
    settings.c_cflag |= old.c_cflag & ~UINT16_MAX;
    settings.c_lflag |= old.c_lflag & ~UINT16_MAX;
    translate_modes(abi, &settings, flags_to_host);
    call.request = request == TCSETA ? TCSETS : request == TCSETAW ? TCSETSW : TCSETSF;
    call.direction = IOCTL_IN;
    return descriptor_ioctl(thread, number, file, &call);
}

int64_t ioctl_perform(struct thread *thread, int number, struct file *file, uint32_t request, uint64_t argument)
{
    enum abi_id abi = thread->process->abi;
    const struct ioctl_request *known = find_request(abi, request);
    union {
        struct termios settings;
        struct termios2 settings_with_speeds;
        struct winsize window;
        int number;
    } operand = { 0 };

    if (!known)
        return ioctl_refuse(thread, file, request);
    if (known->layout == &termio_layout)
        return control_by_termio(thread, number, file, known->number.host, argument);

    bool has_modes = known->layout == &termios_layout || known->layout == &termios2_layout;
    struct ioctl_call call = {
        .request = known->number.host,
        .direction = known->direction,
        .value = argument,
        .operand = &operand,
    };
    /* An operand that cannot be read is passed as null, so that descriptor_ioctl chooses the error. */
    if (known->direction == IOCTL_IN && guest_read_struct(thread, argument, known->layout, &operand) < 0)
        call.operand = NULL;
    if (has_modes)
        translate_modes(abi, &operand.settings, flags_to_host);

    int64_t result = carry_out(thread, number, file, &call);
    if (result < 0 || known->direction != IOCTL_OUT)
        return result;
    if (has_modes)
        translate_modes(abi, &operand.settings, flags_to_guest);
    return guest_write_struct(thread, argument, known->layout, &operand);
}
