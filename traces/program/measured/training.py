"""One training step of a classifier in PyTorch."""
import torch.nn.functional as F


def train(model, optimizer, images, labels):
    optimizer.zero_grad()
    loss = F.cross_entropy(model(images), labels)
    loss.backward()
    optimizer.step()
    return loss.item()
