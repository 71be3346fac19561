"""The log-linear model of the system `best`: a conditional random field over the readings of a grammar."""
