"""Training a LoRA adapter on mail. Unlike the rest of the toolchain, it needs PyTorch."""
