"""Files to documents with metadata, and text to tokens."""
