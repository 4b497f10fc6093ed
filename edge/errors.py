"""Failures that a user can mend. Each message is one line that names the cause."""


class InputError(Exception):
    """A file or picture that the job cannot be done with."""


class UsageError(Exception):
    """A wrong flag or setting."""


class CommandError(Exception):
    """A command that was refused, and changed nothing."""
