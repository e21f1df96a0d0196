"""From a form to an answer: planner, operators, ranking and cut-off."""
