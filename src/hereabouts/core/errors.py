"""Errors meant for people. Each message names the cause and the remedy."""


class HereaboutsError(Exception):
    """The work could not be done. The command line prints the message and exits with 1."""


class UsageError(HereaboutsError, ValueError):
    """The call itself is wrong. The command line prints the message and exits with 2."""


class UnreadableFileError(HereaboutsError):
    """One file cannot be used. The message is the reason, without the path; a run reports it and goes on."""
