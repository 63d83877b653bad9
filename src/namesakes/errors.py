"""The exceptions that users are meant to see."""


class NamesakesError(Exception):
    """A problem that the user can fix. Its message names the cause."""

    @classmethod
    def for_extra(cls, feature: str, extra: str) -> "NamesakesError":
        """A feature needs packages that the default install leaves out."""
        return cls(f"{feature} needs an extra. In the clone, run: pip install '.[{extra}]'")


class BusyError(NamesakesError):
    """Another run holds the project."""


class NotFoundError(NamesakesError):
    """The project has no such entity, mention, document or correction."""


class StaleError(NamesakesError):
    """A correction was made on an entity or a text that has changed since it was shown."""


def check_format(place: object, found: object, readable: int, *older: int) -> None:
    """Refuse stored data that has another format version than these."""
    if found not in (readable, *older):
        raise NamesakesError(
            f"{place} is in format {found}, and this version of Namesakes reads format {readable}"
        )
