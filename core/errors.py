"""Failures that a user can act on. The message is one plain sentence, shown as it is."""


class FoodriskError(Exception):
    """Shown to the user without a traceback."""


class InputError(FoodriskError):
    """What the user typed or supplied cannot be used."""


class CheckpointError(FoodriskError):
    """The trained models are missing, damaged or from another release."""


class EncoderError(FoodriskError):
    """The pretrained sentence encoder cannot be loaded."""


class RoleError(FoodriskError):
    """The user may not do this."""


class WorkspaceError(FoodriskError):
    """The team's database cannot be read or written."""
