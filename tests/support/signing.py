"""An invented certificate authority, and files with Content Credentials that it vouches for."""

import io
from datetime import UTC, datetime, timedelta

import c2pa
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding
from cryptography.x509.oid import ExtendedKeyUsageOID

SIGNER = "Harbour Cameras"
_SOURCES = "http://cv.iptc.org/newscodes/digitalsourcetype/"


def _certificate(name, key, issuer, issuer_key):
    is_root, now = key is issuer_key, datetime.now(UTC)
    subject, issuer = (x509.Name.from_rfc4514_string(f"CN={one},O={one}") for one in (name, issuer))
    usage = x509.KeyUsage(True, False, False, False, False, is_root, is_root, False, False)
    draft = (
        x509.CertificateBuilder(issuer, subject, key.public_key(), 7, now - timedelta(1), now + timedelta(9))
        .add_extension(x509.BasicConstraints(is_root, None), True)
        .add_extension(usage, True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False)
        .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer_key.public_key()), False)
    )
    if not is_root:
        draft = draft.add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.EMAIL_PROTECTION]), False)
    return draft.sign(issuer_key, hashes.SHA256()).public_bytes(Encoding.PEM).decode()


class Authority:
    def __init__(self):
        root, self._key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
        self.pem = _certificate("Invented Root", root, "Invented Root", root)
        self._chain = _certificate(SIGNER, self._key, "Invented Root", root)

    def signed(self, data, kind="image/jpeg", source="digitalCapture", manifest_at=None):
        actions = {"actions": [{"action": "c2pa.created", "digitalSourceType": _SOURCES + source}]}
        result = io.BytesIO()
        with (
            c2pa.Signer.from_callback(self._sign, c2pa.C2paSigningAlg.ES256, self._chain) as signer,
            c2pa.Builder({"assertions": [{"label": "c2pa.actions", "data": actions}]}) as builder,
        ):
            if manifest_at:
                builder.set_no_embed()
                builder.set_remote_url(manifest_at)
            builder.sign(signer, kind, io.BytesIO(data), result)
        return result.getvalue()

    def _sign(self, data):
        return self._key.sign(data, ec.ECDSA(hashes.SHA256()))
