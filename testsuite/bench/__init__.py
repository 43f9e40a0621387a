"""The benchmarks. docs/benchmarks.md describes the method."""
