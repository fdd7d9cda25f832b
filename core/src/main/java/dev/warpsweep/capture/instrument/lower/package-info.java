/**
 * Lowering turns what threads logged in terms of the PTX into what warps did in the machine code.
 *
 * <p>Take a loop that the assembler has unrolled, and a lane that makes five trips of it.
 *
 * <pre>
 * PTX                          machine code
 * A: @skip bra C               run 0: @P0 BRA run 3
 * B: ld x; ...; @more bra B    run 1: LDG, LDG, LDG, LDG; @P1 BRA run 1
 *                              run 2: LDG; @P2 BRA run 2
 * C: st y; ret                 run 3: STG; EXIT
 * </pre>
 *
 * <ol>
 *   <li>{@code SiteBinder} ties each {@code LDG} to {@code ld x}, by the line that the assembler
 *       gave it.
 *   <li>{@code Landmarks} finds that run 0 carries out block A, run 1 four copies of B, and run 2
 *       one.
 *   <li>The lane logged A B B B B B C. {@code PathParser} finds the way through the machine code
 *       that carries out just those landmarks: runs 0, 1, 2, 3.
 *   <li>{@code LanePath} deals the five logged addresses to the five {@code LDG}s on that way, in
 *       the order of trips that {@code CopyOrder} finds.
 *   <li>{@code WarpPlanner} runs the lanes' ways side by side, which gives masks and requests.
 * </ol>
 *
 * <p>No step settles for the nearest fit. One that finds no answer, or more than one, throws {@code
 * NotLowerable}, and the executor traces the launch.
 */
package dev.warpsweep.capture.instrument.lower;
