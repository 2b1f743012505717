"""Tags, lemmas, noun phrases, triples and word profiles."""
