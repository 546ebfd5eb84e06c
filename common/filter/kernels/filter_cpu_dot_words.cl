/* What `dot` does to vectors of words, on x86 and elsewhere.
 *
 * read_words      from bytes, at any alignment
 * load_words      from words, at any alignment
 * byte_of_halves  the low or the high byte of each half of a word
 * dot_halves      the product of two words' low halves, plus that of their high halves
 * add_in_turn     adds; and may add a carry of 1
 * part_bytes      saturates to 16 bits; then byte `i` of `high` and `low` is from vector `i`
 * flag_bytes      a byte of `from` less each byte, saturated; but 0 where `wanted` has 0
 * top_bits        those of 32 bytes, or of all if there are fewer */
#include "filter_cpu.cl"

INLINE Words mix_halves(Words low, Words high) {
    return (low & 0xffff) | (high & ~0xffff);
}

INLINE Words high_half(Words words) {
    return WIDE(as_int)(WIDE(as_uint)(words) >> 16);
}

#ifdef X86
typedef char HalfBytes __attribute__((vector_size(32)));
typedef short Halves __attribute__((vector_size(4 * LANES)));
typedef ushort UnsignedHalves __attribute__((vector_size(4 * LANES)));
typedef long Longs __attribute__((vector_size(4 * LANES)));

INLINE Words read_words(global const uchar *bytes) {
    return *(global const UnalignedWords *)bytes;
}

INLINE Words load_words(global const int *words) {
    return *(global const volatile UnalignedWords *)words;
}

INLINE Words byte_of_halves(Words words, int byte) {
    return byte ? AS(Words, AS(UnsignedHalves, words) >> 8) : words & 0x00ff00ff;
}

INLINE Words dot_halves(Words a, Words b) {
    return X86(pmaddwd)(AS(Halves, a), AS(Halves, b));
}

/* Compilers regroup a run of equal additions, and then spill. So every other one adds longs. */
INLINE Words add_in_turn(Words a, Words b, int turn) {
    return turn % 2 ? AS(Words, AS(Longs, a) + AS(Longs, b)) : a + b;
}

/* In every 128 bits: the low bytes of a and b by turns, then the high ones. */
INLINE Halves sort_bytes(Words a, Words b) {
#define LOW_FIRST(lane) 0x0a020800, 0x0e060c04, 0x0b030901, 0x0f070d05
    Bytes packed = AS(Bytes, X86(packusdw)(a, b));
    return AS(Halves, X86(pshufb)(packed, AS(Bytes, (Words)(EACH_PART(LOW_FIRST)))));
}

/* The two shuffles compile to punpcklwd and punpckhwd. */
INLINE void part_bytes(const Words words[4], Words *high, Words *low) {
#define ZIP(i) i, i + 2 * LANES, i + 1, i + 1 + 2 * LANES
#define ZIP_LOW(lane) ZIP(2 * lane), ZIP(2 * lane + 2)
#define ZIP_HIGH(lane) ZIP(2 * lane + 4), ZIP(2 * lane + 6)
    Halves first = sort_bytes(words[0], words[1]), second = sort_bytes(words[2], words[3]);
    *low = AS(Words, __builtin_shufflevector(first, second, EACH_PART(ZIP_LOW)));
    *high = AS(Words, __builtin_shufflevector(first, second, EACH_PART(ZIP_HIGH)));
}

INLINE Words flag_bytes(Words bytes, int from, Words wanted) {
    typedef uchar Unsigned __attribute__((vector_size(4 * LANES)));
    Unsigned a = AS(Unsigned, (Words)from), b = AS(Unsigned, bytes);
    Bytes rest = AS(Bytes, a - b) & (a > b); /* Compiles to psubusb. */
    return AS(Words, rest & (AS(Bytes, wanted) != 0));
}

INLINE uint top_bits(Words bytes, int part) {
    union {
        Words all;
        HalfBytes parts[LANES / 8];
    } flags = {bytes};
    return __builtin_ia32_pmovmskb256(flags.parts[part]);
}
#else
typedef union {
    Words all;
    uchar16 parts[LANES / 4];
    uchar each[4 * LANES];
} Bytes;

INLINE Words read_words(global const uchar *bytes) {
    Bytes read;
    for (int i = 0; i < LANES / 4; i++)
        read.parts[i] = vload16(i, bytes);
    return read.all;
}

#define load_words(words) LOAD_LANES(words)
#define byte_of_halves(words, byte) ((words) >> 8 * (byte) & 0x00ff00ff)
#define add_in_turn(a, b, turn) ((a) + (b))

/* Only `b` may be negative. */
INLINE Words dot_halves(Words a, Words b) {
    return (a & 0xffff) * (((b & 0xffff) ^ 0x8000) - 0x8000) + (a >> 16) * (b >> 16);
}

INLINE void part_bytes(const Words words[4], Words *high, Words *low) {
    *high = *low = 0;
    for (int i = 0; i < 4; i++) {
        Words saturated = clamp(words[i], (Words)0, (Words)0xffff);
        *high |= saturated >> 8 << 8 * i;
        *low |= (saturated & 255) << 8 * i;
    }
}

INLINE Words flag_bytes(Words bytes, int from, Words wanted) {
    Bytes flags = {bytes}, needed = {wanted};
    for (int i = 0; i < 4 * LANES; i++)
        flags.each[i] = needed.each[i] ? max((from & 255) - flags.each[i], 0) : 0;
    return flags.all;
}

INLINE uint top_bits(Words bytes, int part) {
    Bytes flags = {bytes};
    uint bits = 0;
    for (int i = 0; i < min(4 * LANES, 32); i++)
        bits |= (uint)(flags.each[32 * part + i] >> 7) << i;
    return bits;
}
#endif
