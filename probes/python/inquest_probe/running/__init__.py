"""Runs incomplete code, building the values that it lacks from the engine's plans."""
