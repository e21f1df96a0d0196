"""The sample collection. Every place and date in it is staged."""
