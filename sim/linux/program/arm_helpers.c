/*
 * Builds the page of ARM Linux's user helpers, and has the system calls that only ARM has. The helpers are ordinary
 * guest code, so they are counted and profiled like any other. They need no exclusive accesses, because a thread is
 * never preempted in straight-line code.
 */
#include "sim/linux/program/arm_helpers.h"

#include "sim/linux/abi/abi.h"
#include "sim/linux/syscall/row.h"
#include "sim/os/abi/marshal.h"
#include "sim/os/memory/objects.h"
#include "support/base/alloc.h"

#define HELPER_PAGE 0xffff0000U
#define THREAD_POINTER_ADDRESS 0xffff0ff0U
#define VERSION_ADDRESS 0xffff0ffcU

enum {
    HELPER_VERSION = 5,              /* The version that added __kuser_cmpxchg64. */
    HWCAP_THREAD_REGISTER = 1 << 15, /* Linux's HWCAP_TLS. */
    INSTRUCTION_SIZE = 4,
};

struct helper {
    const char *name;
    uint32_t address;
    uint32_t code[12]; /* Ending with 0. */
};

/* clang-format off */
static const struct helper helpers[] = {
    { "__kuser_cmpxchg64", 0xffff0f60, {
        0xe92d00f0, /* push   {r4-r7}                                       */
        0xe8900030, /* ldm    r0, {r4, r5}    the expected value            */
        0xe89200c0, /* ldm    r2, {r6, r7}    the present one               */
        0xe0343006, /* eors   r3, r4, r6                                    */
        0x00353007, /* eorseq r3, r5, r7                                    */
        0x08910030, /* ldmeq  r1, {r4, r5}                                  */
        0x08820030, /* stmeq  r2, {r4, r5}                                  */
        0xe2730000, /* rsbs   r0, r3, #0      zero and carry if they agreed */
        0xe8bd00f0, /* pop    {r4-r7}                                       */
        0xe12fff1e, /* bx     lr                                            */
    } },
    { "__kuser_memory_barrier", 0xffff0fa0, {
        0xe12fff1e, /* bx     lr */
    } },
    { "__kuser_cmpxchg", 0xffff0fc0, {
        0xe5923000, /* ldr    r3, [r2]   */
        0xe0333000, /* eors   r3, r3, r0 */
        0x05821000, /* streq  r1, [r2]   */
        0xe2730000, /* rsbs   r0, r3, #0 */
        0xe12fff1e, /* bx     lr         */
    } },
};

static const struct helper get_tls_from_page = { "__kuser_get_tls", 0xffff0fe0, {
    0xe59f0008, /* ldr    r0, [pc, #8] */
    0xe12fff1e, /* bx     lr           */
} };

static const struct helper get_tls_from_register = { "__kuser_get_tls", 0xffff0fe0, {
    0xee1d0f70, /* mrc    p15, 0, r0, c13, c0, 3 */
    0xe12fff1e, /* bx     lr                     */
} };
/* clang-format on */

static bool has_thread_register(const struct guest *guest)
{
    return guest->arch->capabilities(guest->core, guest->big_endian).hwcap & HWCAP_THREAD_REGISTER;
}

static void add_helper(struct image *image, uint8_t *page, const struct helper *helper)
{
    uint32_t address = helper->address;
    for (const uint32_t *word = helper->code; *word; word++, address += INSTRUCTION_SIZE)
        write_uint(page + (address - HELPER_PAGE), INSTRUCTION_SIZE, image->guest.big_endian_code, *word);
    *ARRAY_PUSH(&image->functions) =
        (struct image_function){ .name = alloc_string(helper->name), .start = helper->address, .end = address };
}

static struct image *create_image(const struct guest *guest)
{
    struct image *image = image_create_synthetic("[vectors]");
    uint8_t *page = alloc_pages(MEMORY_PAGE_SIZE);
    image->machine = IMAGE_ARM;
    image->guest = *guest;
    image->guest.core = NULL;
    image->bytes = page;
    image->size = MEMORY_PAGE_SIZE;
    *ARRAY_PUSH(&image->segments) = (struct image_segment){
        .address = HELPER_PAGE,
        .memory_size = MEMORY_PAGE_SIZE,
        .file_size = MEMORY_PAGE_SIZE,
        .access = MEMORY_READ | MEMORY_EXECUTE,
    };

    for (size_t i = 0; i < COUNT(helpers); i++)
        add_helper(image, page, &helpers[i]);
    add_helper(image, page, has_thread_register(guest) ? &get_tls_from_register : &get_tls_from_page);
    write_uint(page + (VERSION_ADDRESS - HELPER_PAGE), 4, guest->big_endian, HELPER_VERSION);
    return image;
}

bool arm_helpers_map(struct address_space *space, const struct guest *guest, struct error *err)
{
    struct guest_memory *memory = space->memory;
    const struct object *object = catalog_enter(space->layout.catalog, create_image(guest));
    const struct image *image = object->image;
    objects_place_whole(space, object, 0);
    if (memory_map(memory, HELPER_PAGE, image->size, MEMORY_WRITE) &&
        memory_write(memory, HELPER_PAGE, image->bytes, image->size) &&
        memory_protect(memory, HELPER_PAGE, image->size, MEMORY_EXECUTE))
        return true;
    return error_set(err, "cannot map the kernel's helper page: %s", strerror(errno));
}

void arm_helpers_publish_thread_pointer(struct thread *thread)
{
    const struct guest *guest = thread->process->guest;
    if (!linux_abi(thread->process)->has_user_helpers || has_thread_register(guest))
        return;
    uint64_t published, pointer = cpu_get_word(thread->cpu, guest->arch->thread_pointer);
    if (guest_read_word(thread, THREAD_POINTER_ADDRESS, &published) < 0 || published == pointer)
        return;
    /* The guest may not write to the page, so it is writable only for this one store. */
    memory_protect(memory_of(thread), HELPER_PAGE, MEMORY_PAGE_SIZE, MEMORY_WRITE);
    guest_write_word(thread, THREAD_POINTER_ADDRESS, pointer);
    memory_protect(memory_of(thread), HELPER_PAGE, MEMORY_PAGE_SIZE, MEMORY_EXECUTE);
}

static int64_t sys_set_tls(struct thread *thread, const struct argument *arg)
{
    cpu_set_word(thread->cpu, thread->cpu->guest->arch->thread_pointer, arg[0].value);
    arm_helpers_publish_thread_pointer(thread);
    return 0;
}

static int64_t sys_get_tls(struct thread *thread, const struct argument *arg)
{
    (void)arg;
    return cpu_get_word(thread->cpu, thread->cpu->guest->arch->thread_pointer);
}

static int64_t sys_cacheflush(struct thread *thread, const struct argument *arg)
{
    uint64_t start = arg[0].value, end = arg[1].value, flags = arg[2].value;
    if (end < start || flags != 0)
        return -EINVAL;

    struct address_space *space = thread->process->space;
    if (end > start)
        engine_flush_cache(space->engine, space->code, start, end);
    return memory_allows(space->memory, start, end - start, 0) ? 0 : -EFAULT;
}

/* clang-format off */
static const struct syscall rows[] = {
    SYSCALL(set_tls,    sys_set_tls,    POINTER(pointer)),
    SYSCALL(get_tls,    sys_get_tls,    VOID),
    SYSCALL(cacheflush, sys_cacheflush, POINTER(start), POINTER(end), HEX(flags)),
};
/* clang-format on */

const struct syscall_table arm_calls = { ROWS(rows) };
