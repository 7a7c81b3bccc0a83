"""What Inquest runs inside the user's Python. It uses the standard library only, and decides nothing."""
