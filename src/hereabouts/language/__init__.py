"""From words to forms."""
