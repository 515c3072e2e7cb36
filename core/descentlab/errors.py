"""The one error that users are meant to read."""


class InputError(ValueError):
    """Bad input. The message is one line of plain text that names the cause.

    The message names settings as links, files and flags do. `on_screen` is the same sentence with
    the labels that a page shows, and `setting` is the field that it is about, if there is one.
    """

    def __init__(self, message: str, *, on_screen: str = "", setting: str | None = None) -> None:
        super().__init__(message)
        self.on_screen, self.setting = on_screen or message, setting
