"""Runs a project's tests and records what they do."""
