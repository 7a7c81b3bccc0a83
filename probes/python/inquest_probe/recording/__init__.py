"""Records what crosses the boundary of chosen functions while the project's own tests call them."""
