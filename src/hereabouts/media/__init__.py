"""From files to raw facts and pixels."""
