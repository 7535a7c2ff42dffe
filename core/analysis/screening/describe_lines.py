"""One line of a plan, or one test of a schedule, as plain sentences."""

from collections.abc import Callable

from core.analysis.control_plan.plan import PlanLine
from core.analysis.control_plan.schedule import ScheduledTest
from core.analysis.limits.describe_limits import holds
from core.analysis.materials.decisions import subject_key
from core.analysis.reviews import describe_reviews
from core.models.limits.limit import Limit
from core.sources.materials import Material
from core.wording import percent, some_of

TIMES = "\u00d7"
TEXTBOOK = "textbook (model-written)"
NOT_HELD = "not in this copy of the law"
LIMITS_SHOWN = 4
_WIDE_KINDS = ("pesticide", "veterinary drug", "additive", "illegal dye", "composition")
_SCREENS = ("pesticide residues", "veterinary drug residues")


def material_title(material: Material) -> str:
    details = ", ".join(filter(None, [material.origin, material.supplier]))
    return (material.name or "(no name)") + (f" ({details})" if details else "")


def hazard_title(line: PlanLine) -> str:
    name = line.finding.hazard.name
    return f"undeclared {name}" if line.finding.kind == "allergen" else name


def basis(line: PlanLine) -> str:
    """The kinds of knowledge behind the line, with the textbook told apart from the ranker."""
    finding = line.finding
    kinds: list[str] = [kind for kind in finding.basis if kind in finding.sources]
    return ", ".join([*kinds, TEXTBOOK] if finding.reasons else kinds) or "the analyst"


def main_reason(line: PlanLine) -> str:
    """The strongest kind of knowledge behind the line, in a manager's words."""
    reasons = {
        "observed": "your results",
        "regulated": "law",
        "reported": "records",
        "monitored": "surveys",
        "predicted": "prediction",
    }
    found = [reasons[kind] for kind in line.finding.basis if kind in line.finding.sources]
    return ", ".join(found[:2]) or basis(line)


def evidence(line: PlanLine) -> str:
    """The support for a line that is read alone, so it also says how its row was read."""
    row = line.row
    sentences = ["Its row needs checking."] if row.status == "check" else []
    if row.status != "exact" and row.read_as:
        sentences.append(f"Read as {row.read_as}.")
    return " ".join([*sentences, support(line)]).strip()


def support(line: PlanLine) -> str:
    """What the law, the records and the textbook say."""
    return " ".join(support_sentences(line))


def support_sentences(line: PlanLine) -> list[str]:
    finding = line.finding
    sentences = list(finding.sentences)
    if laws := dict.fromkeys(x.law for x in finding.limits if x.fit != "raw commodity"):
        sentences.insert(0, f"Limited by {' and '.join(laws)}.")
    if finding.references:
        sentences.append(f"Latest references, any origin: {', '.join(finding.references)}.")
    if finding.reasons and not finding.sources & {"regulated", "predicted"}:
        sentences.append(f"Textbook (model-written): {finding.textbook}")
    return list(filter(None, [*sentences, line.adjustment]))


def limits(line: PlanLine, cite: Callable[[str], object] = str) -> str:
    """The limits held for the line with their law, or else the limit that the lab gave.

    `cite` gives what to print in brackets for the citation of the law.
    """
    held = line.finding.limits
    if not held:
        series = line.own.series if line.own else ()
        given = (lot.judgement for each in series for lot in each.history[-1:])
        texts = {f"{x.limit_text} (as in your results)" for x in given if x.limit is not None}
        return "; ".join(sorted(texts)[:LIMITS_SHOWN])
    own = [limit for limit in held if limit.fit != "raw commodity"] or held
    several = len({limit.substance for limit in own}) > 1
    levels = list(dict.fromkeys(_level(limit, named=several) for limit in own))
    more = f"; and {len(levels) - LIMITS_SHOWN} more" if len(levels) > LIMITS_SHOWN else ""
    points: dict[tuple[str, str], dict[str, None]] = {}
    for limit in own:
        points.setdefault((limit.law, str(limit.as_of)), {})[limit.point] = None
    cited = (
        ", ".join(filter(None, [law, some_of([*filter(None, each)], 3), f"as of {as_of}"]))
        for (law, as_of), each in points.items()
    )
    return f"{'; '.join(levels[:LIMITS_SHOWN])}{more} [{cite('; '.join(cited))}]"


