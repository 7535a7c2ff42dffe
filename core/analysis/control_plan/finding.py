"""What is known of one family of hazards in one material, and from which kind of knowledge."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, TypeVar, get_args

from core.analysis.control_plan.families import Family
from core.analysis.monitoring.answer import BreachRate
from core.models.limits.limit import Limit
from core.vocabulary.substances import Substance

Basis = Literal["observed", "regulated", "reported", "monitored", "predicted"]
Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Finding:
    family: Family
    likelihood: int = 1
    sources: frozenset[Basis] = frozenset()
    sentences: tuple[str, ...] = ()  # the public evidence
    share: float | None = None  # predicted, of the food's notifications
    reports: int = 0
    references: tuple[str, ...] = ()
    members: tuple[Substance, ...] = ()  # those that are reported or named by law
    limits: tuple[Limit, ...] = ()
    reasons: tuple[str, ...] = ()  # from the textbook rules
    observed: str = ""  # the team's own results, in words
    found: bool = False  # in the team's own samples: a breach, or with no limit known
    breach_rate: BreachRate | None = None  # of the pesticide screen; the highest of its origins

    @property
    def hazard(self) -> Substance:
        return self.family.hazard

    @property
    def kind(self) -> str:
        return self.family.kind

    @property
    def basis(self) -> tuple[Basis, ...]:
        """The kinds of knowledge behind it. A textbook rule is a model's word, so it predicts."""
        if not self.sources and self.reasons:
            return ("predicted",)
        return tuple(kind for kind in get_args(Basis) if kind in self.sources)

    @property
    def evidence(self) -> str:
        return " ".join(self.sentences)

    @property
    def textbook(self) -> str:
        return " ".join(self.reasons)

    def joined(self, other: "Finding") -> "Finding":
        """Both findings about one family, with the higher likelihood and share."""
        shares = [share for share in (self.share, other.share) if share is not None]
        rates = filter(None, (self.breach_rate, other.breach_rate))
        return replace(
            self,
            likelihood=max(self.likelihood, other.likelihood),
            sources=self.sources | other.sources,
            sentences=_union(self.sentences, other.sentences),
            share=max(shares, default=None),
            reports=self.reports + other.reports,
            references=_union(self.references, other.references),
            members=_union(self.members, other.members),
            limits=_union(self.limits, other.limits),
            reasons=_union(self.reasons, other.reasons),
            breach_rate=max(rates, key=lambda each: each.rate, default=None),
        )


def by_hazard(findings: Iterable[Finding]) -> dict[str, Finding]:
    """The findings joined by family, under its hazard's id."""
    joined: dict[str, Finding] = {}
    for finding in findings:
        earlier = joined.get(key := finding.hazard.id)
        joined[key] = earlier.joined(finding) if earlier else finding
    return joined


def _union(first: tuple[Item, ...], second: tuple[Item, ...]) -> tuple[Item, ...]:
    return tuple(dict.fromkeys((*first, *second))) if first and second else first or second
