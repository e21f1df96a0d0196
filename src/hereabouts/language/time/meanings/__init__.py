"""What phrases mean. Each function takes a `Calendar` and gives `Times`; the rules put them together in a `When`."""
