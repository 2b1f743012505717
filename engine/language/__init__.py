"""N-gram language models, their entropy, and spelling correction."""
