"""Questions about a category's values: which there are, and which is the commonest."""

from scanner.funql.tree import ALL, call
from scanner.text.english import plural
from scanner.training.synthesis.phrases import Phrases
from scanner.training.synthesis.vocabulary import Phrase


def values(p: Phrases, name: str, depth: int) -> Phrase:
    """Which continent is Peru in? How many different languages are spoken in Asia?"""
    link = p.pick(*p.categories[name])
    noun, things = p.property_noun(link.name), p.things(name, 0, p.pick(0, 1, 1))
    nouns = f"{p.distinct()}{plural(noun)}"
    if p.chance(0.2):
        options = [f"how many {nouns} are there", p.request(f"the number of {nouns}")]
        return Phrase(p.pick(*options), call("count", link.from_(call(name, ALL))))
    owner = p.named(name) if p.chance(0.6) else Phrase(f"the {p.words(things, True)}", things.form)
    verb = p.pick("have", *p.schema.properties[link.name].verbs)
    where = f"{p.pick('in', 'of') if verb == 'have' else f'{verb} in'} {owner.text}"
    if p.chance(0.4):
        options = [f"how many {nouns} does {owner.text} {verb}", f"how many {nouns} are {where}"]
        options.append(p.request(f"the {p.pick('', 'total ')}number of {nouns} {where}"))
        return Phrase(p.pick(*options), call("count", link.from_(owner.form)))
    which = p.pick("which", "what")
    options = [f"{which} {p.pick(noun, nouns)} does {owner.text} {verb}", p.request(f"the {nouns} {where}")]
    options += [f"{which} {noun} is {owner.text} {p.pick('in', 'located in')}"] * (not link.via)
    return Phrase(p.pick(*options), link.from_(owner.form))


def commonest(p: Phrases, name: str, depth: int) -> Phrase:
    """What is the most common currency of the countries in Africa?"""
    direct = [link for link in p.links[name] if link.forward and not link.via]
    link = p.pick(*p.categories[name], *direct)
    owner, noun = p.several(name, 0), p.property_noun(link.name)
    operator, most = p.pick(("most", "most"), ("most", "most"), ("fewest", "least"))
    if link in direct or p.chance(0.5):
        often = f"{most} {p.pick('common', 'frequent', 'popular')}"
        text = p.request(f"the {often} {noun} {p.pick('of', 'among')} {owner.text}")
        return Phrase(text, call(operator, link.from_(owner.form)))
    verb = p.pick(
        "has", *(f"is {verb} {p.pick('in', 'by')}" for verb in p.schema.properties[link.name].verbs)
    )
    most = p.pick(most, "largest number of" if operator == "most" else "smallest number of")
    text = f"{p.pick('which', 'what')} {noun} {verb} the {most} {plural(p.noun(name))}"
    return Phrase(text, call(operator, link.from_(call(name, ALL))))
