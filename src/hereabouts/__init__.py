"""Ask your photos questions in plain words, from where you stand."""
