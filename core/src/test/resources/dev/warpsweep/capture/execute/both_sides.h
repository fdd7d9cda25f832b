// What random kernels are made of. Each function means the same, with no undefined behaviour,
// under nvcc and under a host compiler.
#ifdef __CUDACC__
#define INLINE __device__ __forceinline__
#define CALLED __device__ __noinline__
#define GLOBAL __device__
#define CONSTANT __constant__
#define EITHER(device, host) (device)
#else
#include <math.h>
#include <stdio.h>
#include <string.h>
#define INLINE static
#define CALLED static
#define GLOBAL static
#define CONSTANT static
#define EITHER(device, host) (host)
#endif

typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long long i64;
typedef unsigned long long u64;
typedef float f32;
typedef double f64;

const u32 BLOCKS = 2, THREADS = 48, WARPS = 2;
CONSTANT i16 shorts[8] = {-3, 77, 32767, -32768, 0, 1234, -900, 5};
CONSTANT u64 longs[4] = {1, 0xffffffffull, 0x8000000000000000ull, 0x123456789abcdefull};
GLOBAL u32 words[8] = {7, 0xffffffffu, 0x80000000u, 65536, 0x3f800000u, 255, 0x7fffffffu, 3};
GLOBAL i8 bytes[8] = {-128, 127, -1, 0, 1, 64, -77, 9};

// A thread shows a value by reading that byte of a buffer of 4 GiB.
#ifdef __CUDACC__
INLINE void show(const u8* probe, u32 value) {
  asm volatile("{ .reg .b16 unused; ld.volatile.global.u8 unused, [%0]; }" ::"l"(probe + value));
}
#else
static u32 kernel, thread;
static void show(const u8*, u32 value) { printf("%u %u %u\n", kernel, thread, value); }
#endif
INLINE u32 fold(u64 x) { return (u32)x + (u32)(x >> 32) * 0x9e3779b1u; }

