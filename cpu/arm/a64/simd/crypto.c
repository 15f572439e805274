/*
 * The rows of the cryptographic extension. See "The Cryptographic Extension" in the A-profile Architecture Reference
 * Manual.
 */
#include "cpu/arm/a64/simd/shapes.h"
#include "cpu/arm/a64/simd/tables.h"

/* clang-format off */
static const struct a64_simd_row rows[] = {
    /* AES */
    SIMD_IF(AES, AESE,   "01001110 00 10100 00100 10 Rn:5 Rd:5 Q=1", a64_unary, simd_aese,   CRYPTO)
    SIMD_IF(AES, AESD,   "01001110 00 10100 00101 10 Rn:5 Rd:5 Q=1", a64_unary, simd_aesd,   CRYPTO)
    SIMD_IF(AES, AESMC,  "01001110 00 10100 00110 10 Rn:5 Rd:5 Q=1", a64_unary, simd_aesmc,  CRYPTO)
    SIMD_IF(AES, AESIMC, "01001110 00 10100 00111 10 Rn:5 Rd:5 Q=1", a64_unary, simd_aesimc, CRYPTO)

    /* Carry-less multiplication of doublewords */
    SIMD_IF(PMULL, PMULL, "0 Q:1 0 01110 11 1 Rm:5 1110 00 Rn:5 Rd:5 size=3", a64_halves, simd_pmull64, CRYPTO)

    /* Three-register SHA */
    SIMD_IF(SHA1, SHA1C,     "01011110 00 0 Rm:5 0 000 00 Rn:5 Rd:5 Q=1", a64_same, simd_sha1c,     CRYPTO)
    SIMD_IF(SHA1, SHA1P,     "01011110 00 0 Rm:5 0 001 00 Rn:5 Rd:5 Q=1", a64_same, simd_sha1p,     CRYPTO)
    SIMD_IF(SHA1, SHA1M,     "01011110 00 0 Rm:5 0 010 00 Rn:5 Rd:5 Q=1", a64_same, simd_sha1m,     CRYPTO)
    SIMD_IF(SHA1, SHA1SU0,   "01011110 00 0 Rm:5 0 011 00 Rn:5 Rd:5 Q=1", a64_same, simd_sha1su0,   CRYPTO)
    SIMD_IF(SHA2, SHA256H,   "01011110 00 0 Rm:5 0 100 00 Rn:5 Rd:5 Q=1", a64_same, simd_sha256h,   CRYPTO)
    SIMD_IF(SHA2, SHA256H2,  "01011110 00 0 Rm:5 0 101 00 Rn:5 Rd:5 Q=1", a64_same, simd_sha256h2,  CRYPTO)
    SIMD_IF(SHA2, SHA256SU1, "01011110 00 0 Rm:5 0 110 00 Rn:5 Rd:5 Q=1", a64_same, simd_sha256su1, CRYPTO)

    /* Two-register SHA */
    SIMD_IF(SHA1, SHA1H,     "01011110 00 10100 00000 10 Rn:5 Rd:5 Q=1", a64_unary, simd_sha1h,     CRYPTO)
    SIMD_IF(SHA1, SHA1SU1,   "01011110 00 10100 00001 10 Rn:5 Rd:5 Q=1", a64_unary, simd_sha1su1,   CRYPTO)
    SIMD_IF(SHA2, SHA256SU0, "01011110 00 10100 00010 10 Rn:5 Rd:5 Q=1", a64_unary, simd_sha256su0, CRYPTO)
};
/* clang-format on */

const struct decode_table a64_simd_crypto_table = DECODE_TABLE(rows);
