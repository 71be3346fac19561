"""The combinatory categorial grammar: its language, categories, meanings and compiled tables."""
