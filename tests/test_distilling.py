"""The final classifier's input, and learning from the panel and from readers."""

from support.product import EXAMPLES, example
from support.tiny import write_rows

from factlight_export.distil.lessons import stored_lessons
from factlight_server.models.session import read_tokenizer
from factlight_server.stages.panel.final_input import MAX_TOKENS, Reading, token_ids
from factlight_server.store.database import open_database


def test_distilling_switches_only_on_a_gain_and_is_rolled_back(tiny, product, llm, tmp_path):
    # The first generation has the labels backwards, so that there is something to gain.
    first = product.home / "distilled" / "final" / "1"
    product.run(
        "train",
        "final",
        write_rows(tmp_path / "backwards.jsonl", "justification", 300, backwards=True),
        "--base",
        tiny / "base",
        "--out",
        first / "trained",
    )
    assert product.run("export", first / "trained", "--out", first / "onnx").returncode == 0
    assert "Too few rows" in product.run("train", "distil", "final").stderr

    def serving():
        return product.json_lines("check", EXAMPLES / "bridge.json", llm=llm.url)[0]["final"]["model"]

    before, distil = serving(), ["train", "distil", "final", write_rows(tmp_path / "right.jsonl", "justification", 300)]
    assert "No gain" in product.run(*distil, "--learning-rate=1e-9").stdout
    gained = product.run(*distil, "--learning-rate=0.01")
    assert "Switched" in gained.stdout, gained.stderr[-300:]
    assert serving() != before
    assert "generation 1" in product.run("train", "rollback", "final").stdout
    assert serving() == before


def test_the_store_gives_the_panels_labels_unless_a_reader_says_otherwise(product, llm):
    server = product.serve(llm=llm.url)
    check = server.finish(**example("bridge"))
    (lesson,) = stored_lessons(open_database(product.home), "final")
    assert lesson.fake and "The sources disagree with the story." in lesson.reading.justification
    server.client.feedback(check, "real")
    assert [one.fake for one in stored_lessons(open_database(product.home), "screen")] == [False]


def test_a_long_article_cannot_push_the_justification_out(tiny):
    tokenizer = read_tokenizer(tiny / "base", MAX_TOKENS)
    ids = token_ids(tokenizer, Reading(*["word " * 2000] * 3, "The bridge stands."))
    assert len(ids) <= MAX_TOKENS and tokenizer.decode(ids).endswith("The bridge stands.")
