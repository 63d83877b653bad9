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


def check_format(place: object, found: object, readable: int) -> None:
    """Refuse stored data that has another format version."""
    if found != readable:
        raise NamesakesError(
            f"{place} is in format {found}, and this version of Namesakes reads format {readable}"
        )
