"""The base of every value that is stored, or that crosses a process boundary."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """Immutable, validated, and plain JSON when written out."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", ser_json_bytes="base64", val_json_bytes="base64"
    )
