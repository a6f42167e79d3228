"""A bundle of the default model, run by the runtime, against the same model in float32."""

import functools
from dataclasses import asdict

from common import read_arguments
from edge_compose.shared.progress import Progress
from edge_compose.shared.runtime import open_model
from edge_compose_export import export, presets, sample_mail
from edge_compose_export.models import reference
from edge_compose_export.models.source import find_model
from edge_compose_export.writing import fidelity
from edge_compose_export.writing.manifest import read_manifest

MOST_TOKENS = 256


def main() -> None:
    bundle, mails = read_arguments(__doc__, limit=100)
    recipe, progress = presets.DEFAULT, Progress()
    adapter = recipe.adapter if "adapter" in read_manifest(bundle) else None
    llama, vocabulary = export.load(
        find_model(recipe.model, recipe.revision, progress), adapter, progress
    )
    tokenizer, first_token = vocabulary.tokenizer(), vocabulary.token_of(llama.shape.first_token)
    encoded = (sample_mail.encode_mail(tokenizer, asdict(mail)) for mail in mails)
    texts = [(context, body[:MOST_TOKENS]) for context, body in encoded if body]
    exact = functools.partial(reference.log_probabilities, llama, first_token)
    print(fidelity.compare(exact, open_model(bundle), progress.track("Comparing", texts)))


if __name__ == "__main__":
    main()
