"""A small invented library, with plain claims that it settles."""

_PAST = (
    "Fishing villages stood here long before the first traders came. The railway arrived late, and most goods still go "
    "by road. Winters are wet and summers are short. Farming employs fewer people each year."
)
_COUNTRIES = {
    "Velmoria": ("Ostrava", "Spain", 1821, "32,600,249", "Mount Huasca 6,746 m", "2,414 km", "Dina Ballard"),
    "Taldor": ("Brenn", "France", 1960, "4,150,116", "Mount Keel 1,208 m", "0 km (landlocked)", "Omar Haddad"),
    "Norwick": ("Eastholm", "Denmark", 1905, "5,509,733", "Greyhorn 2,469 m", "25,148 km", "Jonas Strand"),
}
DOCUMENTS = [
    {
        "url": f"https://almanac.example/{name.lower()}",
        "title": name,
        "text": f"Background: {_PAST}\n\nLocation: it borders {' and '.join(sorted(_COUNTRIES.keys() - {name}))}\n\n"
        f"Coastline: {coast}\n\nHighest point: {peak}\n\nPopulation: {people} (2024 est.)\n\nCapital: {capital}\n\n"
        f"Independence: 28 July {year} (from {ruler})\n\nHead of government: Prime Minister {leader}",
    }
    for name, (capital, ruler, year, people, peak, coast, leader) in _COUNTRIES.items()
] + [
    {
        "title": "Ines Calloway",
        "text": "Ines Calloway is a sculptor who was born in Lisbon in 1951. She trained as a pharmacist, and took up "
        "sculpture at forty. In 1998 she founded the Tarn Gallery. She works only in bronze. Her largest piece, a "
        "heron nine metres high, stands at Skerry Point. She has twice refused the national prize for the arts. "
        "She lives on a farm near Oxlode with her two sisters.",
    },
    {
        "title": "A trial of zinc for the winter cough",
        "text": "We gave zinc or a placebo to 1,240 adults with a winter cough. Patients were followed for four weeks. "
        "Zinc did not shorten the illness. Nausea was three times as common with zinc as with the placebo. No patient "
        "was admitted to hospital. The trial was paid for by the regional health board, which had no say in its design "
        "or in this report.",
    },
]
TRUE = [
    "Ostrava is the capital of Velmoria.",
    "Taldor became independent in 1960.",
    "Norwick won its independence from Denmark.",
    "Velmoria has more than 30 million people.",
    "Taldor is landlocked.",
    "Jonas Strand is the prime minister of Norwick.",
    "Ines Calloway founded the Tarn Gallery.",
    "Ines Calloway was a pharmacist before she became a sculptor.",
    "In a trial, zinc made nausea more common.",
    "Greyhorn is the highest mountain in Norwick.",
]
FALSE = [
    "Brenn is the capital of Velmoria.",
    "Taldor became independent in 1912.",
    "Velmoria won its independence from Portugal.",
    "Norwick has a population of 50 million.",
    "Norwick has no coast.",
    "Taldor's highest point is over 3,000 metres.",
    "Ines Calloway was born in Madrid.",
    "Ines Calloway works mostly in marble.",
    "Zinc shortens the winter cough.",
    "Ines Calloway accepted the national prize for the arts.",
]
