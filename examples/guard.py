"""Holds back an LLM's answer unless its sources support every sentence."""

from factlight import Client


def guarded(question: str, answer: str, sources: list[str]) -> str:
    with Client() as client:
        evidence = [{"text": source} for source in sources]
        check = client.check(
            question=question, text=answer, evidence=evidence, every_claim=True, own_evidence_only=True
        )
        return answer if client.wait(check).verdict == "real" else "I could not find that in the sources."


if __name__ == "__main__":
    timetable = "The Skerry Point ferry leaves at 9:15 each morning. A ticket costs 12 euros."
    for written in ("A ticket costs 12 euros.", "A ticket costs 21 euros."):
        print(guarded("What does the Skerry Point ferry cost?", written, [timetable]))
