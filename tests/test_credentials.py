"""Content Credentials, on files that the tests sign themselves."""

import base64

import pytest
from support.loopback import Loopback, Reply
from support.signing import SIGNER, Authority
from support.videos import ball, rolling

from factlight import Credentials
from factlight_server.inputs.credentials import credentials_of
from factlight_server.inputs.pictures import as_jpeg
from factlight_server.inputs.subject import Subject

AUTHORITY = Authority()
PHOTO = as_jpeg(ball())


def as_url(data):
    return f"data:image/jpeg;base64,{base64.b64encode(data).decode()}"


def read(data):
    return credentials_of(Subject(image=as_url(data)), AUTHORITY.pem)


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


@pytest.mark.parametrize(
    ("source", "by_ai"),
    [("digitalCapture", None), ("trainedAlgorithmicMedia", "made"), ("compositeWithTrainedAlgorithmicMedia", "edited")],
)
def test_the_signer_and_what_it_says_of_ai_are_read(source, by_ai):
    assert read(AUTHORITY.signed(PHOTO, source=source)) == Credentials(signer=SIGNER, changed=False, by_ai=by_ai)


def test_a_change_after_signing_is_told(tmp_path):
    assert read(flipped(AUTHORITY.signed(PHOTO), -300)).changed
    film = AUTHORITY.signed(rolling(tmp_path / "clip.mp4").read_bytes(), "video/mp4")
    for data, changed in ((film, False), (flipped(film, film.rindex(b"mdat") + 900), True)):
        (tmp_path / "upload").write_bytes(data)
        found = credentials_of(Subject(video=str(tmp_path / "upload")), AUTHORITY.pem)
        assert found == Credentials(signer=SIGNER, changed=changed)


def test_a_missing_untrusted_or_rewritten_signature_says_nothing():
    by_ai = AUTHORITY.signed(PHOTO, source="trainedAlgorithmicMedia")
    rewritten = by_ai.replace(b"trainedAlgorithmicMedia", b"digitalCapture#########")
    assert [read(one) for one in (PHOTO, Authority().signed(PHOTO), rewritten, by_ai[:900])] == [None] * 4
    assert credentials_of(Subject(image=as_url(by_ai)), "") is None


def test_a_manifest_elsewhere_is_never_fetched():
    with Loopback(lambda _: Reply(status=404)) as site:
        assert read(AUTHORITY.signed(PHOTO, manifest_at=f"{site.url}/one.c2pa")) is None
        assert site.asked == []


def test_only_a_check_that_is_not_private_fetches_the_list_of_signers(product):
    image = as_url(AUTHORITY.signed(PHOTO, source="trainedAlgorithmicMedia"))
    with Loopback(lambda _: Reply(AUTHORITY.pem)) as lists:
        server = product.serve(signers_url=lists.url)
        assert server.client.check(image=image, depth="screen", private=True).credentials is None
        assert lists.asked == []
        assert server.client.check(image=image, depth="screen").credentials.by_ai == "made"
    assert server.client.check(image=image, depth="screen", private=True, refresh=True).credentials.signer == SIGNER
