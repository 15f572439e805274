/* AES, and the rounds and message schedules of SHA-1 and SHA-256 (FIPS 180-4), four words at a time. */
#include "cpu/arm/simd/simd.h"

#include "cpu/ir/vector_evaluate.h"

ir_ref simd_aese(struct simd *s, ir_ref d, ir_ref a)
{
    return ir_vunary(s->ir, IR_V_AES_SUBSTITUTE, IR_LANE_U8, ir_vxor(s->ir, d, a));
}

ir_ref simd_aesd(struct simd *s, ir_ref d, ir_ref a)
{
    return ir_vunary(s->ir, IR_V_AES_UNSUBSTITUTE, IR_LANE_U8, ir_vxor(s->ir, d, a));
}

ir_ref simd_aesmc(struct simd *s, ir_ref a)
{
    return ir_vunary(s->ir, IR_V_AES_MIX_COLUMNS, IR_LANE_U8, a);
}

ir_ref simd_aesimc(struct simd *s, ir_ref a)
{
    return ir_vunary(s->ir, IR_V_AES_UNMIX_COLUMNS, IR_LANE_U8, a);
}

static uint32_t rotate_right(uint32_t word, unsigned count)
{
    return word >> count | word << (32 - count);
}

static uint32_t choose(uint32_t x, uint32_t y, uint32_t z)
{
    return (x & y) | (~x & z);
}

static uint32_t parity(uint32_t x, uint32_t y, uint32_t z)
{
    return x ^ y ^ z;
}

static uint32_t majority(uint32_t x, uint32_t y, uint32_t z)
{
    return (x & y) | (x & z) | (y & z);
}

/* Moves the words up one lane, to make room for a new lane 0. */
static union ir_lanes push_word(union ir_lanes words, uint32_t word)
{
    return (union ir_lanes){ .u32 = { word, words.u32[0], words.u32[1], words.u32[2] } };
}

/* Four rounds of SHA-1. Each word of `schedule` has had its round constant added. */
static struct ir_value sha1_rounds(uint32_t (*function)(uint32_t, uint32_t, uint32_t), struct ir_value abcd, uint32_t e,
                                   struct ir_value schedule)
{
    const union ir_lanes w = { schedule };
    union ir_lanes x = { abcd };

    for (unsigned i = 0; i < 4; i++) {
        /* The lanes of x are a, b, c and d. The standard's left rotations by 5 and 30 are written as right ones. */
        uint32_t t = rotate_right(x.u32[0], 27) + function(x.u32[1], x.u32[2], x.u32[3]) + e + w.u32[i];
        e = x.u32[3];
        x.u32[1] = rotate_right(x.u32[1], 2);
        x = push_word(x, t);
    }
    return x.value;
}

static struct ir_value run_sha1c(struct ir_value abcd, struct ir_value e, struct ir_value schedule)
{
    return sha1_rounds(choose, abcd, e.low, schedule);
}

static struct ir_value run_sha1p(struct ir_value abcd, struct ir_value e, struct ir_value schedule)
{
    return sha1_rounds(parity, abcd, e.low, schedule);
}

static struct ir_value run_sha1m(struct ir_value abcd, struct ir_value e, struct ir_value schedule)
{
    return sha1_rounds(majority, abcd, e.low, schedule);
}

ir_ref simd_sha1c(struct simd *s, ir_ref d, ir_ref a, ir_ref b)
{
    static const struct ir_vector_helper helper = { "sha1c", run_sha1c };
    return ir_vcall(s->ir, &helper, d, a, b);
}

ir_ref simd_sha1p(struct simd *s, ir_ref d, ir_ref a, ir_ref b)
{
    static const struct ir_vector_helper helper = { "sha1p", run_sha1p };
    return ir_vcall(s->ir, &helper, d, a, b);
}

ir_ref simd_sha1m(struct simd *s, ir_ref d, ir_ref a, ir_ref b)
{
    static const struct ir_vector_helper helper = { "sha1m", run_sha1m };
    return ir_vcall(s->ir, &helper, d, a, b);
}

static ir_ref rotate_words_right(struct ir_builder *ir, ir_ref a, unsigned count)
{
    ir_ref low = ir_vshr_imm(ir, IR_LANE_U32, a, count);
    return ir_vor(ir, low, ir_vshl_imm(ir, IR_LANE_U32, a, 32 - count));
}

