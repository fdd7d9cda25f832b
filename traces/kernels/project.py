"""A linear layer with a ReLU, as it would stand in a PyTorch program."""

import torch
import triton
import triton.language as tl


@triton.autotune(
    configs=[
        triton.Config({"BM": 64, "BN": 64, "BK": 32}, num_warps=4, num_stages=2),
        triton.Config({"BM": 64, "BN": 128, "BK": 32}, num_warps=4, num_stages=4),
        triton.Config({"BM": 128, "BN": 128, "BK": 32}, num_warps=4, num_stages=3),
        triton.Config({"BM": 128, "BN": 128, "BK": 64}, num_warps=8, num_stages=3),
        triton.Config({"BM": 128, "BN": 256, "BK": 64}, num_warps=8, num_stages=4),
    ],
    key=["M", "N", "K"],
)
@triton.heuristics({"WHOLE": lambda args: args["K"] % args["BK"] == 0})
@triton.jit
def project(
    x_ptr, w_ptr, y_ptr, M, N, K, stride_xm, stride_xk, stride_wk, stride_wn, stride_ym, stride_yn,
    BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr, WHOLE: tl.constexpr,
):
    rows = tl.program_id(0) * BM + tl.arange(0, BM)[:, None]
    columns = tl.program_id(1) * BN + tl.arange(0, BN)[None, :]
    total = tl.zeros((BM, BN), tl.float32)
    for start in range(0, K, BK):
        depths = start + tl.arange(0, BK)
        inside = (depths < K) | WHOLE
        x = tl.load(x_ptr + rows * stride_xm + depths[None, :] * stride_xk, (rows < M) & inside[None, :], 0.0)
        w = tl.load(w_ptr + depths[:, None] * stride_wk + columns * stride_wn, inside[:, None] & (columns < N), 0.0)
        total = tl.dot(x, w, total)
    tl.store(y_ptr + rows * stride_ym + columns * stride_yn, tl.maximum(total, 0.0), (rows < M) & (columns < N))


def linear_relu(x, w):
    (M, K), N = x.shape, w.shape[1]
    y = torch.empty((M, N), device=x.device, dtype=x.dtype)

    def grid(meta):
        return triton.cdiv(M, meta["BM"]), triton.cdiv(N, meta["BN"])

    project[grid](x, w, y, M, N, K, *x.stride(), *w.stride(), *y.stride())
    return y


x = torch.randn((2048, 1024), device="cuda", dtype=torch.float16)
w = torch.randn((1024, 2048), device="cuda", dtype=torch.float16)
print(triton.testing.do_bench(lambda: linear_relu(x, w)), "ms")
