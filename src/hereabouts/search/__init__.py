"""From a form to an answer: operators, the planner that orders them, and the words that report on them."""
