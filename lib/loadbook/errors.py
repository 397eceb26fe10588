"""The error that a user can fix."""


class LoadbookError(ValueError):
    """Bad input. The message is one line, and names the cause."""

    def about(self, name: str) -> "LoadbookError":
        """The same error, with a message that begins with this series' name once."""
        return LoadbookError(f"{name}: {str(self).removeprefix(f'{name}: ')}")
