"""A small shop. One of its tests fails on purpose."""
