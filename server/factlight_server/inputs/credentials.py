"""Content Credentials (C2PA): what a trusted signer says of a picture or a recording. Nothing is fetched for them."""

import io
import json
from pathlib import Path
from typing import Any, BinaryIO

from factlight import Credentials
from factlight_server.inputs.pictures import bytes_of
from factlight_server.inputs.subject import Subject

# A file could name any address for its manifest, or for its certificate's status.
_VERIFY = {"remote_manifest_fetch": False, "ocsp_fetch": False, "verify_trust": True}
_MARK = b"c2pa"
_CHUNK_BYTES = 2**20
# The content no longer has the hash that was signed. Any other fault is of the signature itself.
_CHANGED = {f"assertion.{kind}Hash.mismatch" for kind in ("data", "bmff", "boxes")}
_BY_AI = {"trainedAlgorithmicMedia": "made", "compositeWithTrainedAlgorithmicMedia": "edited"}
_NAME_CHARS = 200


def may_be_signed(subject: Subject) -> bool:
    """Spares most checks the loading of a large library."""
    with _opened(subject) as file:
        tail = b""
        while chunk := file.read(_CHUNK_BYTES):
            if _MARK in tail + chunk:
                return True
            tail = chunk[-len(_MARK) :]
    return False


def credentials_of(subject: Subject, trusted: str) -> Credentials | None:
    """`trusted` is certificates as PEM. None unless one of them vouches for the signer, and the signature holds."""
    import c2pa

    try:
        with (
            c2pa.Context.from_dict({"verify": _VERIFY, "trust": {"trust_anchors": trusted}}) as context,
            _opened(subject) as file,
            c2pa.Reader(None, file, context=context) as reader,
        ):
            store = json.loads(reader.json())
    except c2pa.C2paError:
        return None
    results = store.get("validation_results", {}).get("activeManifest", {})
    held, failed = ({one["code"] for one in results.get(kind, [])} for kind in ("success", "failure"))
    if not {"signingCredential.trusted", "claimSignature.validated"} <= held or failed - _CHANGED:
        return None
    signature = store["manifests"][store["active_manifest"]].get("signature_info", {})
    signer = signature.get("issuer") or signature.get("common_name") or ""
    return Credentials(signer=signer[:_NAME_CHARS], changed=bool(failed), by_ai=_by_ai(store))


def _opened(subject: Subject) -> BinaryIO:
    return Path(subject.video).open("rb") if subject.video else io.BytesIO(bytes_of(subject.image))


def _by_ai(store: dict[str, Any]) -> str | None:
    """By the signer's own record, and that of each earlier version, which the signer has taken over."""
    said, label, seen = set(), store["active_manifest"], set()
    while label not in seen and (manifest := store["manifests"].get(label)):
        seen.add(label)
        records = [one for one in manifest.get("assertions", []) if one["label"].startswith("c2pa.actions")]
        for action in (action for record in records for action in record["data"].get("actions", [])):
            if kind := _BY_AI.get(str(action.get("digitalSourceType")).rpartition("/")[2]):
                said.add(kind if action.get("action") == "c2pa.created" else "edited")
        parents = [one for one in manifest.get("ingredients", []) if one.get("relationship") == "parentOf"]
        label = parents[0].get("active_manifest") if parents else None
    return "made" if "made" in said else next(iter(said), None)
