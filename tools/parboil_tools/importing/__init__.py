"""Readers of what people have, for `dataset add`. Each prints what it converts."""
