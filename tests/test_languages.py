"""Checks in other languages, and across them."""

import json

import pytest
from support.loopback import Loopback
from support.product import Product
from support.reviews import FERRY, feed, review

from factlight_server.models.catalog import FOR_OTHER_LANGUAGES
from factlight_server.text.language import language_of
from factlight_server.text.locale_figures import figures_in
from factlight_server.text.quantities import agrees, conflicts
from factlight_server.text.roles import moves_a_role_mark
from factlight_server.text.scripts import sound, words_in_any_script
from factlight_server.text.words import sentences

POOL = "El ayuntamiento de Valdecuervo cerró la piscina municipal por una avería."
SHIP = "Das Schiff hatte 1.250 Menschen an Bord, als es den Hafen von Sellin verließ."
LEMONS = "Beber agua caliente con limón cura el cáncer en tres semanas."


@pytest.mark.parametrize(
    ("text", "language", "english"),
    [
        ("1.234,5 Tonnen", "de", "1,234.5 tonnes"),
        ("zwei Millionen Euro", "de", "2,000,000 euros"),
        ("1,8 millones de personas", "es", "1.8 million people"),
        ("१२० लोग", "hi", "120 people"),
        ("2 लाख लोग", "hi", "200,000 people"),
        ("٣٥ سفينة", "ar", "35 ships"),
        ("有3万人", "zh", "30,000 people"),
        ("в марте", "ru", None),
        ("am Dienstag", "de", "on Tuesday"),
    ],
)
def test_a_figure_is_read_in_its_languages_way(text, language, english):
    found = figures_in(text, language)
    assert not any(agrees(one, figures_in("17 ships", "en")[0]) for one in found)
    if english:
        (own,), (given,) = found, figures_in(english, "en")
        assert agrees(own, given)


def test_the_same_digits_are_another_number_in_another_language():
    assert not agrees(*(figures_in("1.250", language)[0] for language in ("de", "en")))


def test_units_are_converted_in_any_language():
    (own,) = figures_in("2 Kilometer", "de")
    assert agrees(own, *figures_in("2,000 metres", "en")) and conflicts(own, *figures_in("2 metres", "en"))


def test_names_words_and_sentences_in_other_scripts():
    assert sound("Trump") == sound("Трамп") == sound("ट्रंप") != sound("Biden")
    assert words_in_any_script("किताब पढ़ी") == ["किताब", "पढ़ी"]
    assert "北京" in words_in_any_script("他住在北京市")
    assert len(sentences("桥塌了。没有人受伤。", "zh")) == len(sentences("पुल गिर गया। कोई घायल नहीं हुआ।", "hi")) == 2
    assert len(sentences("Sie kam am 3. Oktober z. B. mit dem Zug. Er blieb.", "de")) == 2


@pytest.mark.parametrize(
    ("claim", "passage", "language", "moves"),
    [
        ("Der Hund hat den Jäger gebissen.", "Den Hund hat der Jäger gebissen.", "de", True),
        ("Der Hund hat den Jäger gebissen.", "Den Jäger hat der Hund gebissen.", "de", False),
        ("Rosa Gil demandó a Luis Mora.", "A Rosa Gil la demandó Luis Mora.", "es", True),
        ("Rosa Gil demandó a Luis Mora.", "Luis Mora fue demandado por Rosa Gil.", "es", False),
        ("रमेश ने सुरेश को हराया।", "रमेश को सुरेश ने हराया।", "hi", True),
        ("रमेश ने सुरेश को हराया।", "सुरेश को रमेश ने हराया।", "hi", False),
    ],
)
def test_who_did_what_is_told_by_small_words_and_not_by_order(claim, passage, language, moves):
    assert moves_a_role_mark(claim, passage, language) == moves


def test_an_english_claim_full_of_foreign_names_is_english():
    assert language_of("Andrés Manuel López Obrador met Jair Bolsonaro in São Paulo.") == "en"
    assert language_of("Recep Tayyip Erdoğan visited Düsseldorf on Monday.") == "en"
    assert language_of("Angela Merkel war gestern in Düsseldorf.") == "de"
    assert (language_of(POOL), language_of(SHIP)) == ("es", "de")


@pytest.fixture(scope="module")
def polyglot(models, foreign_models, tmp_path_factory):
    folder = tmp_path_factory.mktemp("languages")
    reviews = review(LEMONS, "Falso", "https://datos.example/limon"), review(FERRY, "False", "https://facts.example/f")
    (folder / "feed.json").write_text(json.dumps(feed(*reviews)))
    with Product(folder / "home", models) as product:
        done = product.run("library", "add", folder / "feed.json")
        assert done.returncode == 0, done.stderr
        yield product.serve()


