"""The two hidden Markov models: the supertagger and the grammarless model."""
