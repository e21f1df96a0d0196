"""Training and judgments: the parser's trees run through search."""
