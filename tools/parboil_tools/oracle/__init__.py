"""The benchmarks' definitions in NumPy. They share nothing with the C, which they judge."""
