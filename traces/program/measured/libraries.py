"""One call into each of several libraries: cuFFT, cuSPARSE, cuSOLVER, cuDNN's LSTM, attention's backward pass and Inductor."""
import torch
import torch.nn.functional as F
from profiled import profile

torch.manual_seed(10)
image = torch.randn(8, 512, 512).cuda()
sparse = (torch.randn(4096, 4096) * (torch.rand(4096, 4096) < 0.01)).cuda().to_sparse_csr()
dense = torch.randn(4096, 64).cuda()
square = torch.randn(512, 512).cuda()
positive = square @ square.T + 512 * torch.eye(512).cuda()
lstm = torch.nn.LSTM(256, 256).to("cuda", torch.float16)
words = torch.randn(8, 64, 256).to("cuda", torch.float16)
heads = [torch.randn(4, 8, 512, 64).to("cuda", torch.bfloat16).requires_grad_() for _ in range(3)]
keys = torch.randint(1000, (1 << 18,)).cuda()
fused = torch.compile(lambda x: F.log_softmax(F.silu(x) * x.mean(-1, keepdim=True), -1))


def calls():
    with torch.no_grad():
        results = [torch.fft.irfft2(torch.fft.rfft2(image)), sparse @ dense, sparse @ dense[:, 0],
                   torch.linalg.cholesky(positive), torch.linalg.lu_factor(square[:128, :128])[0],
                   lstm(words)[0], keys.cumsum(0), keys.bincount(), fused(image)]
    attention = F.scaled_dot_product_attention(*heads, is_causal=True)
    results += torch.autograd.grad(attention, heads, attention.detach())
    return results[-1].cpu().float().abs().mean().item()


profile(calls)
