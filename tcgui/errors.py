"""The errors that users are meant to see."""

from __future__ import annotations

OUT_OF_MEMORY = "There is not enough free memory for this."


class InputError(ValueError):
    """Bad data, a bad file or a bad setting. The message is one line that names the cause."""


class AmbiguousInputError(InputError):
    """Input with several readings: the window asks, and the command line names the option.

    `option` is the field of the reading options that settles it, and `choices` maps the wording
    of each answer to that field's value.
    """

    def __init__(self, question: str, option: str, choices: dict[str, object]) -> None:
        super().__init__(question, option, choices)
        self.question = question
        self.option = option
        self.choices = choices

    def __str__(self) -> str:
        return f"{self.question} The option '{self.option}' settles it."
