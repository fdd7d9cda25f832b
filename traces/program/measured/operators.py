"""One call of each of PyTorch's less regular operators, and products in 8 bits and in doubles."""
import torch
import torch.nn.functional as F
from profiled import profile

torch.manual_seed(11)
rows = torch.randn(512, 2048).cuda()
where = torch.randint(4096, (512,)).cuda()
maps = torch.randn(8, 32, 64, 64).cuda()
grid = (torch.rand(8, 64, 64, 2) * 2 - 1).cuda()
filters = torch.randn(32, 1, 3, 3).cuda()
square = torch.randn(256, 256).cuda()
lower = square.tril() / 16 + 4 * torch.eye(256).cuda()
eights = torch.randn(1024, 1024).cuda().to(torch.float8_e4m3fn)
bytes_ = torch.randint(-100, 100, (1024, 1024), dtype=torch.int8).cuda()
doubles = torch.randn(512, 512, dtype=torch.float64).cuda()
one = torch.ones(()).cuda()


@torch.no_grad()
def calls():
    results = [rows.sort(-1), rows.median(-1), rows.cumsum(-1), rows[rows > 1], where.unique(),
               rows.new_zeros(4096, 2048).index_add_(0, where, rows), rows.softmax(-1).multinomial(1),
               F.grid_sample(maps, grid, align_corners=False), F.interpolate(maps, scale_factor=2, mode="bilinear"),
               F.conv2d(maps, filters, groups=32), F.group_norm(maps, 8),
               torch.linalg.solve_triangular(lower, square, upper=False), torch.geqrf(square[:, :32]),
               torch._scaled_mm(eights, eights.T, one, one, out_dtype=torch.bfloat16),
               torch._int_mm(bytes_, bytes_.T), doubles @ doubles]
    return results[-1].cpu().mean().item()


profile(calls)