def _level(limit: Limit, *, named: bool) -> str:
    # The law's "Aflatoxins, B1" stands under a hazard that is already named.
    measured = limit.substance.partition(", ")[2].partition(":")[0] or limit.substance
    text = f"{measured.partition(', expressed')[0]} {limit.level}" if named else limit.level
    if limit.fit == "raw commodity":
        return f"{text} before processing or mixing"
    return f"{text} ({conditions})" if (conditions := holds(limit)) else text


def scheduled_limits(entry: ScheduledTest, cite: Callable[[str], object] = str) -> str:
    """What a laboratory needs to choose its reporting limits."""
    texts = []
    for line in entry.lines if entry.test.in_laboratory else ():
        text = limits(line, cite) or _without_limit(line)
        texts.append(f"{hazard_title(line)}: {text}" if len(entry.lines) > 1 else text)
    return "\n".join(texts)


def _without_limit(line: PlanLine) -> str:
    family = line.finding.family
    if family.hazard.name in _SCREENS:
        return "each residue has its own"
    if family.kind in ("fraud", "allergen"):
        return "set your own"
    if family.prohibited:
        return f"{NOT_HELD}; usually specified as not detected"
    return NOT_HELD


def analytes(entry: ScheduledTest) -> str:
    """The hazards of a test. A screen also names the members that it must include."""
    texts = []
    for line in entry.lines:
        finding = line.finding
        members = [each.name for each in finding.members if each.id != finding.hazard.id]
        named = members and finding.kind in _WIDE_KINDS
        including = f" (including {', '.join(members[:8])})" if named else ""
        texts.append(hazard_title(line) + including)
    return "; ".join(texts)


def frequency(entry: ScheduledTest) -> str:
    if not entry.test.in_laboratory:
        return "every delivery"
    wanted = "every lot" if entry.every_lot else _times_a_year(entry.wanted)
    if entry.funded == entry.wanted:
        return wanted
    funded = _times_a_year(entry.funded) if entry.funded else "not in the budget"
    return f"{funded} (wanted: {wanted})"


def _times_a_year(count: int) -> str:
    return {1: "yearly", 2: "twice a year", 4: "quarterly", 12: "monthly"}.get(
        count, f"{count} a year"
    )


def working(line: PlanLine) -> str:
    share = line.finding.share
    sentences = [f"Predicted in {percent(share)} of notifications."] if share else []
    sentences.append(
        f"Likelihood {line.likelihood} {TIMES} severity {line.severity} {TIMES} "
        f"detectability {line.detectability} = {line.score}."
    )
    sentences.append(
        "It leads the plan, since a lot failed." if line.leads else f"That is {line.computed}."
    )
    return " ".join(sentences)


def override_note(line: PlanLine) -> str:
    if not (override := line.override):
        return ""
    sentences = [
        f"Set to {override.value} (computed: {line.computed}) by {override.author} on "
        f"{override.recorded_at:%Y-%m-%d}: “{override.reason}”"
    ]
    if not line.overridden:
        sentences.append("A lot has failed since, so this override is suspended: review it.")
    elif override.computed not in ("", line.situation):
        sentences.append(f"It was {override.computed} when overridden: review this.")
    then, now = subject_key(override), line.row.key
    same_hazard = override.hazard.casefold() == line.finding.hazard.name.casefold()
    if (then.origin, then.supplier) != (now.origin, now.supplier) or not same_hazard:
        material = material_title(
            Material(0, override.material, override.origin, override.supplier)
        )
        sentences.append(f"It was decided for {override.hazard} in {material}: review this.")
    return " ".join(sentences)


def verdicts(line: PlanLine) -> str:
    """Who said what and why. In a family of hazards, each verdict names its member."""
    sentences = []
    for panel in line.reviews:
        judged = panel[0].prediction.substance.query.title
        member = "" if judged == line.finding.hazard.name else f"On {judged}: "
        sentences.append(f"{member}{describe_reviews.in_full(panel)}.")
    return " ".join(sentences)
