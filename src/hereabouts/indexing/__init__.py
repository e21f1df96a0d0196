"""Finding files, importing maps, settling facts, and the resumable passes."""
