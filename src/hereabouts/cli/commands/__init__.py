"""One module for each command or group. Each has `register`, which adds its options and names what runs."""
