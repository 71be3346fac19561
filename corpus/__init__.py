"""The bundled, model-labelled corpus, as data files."""
