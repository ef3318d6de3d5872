"""An invented source, and sentences for drafts of it."""

SOURCE = (
    "Tollen Bay opened its new marina on Saturday. The marina has berths for 120 boats."
    " Building the marina cost 8 million pounds."
)
HEADLINE = "Tollen Bay opens its new marina"
RIGHT = "The marina cost 8 million pounds to build."
WRONG = "The marina has berths for 450 boats."
UNSOURCED = "The harbour master resigned in March after a dispute over fees."
OPINION = "Honestly, I think it is just wonderful, and I really hope that you will all love it too!"
