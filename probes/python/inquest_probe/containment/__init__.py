"""Keeps invented inputs and edited code from having outside effects, as far as the OS sandbox does not."""
