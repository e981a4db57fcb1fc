"""One file a game, named after its id: varied sheets and arenas, and what is illegal in its state."""
