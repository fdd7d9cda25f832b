"""Hugging Face's Llama with two layers and random weights, forward, in bf16."""
import torch
from profiled import profile
from transformers import LlamaConfig, LlamaForCausalLM

torch.manual_seed(7)
config = LlamaConfig(vocab_size=8192, hidden_size=1024, intermediate_size=2816, num_hidden_layers=2,
                     num_attention_heads=16, num_key_value_heads=4)
model = LlamaForCausalLM(config).to("cuda", torch.bfloat16).eval()
ids = torch.randint(config.vocab_size, (4, 512)).cuda()


@torch.no_grad()
def forward():
    return model(input_ids=ids).logits[:, -1].argmax(-1).tolist()


profile(forward)
