"""The index: its vocabulary, suffix array and storage, and how it is built."""
