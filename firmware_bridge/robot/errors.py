"""The one error of planning for a robot and driving it."""


class RobotError(Exception):
    """What went wrong and what a person should do about it, in one line."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"{cause}; {remedy}")
        self.cause, self.remedy = cause, remedy
