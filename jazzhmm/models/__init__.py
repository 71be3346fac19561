"""The two hidden Markov models, their estimation, and the file that stores them."""
