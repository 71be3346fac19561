"""The models that score a chart, how they are trained, and the file that stores them."""
