"""Stores what the `transformers` implementation of SigLIP 2 gives for the tests' inputs.

Needs torch, transformers and scikit-image. The model is downloaded unless --model names a folder with it.
"""

import argparse

import numpy as np
import torch
import transformers

from hereabouts.models.siglip_files import MAX_TOKENS, SIGLIP
from tests.models import samples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=SIGLIP.repository, help="a folder with the published model")
    source = parser.parse_args().model

    model = transformers.AutoModel.from_pretrained(source, revision=SIGLIP.revision, dtype=torch.float32)
    tokenizer = transformers.AutoTokenizer.from_pretrained(source, revision=SIGLIP.revision)
    processor = transformers.SiglipImageProcessorPil.from_pretrained(source, revision=SIGLIP.revision)

    # The model was trained on lower-case text, and its tokenizer leaves that to the caller.
    texts = [text.lower() for text in samples.TEXTS]
    ids = tokenizer(texts, padding="max_length", truncation=True, max_length=MAX_TOKENS, return_tensors="pt").input_ids
    pixels = processor([picture.convert("RGB") for picture in samples.pictures()], return_tensors="pt").pixel_values
    with torch.no_grad():
        output = model(input_ids=ids, pixel_values=pixels)
    np.savez_compressed(
        samples.REFERENCE,
        token_ids=ids.numpy(),
        texts=output.text_embeds.numpy(),
        pictures=output.image_embeds.numpy(),
        probabilities=output.logits_per_image.sigmoid().numpy(),
    )
    print(f"Wrote {samples.REFERENCE} with transformers {transformers.__version__} and torch {torch.__version__}.")


if __name__ == "__main__":
    main()
