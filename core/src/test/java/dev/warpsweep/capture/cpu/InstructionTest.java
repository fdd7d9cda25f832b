package dev.warpsweep.capture.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cases worked out by hand from the PTX manual. Each leaves its result in r0 or d0. */
class InstructionTest {
  @ParameterizedTest(name = "{0} gives {1}")
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          add.s32 r0, 0x7fffffff, 1                                 => 80000000
          add.sat.s32 r0, 0x7fffffff, 1                             => 7fffffff
          sub.sat.s32 r0, -2, 0x7fffffff                            => 80000000
          mul.hi.u32 r0, -1, -1                                     => fffffffe
          mul.hi.s32 r0, -1, 2                                      => ffffffff
          mul.hi.u64 d0, -1, -1                                     => fffffffffffffffe
          mul.hi.s64 d0, -2, 0x4000000000000001                     => ffffffffffffffff
          mul.wide.s32 d0, -2, 3                                    => fffffffffffffffa
          mad.wide.u32 d0, -1, 2, 0x100000000                       => 2fffffffe
          mul.wide.s16 r0, 0xffff, 2                                => fffffffe
          mul24.lo.s32 r0, 0x1ffffff, 3                             => fffffffd
          mad24.hi.u32 r0, 0x800000, 4, 1                           => 201
          div.s32 r0, -7, 2                                         => fffffffd
          rem.s32 r0, -7, 2                                         => ffffffff
          div.u64 d0, -1, 2                                         => 7fffffffffffffff
          rem.u32 r0, -1, 10                                        => 5
          min.u32 r0, -1, 1                                         => 1
          min.s32 r0, -1, 1                                         => ffffffff
          max.u64 d0, -1, 1                                         => ffffffffffffffff
          min.relu.s32 r0, -5, 3                                    => 0
          add.s16x2 r0, 0x0001ffff, 0x00010001                      => 20000
          sad.s32 r0, -3, 4, 10                                     => 11
          abs.s32 r0, -5                                            => 5
          dp4a.s32.u32 r0, 0x01ff0203, 0x0102ff01, 1                => 201
          dp2a.hi.u32.u32 r0, 0x00020003, 0x05040000, 0             => 16
          add.cc.u32 r1, -1, 1; addc.u32 r0, 1, 1                   => 3
          sub.cc.u64 d1, 0, 1; subc.u64 d0, 5, 1                    => 3
          mad.lo.cc.u32 r1, -1, 1, 1; madc.hi.u32 r0, -1, 2, 4      => 6
          shl.b32 r0, 1, 32                                         => 0
          shl.b64 d0, 1, 64                                         => 0
          shr.s32 r0, -8, 99                                        => ffffffff
          shr.u32 r0, -8, 1                                         => 7ffffffc
          shf.l.wrap.b32 r0, 0x80000000, 1, 33                      => 3
          shf.r.clamp.b32 r0, 1, 2, 40                              => 2
          popc.b64 r0, -1                                           => 40
          clz.b32 r0, 1                                             => 1f
          brev.b32 r0, 3                                            => c0000000
          bfind.s32 r0, -2                                          => 0
          bfind.u32 r0, 0                                           => ffffffff
          bfind.shiftamt.u32 r0, 4                                  => 1d
          fns.b32 r0, 0xaaaaaaaa, 3, 2                              => 5
          fns.b32 r0, 0xaaaaaaaa, 2, -1                             => 1
          bfe.s32 r0, 0x00000f00, 8, 4                              => ffffffff
          bfe.u32 r0, 0xf0000000, 30, 8                             => 3
          bfi.b32 r0, 0xab, 0xffffffff, 4, 8                        => fffffabf
          bmsk.clamp.b32 r0, 4, 8                                   => ff0
          szext.clamp.s32 r0, 0x80, 8                               => ffffff80
          prmt.b32 r0, 0x33229100, 0x77665544, 0x9407               => ff440077
          prmt.b32.f4e r0, 0x33221100, 0x77665544, 1                => 44332211
          lop3.b32 r0, 0xf0, 0xcc, 0xaa, 0xe8                       => e8
          cnot.b32 r0, 0                                            => 1
          mov.b32 r1, 1; mov.b32 r2, -2; mov.b64 d0, {r2, r1}       => 1fffffffe
          mov.b64 d1, 0x500000007; mov.b64 {_, r0}, d1              => 5
          cvt.s32.s8 r0, 0x180                                      => ffffff80
          cvt.s8.s32 r0, 0x180                                      => ffffff80
          cvt.sat.u8.s32 r0, -4                                     => 0
          cvt.sat.s32.u64 r0, -1                                    => 7fffffff
          cvt.u64.u32 d0, -1                                        => ffffffff
          cvt.pack.sat.u8.s32.b32 r0, 300, 7, 0x1234                => 1234ff07
          cvt.rzi.s32.f32 r0, -2.5                                  => fffffffe
          cvt.rni.s32.f32 r0, 2.5                                   => 2
          cvt.rmi.s32.f64 r0, -0.5                                  => ffffffff
          cvt.rpi.u32.f32 r0, 1e20                                  => ffffffff
          cvt.rzi.u64.f64 d0, 1e19                                  => 8ac7230489e80000
          cvt.rzi.s32.f32 r0, 0f7FFFFFFF                            => 0
          cvt.rn.f32.s32 r0, 16777217                               => 4b800000
          cvt.rp.f32.s32 r0, 16777217                               => 4b800001
          cvt.rz.f32.u64 r0, -1                                     => 5f7fffff
          cvt.rm.f64.s64 d0, -9007199254740993                      => c340000000000001
          cvt.rz.f32.f64 r0, 1e300                                  => 7f7fffff
          cvt.sat.f32.f32 r0, 1.5                                   => 3f800000
          cvt.rn.f16x2.f32 r0, 65520.0, 6e-8                        => 7c000001
          cvt.rn.bf16x2.f32 r0, 1.00390625, -1.01171875             => 3f80bf82
          mov.b16 h1, 0x8001; cvt.f32.f16 r0, h1                    => b3800000
          cvt.rna.tf32.f32 r0, 0f3F801000                           => 3f802000
          cvt.rn.satfinite.e4m3x2.f32 h1, 1e9, -1.0; cvt.u32.u16 r0, h1 => 7eb8
          mov.b16 h1, 0x7eb8; cvt.rn.f16x2.e4m3x2 r0, h1            => 5f00bc00
          add.f32 r0, 1.0, 0f33800000                               => 3f800000
          add.rp.f32 r0, 1.0, 0f00000001                            => 3f800001
          add.rz.f32 r0, -1.0, 0f00000001                           => bf7fffff
          sub.rm.f32 r0, 1.0, 1.0                                   => 80000000
          add.ftz.f32 r0, 0f00000001, 0f00000001                    => 0
          fma.rn.f32 r0, 0f3F800001, 0f3F800001, 0fBF800002         => 28800000
          fma.rm.f64 d0, 1.0, 1.0, 0d8000000000000001               => 3fefffffffffffff
          mul.rz.f64 d0, 1e300, 1e300                               => 7fefffffffffffff
          div.rz.f32 r0, 1.0, 3.0                                   => 3eaaaaaa
          div.rp.f64 d0, 1.0, 3.0                                   => 3fd5555555555556
          sqrt.rp.f32 r0, 2.0                                       => 3fb504f4
          ex2.approx.ftz.f32 r0, 3.0                                => 41000000
          lg2.approx.f32 r0, 8.0                                    => 40400000
          rsqrt.approx.f32 r0, 4.0                                  => 3f000000
          max.f32 r0, 0f7FC00000, 2.0                               => 40000000
          max.NaN.f32 r0, 0f7FC00000, 2.0                           => 7fffffff
          min.f32 r0, 0.0, -0.0                                     => 80000000
          copysign.f32 r0, -1.0, 2.0                                => c0000000
          mov.b32 r1, 0x40003c00; fma.rn.f16x2 r0, r1, r1, r1       => 46004000
          mov.b32 r1, 0xbf804000; fma.rn.relu.bf16x2 r0, r1, 0x3f803f80, r1 => 4080
          setp.ltu.f32 p1, 0f7FC00000, 1.0; selp.b32 r0, 1, 2, p1   => 1
          setp.ne.f32 p1, 0f7FC00000, 1.0; selp.b32 r0, 1, 2, p1    => 2
          setp.eq.u32 p1, 0, 1; setp.lo.and.u32 p2|p3, 2, 1, !p1; selp.b32 r0, 1, 2, p3 => 1
          testp.subnormal.f32 p1, 0f00000001; selp.b32 r0, 1, 2, p1 => 1
          set.gt.f32.s32 r0, 1, -1                                  => 3f800000
          set.lt.u32.f16x2 r0, 0x40003c00, 0x3c004000               => ffff
          slct.s32.f32 r0, 1, 2, -0.0                               => 1
          st.u8 [out+8], 0x80; ld.s8 r0, [out+8]                    => ffffff80
          st.u32 [out+8], 7; atom.inc.u32 r1, [out+8], 7; ld.u32 r0, [out+8] => 0
          atom.dec.u32 r1, [out+8], 9; atom.cas.b32 r0, [out+8], 9, 1 => 9
          red.add.f64 [out+8], 1.5; atom.exch.b64 d0, [out+8], 0    => 3ff8000000000000
          cvta.shared.u64 d1, 0; isspacep.shared p1, d1; selp.b32 r0, 1, 2, p1 => 1
          """)
  void anInstructionComputesWhatTheManualSays(String code, String expectedHex) {
    String store = code.contains(" d0,") ? "st.u64 [out], d0;" : "st.u32 [out], r0;";
    long result = Runs.inFull(Runs.program(code + ";" + store, 1, 1)).bytes(1).getLong();
    assertThat(Long.toHexString(result)).isEqualTo(expectedHex);
  }

  @ParameterizedTest(name = "{0} gives {1}")
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          shfl.sync.down.b32 r0, id, 3, 31, -1                      => 3 4 5 6 7 8 9 10
          shfl.sync.up.b32 r0, id, 1, 0x1c00, -1                    => 0 0 1 2 4 4 5 6
          shfl.sync.bfly.b32 r0, id, 5, 31, -1                      => 5 4 7 6 1 0 3 2
          shfl.sync.idx.b32 r0, id, 6, 0x1c1f, -1                   => 2 2 2 2 6 6 6 6
          shfl.sync.down.b32 r1|p1, id, 2, 0x1c1f, -1; selp.b32 r0, r1, 9, p1 => 2 3 9 9 6 7 9 9
          setp.ge.u32 p1, id, 3; vote.sync.ballot.b32 r0, !p1, -1   => 7 7 7 7 7 7 7 7
          setp.lt.u32 p1, id, 4; selp.b32 r1, 15, -16, p1; vote.sync.all.pred p2, p1, r1; selp.b32 r0, 1, 0, p2 => 1 1 1 1 0 0 0 0
          mov.b32 r0, 0; setp.lt.u32 p1, id, 2; @p1 activemask.b32 r0 => 3 3 0 0 0 0 0 0
          shr.u32 r1, id, 1; match.any.sync.b32 r0, r1, -1          => 3 3 12 12 48 48 192 192
          redux.sync.add.s32 r0, id, -1                             => 496 496 496 496 496 496 496 496
          setp.lt.u32 p1, id, 5; bar.red.popc.u32 r0, 0, p1         => 5 5 5 5 5 5 5 5
          atom.add.u32 r0, [out+4000], 2                            => 0 2 4 6 8 10 12 14
          mov.u32 r0, %lanemask_lt                                  => 0 1 3 7 15 31 63 127
          mul.lo.u32 r1, id, 0x20002; add.u32 r1, r1, 0x10000; movmatrix.sync.aligned.m8n8.trans.b16 r2, r1; shr.u32 r0, r2, 16 => 8 24 40 56 9 25 41 57
          """)
  void lanesExchangeValuesAsTheManualSays(String code, String firstLanes) {
    int[] expected = Stream.of(firstLanes.split(" ")).mapToInt(Integer::parseInt).toArray();
    assertThat(Runs.inFull(Runs.program(code + "; st.u32 [mine], r0;", 1, 32)).out(8))
        .containsExactly(expected);
  }
}
