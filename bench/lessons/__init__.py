"""Generated worlds and questions, which the parser is trained and measured on."""