@pytest.mark.parametrize(
    ("claim", "source", "verdict"),
    [
        (SHIP, f"Am Morgen war die See ruhig. {SHIP} Am Abend kam es an.", "real"),
        (SHIP, "The ship had 1,250 people on board when it left the port of Sellin.", "real"),
        (SHIP, "The ship had 125 people on board when it left the port of Sellin.", "fake"),
        ("The ship had 1,250 people on board when it left the port of Sellin.", SHIP, "real"),
        ("पुल मंगलवार को गिर गया।", "The bridge did not collapse on Tuesday, and is open as usual.", "fake"),
        ("Ana Ruiz derrotó a Marta Soler en la final.", "A Ana Ruiz la derrotó Marta Soler en la final.", "fake"),
        ("Die Brücke in Sellin ist eingestürzt.", "Posts say that the bridge in Sellin has collapsed.", "uncertain"),
        ("El puente de Sellin costó 30 millones.", "The bridge in Sellin cost £30m.", "real"),
        (
            "El ayuntamiento de Sellin abrió en 1989 el primer puente de piedra sobre el río.",
            "In 1996 the council of Sellin opened the first stone bridge over the river.",
            "fake",
        ),
        ("Die Brücke in Sellin ist 40 Kilometer lang.", "The bridge in Sellin is 40 metres long.", "fake"),
        ("¿Cerró el ayuntamiento de Valdecuervo la piscina municipal?", POOL, "real"),
        ("El alcalde Pedro Salas dimitió el lunes.", "The mayor, Tom Hale, resigned on Monday.", "uncertain"),
        (POOL, POOL.replace("Valdecuervo", "Torremocha"), "uncertain"),
        (POOL, f"Corre el rumor, sin confirmar, de que e{POOL[1:]}", "uncertain"),
    ],
)
def test_evidence_is_weighed_in_a_language_and_across_two(polyglot, claim, source, verdict):
    check = polyglot.finish(kind="claim", title=claim, evidence=[{"text": source}], depth="evidence")
    assert (check.verdict, check.claim.language) == (verdict, language_of(claim))
    assert [item.quote in source for item in check.evidence.items if item.origin == "caller"] == [True]


def test_a_language_that_was_not_measured_gets_its_sources_and_no_verdict(polyglot):
    polish = "Most na starym mieście zawalił się we wtorek wieczorem, jak informują mieszkańcy."
    check = polyglot.finish(kind="claim", title=polish, evidence=[{"text": polish}])
    assert (check.verdict, check.screen.abstention.code) == ("uncertain", "unsupported_language")
    assert [item.quote for item in check.evidence.items] == [polish]
    assert any("Polish" in warning.message for warning in check.warnings)


@pytest.mark.parametrize(
    ("claim", "url"),
    [
        (LEMONS, "https://datos.example/limon"),
        ("Drinking hot water with lemon cures cancer in three weeks.", "https://datos.example/limon"),
        ("Die Fähre im Calder Sound ist mit 200 Kindern an Bord auf Grund gelaufen.", "https://facts.example/f"),
    ],
)
def test_a_claim_finds_its_fact_check_in_either_language(polyglot, claim, url):
    check = polyglot.finish(kind="claim", title=claim, depth="evidence")
    assert [(one.url, one.meaning) for one in check.fact_checks] == [(url, "false")]
    assert check.verdict == "fake"


def test_a_denial_is_not_accused_of_the_claim_that_it_denies(polyglot):
    check = polyglot.finish(kind="claim", title=LEMONS.replace("cura", "no cura"), depth="evidence")
    assert check.verdict != "fake"


def test_every_claim_of_a_german_draft_against_an_english_source(polyglot):
    source = "The mill employs 42 people. The new kiln weighs 14 tonnes."
    text = "Die Mühle beschäftigt 42 Menschen. Der neue Ofen wiegt 41 Tonnen. Das Mehl wird nach Japan verkauft."
    check = polyglot.finish(text=text, evidence=[{"text": source}], every_claim=True, own_evidence_only=True)
    assert [one.verdict for one in check.sentences] == ["real", "fake", "uncertain"]
    assert "14 tonnes, not 41 Tonnen" in check.sentences[1].reason.message


def test_an_english_reader_fetches_no_other_model_though_the_feed_has_spanish(models, tmp_path):
    (english := tmp_path / "models").mkdir()
    for folder in models.iterdir():
        if not folder.name.startswith(("multilingual", ".")):
            (english / folder.name).symlink_to(folder)
    both = feed(review(LEMONS, "Falso", "https://maldita.es/l"), review(FERRY, "False", "https://fullfact.org/f"))
    with Loopback(lambda _asked: json.dumps(both)) as publisher, Product(tmp_path / "home", english) as product:
        assert product.run("library", "update", feed_url=f"{publisher.url}/data.json").returncode == 0
        (check,) = product.json_lines("check", FERRY, "--depth=evidence")
    assert check["verdict"] == "fake"
    assert not any(spec.folder(english).exists() for spec in FOR_OTHER_LANGUAGES)
