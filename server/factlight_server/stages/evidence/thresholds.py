"""Every threshold of the evidence stage that is set by hand. The fitted ones are in decide/rule.json."""

# State

# A sentence is a claim from this probability on.
CLAIM_FROM = 0.5
# What a person sends as a claim is checked unless the model is this sure that it is none.
SENT_CLAIM_FROM = 0.1
# With sources beside it, the caller plainly takes it for one.
SOURCED_CLAIM_FROM = 0.02
# Sentences of an article that are searched for beside its main claim.
FURTHER_CLAIMS = 2
# Sentences that are weighed against the documents at hand before an article gets a tick.
CLAIMS_UNDER_A_TICK = 40
# A sentence that no passage bears out whole is checked in up to so many parts.
MOST_PARTS = 3

# Gather

# A text with this share of another's runs of five words is a copy of it.
COPY_FROM = 0.6
# Each costs a request to every outside source. Later sentences get the pages that were found for the earlier ones.
SEARCHED_SENTENCES = 20
PAGES_KEPT = 40
# A caller who sends pages of so many sites, all about the claim, is passing on a search.
SITES_OF_A_SEARCH = 4

# Cut

# A document up to this length, such as a search result, is one passage.
WHOLE_CHARS = 340
# So short a sentence may take back the one before it: within a paragraph, and as a paragraph of its own.
AFTERWORD_CHARS = 100
LONE_AFTERWORD_CHARS = 40
QUOTATION_SENTENCES = 8
# A line above a table, up to this length, is its caption.
CAPTION_CHARS = 250
TITLE_CHARS = 150

# Rank

# Passages that the ranker sees, chosen by their words. Words help little across languages, so more are taken there.
SHORTLIST = 48
SHORTLIST_ACROSS = 160
# Of more passages than this, BM25 sees only those with the rarest of the claim's words.
PASSAGES_SCORED = 1500
# Relevance runs from 0 to 1. Under this, a passage is not about the claim, and counts for nothing.
RELEVANT_FROM = 0.2
# Nor does a document that is this far behind the best one.
RELEVANT_WITHIN = 0.35
# On the open web, a debunk or a third source is often far down. Of trusted documents the first few say it all.
DOCUMENTS_READ = 8
TRUSTED_READ = 3
# A fact check is read if its claim is this relevant.
SAME_CLAIM_FROM = 0.6
FACT_CHECKS_READ = 3
# What a persona's question may add, and what an open question is given.
DOCUMENTS_FOR_A_PERSONA = 2
DOCUMENTS_FOR_A_QUESTION = 3

# Read

# A document takes a side from this probability on.
SIDE_FROM = 0.5
# Under this, its best passages are read once more, together.
SURE_FROM = 0.9
PASSAGES_TOGETHER = 3
CHARS_TOGETHER = 800
# Two documents that a name links settle a claim from this on.
LINKED_FROM = 0.9
# Under this, no look at names or figures could give it a side.
WORTH_A_LOOK = 0.1
# Another passage of a document is read for a correction or a contradiction if it has so many of the claim's words.
SAME_MATTER_FROM = 0.75
# A measure is the one that a claim compares if the model leans so far, of 2: for a superlative, and between two things.
SAME_MEASURE_FROM = {False: 1.0, True: 1.3}
MEASURES_TRIED = 8
# Pages are all of one kind, such as countries, if this share of them has the word.
SHARED_BY_A_KIND = 0.8
# Of a Kiwix file's paragraph, which is kept with the check so that it can be read with no network.
STORED_CHARS = 3000
# A post makes a fact check's claim, and one name stands for another, from these on.
ASSERTED_FROM = 0.6
ALIAS_FROM = 0.8
# A claim with so many other words in common with a passage tells of the same event, so another name in it is wrong.
SAME_EVENT_WORDS = 4
# A word is rare if the encoder needs more tokens for it than this, its two marks included.
RARE_TOKENS = 5
# In other languages: a claim of so many words is of one event, and a figure so many times another is not "about" it.
DETAILED_WORDS = 8
BEYOND_A_HEDGE = 1.5
# Names whose vectors are this close are one name in two languages. Two towns of one country come to 0.93.
TRANSLATION_FROM = 0.95
# A trusted document keeps so many of its best passages, for a judge to read.
PASSAGES_FOR_A_JUDGE = 8
# So many of a judge's quotations are looked at.
QUOTES_OF_A_JUDGE = 4
# Each must be this relevant: if it shares a word with the claim beside the names, and if it does not.
QUOTE_RELEVANT_FROM = {True: 0.3, False: 0.5}

# Decide

# A side is contested once the other has this much of its weight.
CONTESTED_FROM = 0.5
# The highest chance of being wrong at which a draft's sentence gets a tick.
DRAFT_ERROR_RATE = 0.145
# On how things stand, a document gives way to one that is so many days nearer to the claim's date.
OUTDATED_DAYS = 30
# And it does not speak of a claim that was made so many days before it.
TOO_LATE_DAYS = 365
# The share of first matches of a fact check that is right, as docs/measurements.md has it, rounded down.
FACT_CHECK_CHANCE = 0.95
# Gamma and eta of Eq. 9, which the paper leaves open. One unrated page that matches the claim well reaches both.
PAPER_LEAD = 0.45
PAPER_LEAST_EVIDENCE = 0.45
