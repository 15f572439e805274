/*
 * Element and structure loads and stores. A structure has `selem` elements, each of which belongs to a register of its
 * own; with T=1 those are every other register. Multiple structures repeat that `regs` times, one register further on.
 * See "Element and structure load/store instructions" in the ARMv7-A Architecture Reference Manual.
 */
#include "cpu/arm/a32/neon/lifters.h"
#include "cpu/arm/a32/neon/registers.h"

enum {
    DOUBLEWORD = 8,
};

/* The register that holds one element of the structures in one repeat. */
static struct neon_register list_register(const struct a32_fields *f, unsigned repeat, unsigned element, bool is_quad)
{
    return (struct neon_register){ neon_d(f, false).number + repeat + (element << f->T), is_quad };
}

/* The alignment in bytes. The field `a` asks for that of one structure; an `align` of 1, 2 or 3 for 8, 16 or 32. */
static unsigned alignment_of(const struct a32_fields *f)
{
    if (f->a)
        return f->selem << f->size;
    return f->align ? 4U << f->align : 1;
}

/* Checks the registers and the address. Returns false if the instruction always traps. */
static bool check_operands(struct lifter *l, const struct a32_fields *f, unsigned repeats)
{
    unsigned last = list_register(f, repeats - 1, f->selem - 1, false).number;

    if (last >= NEON_REGISTER_COUNT) {
        lift_undefined(l);
        return false;
    }
    lift_check_alignment(l, a32_get(l, f->Rn), alignment_of(f));
    return true;
}

static ir_ref address_at(struct lifter *l, const struct a32_fields *f, unsigned offset)
{
    return ir_add_imm(l->ir, a32_get(l, f->Rn), offset);
}

/* Advances Rn. An Rm of 15 means no write-back, and one of 13 means the number of bytes moved. */
static void write_back(struct lifter *l, const struct a32_fields *f, unsigned bytes_moved)
{
    if (f->Rm == ARM_PC)
        return;
    ir_ref offset = f->Rm == ARM_SP ? a32_const(l, bytes_moved) : a32_get(l, f->Rm);
    a32_set(l, f->Rn, ir_add(l->ir, a32_get(l, f->Rn), offset));
}

/*
 * Loads or stores one repeat, or with `is_quad` two. Two are moved at once where their registers make up quadwords,
 * since the program will use those registers as quadwords.
 */
typedef void transfer(struct lifter *l, const struct a32_fields *f, unsigned repeat, bool is_quad, ir_ref address);

static void load(struct lifter *l, const struct a32_fields *f, unsigned repeat, bool is_quad, ir_ref address)
{
    struct simd s = neon_lanes(l, f, f->size, is_quad);
    ir_ref vectors[SIMD_MAX_VECTORS] = { IR_NONE };

    simd_load_structures(&s, address, f->selem, vectors);
    for (int i = 0; i < f->selem; i++)
        neon_set(l, list_register(f, repeat, i, is_quad), vectors[i]);
}

static void store(struct lifter *l, const struct a32_fields *f, unsigned repeat, bool is_quad, ir_ref address)
{
    struct simd s = neon_lanes(l, f, f->size, is_quad);
    ir_ref vectors[SIMD_MAX_VECTORS] = { IR_NONE };

    for (int i = 0; i < f->selem; i++)
        vectors[i] = neon_get(l, list_register(f, repeat, i, is_quad));
    simd_store_structures(&s, address, f->selem, vectors);
}

static void transfer_multiple(struct lifter *l, const struct a32_fields *f, transfer *move)
{
    if (!check_operands(l, f, f->regs))
        return;

    for (int repeat = 0; repeat < f->regs;) {
        bool is_quad = repeat + 1 < f->regs && list_register(f, repeat, 0, false).number % 2 == 0;
        move(l, f, repeat, is_quad, address_at(l, f, repeat * f->selem * DOUBLEWORD));
        repeat += is_quad ? 2 : 1;
    }
    write_back(l, f, f->regs * f->selem * DOUBLEWORD);
}

void neon_load(struct lifter *l, const struct a32_fields *f)
{
    transfer_multiple(l, f, load);
}

void neon_store(struct lifter *l, const struct a32_fields *f)
{
    transfer_multiple(l, f, store);
}

/* Moves one element of a single structure. */
typedef void element_transfer(struct lifter *l, const struct a32_fields *f, const struct simd *s,
                              struct neon_register r, ir_ref address);

static void load_lane(struct lifter *l, const struct a32_fields *f, const struct simd *s, struct neon_register r,
                      ir_ref address)
{
    ir_ref element = simd_load_element(s, address);
    neon_set(l, r, ir_vinsert(l->ir, s->lane, neon_get(l, r), f->index, element));
}

static void store_lane(struct lifter *l, const struct a32_fields *f, const struct simd *s, struct neon_register r,
                       ir_ref address)
{
    simd_store_element(s, address, neon_get(l, r), f->index);
}

/* With Q=1, VLD1 fills two registers, which need not make up a quadword. */
static void load_all(struct lifter *l, const struct a32_fields *f, const struct simd *s, struct neon_register r,
                     ir_ref address)
{
    ir_ref copies = ir_vsplat(l->ir, s->lane, simd_load_element(s, address), 0);

    r.is_quad = f->Q && r.number % 2 == 0;
    neon_set(l, r, copies);
    if (f->Q && !r.is_quad)
        neon_set(l, (struct neon_register){ r.number + 1, false }, copies);
}

static void transfer_single(struct lifter *l, const struct a32_fields *f, element_transfer *move)
{
    struct simd s = neon_lanes(l, f, f->size, false);
    if (!check_operands(l, f, f->Q ? 2 : 1))
        return;

    for (int i = 0; i < f->selem; i++)
        move(l, f, &s, list_register(f, 0, i, false), address_at(l, f, i << f->size));
    write_back(l, f, f->selem << f->size);
}

void neon_load_lane(struct lifter *l, const struct a32_fields *f)
{
    transfer_single(l, f, load_lane);
}

void neon_store_lane(struct lifter *l, const struct a32_fields *f)
{
    transfer_single(l, f, store_lane);
}

void neon_load_all(struct lifter *l, const struct a32_fields *f)
{
    transfer_single(l, f, load_all);
}
