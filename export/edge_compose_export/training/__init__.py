"""Training a LoRA adapter on mail. Unlike the rest of the toolchain, it needs PyTorch."""

import warnings

# It is optimum that holds transformers back, so the user could do nothing about it.
warnings.filterwarnings("ignore", "Support for Transformers", FutureWarning)
