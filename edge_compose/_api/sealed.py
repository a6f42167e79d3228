"""Objects that take no attribute which they would ignore."""


class Sealed:
    """`composer.block = [...]` must not look as if it had worked. A host's subclass is free."""

    def __setattr__(self, name: str, value: object) -> None:
        kind = type(self)
        is_ours = kind.__module__.startswith(f"{__package__}.")
        if is_ours and not name.startswith("_") and not hasattr(kind, name):
            remedy = "Call update()" if hasattr(kind, "update") else "Pass it to a new one"
            raise AttributeError(f"{kind.__name__}.{name} cannot be set. {remedy} instead.")
        super().__setattr__(name, value)
