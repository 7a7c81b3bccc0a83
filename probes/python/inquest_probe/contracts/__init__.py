"""Calls documented functions with the inputs that the engine chose. It runs inside a run of the `running` service."""
