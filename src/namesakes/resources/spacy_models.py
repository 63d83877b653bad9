"""spaCy's models: an installed one, else one fetched once into the user's cache.

spaCy, and rattler that fetches them, come with the `spacy` extra.
"""

import logging
import tempfile
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from namesakes._util.files import cache_folder
from namesakes.errors import NamesakesError

if TYPE_CHECKING:
    from spacy.language import Language

VERSION = "3.8.0"
CHANNEL = "conda-forge"
RETRIES, SECONDS = 3, 60  # for one request
_SLOWEST = 100_000  # bytes a second, by which a download gets more time
MODELS = {"en": "en_core_web_md", "zh": "zh_core_web_md"}
MULTILINGUAL = "xx_ent_wiki_sm"
_UNUSED_PIPES = ["tagger", "morphologizer", "parser", "senter", "attribute_ruler", "lemmatizer"]

log = logging.getLogger(__name__)


def plain_language(lang: str) -> str:
    """A language's code without its region or script: "en" of "en-GB"."""
    return lang.lower().replace("_", "-").partition("-")[0]


def model_for(lang: str, models: Mapping[str, str]) -> str | None:
    """The spaCy model that finds a language's names, given the user's choices. None: our tagger."""
    for chosen, model in models.items():
        if plain_language(chosen) == lang:
            return model
    return None


def prepare_models(langs: Iterable[str], models: Mapping[str, str]) -> None:
    """Fetch the models that the user chose for these languages."""
    for lang in sorted(map(plain_language, langs)):
        if model := model_for(lang, models):
            locate_model(model)


def ensure_model(lang: str) -> str | Path:
    """What `spacy.load` takes for a language's usual model."""
    return locate_model(MODELS.get(lang, MULTILINGUAL))


def locate_model(name: str) -> str | Path:
    """What `spacy.load` takes: a package's name, the user's folder, or one in the cache."""
    if not find_spec("spacy"):
        raise _needs_extra(name)
    if (name.isidentifier() and find_spec(name)) or Path(name, "config.cfg").is_file():
        return name
    if not name.isidentifier():
        raise NamesakesError(f"{name} is neither the name of a spaCy model nor a folder with one")
    folder = cache_folder() / "models" / f"{name}-{VERSION}"
    if not folder.is_dir():
        if not find_spec("rattler"):
            raise _needs_extra(name)
        log.info("Fetching the language model %s, once", name)
        try:
            _fetch(name, folder)
        except Exception as error:  # py-rattler's errors share no narrower base
            raise NamesakesError(
                f"The language model {name} could not be fetched from {CHANNEL} into "
                f"{folder.parent}: {error}\nConnect to the internet for its first use, "
                f"or install spaCy's package {name}."
            ) from error
    return folder


def _needs_extra(model: str | Path) -> NamesakesError:
    return NamesakesError.for_extra(f"The spaCy model {model}", "spacy")


def _fetch(name: str, folder: Path) -> None:
    """Download a model into a folder atomically, even if two processes do so at once."""
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix="partial-") as scratch:
        with ThreadPoolExecutor(1) as thread:  # a notebook's own thread already runs a loop
            thread.submit(asyncio.run, _download(name, Path(scratch))).result()
        try:
            Path(scratch, "package", "site-packages", name, folder.name).rename(folder)
        except OSError:
            if not folder.is_dir():
                raise


async def _download(name: str, scratch: Path) -> None:
    from rattler import Client, Gateway
    from rattler.networking import RetryMiddleware
    from rattler.package_streaming import download_to_writer, extract

    def client(seconds: int) -> Client:
        return Client([RetryMiddleware(RETRIES)], timeout=seconds)

    gateway = Gateway(cache_dir=scratch / "index", client=client(SECONDS))
    (records,) = await gateway.query(
        [CHANNEL], ["noarch"], [f"spacy-model-{name} =={VERSION}"], recursive=False
    )
    if not records:
        raise ValueError("the channel has no such model")
    record = max(records, key=lambda record: record.build_number)
    archive, size = scratch / Path(record.url).name, record.size or 1
    with archive.open("wb") as file:
        writer = _ProgressWriter(file, size)
        await download_to_writer(client(SECONDS + size // _SLOWEST), record.url, writer)
    if extract(archive, scratch / "package")[0] != record.sha256:
        raise ValueError("the download does not match its checksum")


class _ProgressWriter(NamedTuple):
    """Reports each tenth of a download."""

    file: BinaryIO
    size: int

    def write(self, block: bytes) -> None:
        before = 10 * self.file.tell() // self.size
        self.file.write(block)
        if (tenths := 10 * self.file.tell() // self.size) > before:
            log.info("%d%% of %.0f MB", 10 * tenths, self.size / 1e6)


@cache
def load_tagger(name_or_folder: str | Path) -> "Language":
    """A model's tokenizer and entity recogniser, and nothing else."""
    import spacy

    try:
        # The vocabulary's strings are slow to read, and tagging needs only their hashes.
        model = spacy.load(name_or_folder, exclude=[*_UNUSED_PIPES, "strings"])
    except (OSError, ValueError) as error:
        fetched = Path(name_or_folder).is_relative_to(cache_folder() / "models")
        advice = "\nDelete it, and the next run will fetch it again." if fetched else ""
        raise NamesakesError(
            f"The language model {name_or_folder} cannot be loaded: {error}{advice}"
        ) from error
    if "ner" not in model.pipe_names:
        raise NamesakesError(f"The language model {name_or_folder} has no entity recogniser")
    for name, part in model.pipeline:
        if "ner" not in getattr(part, "listening_components", ["ner"]):
            model.disable_pipe(name)  # an encoder that only the other components use
    return model