ir_ref simd_sha1h(struct simd *s, ir_ref a)
{
    return ir_vkeep_low(s->ir, rotate_words_right(s->ir, a, 2), sizeof(uint32_t));
}

ir_ref simd_sha1su0(struct simd *s, ir_ref d, ir_ref a, ir_ref b)
{
    return ir_vxor(s->ir, ir_vxor(s->ir, ir_vslice(s->ir, d, a, 8), d), b);
}

/* The last word of the result depends on the first, so that term is XORed in once the first is known. */
ir_ref simd_sha1su1(struct simd *s, ir_ref d, ir_ref a)
{
    struct ir_builder *ir = s->ir;
    ir_ref zero = ir_vzero(ir);
    ir_ref words = rotate_words_right(ir, ir_vxor(ir, d, ir_vslice(ir, a, zero, 4)), 31);
    return ir_vxor(ir, words, rotate_words_right(ir, ir_vslice(ir, zero, words, 4), 31));
}

struct sha256_state {
    union ir_lanes abcd, efgh;
};

static uint32_t three_rotations(uint32_t word, unsigned first, unsigned second, unsigned third)
{
    return rotate_right(word, first) ^ rotate_right(word, second) ^ rotate_right(word, third);
}

/* Four rounds of SHA-256. Each word of `schedule` has had its round constant added. */
static struct sha256_state sha256_rounds(struct ir_value abcd, struct ir_value efgh, struct ir_value schedule)
{
    const union ir_lanes w = { schedule };
    union ir_lanes x = { abcd };
    union ir_lanes y = { efgh };

    for (unsigned i = 0; i < 4; i++) {
        uint32_t t1 = y.u32[3] + three_rotations(y.u32[0], 6, 11, 25) + choose(y.u32[0], y.u32[1], y.u32[2]) + w.u32[i];
        uint32_t t2 = three_rotations(x.u32[0], 2, 13, 22) + majority(x.u32[0], x.u32[1], x.u32[2]);
        y = push_word(y, x.u32[3] + t1);
        x = push_word(x, t1 + t2);
    }
    return (struct sha256_state){ x, y };
}

static struct ir_value run_sha256h(struct ir_value abcd, struct ir_value efgh, struct ir_value schedule)
{
    return sha256_rounds(abcd, efgh, schedule).abcd.value;
}

static struct ir_value run_sha256h2(struct ir_value efgh, struct ir_value abcd, struct ir_value schedule)
{
    return sha256_rounds(abcd, efgh, schedule).efgh.value;
}

ir_ref simd_sha256h(struct simd *s, ir_ref d, ir_ref a, ir_ref b)
{
    static const struct ir_vector_helper helper = { "sha256h", run_sha256h };
    return ir_vcall(s->ir, &helper, d, a, b);
}

ir_ref simd_sha256h2(struct simd *s, ir_ref d, ir_ref a, ir_ref b)
{
    static const struct ir_vector_helper helper = { "sha256h2", run_sha256h2 };
    return ir_vcall(s->ir, &helper, d, a, b);
}

/* The lower-case sigma functions of FIPS 180-4: the XOR of two rotations and a shift. */
static ir_ref sigma(struct ir_builder *ir, ir_ref a, unsigned first, unsigned second, unsigned shift)
{
    ir_ref result = ir_vshr_imm(ir, IR_LANE_U32, a, shift);
    result = ir_vxor(ir, result, rotate_words_right(ir, a, first));
    return ir_vxor(ir, result, rotate_words_right(ir, a, second));
}

ir_ref simd_sha256su0(struct simd *s, ir_ref d, ir_ref a)
{
    return ir_vadd(s->ir, IR_LANE_U32, d, sigma(s->ir, ir_vslice(s->ir, d, a, 4), 7, 18, 3));
}

/* Each word needs the one two before it, so the low pair is finished first. Sigma of zero is zero. */
ir_ref simd_sha256su1(struct simd *s, ir_ref d, ir_ref a, ir_ref b)
{
    struct ir_builder *ir = s->ir;
    ir_ref zero = ir_vzero(ir);
    ir_ref words = ir_vadd(ir, IR_LANE_U32, d, ir_vslice(ir, a, b, 4));

    words = ir_vadd(ir, IR_LANE_U32, words, sigma(ir, ir_vslice(ir, b, zero, 8), 17, 19, 10));
    return ir_vadd(ir, IR_LANE_U32, words, sigma(ir, ir_vslice(ir, zero, words, 8), 17, 19, 10));
}
