"""Model-labelled tunes with key areas, from which the model of keys learns."""
