/* How the CPU shape reads the image and writes results. */
#include "filter_cpu_x86.cl"
#include "filter_lanes.cl"

/* Sums stay in registers only if all is inlined. Oclgrind cannot run what forcing that emits. */
#if defined(__x86_64__) || defined(__aarch64__)
#define INLINE static inline __attribute__((always_inline))
#else
#define INLINE static inline
#endif

#define TILE_VALUES (TILE_VECTORS * LANES)
#define LINE_VALUES (64 / (int)sizeof(Value))

#if STREAM
#define STORE(value, target) STREAM_STORE(value, target)
#else
#define STORE(value, target) (*(target) = (value))
#endif

typedef WIDE(int) Words;

#ifdef X86
typedef Value Values __attribute__((ext_vector_type(LANES), aligned(sizeof(Value))));
typedef Floats UnalignedFloats __attribute__((aligned(4)));
typedef Words UnalignedWords __attribute__((aligned(1)));
typedef char Bytes __attribute__((vector_size(4 * LANES)));

/* Being volatile, it is done where it is written. Else compilers keep vectors that were loaded
 * before, in registers that they do not have. */
INLINE Floats load_floats(global const float *floats) {
    return *(global const volatile UnalignedFloats *)floats;
}

/* PoCL's vload, vload_half and vstore compile to several narrow moves. */
INLINE Floats read_floats(global const float *floats) {
    return *(global const UnalignedFloats *)floats;
}

INLINE void store_floats(Floats values, global float *floats) {
    *(global UnalignedFloats *)floats = values;
}

#if TYPE == F16
#define TO_FLOATS(values) FROM_HALVES(AS(WIDE(short), values))
#else
#define TO_FLOATS(values) __builtin_convertvector(values, Floats)
#endif

INLINE Floats read_values(global const Value *values) {
    return TO_FLOATS(*(global const Values *)values);
}

/* Volatile, as load_floats is. */
INLINE Floats load_pinned_values(global const Value *values) {
    return TO_FLOATS(*(global const volatile Values *)values);
}

/* `count` is a multiple of LANES. */
INLINE void copy_values(global const Value *source, global Value *target, const int count) {
    const int step = sizeof(Words) / sizeof(Value), whole = count / step * step;
#pragma unroll
    for (int i = 0; i < whole; i += step)
        *(global UnalignedWords *)(target + i) = *(global const UnalignedWords *)(source + i);
#pragma unroll
    for (int i = whole; i < count; i += LANES)
        *(global Values *)(target + i) = *(global const Values *)(source + i);
}

/* These bring a line into the second cache, and the first. The address need not be valid. */
INLINE void prefetch_line(global const void *address) {
    __builtin_prefetch((const void *)(size_t)address, 0, 2);
}

INLINE void prefetch_near(global const void *address) {
    __builtin_prefetch((const void *)(size_t)address, 0, 3);
}
#else
#define load_floats(floats) LOAD_LANES(floats)
#define read_floats(floats) LOAD_LANES(floats)
#define store_floats(values, floats) STORE_LANES(values, floats)
#define read_values(values) load_values(values)
#define load_pinned_values(values) load_values(values)
#define prefetch_line(address) (void)(address)
#define prefetch_near(address) (void)(address)

INLINE void copy_values(global const Value *source, global Value *target, const int count) {
    for (int i = 0; i < count; i += LANES)
        STORE_LANES(LOAD_LANES(source + i), target + i);
}
#endif

#if defined(X86) && OUT_TYPE == U8
/* Four vectors make one of bytes, and fewer are repeated. Every 128 bits of it have a word from
 * each vector. */
INLINE Words pack_bytes(const Floats sums[TILE_VECTORS]) {
    /* NaN and sums outside the range of int become INT_MIN, which packing saturates to 0. */
    Words whole[4];
#pragma unroll
    for (int i = 0; i < 4; i++) {
        Floats sum = sums[i % TILE_VECTORS];
        sum = LARGE_SUMS && sum > 255.0f ? 255.0f : sum;
        whole[i] = ROUNDING == ROUND_AMD ? TO_TRUNCATED_INTS(sum + 0.5f) : TO_NEAREST_INTS(sum);
    }
    return AS(Words,
              X86(packuswb)(X86(packssdw)(whole[0], whole[1]), X86(packssdw)(whole[2], whole[3])));
}
#endif

/* `results` is aligned to the vector's size. */
INLINE void store_vector(Floats sums, global Result *results) {
#if OUT_TYPE == F32
    STORE(sums, (global Floats *)results);
#elif OUT_TYPE == I32
    STORE(round_to_ints(sums), (global Words *)results);
#elif defined(X86) && OUT_TYPE == F16
    STORE(AS(WIDE(short), TO_HALVES(sums)), (global WIDE(short) *)results);
#else
    store_results(sums, results);
#endif
}

/* One row of a tile. `results` is aligned to the row's size. */
INLINE void store_tile_row(const Floats sums[TILE_VECTORS], global Result *results) {
#if defined(X86) && OUT_TYPE == U8
    typedef int Row __attribute__((ext_vector_type(TILE_VALUES / 4)));
    Words packed = pack_bytes(sums);
    union {
        Words all;
        Row start;
    } bytes = {__builtin_shufflevector(packed, packed, UNPACKED_ORDER)};
    STORE(bytes.start, (global Row *)results);
#else
#pragma unroll
    for (int i = 0; i < TILE_VECTORS; i++)
        store_vector(sums[i], results + i * LANES);
#endif
}

#if defined(X86) && TYPE == U8 && OUT_TYPE == U8 && TILE_VECTORS == 4
/* A tile's row can be dealt out to its vectors like cards, so that vector `i` has byte `i` of every
 * word. */
#define CAN_DEAL_BYTES

INLINE Floats read_dealt_bytes(global const Value *values, int i) {
    return __builtin_convertvector(*(global const UnalignedWords *)values >> 8 * i & 255, Floats);
}

INLINE void store_dealt_bytes(const Floats sums[TILE_VECTORS], global Result *results) {
#define TRANSPOSED(lane) 0x0c080400, 0x0d090501, 0x0e0a0602, 0x0f0b0703
    Bytes bytes =
        X86(pshufb)(AS(Bytes, pack_bytes(sums)), AS(Bytes, (Words)(EACH_PART(TRANSPOSED))));
    STORE(AS(Words, bytes), (global Words *)results);
}
#endif
