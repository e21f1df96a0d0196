"""What pixels show without a model: where a video's shots begin, how they move, and which frames stand for them."""
