"""Finds free time in a day. One of its tests fails on purpose."""
