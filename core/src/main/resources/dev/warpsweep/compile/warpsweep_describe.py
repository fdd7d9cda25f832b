"""Describes kernels."""
