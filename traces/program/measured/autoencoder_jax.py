"""A training step in JAX: an autoencoder of four dense layers in bf16, with momentum.

XLA picks kernels by timing them. Set JAX_COMPILATION_CACHE_DIR, so that every run has the same ones.
"""
import jax
import jax.numpy as jnp
import numpy as np
from profiled import profile

jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
BATCH, WIDTHS = 2048, (784, 1024, 128, 1024, 784)
random = np.random.default_rng(9)
layers = [(jnp.asarray(random.normal(0, 0.03, shape), jnp.float32), jnp.zeros(shape[1])) for shape in zip(WIDTHS, WIDTHS[1:])]
momentum = jax.tree.map(jnp.zeros_like, layers)
images = jnp.asarray(random.random((BATCH, WIDTHS[0])), jnp.bfloat16)


def loss(layers, images):
    x = images
    for weight, bias in layers:
        x = jax.nn.gelu(x @ weight.astype(x.dtype) + bias.astype(x.dtype))
    return jnp.square((x - images).astype(jnp.float32)).mean()


@jax.jit
def train(layers, momentum, images):
    value, gradients = jax.value_and_grad(loss)(layers, images)
    momentum = jax.tree.map(lambda old, gradient: 0.9 * old + gradient, momentum, gradients)
    return value, momentum, jax.tree.map(lambda weight, step: weight - 0.1 * step, layers, momentum)


profile(lambda: float(jax.block_until_ready(train(layers, momentum, images))[0]))
