"""Which SigLIP 2 is used, and the files it is published as and built into."""

from hereabouts.models.published import Published, PublishedFile

DIM = 768
PICTURE_SIZE = 224
MAX_TOKENS = 64

WEIGHTS = "model.safetensors"
TOKENIZER = "tokenizer.model"
PREPROCESSING = "preprocessor_config.json"

SIGLIP = Published(
    repository="google/siglip2-base-patch16-224",
    revision="75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    files=(
        PublishedFile(PREPROCESSING, 394, "9b36b57ebaf20f09bf4c22100ccc21877ea6bfe5aead0c00c59f8af8ccefacfc"),
        PublishedFile(TOKENIZER, 4_241_003, "61a7b147390c64585d6c3543dd6fc636906c9af3865a5548f27f31aee1d4c8e2"),
        PublishedFile(WEIGHTS, 1_500_800_904, "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b"),
    ),
    variable="HEREABOUTS_MODEL",
)

PICTURE_TOWER = "picture.xml"
TEXT_TOWER = "text.xml"
TOKEN_TABLE = "tokens.npy"

BUILT_BYTES = 520_000_000  # At the peak of a build, while a tower is there in two formats.
BUILD_NUMBER = 4  # Raise it with any change to the built files, so that caches are built again.
