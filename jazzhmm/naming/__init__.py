"""Naming rules: from a chord in a key, and its neighbours, to its numeral, device, role and scale."""
