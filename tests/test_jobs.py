import signal

import pytest
from support.databases import age_heartbeats
from support.product import EXAMPLES, example, held_at_the_judge

from factlight import NotFound


def asked(llm, words):
    return sum(words in prompt for prompt in llm.prompts)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_job_outlives_its_server_and_repeats_no_finished_stage(product, llm, how, tmp_path):
    with (tmp_path / "log").open("w") as log:
        first = product.serve(log=log, llm=llm.url)
    check = held_at_the_judge(first.client, llm)
    assert first.stop(how) == (0 if how == signal.SIGTERM else -how)
    assert "Error" not in (tmp_path / "log").read_text()
    age_heartbeats(f"sqlite:///{product.home}/factlight.sqlite")
    llm.may_judge.set()
    finished = product.serve(llm=llm.url).client.wait(check.id, timeout=120)
    assert (finished.verdict, finished.basis) == ("fake", "panel")
    assert asked(llm, "Headline:") == 1


def test_check_beside_a_running_server_leaves_its_job_alone(server, llm):
    check = held_at_the_judge(server.client, llm)
    (own,) = server.product.json_lines("check", EXAMPLES / "ferry.json")
    llm.may_judge.set()
    assert own["verdict"] == "real"
    assert server.client.wait(check).verdict == "fake"
    assert asked(llm, "As the Judge") == 1


def test_screens_and_evidence_do_not_wait_for_a_panel(server, llm):
    check = held_at_the_judge(server.client, llm)
    assert server.finish(**example("ferry", depth="evidence", refresh=True)).verdict == "real"
    assert server.client.get(check).status == "running"
    server.client.delete(check)


def test_deleting_a_running_check_ends_its_stream(server, llm):
    check = held_at_the_judge(server.client, llm)
    stream = server.client.stream(check)
    next(stream)
    server.client.delete(check)
    with pytest.raises(NotFound):
        list(stream)
