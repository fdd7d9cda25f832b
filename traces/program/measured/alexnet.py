"""A training step of torchvision's AlexNet, on 32 images of 224 x 224, with Adam."""
import torch
import torchvision
from profiled import profile
from training import train

torch.manual_seed(6)
model = torchvision.models.alexnet().cuda()
optimizer = torch.optim.Adam(model.parameters(), lr=0.0001)
images, labels = torch.randn(32, 3, 224, 224).cuda(), torch.randint(1000, (32,)).cuda()
profile(lambda: train(model, optimizer, images, labels))
