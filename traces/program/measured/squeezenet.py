"""A training step of torchvision's SqueezeNet 1.1, on 16 images of 128 x 128."""
import torch
import torchvision
from profiled import profile
from training import train

torch.manual_seed(8)
model = torchvision.models.squeezenet1_1(num_classes=100).cuda()
optimizer = torch.optim.SGD(model.parameters(), lr=0.001)
images, labels = torch.randn(16, 3, 128, 128).cuda(), torch.randint(100, (16,)).cuda()
profile(lambda: train(model, optimizer, images, labels))
