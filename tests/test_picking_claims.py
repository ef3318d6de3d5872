"""What is worth checking in a text, and what its pronouns mean."""

from functools import partial

import pytest

from factlight_server.inputs.subject import Subject
from factlight_server.models.catalog import ENCODER, NAMES, SENTENCES
from factlight_server.models.names import find_names
from factlight_server.models.pronouns import resolved
from factlight_server.models.questions import statement_asked
from factlight_server.models.session import TextModel
from factlight_server.stages.evidence.state.claims import pick_claims, statements_of
from factlight_server.stages.evidence.state.statements import MAX_SENTENCES, read_statements
from factlight_server.text.assertions import assertion


@pytest.fixture(scope="module")
def model(built):
    return TextModel(built(SENTENCES), threads=1)


@pytest.fixture(scope="module")
def encoder(built):
    return TextModel(built(ENCODER), threads=1)


def main_claim(subject, model, encoder=None):
    return pick_claims(subject, statements_of(subject, model, encoder, "en"), model, encoder, None, "en").main


@pytest.fixture(scope="module")
def names_in(built):
    return partial(find_names, TextModel(built(NAMES), threads=1))


@pytest.mark.parametrize(
    ("written", "stated"),
    [
        ("Is it true that the ferry costs 12 euros?", "The ferry costs 12 euros."),
        ("I heard the ferry costs 12 euros, is that true?", "The ferry costs 12 euros."),
        ("Did you know that otters hold hands?", "Otters hold hands."),
        ("my colleague says the ferry costs 12 euros, is that right?", "The ferry costs 12 euros."),
        ("The mayor says the ferry costs 12 euros, is that right?", "The mayor says the ferry costs 12 euros."),
        ("OMG did you know the lake has 90 islands?? 🤯", "The lake has 90 islands."),
        ("They don't want you to know this, but celery cures gout", "Celery cures gout"),
        ("Is it true?", "Is it true?"),
        ("2) ✅ *Celery* cures gout 🙏 #health #wow", "Celery cures gout"),
        ("BREAKING: Mayor resigns https://t.example/x", "Mayor resigns"),
        ("2.5 million people voted.", "2.5 million people voted."),
        ("-3 degrees was the low.", "-3 degrees was the low."),
        ("Video-game sales fell.", "Video-game sales fell."),
    ],
)
def test_a_statement_is_taken_out_of_its_wrapping(written, stated):
    assert assertion(written) == stated


@pytest.mark.parametrize(
    ("question", "language", "stated"),
    [
        ("Is Lima really the capital of Peru?", "en", "Lima is the capital of Peru."),
        ("Is the capital of Peru Lima?", "en", "The capital of Peru is Lima."),
        ("isn't the Skerry ferry electric", "en", "The Skerry ferry is electric."),
        ("Did Anna Berg win the race?", "en", "Anna Berg did win the race."),
        ("Does green tea cure gout?", "en", "Green tea does cure gout."),
        ("Has the Tarn dam been finished?", "en", "The Tarn dam has been finished."),
        ("Lima is in Chile?", "en", "Lima is in Chile"),
        ("Will Smith won an Oscar.", "en", None),
        ("What is the capital of Peru?", "en", None),
        ("¿Lima es la capital de Perú?", "es", "Lima es la capital de Perú"),
        ("¿Cuál es la capital de Perú?", "es", None),
        ("क्या लीमा पेरू की राजधानी है?", "hi", "लीमा पेरू की राजधानी है"),
    ],
)
def test_a_yes_or_no_question_becomes_its_statement(encoder, question, language, stated):
    assert statement_asked(encoder, question, language) == stated


@pytest.mark.parametrize(
    ("sentence", "kind"),
    [
        ("The harbour wall cost 4 million pounds.", "claim"),
        ("Raw potato juice cures stomach ulcers.", "claim"),
        ("I think the new fountain is hideous.", "opinion"),
        ("Where did you park the car?", "question"),
        ("Good afternoon to you all!", "greeting"),
        ("PLEASE SHARE WITH ALL FAMILY", "greeting"),
    ],
)
def test_kinds_of_sentence_are_told_apart(model, sentence, kind):
    assert [one.kind for one in read_statements(model, sentence)] == [kind]


def test_speech_without_punctuation_is_cut_into_sentences(model):
    said = [
        "hello everyone and welcome back",
        "the harbour was built in 1890 by a dutch firm",
        "it cost the town two million pounds",
        "the council sold it last year",
    ]
    text = " ".join(said * 5)
    found = read_statements(model, text)
    assert " ".join(one.text for one in found) == text
    assert all(text.startswith(one.text, one.start) for one in found)
    assert said[2] in [one.text for one in found if one.kind == "claim"]


def test_a_very_long_text_is_read_only_so_far(model):
    assert len(read_statements(model, "It rained. " * 5000)) == MAX_SENTENCES


@pytest.mark.parametrize(
    ("title", "claim"),
    [
        ("BREAKING: Mayor resigns over parking fines | The Courier", "Mayor resigns over parking fines"),
        ("Why did she go?", "The mayor resigned on Monday."),
        ("PLEASE SHARE WITH ALL FAMILY", "The mayor resigned on Monday."),
    ],
)
def test_the_claim_is_the_headline_if_that_states_something(model, title, claim):
    subject = Subject(title=title, text="The mayor resigned on Monday. She gave no reason.")
    assert main_claim(subject, model).text == claim


@pytest.mark.parametrize(
    ("post", "claim"),
    [
        ("Morning all! The ferry now costs 12 euros. Please retweet.", "The ferry now costs 12 euros."),
        ("Good night, everyone!", ""),
    ],
)
def test_a_post_has_one_claim_however_it_is_sent(model, post, claim):
    subjects = Subject(title=post), Subject(text=post), Subject(kind="claim", title=post)
    assert [main_claim(subject, model).text for subject in subjects] == [claim] * 3
    assert all(subject.is_of_one_claim for subject in subjects)


@pytest.mark.parametrize(
    ("before", "sentence", "meant"),
    [
        ("Anna Berg runs the mill.", "She was born in 1970.", "Anna Berg was born in 1970."),
        ("Anna Berg runs the mill.", "Her father built it.", "Anna Berg’s father built it."),
        ("Mr Tom Hale met Anna Berg.", "She paid for lunch.", "Anna Berg paid for lunch."),
        ("The Skerry bridge opened in 1921.", "It is 400 metres long.", "The Skerry bridge is 400 metres long."),
        ("The nurses went on strike.", "They want a rise.", "The nurses want a rise."),
        ("Anna Berg runs the mill.", "The mayor said that she would resign.", None),
        ("The Skerry bridge opened in 1921.", "It is unclear why the vote failed.", None),
        ("Anna Berg was elected.", "It cost 400 pounds.", None),
    ],
)
def test_a_pronoun_gets_the_meaning_that_the_text_gave_it(names_in, before, sentence, meant):
    assert resolved(sentence, [before], names_in) == (meant or sentence)
