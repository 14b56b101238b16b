"""All that training has produced so far, and the scores that it gives."""

from collections.abc import Callable
from dataclasses import dataclass, field

from torch.nn.functional import pad

from engine.core.errors import InputError
from engine.interactions.csr import CSRInteractions
from engine.models.ease import EASE
from engine.models.factorisation.mf import MatrixFactorisation
from engine.models.model import EVERY, Model, Scores, Which
from engine.models.names import BLEND, MODELS
from engine.models.registry import REGISTRY
from engine.models.settings import Settings
from engine.models.stacking import Stacker
from engine.models.user_clusters import UserClusters
from engine.models.vocabulary import ItemVocabulary

_INTERVIEW_WEIGHT = 0.6
MemberScores = Callable[[str], Scores]


def members_of(name: str) -> tuple[str, ...]:
    return tuple(REGISTRY) if name == BLEND else (name,)


@dataclass
class Ensemble:
    settings: Settings
    vocabulary: ItemVocabulary
    clusters: UserClusters
    models: dict[str, Model] = field(default_factory=dict)
    stackers: dict[str, Stacker] = field(default_factory=dict)

    @property
    def ready(self) -> tuple[str, ...]:
        return tuple(name for name in MODELS if name == BLEND or name in self.stackers)

    @property
    def mf(self) -> MatrixFactorisation:
        model = self.models["mf"]
        assert isinstance(model, MatrixFactorisation)
        return model

    @property
    def neighbours(self) -> EASE:
        model = self.models["neighbours"]
        assert isinstance(model, EASE)
        return model

    def resolve(self, name: str) -> str:
        """Until the blend is learned, the first model answers in its name."""
        if name not in self.ready:
            problem = "is still to be trained" if name in MODELS else "is not a model"
            raise InputError(f"{name!r} {problem}. Choose from {', '.join(self.ready)}.")
        return name if name in self.stackers else "mf"

    def score(
        self,
        people: CSRInteractions,
        name: str,
        which: Which = EVERY,
        member_scores: MemberScores | None = None,
    ) -> Scores:
        """`which` begins with the first columns. `member_scores` lets lists share the work."""
        name = self.resolve(name)
        members = [
            member_scores(member) if member_scores else self.models[member].score(people, which)
            for member in members_of(name)
        ]
        baseline = self.vocabulary.baseline(people, which)
        scores = self.stackers[name].combine(people, [*members, baseline])
        if name == BLEND and not people.watched.all():
            lift = self.clusters.lift(people)
            lift = pad(lift, (0, len(self.vocabulary) - lift.shape[1]))
            scores.affinity.add_(lift[:, which], alpha=_INTERVIEW_WEIGHT)
        return scores
