import asyncio

import numpy as np
import pytest
from msgspec.structs import replace
from support.product import example

from factlight_export.text.calibration import calibrate
from factlight_export.text.dataset import Article
from factlight_server.inputs.files.rows import read_rows
from factlight_server.inputs.subject import Subject
from factlight_server.models.catalog import SCREEN
from factlight_server.models.session import TextModel
from factlight_server.settings import read_settings
from factlight_server.stages.screen.scoring import p_fake, screen, screen_all
from factlight_server.stages.screen.stage import ScreenStage
from factlight_server.stages.screen.text import screen_input
from factlight_server.text.language import is_english

RANT = example("miracle-cure")


@pytest.fixture(scope="module")
def model(built):
    return TextModel(built(SCREEN))


@pytest.mark.parametrize(("name", "verdict"), [("council-budget", "real"), ("miracle-cure", "fake")])
def test_the_shipped_model_is_sure_of_the_clear_examples(model, name, verdict):
    story = example(name)
    assert screen(model, Subject(title=story["title"], text=story["text"])).verdict == verdict


@pytest.mark.parametrize(
    ("subject", "code"),
    [
        (Subject(kind="claim", title=RANT["title"]), "bare_claim"),
        (Subject(title=RANT["title"], text="Share this before it gets deleted!"), "short_text"),
        (Subject(text="Der Stadtrat hat am Donnerstag den Haushalt beschlossen. " * 12), "unsupported_language"),
        (Subject(text="\n".join(f"Sport and weather section {number}" for number in range(40))), "not_an_article"),
        (Subject(text="Buy it now, before it is too late. " * 40), "not_an_article"),
        (Subject(title=RANT["title"], text=RANT["text"], is_listing=True), "not_an_article"),
        (Subject(title=f"No, it is not true that {RANT['title'].lower()}", text=RANT["text"]), "debunk"),
        (Subject(title=RANT["title"], text=RANT["text"], url="https://news.example/fact-check/cure/"), "debunk"),
    ],
)
def test_abstentions_keep_the_probability_and_give_a_reason(model, subject, code):
    result = screen(model, subject)
    assert (result.verdict, result.sure, result.abstention.code) == ("uncertain", False, code)
    assert 0 <= result.p_fake <= 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Donald J. Trump's rally", "Hillary Rodham Clinton’s rally"),
        ("OBAMA meets Republicans", "Romney meets Democrats"),
        ("He said “no” — twice", 'He said "no" -- twice'),
        ("LONDON (Reuters) - Rates rose", "LONDON - Rates rose"),
    ],
)
def test_names_and_house_style_do_not_reach_the_model(one, other):
    assert screen_input(one, one) == screen_input(other, other)


@pytest.mark.parametrize(
    ("title", "text", "read"),
    [
        ("Bush fires near Santa Cruz", "Crews fought all night.", "Bush fires near Santa Cruz"),
        ("Huge Bush Fires Reach Warren County", "Bush fires are rare there.", "Huge Bush Fires Reach Warren County"),
        ("Bush fires his adviser", "President Bush gave no reason.", "Morgan fires his adviser"),
        ("Gore says Ted Cruz is wrong", "", "Morgan says Morgan is wrong"),
        ("George W. Bush visits Harris County", "", "Morgan visits Harris County"),
    ],
)
def test_only_people_are_masked(title, text, read):
    assert screen_input(title, text).partition("\n")[0] == read


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("Vaccines cause autism", True),
        ("The earth is flat", True),
        ("Muhammadu Buhari visited Abuja", True),
        ("Nigeria GDP fell 6%", True),
        ("Les vaccins provoquent l'autisme", False),
        ("La tierra es plana", False),
        ("Земля плоская", False),
    ],
)
def test_the_language_of_short_claims(text, english):
    assert is_english(text) == english


def test_calibrated_bounds_keep_their_error_rate_on_new_rows():
    draw = np.random.default_rng(0)

    def sample():
        fake = draw.random(4000) < 0.5
        return fake, np.column_stack([draw.normal(np.where(fake, 1, -1), 1), draw.normal(size=len(fake))])

    fake, margins = sample()
    thresholds = calibrate([Article("set", "", "", bool(label), "") for label in fake], margins, 0.05, 0.0025)
    fake, margins = sample()
    scores = np.array([p_fake(*margin, thresholds) for margin in margins])
    assert (thresholds.scale, thresholds.word_scale) == pytest.approx((2, 0), abs=0.2)
    assert fake[scores < thresholds.real_below].mean() == pytest.approx(0.05, abs=0.02)
    assert fake[scores > thresholds.fake_above].mean() == pytest.approx(0.95, abs=0.02)


def test_no_saved_page_in_another_language_gets_a_verdict(product, shared_data):
    gold = read_rows(shared_data / "pages" / "gold.jsonl")
    foreign = [row for row in gold if sum(f" {word} " in row.text("text") for word in ("the", "and", "of")) == 0]
    checks = product.json_lines(
        "check", *(shared_data / "pages" / row.text("file") for row in foreign), "--depth=screen"
    )
    assert {check["verdict"] for check in checks} == {"uncertain"}


def test_a_batch_agrees_with_reading_each_alone(unrounded_screen, monkeypatch):
    model = TextModel(unrounded_screen)
    stories = [example(name) for name in ("council-budget", "miracle-cure", "bridge")]
    subjects = [Subject(title=story["title"], text=story["text"]) for story in stories]
    subjects[0] = Subject(title=stories[0]["title"], text=stories[0]["text"][:200])
    alone = [screen(model, subject) for subject in subjects]
    masks, run = [], model._run
    monkeypatch.setattr(model, "_run", lambda ids, mask, types: masks.append(mask) or run(ids, mask, types))
    batched = screen_all(model, subjects)
    assert [len(mask) for mask in masks] == [3] and not masks[0].all()
    assert [one.verdict for one in batched] == [one.verdict for one in alone]
    assert [one.p_fake for one in batched] == pytest.approx([one.p_fake for one in alone], abs=2e-4)


async def test_screens_that_come_together_get_the_answers_that_each_would_alone(model):
    stories = [example(name) for name in ("council-budget", "miracle-cure", "bridge")]
    subjects = [Subject(title=story["title"], text=story["text"]) for story in stories]
    stage, alone = ScreenStage(model, replace(read_settings(), threads=2)), [screen(model, one) for one in subjects]
    for _ in range(2):
        assert await asyncio.gather(*map(stage.run, subjects * 2)) == alone * 2
        stage._on_one_thread.result()
