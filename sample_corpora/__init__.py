"""Public-domain texts that come with firth."""
