"""Errors whose message is written for the user, and is shown without a traceback."""


class PairCoderError(Exception):
    """Something that the user can put right. The message says what, and how."""


class InputError(PairCoderError):
    """A file or a setting cannot be used as it is."""


class SetupError(PairCoderError):
    """This machine lacks something. It is never the fault of a program or its author."""
