"""A training step of torchvision's VGG-11 with batch norm, on 16 images of 64 x 64, with momentum."""
import torch
import torchvision
from profiled import profile
from training import train

torch.manual_seed(3)
model = torchvision.models.vgg11_bn(num_classes=100).cuda()
optimizer = torch.optim.SGD(model.parameters(), lr=0.001, momentum=0.9)
images, labels = torch.randn(16, 3, 64, 64).cuda(), torch.randint(100, (16,)).cuda()
profile(lambda: train(model, optimizer, images, labels))
