"""Which stage follows which."""

import pytest
from msgspec.structs import replace
from support.records import RUNNING, decided, items

from factlight import Claim, Footage, Screen
from factlight_server import notices
from factlight_server.check.cascade import next_stage
from factlight_server.inputs.subject import Subject


def screened(reason):
    screen = Screen(p_fake=0.5, verdict="uncertain" if reason else "real", sure=not reason, abstention=reason, model="")
    return replace(RUNNING, screen=screen, verdict=screen.verdict)


def weighed(*described):
    return replace(RUNNING, claim=Claim(text="It fell.", origin="caller"), evidence=decided(items(*described)))


SEEN = replace(RUNNING, footage=Footage(p_mismatch=0, finding="match", verdict="uncertain", trace=[], model=""))


@pytest.mark.parametrize(
    ("finished", "subject", "check", "following"),
    [
        ("screen", Subject(), screened(None), None),
        ("screen", Subject(depth="evidence"), screened(None), "evidence"),
        ("screen", Subject(claim="It fell."), screened(None), "evidence"),
        ("screen", Subject(), screened(notices.UNSURE()), "evidence"),
        ("screen", Subject(depth="screen"), screened(notices.UNSURE()), None),
        ("screen", Subject(), screened(notices.NOT_AN_ARTICLE()), None),
        ("screen", Subject(video="file", depth="screen"), RUNNING, "video"),
        ("screen", Subject(frames=["frame"], depth="screen"), SEEN, None),
        ("video", Subject(video="file"), SEEN, "evidence"),
        ("video", Subject(video="file"), replace(SEEN, verdict="fake"), None),
        ("evidence", Subject(), weighed("silent"), "panel"),
        ("evidence", Subject(), weighed("for high"), None),
        ("evidence", Subject(), weighed(), None),
        ("evidence", Subject(depth="evidence"), weighed("silent"), None),
        ("evidence", Subject(depth="panel"), weighed("for high"), "panel"),
        ("panel", Subject(depth="panel"), weighed("silent"), None),
    ],
)
def test_the_route(finished, subject, check, following):
    assert next_stage(finished, subject, check) == following