template <class To, class From>
INLINE To reread(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

template <class T> INLINE bool divides(T b) { return b != 0 && (T(-1) > 0 || b != T(-1)); }
template <class T> INLINE T quotient(T a, T b) { return divides(b) ? a / b : a; }
template <class T> INLINE T rest(T a, T b) { return divides(b) ? a % b : a; }
template <class T> INLINE T magnitude(T a) { return a < 0 ? T(0 - (u64)a) : a; }
template <class T> INLINE T least(T a, T b) { return a < b ? a : b; }
template <class T> INLINE T greatest(T a, T b) { return a > b ? a : b; }

INLINE u32 ones(u64 x) { return EITHER(__popcll(x), __builtin_popcountll(x)); }
INLINE u32 leading32(u32 x) { return EITHER(__clz(x), x ? __builtin_clz(x) : 32); }
INLINE u32 leading64(u64 x) { return EITHER(__clzll(x), x ? __builtin_clzll(x) : 64); }
INLINE u32 lowest32(u32 x) { return EITHER(__ffs(x), __builtin_ffs(x)); }
INLINE u32 lowest64(u64 x) { return EITHER(__ffsll(x), __builtin_ffsll(x)); }
INLINE u32 highU32(u32 a, u32 b) { return EITHER(__umulhi(a, b), (u64)a * b >> 32); }
INLINE i32 highI32(i32 a, i32 b) { return EITHER(__mulhi(a, b), (i64)a * b >> 32); }
INLINE u64 highU64(u64 a, u64 b) { return EITHER(__umul64hi(a, b), (unsigned __int128)a * b >> 64); }
INLINE i64 highI64(i64 a, i64 b) { return EITHER(__mul64hi(a, b), (__int128)a * b >> 64); }
INLINE u32 product24(u32 a, u32 b) { return EITHER(__umul24(a, b), (a & 0xffffff) * (b & 0xffffff)); }
INLINE i32 mean(i32 a, i32 b) { return EITHER(__hadd(a, b), ((i64)a + b) >> 1); }
INLINE u32 distance(i32 a, i32 b, u32 c) { return EITHER(__sad(a, b, c), (a > b ? (u32)a - b : (u32)b - a) + c); }
INLINE u32 funnelLeft(u32 a, u32 b, u32 by) {
  return EITHER(__funnelshift_l(a, b, by), ((u64)b << 32 | a) << (by & 31) >> 32);
}
INLINE u32 funnelRight(u32 a, u32 b, u32 by) {
  return EITHER(__funnelshift_rc(a, b, by), ((u64)b << 32 | a) >> least(by, 32u));
}

#ifdef __CUDACC__
#define reversed __brevll
#define permuted(a, b, choices) __byte_perm(a, b, (choices) & 0x7777)
#define dot(a, b, c) __dp4a((i32)(a), (i32)(b), (i32)(c))
#define bytewiseSum __vaddus4
#define halfwiseLeast __vmins2
INLINE u16 narrow(f32 x) { u16 h; asm("cvt.rn.f16.f32 %0, %1;" : "=h"(h) : "f"(x)); return h; }
INLINE f32 widen(u16 h) { f32 x; asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(h)); return x; }
INLINE f32 halfSum(f32 a, f32 b) {
  u16 h;
  asm("sub.rn.f16 %0, %1, %2;" : "=h"(h) : "h"(narrow(a)), "h"(narrow(-b)));
  return widen(h);
}
INLINE f32 halfProduct(f32 a, f32 b) {
  u16 h;
  asm("mul.rn.f16 %0, %1, %2;" : "=h"(h) : "h"(narrow(a)), "h"(narrow(b)));
  return widen(h);
}
#else
// Joins what an expression gives for each field of some bits, of which `at` is the lowest.
#define FIELDS(bits, each) ({ u64 all = 0; for (u32 at = 0; at < 32; at += bits) all |= (u64)(each) << at; all; })
static u64 reversed(u64 x) { return FIELDS(1, x >> (63 - at) & 1) | FIELDS(1, x >> (31 - at) & 1) << 32; }
static u32 permuted(u32 a, u32 b, u32 choices) { return FIELDS(8, u8(((u64)b << 32 | a) >> 8 * (choices >> at / 2 & 7))); }
static u32 bytewiseSum(u32 a, u32 b) { return FIELDS(8, least(255, u8(a >> at) + u8(b >> at))); }
static u32 halfwiseLeast(u32 a, u32 b) { return FIELDS(16, u16(least(i16(a >> at), i16(b >> at)))); }
static i32 dot(u32 a, u32 b, u32 c) {
  for (u32 at = 0; at < 32; at += 8) c += i8(a >> at) * i8(b >> at);
  return c;
}
static f64 toHalf(f64 x) {
  if (x == 0 || !isfinite(x)) return x;
  int unit = greatest(-14, ilogb(x)) - 10;
  f64 rounded = ldexp(rint(ldexp(x, -unit)), unit);
  return fabs(rounded) > 65504 ? copysign(INFINITY, x) : rounded;
}
static f32 halfSum(f32 a, f32 b) { return toHalf(toHalf(a) + toHalf(b)); }
static f32 halfProduct(f32 a, f32 b) { return toHalf(toHalf(a) * toHalf(b)); }
#endif

// A NaN's bits, and the sign of a zero that min or max picks, differ from machine to machine.
INLINE u32 bitsOf(f32 x) { return x != x ? 1 : x == 0 ? 0 : reread<u32>(x); }
INLINE u64 bitsOf(f64 x) { return x != x ? 1 : x == 0 ? 0 : reread<u64>(x); }
template <class F> INLINE F ratio(F a, F b) { return b == 0 ? a : a / b; }
template <class T, class F>
INLINE T whole(F x) {
  F limit = F(1ull << (8 * sizeof(T) - 1));
  return x > (T(-1) > 0 ? F(-1) : -limit) && x < (T(-1) > 0 ? 2 * limit : limit) ? T(x) : T(3);
}
