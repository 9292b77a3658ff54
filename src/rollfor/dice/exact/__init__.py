"""Exact distributions. Every part first gives a `Recipe`, so that the work is known before it starts."""
